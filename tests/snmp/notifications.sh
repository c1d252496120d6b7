#!/bin/bash
# The four notifications, as a real snmptrapd receives them over v1 and v2c.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/machine.sh"
. "$TOP/tests/lib/traps.sh"

need snmpd snmptrapd snmpget
need_cgroups
start_receiver v1 v2c

# both NAME NOTIFICATION SUBJECT COUNT
both() {
    eventually "$1, over v1" 30 prints "$4" received v1 "$2" "$3"
    eventually "$1, over v2c" 30 prints "$4" received v2c "$2" "$3"
}

for name in held hovering hungry; do
    cgroup_create system.slice/$name.service
done
cgroup_quota system.slice/held.service 50
cgroup_spin system.slice/held.service
cgroup_spin system.slice/hovering.service
hovering=$!
kill -STOP $hovering
cgroup_quota system.slice/hovering.service 50
cgroup_memory_limit system.slice/hungry.service 16
cgroup_run system.slice/hungry.service sleep 900
start_agent --sysroot "$SYSROOT" -o sampling.interval=200ms -o alarms.notify=yes -o alarms.hold=2s

# Over the threshold and back, never for as long as the hold time.
for _ in 1 2 3 4; do
    kill -CONT $hovering
    sleep 0.3
    kill -STOP $hovering
    sleep 0.7
done
both "a throttled workload raises one alarm" ncAlarmRaised held.service 1
is "the alarm is in the table" "$(walk ncAlarmSubject | cut -d ' ' -f 2)" held.service
between "the hovering one was throttled too" \
    "$(get "ncAllocCpuThrottledPeriods.$(index_of ncAllocName hovering.service)")" 4 1000

cgroup_quota system.slice/held.service 0
cgroup_run system.slice/hungry.service tail /dev/zero
both "lifting its quota clears it once" ncAlarmCleared held.service 1
both "a kill for want of memory is told" ncOomKilled hungry.service 1
is "the alarm was not raised again" "$(received v2c ncAlarmRaised held.service)" 1
is "the workload that hovers sent nothing" "$(grep -c hovering "$WORK/traps")" 0
is "nothing was dropped" "$(get ncAgentNotificationsDropped.0)" 0
stop_agent

machine_begin
configure "[sampling]" "interval = 100ms"
start_agent --sysroot "$MACHINE" -c "$CONFIG"
machine_cpus 3
wait_for 10 prints 3 get ncNodeCpus.0
configure "[sampling]" "interval = 200ms" "[alarms]" "notify = yes"
kill -HUP "$AGENT_PID"
wait_for 10 prints 200 get ncAgentIntervalMs.0
machine_cpus 2
both "a CPU that goes offline is told" ncTopologyChanged "ncNodeCpus.0 2" 1
is "nothing was sent until notify was on" "$(received v2c ncTopologyChanged "")" 1
stop_agent
finish
