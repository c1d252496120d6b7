#!/bin/bash
# Controllers switched off and on, and CPUs taken offline, on a made-up machine.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"
. "$TOP/tests/lib/machine.sh"

need snmpd snmpget
machine_begin
machine_services 1 20
SERVICE=/sys/fs/cgroup/system.slice/w1.service
machine_write $SERVICE/cpu.stat "usage_usec 9000000" "user_usec 9000000" "system_usec 0" \
    "nr_periods 500" "nr_throttled 400" "throttled_usec 7000000"
start_snmpd
start_agent --sysroot "$MACHINE" -o sampling.interval=200ms
row=$(index_of ncAllocName w1.service)
watch_begin

# controllers LIST: the kernel makes and removes their files when this is written.
controllers() {
    machine_write /sys/fs/cgroup/system.slice/cgroup.subtree_control "$1"
    machine_write $SERVICE/cgroup.controllers "$1"
}

for round in 1 2 3; do
    # A descriptor kept on a file that the kernel has removed reads nothing more.
    for file in "$MACHINE$SERVICE"/{cpu.max,memory.*}; do
        : >"$file"
        rm "$file"
    done
    machine_write $SERVICE/cpu.stat "usage_usec 9000000" "user_usec 9000000" "system_usec 0"
    controllers ""
    eventually "off ($round): memory is absent" 5 prints absent get "ncAllocMemUsageMiB.$row"
    eventually "off ($round): the limit is gone" 5 prints 0 get "ncAllocCpuLimitMillicores.$row"
    is "off ($round): CPU time is still served" "$(get "ncAllocCpuTime.$row")" 9000000

    machine_write $SERVICE/cpu.max "25000 100000"
    machine_write $SERVICE/memory.current $((round * 1048576))
    machine_write $SERVICE/cpu.stat "usage_usec 9000000" "user_usec 9000000" "system_usec 0" \
        "nr_periods 0" "nr_throttled 0" "throttled_usec 0"
    controllers "cpu memory"
    eventually "on ($round): memory is back" 5 prints $round get "ncAllocMemUsageMiB.$row"
    eventually "on ($round): so is the limit" 5 prints 250 get "ncAllocCpuLimitMillicores.$row"
    is "on ($round): the kernel's reset lowers no counter" \
        "$(get "ncAllocCpuThrottledPeriods.$row")" 400
done

for cpus in 2 4 1 3 4; do
    machine_cpus $cpus
    await_samples 2
    is "$cpus CPUs online: count, rows and total follow" \
        "$(get ncNodeCpus.0) $(walk ncCpuId | wc -l) $(get ncNodeTotalMHz.0)" \
        "$cpus $cpus $((cpus * 2000))"
done

machine_write $SERVICE/cpu.stat "usage_usec 9000000000"
await_samples 5
watch_end
no_walk_failed
stop_agent
finish
