#!/bin/bash
# A second instance, and a reload onto a root that is taken.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget
steady_workload
OTHER=.1.3.6.1.4.1.8072.9999.9999.1
start_snmpd
start_agent --sysroot "$SYSROOT" -o sampling.interval=200ms
first=$AGENT_PID
watch_begin

for attempt in 1 2 3; do
    timeout 10 "$AGENT" -c /dev/null -x "$SOCKET" --sysroot "$SYSROOT" 2>"$WORK/second.log"
    is "a second instance exits with 1 (attempt $attempt)" $? 1
    like "it says why" "$(<"$WORK/second.log")" "already registered.*stop the other instance"
    await_samples 2
    is "the first is still served" "$(get ncAgentIntervalMs.0)" 200
done

configure "[agentx]" "oid-root = $OTHER"
spawn_agent --sysroot "$SYSROOT" -c "$CONFIG"
wait_for 30 answers $OTHER
configure "[sampling]" "interval = 300ms"
kill -HUP "$AGENT_PID"
eventually "one that is reloaded onto the same root says so" 10 logged "already registered"
sleep 2
is "only once" "$(log_count "already registered")" 1
is "the first is still served" "$(get ncAgentIntervalMs.0)" 200
watch_end
no_walk_failed

ends_in_time "the first ends" "$first"
eventually "the one that waited takes over" 2 prints 300 get ncAgentIntervalMs.0
stop_agent
finish
