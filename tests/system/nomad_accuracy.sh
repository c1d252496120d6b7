#!/bin/bash
# Four workloads that Nomad's own counter misjudges to different degrees: CPU time by the kernel,
# by the subagent and by Nomad. Prints the table in docs/nomad.md.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/nomad.sh"
in_private_machine

# spin CENTISECONDS: a loop that starts no process.
spin() {
    echo "clock() { IFS='. ' read -r s cs _ </proc/uptime; now=\$s\$cs; }; clock; end=\$((now + $1))
        while clock; [ \$now -lt \$end ]; do :; done"
}

# start_workload NAME DRIVER SCRIPT: afterwards the same process idles, so its times can be read.
start_workload() {
    run_job "$1" "$(task main "$2" '{"CPU": 100, "MemoryMB": 32}' "$3; exec sleep 9999")"
}

# process_of NAME: fails until its work is done.
process_of() {
    local pid path
    path=$(of_task Cgroup "default/$1.web[0]/main")
    while read -r pid; do
        grep -qaP '^sleep\x009999' "/proc/$pid/cmdline" && echo "$pid" && return
    done <"$(cgroup_mount cpu)$path/cgroup.procs"
    return 1
}

# Its cgroup's count for exec; for raw_exec, which may have none, its own and its children's times.
true_us() {
    if [ "$2" = exec ]; then
        CGROUP_TOP='' cgroup_cpu_us "$(of_task Cgroup "default/$1.web[0]/main")"
    else
        awk -v hz="$(getconf CLK_TCK)" '{ printf "%.0f\n", ($14 + $15 + $16 + $17) * 1e6 / hz }' \
            "/proc/$(process_of "$1")/stat"
    fi
}

nomad_has_settled() {
    [ "$(metrics "job=.$1." allocs_cpu_total_ticks)" = 0 ]
}

# measure NAME DRIVER PERCENT DESCRIPTION
measure() {
    local truth ours nomads clock
    wait_for 40 process_of "$1" || give_up "$4 ends" "$(tail "$WORK/nomad.log")"
    wait_for 30 nomad_has_settled "$1"
    await_samples 2
    truth=$(true_us "$1" "$2") ours=$(of_alloc CpuTime "default/$1.web[0]")
    clock=$(($(get ncNodeTotalMHz.0) / $(get ncNodeCpus.0)))
    nomads=$(metrics "job=.$1." allocs_cpu_total_ticks_count)
    between "$4 did some work" "$truth" 300000 20000000
    near "$4 is within $3%" "$ours" "$truth" "$3"
    near "and so is its MHz counter" "$(of_alloc CpuMHzSeconds "default/$1.web[0]")" \
        "$(calc "$truth * $clock / 1e6")" "$3"
    note "$(printf '| %s | %.2f s | %.1f%% | %.1f%% |' "$4" "$(calc "$truth / 1e6")" \
        "$(calc "100 * $nomads / $clock / ($truth / 1e6)")" "$(calc "100 * $ours / $truth")")"
}

start_snmpd
start_agent -o sampling.interval=1s

start_nomad
start_workload steady exec "$(spin 900)"
start_workload raw raw_exec "$(spin 900)"
start_workload brief raw_exec "for i in $(seq -s ' ' 16); do ($(spin 50)); done"
wait_for 40 process_of raw && wait_for 40 process_of brief
# Nomad looks at raw_exec's processes every 5 s: it is given time for its last look.
await_samples 6
measure steady exec 2 "exec, a 9 s spinner"
measure raw raw_exec 2 "raw_exec, a 9 s spinner"
measure brief raw_exec 5 "raw_exec, 16 children of 0.5 s"
stop_nomad

INTERVAL=3s start_nomad
start_workload seldom exec "$(spin 900)"
measure seldom exec 2 "exec, a 9 s spinner, collection_interval = 3s"
stop_agent
finish
