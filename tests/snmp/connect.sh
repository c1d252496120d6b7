#!/bin/bash
# Starting before and after snmpd, quietly, and saying once why it can't connect.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/machine.sh"

need snmpd snmpget socat
machine_begin
machine_services 1 100
OPTIONS=(--sysroot "$MACHINE" -o sampling.interval=200ms)

# complains NAME REGEX: once, however often it has tried.
complains() {
    wait_for 10 logged "$2"
    sleep 0.7
    is "$1" "$(log_count "$2")" 1
}

listen_as_systemd
SNMP_PERSISTENT_DIR=$WORK/state HOME=$WORK/state spawn_agent "${OPTIONS[@]}"
unset NOTIFY_SOCKET
complains "it says once that there is no socket" "$SOCKET: no such socket; .*master agentx"
if has_libsystemd; then
    eventually "it is ready without snmpd" 10 prints 1 notices READY
fi

start_snmpd
served_in_time "it is served within 2 s of a later snmpd"
kill -KILL "$SNMPD_PID"
stop "$SNMPD_PID"
complains "it says once that a dead snmpd's socket refuses" "$SOCKET: connection refused"
start_snmpd
served_in_time "it is back within 2 s of snmpd's restart"
stop_agent
is "it logged those changes and nothing else" \
    "$(grep -vE "can't reach snmpd|: serving $ROOT_OID through snmpd" "$WORK/agent.log")" ""
check "it wrote no net-snmp state" test ! -e "$WORK/state"
check "its objects go with it" wait_for 5 prints absent get ncAgentSamples.0

# The best of three, as the machine may be busy.
: >"$WORK/agent.log"
for _ in 1 2 3; do
    started=$(now_ms)
    spawn_agent "${OPTIONS[@]}"
    until answers || ended "$AGENT_PID"; do :; done
    echo $(($(now_ms) - started)) "$(get ncAgentAllocs.0)" >>"$WORK/starts"
    stop "$AGENT_PID"
done
read -r took allocs < <(sort -n "$WORK/starts")
is "its first answer has every allocation" "$allocs" 100
sanitized || between "it answers within 300 ms of its start" "$took" 0 300
is "a start after snmpd logs one line" "$(log_count .)" 3

start_agent "${OPTIONS[@]}"
spawn_agent "${OPTIONS[@]}" -o agentx.oid-root=1.3.6.1.4.1.8072.9999.9999.7
served_in_time "oid-root moves the tree" .1.3.6.1.4.1.8072.9999.9999.7
await_samples 3
is "the moved tree has the same instances" \
    "$(walk .1.3.6.1.4.1.8072.9999.9999.7 | wc -l)" "$(walk | wc -l)"
stop_agent
check "the instance at the default root is still served" answers

# Without CAP_DAC_OVERRIDE root too is bound by the mode.
chmod 0 "$SOCKET"
unprivileged=()
[ "$(id -u)" != 0 ] || unprivileged=(setpriv --bounding-set=-dac_override --inh-caps=-all)
spawn "$WORK/agent.log" "${unprivileged[@]}" "$AGENT" -c /dev/null -x "$SOCKET" "${OPTIONS[@]}"
complains "it says once that permission is denied" "$SOCKET: permission denied; .*agentXPerms"
stop $!

stop "$SNMPD_PID"
SOCKET=tcp:127.0.0.1:$(free_port)
spawn_agent "${OPTIONS[@]}"
complains "it says once that a TCP address refuses" "$SOCKET: connection refused"
start_snmpd
served_in_time "it is served over TCP"
stop_agent
finish
