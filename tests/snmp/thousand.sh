#!/bin/bash
# 1,000 allocations in real cgroups: memory, and requests during a sample.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/cgroups.sh"

need snmpd snmpget
need_cgroups
cgroup_create system.slice

# add_services FIRST LAST: each with a sleeping process. A new v1 cpuset would take none.
add_services() {
    local mount number mounts=()
    for mount in "${CGROUP_MOUNTS[@]}"; do
        [ -f "$mount/cpuset.effective_cpus" ] || mounts+=("$mount/$CGROUP_TOP/system.slice")
    done
    make_cgroup_dir "$(cgroup_dir cpu "system.slice/w$1.service")"
    for mount in "${mounts[@]}"; do
        seq -f "$mount/w%.0f.service" "$1" "$2" | xargs mkdir -p
    done
    for ((number = $1; number <= $2; number++)); do
        sleep 900 >/dev/null 2>&1 &
        disown
        for mount in "${mounts[@]}"; do
            echo $! >"$mount/w$number.service/cgroup.procs"
        done
    done
}

# holds COUNT MB
holds() {
    eventually "$1 allocations are served" 30 prints "$1" get ncAgentAllocs.0
    is "a walk has a CPU time for each" "$(walk ncAllocCpuTime | wc -l)" "$1"
    await_samples 3
    sanitized || between "private memory is under $2 MB" \
        "$(awk '$1 == "Private_Dirty:" { print $2 * 1024 }' "/proc/$AGENT_PID/smaps_rollup")" \
        1 $(($2 * 1000000))
}

start_snmpd
add_services 1 100
start_agent --sysroot "$SYSROOT" -o sampling.interval=100ms
holds 100 6
add_services 101 1000
holds 1000 10

# A snapshot's age counts from the start of its sample. Answers from one that is over an
# interval old were therefore given while the next was being taken.
answered_during_a_sample() {
    local age
    for _ in {1..20}; do
        age=$(get ncAgentSampleAgeMs.0)
        ! in_range "$age" 102 10000 || return 0
    done
    return 1
}
eventually "a request is answered while a sample is being taken" 30 answered_during_a_sample
stop_agent
finish
