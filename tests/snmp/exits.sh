#!/bin/bash
# On the real kernel: a workload that works, is killed and is removed between two samples.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
need snmpd snmpget
need_cgroups
[ -n "$(cgroup_mount unified)" ] || skip_all "only cgroup v2 tells when a cgroup has emptied"

WEB=system.slice/web.service
cgroup_create $WEB
cgroup_memory_limit $WEB 16
mkfifo "$WORK/wake"
# shellcheck disable=SC2016
cgroup_run $WEB sh -c 'read -r _ <"$0"; exec tail /dev/zero' "$WORK/wake"
wait_for 20 grep -q '(sh) S' /proc/$!/stat

# The second sample comes only with the reload.
printf '[sampling]\ninterval = 1h\n' >"$WORK/agent.conf"
start_snmpd
spawn "$WORK/agent.log" "$AGENT" -c "$WORK/agent.conf" -x "$SOCKET" --sysroot "$SYSROOT"
AGENT_PID=$!
wait_for 30 serving || give_up "the subagent is served" "$(tail "$WORK/agent.log")"
job=$(index_of ncJobName web.service)
before_us=$(get "ncAllocCpuTime.$(index_of ncAllocName web.service)")

watches() {
    cat "/proc/$AGENT_PID"/fdinfo/* | grep -c '^inotify'
}
is_asleep() {
    grep -q '(sampler) S' "/proc/$AGENT_PID"/task/*/stat
}

watching=$(watches)
echo >"$WORK/wake"
eventually "the kernel tells of the end" 30 prints $((watching - 1)) watches
wait_for 20 is_asleep
used_us=$(($(cgroup_cpu_us $WEB) - before_us))
cgroup_remove $WEB
is "no sample has seen any of it" "$(get ncAgentSamples.0)" 1

printf '[sampling]\ninterval = 200ms\n' >"$WORK/agent.conf"
kill -HUP $AGENT_PID
await_samples 2
is "the allocation has gone" "$(get ncAgentAllocs.0)" 0
is "its job has the kill" "$(get "ncJobMemOomKills.$job")" 1
# The kernel may tell of the end while the process still has some of it to do.
between "and the CPU time" "$(get "ncJobCpuTime.$job")" 1 "$used_us"
note "$(get "ncJobCpuTime.$job") of $used_us us"
stop_agent
finish
