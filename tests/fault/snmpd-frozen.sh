#!/bin/bash
# snmpd frozen for two minutes, with subagents that were connected and that start meanwhile.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget
steady_workload
OPTIONS=(--sysroot "$SYSROOT" -o sampling.interval=500ms)
OTHER=.1.3.6.1.4.1.8072.9999.9999

# another NUMBER: under a root of its own. Its id is in $!.
another() {
    spawn "$WORK/other.log" "$AGENT" -c /dev/null -x "$SOCKET" "${OPTIONS[@]}" \
        -o "agentx.oid-root=$OTHER.$1"
}

start_snmpd
start_agent "${OPTIONS[@]}"
another 1
connected=$!
wait_for 30 answers $OTHER.1
watch_begin
sleep 1
samples=$(get ncAgentSamples.0)

kill -STOP "$SNMPD_PID"
thaw=$((SECONDS + 120))
another 2
opening=$!
wait_for 10 grep -qs "^Threads:.[4-9]" /proc/$opening/status
sleep 0.3
ends_in_time "SIGTERM ends one within 2 s that waits for its session" $opening
another 3
queued=$!
another 4
sleep 60
ends_in_time "and one that has filled snmpd's backlog" $queued
ends_in_time "and one that was connected" $connected
is "it says once that snmpd does not answer" "$(log_count "no answer")" 1
sleep $((thaw - SECONDS))

kill -CONT "$SNMPD_PID"
served_in_time "it is served within 2 s of the thaw"
served_in_time "so is one that started meanwhile" $OTHER.4
between "sampling went on" $(($(get ncAgentSamples.0) - samples)) 220 270
is "health is ok" "$(get ncAgentHealth.0)" ok
counts_whole "CPU time is whole"
watch_end
stop_agent
finish
