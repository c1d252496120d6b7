#!/bin/bash
# The sampler skips the files of a cgroup that does not run. On the real kernel, nothing that can
# happen to such a cgroup may be missed for it.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
need snmpd snmpget
need_cgroups

IDLE=system.slice/idle.service
cgroup_create $IDLE
cgroup_run $IDLE sleep 600
CONTAINER=kubepods/pod0a1b2c3d-0000-4000-8000-000000000001/$(printf %064d 1)
cgroup_create "$CONTAINER"
mkfifo "$WORK/wake"
# shellcheck disable=SC2016
cgroup_run "$CONTAINER" sh -c 'read -r _ <"$0"; exec sleep 600' "$WORK/wake"
sleeper=$!
start_snmpd
start_agent --sysroot "$SYSROOT" -o sampling.interval=200ms
index=$(index_of ncAllocName idle.service)
# Longer than a cgroup is still read in full after it last ran.
await_samples 13

# soon NAME OBJECT VALUE: the sample under way may have passed the cgroup already.
soon() {
    await_samples 2
    is "$1" "$(get "$2.$index")" "$3"
}

echo >"$WORK/wake"
wait_for 10 grep -q '(sleep) S' /proc/$sleeper/stat
await_samples 2
is "a container that wakes in an idle pod shows" "$(walk ncTaskCpuTime | cut -d' ' -f2)" \
    "$(cgroup_cpu_us "$CONTAINER")"

cgroup_quota $IDLE 700
soon "a new quota shows" ncAllocCpuLimitMillicores 700
cgroup_quota $IDLE 0
cgroup_quota system.slice 400
soon "an ancestor's quota shows" ncAllocCpuLimitMillicores 400
cgroup_quota system.slice 0
cgroup_memory_limit system.slice 128
soon "an ancestor's memory limit shows" ncAllocMemLimitMiB 128
cgroup_memory_limit system.slice 512
soon "and shows when it is raised" ncAllocMemLimitMiB 512
is "a lifted quota is 0" "$(get "ncAllocCpuLimitMillicores.$index")" 0

cpu=$(get ncCpuId."$(walk ncCpuId | awk 'END { print $2 + 1 }')")
if echo "$cpu" 2>/dev/null >"$(cgroup_dir cpuset $IDLE)/cpuset.cpus"; then
    soon "a changed cpuset shows" ncAllocCpuList "$cpu"
else
    skip "a changed cpuset shows" "the cpuset controller is not available"
fi

# A quota of 1 ms a second holds the task back for whole intervals, in which it uses nothing.
# It would hold up its joining of the other hierarchies too, so that comes first.
cgroup_spin $IDLE
spinner=$!
wait_for 10 prints sh cat /proc/$spinner/comm
slice=$(cgroup_dir cpu system.slice)
if [ -f "$slice/cpu.max" ]; then
    echo "1000 1000000" >"$slice/cpu.max"
else
    echo 1000000 >"$slice/cpu.cfs_period_us"
    echo 1000 >"$slice/cpu.cfs_quota_us"
fi
await_samples 3
if [ "$(get "ncAllocCpuWaitTime.$index")" = absent ]; then
    skip "a task that never gets to run shows as waiting" "the kernel has no pressure files"
else
    lowest=100
    for _ in $(seq 15); do
        await_samples 1
        waiting=$(get "ncAllocCpuWaitPercent.$index")
        [ "$waiting" -ge "$lowest" ] || lowest=$waiting
    done
    between "a task that never gets to run shows as waiting, in every interval" "$lowest" 50 100
fi
cgroup_quota system.slice 0
kill "$spinner"

cgroup_memory_limit $IDLE 16
cgroup_run $IDLE tail /dev/zero
eventually "a kill for want of memory shows" 20 prints 1 get "ncAllocMemOomKills.$index"
await_samples 2
is "CPU time ends equal to the kernel's" "$(get "ncAllocCpuTime.$index")" "$(cgroup_cpu_us $IDLE)"

stop_agent
finish
