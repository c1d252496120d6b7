# shellcheck shell=bash
# For tests of the running subagent itself: its timing, its log and what it holds.
. "$TOP/tests/lib/snmp.sh"

CONFIG=$WORK/compute-agentx.conf

# configure LINE...: writes $CONFIG.
configure() {
    printf '%s\n' "$@" >"$CONFIG"
}

# log_count REGEX
log_count() {
    grep -cE "$1" "$WORK/agent.log"
}

logged() {
    grep -qE "$1" "$WORK/agent.log"
}

# answers [ROOT]: asks once, and does not wait long.
answers() {
    snmpget -v2c -c public -t 0.5 -r 0 "$SNMP_ADDRESS" "${1:-$ROOT_OID}.8.6.0" | grep -q Counter32
}

# elapsed_ms SECONDS COMMAND...: how long until it succeeds, or "never".
elapsed_ms() {
    local started
    started=$(now_ms)
    if wait_for "$@"; then echo $(($(now_ms) - started)); else echo never; fi
}

# served_in_time NAME [ROOT]
served_in_time() {
    between "$1" "$(elapsed_ms 10 answers "${2:-}")" 0 2000
}

# ends_in_time NAME [PID]
ends_in_time() {
    local pid=${2:-$AGENT_PID} took
    kill -TERM "$pid"
    took=$(elapsed_ms 5 ended "$pid")
    stop "$pid" || took="status $? after $took"
    between "$1" "$took" 0 2000
}

sanitized() {
    grep -qaE '__[at]san_init|__ubsan_handle' "$AGENT"
}

descriptors() {
    find "/proc/$AGENT_PID/fd" -mindepth 1 | wc -l
}

# listen_as_systemd: subagents started from now on report to $WORK/notices.
listen_as_systemd() {
    export NOTIFY_SOCKET=$WORK/notify.sock WATCHDOG_USEC=1000000
    spawn "$WORK/notices" socat -u "UNIX-RECV:$NOTIFY_SOCKET" -
    wait_for 10 test -S "$NOTIFY_SOCKET"
}

# notices STATE
notices() {
    grep -o "$1=1" "$WORK/notices" | wc -l
}

has_libsystemd() {
    grep -qa sd_notify "$AGENT"
}
