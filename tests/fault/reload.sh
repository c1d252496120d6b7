#!/bin/bash
# SIGHUP with good and bad files.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget socat
steady_workload
OTHER=.1.3.6.1.4.1.8072.9999.9999.1

# reload LINE...
reload() {
    configure "[agentx]" "socket = $SOCKET" "$@"
    kill -HUP "$AGENT_PID"
}
config_source() {
    get "$1.$(index_of ncSourceName config)"
}

start_snmpd
listen_as_systemd
configure "[agentx]" "socket = $SOCKET" "[sampling]" "interval = 200ms"
spawn "$WORK/agent.log" "$AGENT" -c "$CONFIG" --sysroot "$SYSROOT"
AGENT_PID=$!
unset NOTIFY_SOCKET
wait_for 30 serving || give_up "the subagent is served"
watch_begin
discontinuity=$(walk ncAllocDiscontinuityTime)

reload "[sampling]" "interval = 300ms" "[node]" "total-mhz = 12345"
eventually "a good file takes effect" 5 prints 12345 get ncNodeTotalMHz.0
is "its interval too" "$(get ncAgentIntervalMs.0)" 300
if has_libsystemd; then
    is "systemd is told of the reload and its end" "$(notices RELOADING) $(notices READY)" "1 2"
fi

reload "[sampling]" "interval = 400ms" "[node]" "total-mhz = fast"
eventually "a bad file degrades health" 5 prints degraded get ncAgentHealth.0
like "the source names the line" "$(config_source ncSourceDetail)" "$CONFIG:6"
check "so does the log" logged "$CONFIG:6"
await_samples 2
is "the old settings stay, all of them" "$(get ncNodeTotalMHz.0) $(get ncAgentIntervalMs.0)" \
    "12345 300"
rm "$CONFIG"
kill -HUP "$AGENT_PID"
eventually "a missing file is refused too" 5 logged "No such file"
is "the old settings stay" "$(get ncNodeTotalMHz.0)" 12345

reload "[sampling]" "interval = 300ms"
eventually "a good file restores health" 5 prints ok get ncAgentHealth.0
samples=$(get ncAgentSamples.0) started=$(now_ms)
for _ in {1..200}; do
    kill -HUP "$AGENT_PID"
    sleep 0.01
done
between "200 reloads neither add samples nor hold them up" $(($(get ncAgentSamples.0) - samples)) \
    3 $((($(now_ms) - started) / 300 + 2))
is "the session was kept throughout" "$(log_count "serving")" 1
is "and so were the rows" "$(walk ncAllocDiscontinuityTime)" "$discontinuity"

reload "oid-root = $OTHER" "[sampling]" "interval = 300ms"
served_in_time "a new root is served" $OTHER
is "the old one is not" "$(get ncAgentSamples.0)" absent

kill -STOP "$SNMPD_PID"
# shellcheck disable=SC2034
SOCKET=$WORK/other.sock SNMP_ADDRESS=127.0.0.1:$(free_port)
start_snmpd
reload "[sampling]" "interval = 300ms"
served_in_time "a new socket is used, though the old snmpd is frozen"
counts_whole "CPU time is whole"
watch_end
stop_agent
finish
