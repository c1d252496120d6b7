#!/bin/bash
# A real process under a 30% quota, against the kernel's own count.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/cgroups.sh"

need snmpd snmpget
need_cgroups
WORKLOAD=system.slice/spinner.service
cgroup_create $WORKLOAD
cgroup_quota $WORKLOAD 300
cgroup_spin $WORKLOAD
spinner=$!
start_snmpd
start_agent --sysroot "$SYSROOT" -o sampling.interval=1s
wait_for 10 index_of ncAllocName spinner.service || give_up "the workload has a row"
row=$(index_of ncAllocName spinner.service)

# A busy machine may give it less than its quota for a while.
at_quota() {
    in_range "$(get "ncAllocCpuMillicores.$row")" 270 330
}
eventually "the rate is near 300 millicores" 30 at_quota
is "the limit is the quota" "$(get "ncAllocCpuLimitMillicores.$row")" 300
between "it is throttled" "$(get "ncAllocCpuThrottledPercent.$row")" 25 100
between "throttled periods are counted" "$(get "ncAllocCpuThrottledPeriods.$row")" 1 1000
between "throttled time is counted" "$(get "ncAllocCpuThrottledTime.$row")" 1 100000000

kill -STOP $spinner
await_samples 2
near "CpuTime is within 1% of the kernel's" "$(get "ncAllocCpuTime.$row")" \
    "$(cgroup_cpu_us $WORKLOAD)" 1
near "and so is CpuTime32, over SNMPv1" \
    "$(snmpget -v1 -c public -OqvU "$SNMP_ADDRESS" "ncAllocCpuTime32.$row")" \
    "$(($(cgroup_cpu_us $WORKLOAD) / 1000))" 1

cgroup_remove $WORKLOAD
rows_left() {
    walk | grep -c "^ncAlloc.*\.$row "
}
eventually "its rows go within three intervals" 3 prints 0 rows_left
stop_agent
finish
