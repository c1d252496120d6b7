#!/bin/bash
# 5,000 alarms at once. Sent as they come, they would deadlock snmpd.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/machine.sh"
. "$TOP/tests/lib/traps.sh"

need snmpd snmptrapd snmpget
machine_begin
machine_services 1 5000
start_receiver v2c
spawn_agent --sysroot "$MACHINE" -o sampling.interval=2s -o alarms.notify=yes -o alarms.hold=0s \
    -o alarms.memory-percent=5
wait_for 60 prints 5000 get ncAgentAlarms.0 || give_up "5,000 alarms are raised"

asked=0 unanswered=0
all_accounted_for() {
    local dropped
    asked=$((asked + 1))
    dropped=$(snmpget -v2c -c public -t 1 -r 0 -OqvU "$SNMP_ADDRESS" ncAgentNotificationsDropped.0) ||
        unanswered=$((unanswered + 1))
    [ $((${dropped:-0} + $(received v2c ncAlarmRaised ""))) = 5000 ]
}
eventually "each is either received or counted as dropped" 60 all_accounted_for
between "snmpd was asked meanwhile" $asked 3 1000
is "it always answered within 1 s" $unanswered 0
between "a whole queue was received" "$(received v2c ncAlarmRaised "")" 1024 5000
is "at most 200 came in a second" "$(awk '/ncAlarmRaised/ { split($3, t, ":")
    if (++seen[t[3] ":" int(t[4])] == 203) print $3 }' "$WORK/traps")" ""
is "the table has them all" "$(walk ncAlarmSubject | wc -l)" 5000
is "the loss is logged once" "$(log_count "newer ones are dropped")" 1
stop_agent
finish
