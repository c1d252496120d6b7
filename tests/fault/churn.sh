#!/bin/bash
# Real cgroups created and removed by the hundred each second, during walks.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget
steady_workload
start_snmpd
start_agent --sysroot "$SYSROOT" -o sampling.interval=200ms
await_samples 3
held=$(descriptors)
watch_begin

# A new v1 cpuset would take no process.
slices=()
for mount in "${CGROUP_MOUNTS[@]}"; do
    [ -f "$mount/cpuset.effective_cpus" ] || slices+=("$mount/$CGROUP_TOP/system.slice")
done

# create BATCH: a hundred services, each with a process. Their ids are left in $processes.
create() {
    local slice number
    processes=()
    for slice in "${slices[@]}"; do
        mkdir "$slice/b$1-"{1..100}.service
    done
    for number in {1..100}; do
        sleep 900 &
        processes+=($!)
        for slice in "${slices[@]}"; do
            echo $! >"$slice/b$1-$number.service/cgroup.procs"
        done
    done
}

# remove BATCH PID...
remove() {
    local slice
    kill -KILL "${@:2}"
    wait "${@:2}"
    for slice in "${slices[@]}"; do
        rmdir "$slice/b$1-"*.service
    done
} 2>/dev/null

create 0
started=$(now_ms)
for batch in {1..30}; do
    old=("${processes[@]}")
    create "$batch"
    remove $((batch - 1)) "${old[@]}"
    wait_ms=$((started + batch * 500 - $(now_ms)))
    [ $wait_ms -le 0 ] || sleep "$(calc "$wait_ms / 1000")"
done
note "$((3000 * 1000 / ($(now_ms) - started))) cgroups a second"
eventually "the last hundred are served" 5 prints 101 get ncAgentAllocs.0
remove 30 "${processes[@]}"
eventually "only the steady workload is left" 5 prints 1 get ncAgentAllocs.0
eventually "it holds no more descriptors than before" 5 prints "$held" descriptors
counts_whole "its CPU time is whole"
watch_end
between "the walks saw them come and go" "$(grep -c '^ncAllocName.* b' "$WORK/walks")" 100 1000000
no_walk_failed
stop_agent
finish
