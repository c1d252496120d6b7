# shellcheck shell=bash
# A private snmpd on loopback, the subagent behind it, and the tools that ask them by name.

export MIBDIRS=$TOP/mibs MIBS=NODE-COMPUTE-MIB
export SNMP_PERSISTENT_DIR=$WORK/snmp-state SNMPCONFPATH=$WORK/snmp-conf
mkdir -p "$SNMP_PERSISTENT_DIR/cert_indexes"
SOCKET=$WORK/agentx.sock
ROOT_OID=.1.3.6.1.4.1.8072.9999.9999.23194

# free_port: one below the ephemeral range that no socket has now.
free_port() {
    local port
    while port=$((20000 + SRANDOM % 12000)); do
        grep -qs ":$(printf %04X $port) " /proc/net/{udp,tcp}{,6} || break
    done
    echo $port
}

SNMP_ADDRESS=127.0.0.1:$(free_port)

# start_snmpd [LINE...]: the lines are added to its configuration. Sets SNMPD_PID.
# shellcheck disable=SC2120
start_snmpd() {
    printf '%s\n' "master agentx" "agentXSocket $SOCKET" "rocommunity public 127.0.0.1" "$@" \
        >"$WORK/snmpd.conf"
    spawn "$WORK/snmpd.log" env MIBS= snmpd -f -Lo -C -c "$WORK/snmpd.conf" -I -smux \
        "udp:$SNMP_ADDRESS"
    export SNMPD_PID=$!
    wait_for 20 snmpget -v2c -c public -t 0.2 -r 10 "$SNMP_ADDRESS" .1.3.6.1.2.1.1.3.0 ||
        give_up "snmpd starts" "$(tail "$WORK/snmpd.log")"
}

# spawn_agent [OPTION...]: logs to $WORK/agent.log. Sets AGENT_PID.
spawn_agent() {
    spawn "$WORK/agent.log" env -u MIBS -u MIBDIRS "$AGENT" -c /dev/null -x "$SOCKET" "$@"
    AGENT_PID=$!
}

serving() {
    [[ $(get ncAgentSamples.0) =~ ^[0-9]+$ ]]
}

# start_agent [OPTION...]: and wait until it is served.
start_agent() {
    spawn_agent "$@"
    wait_for 30 serving || give_up "the subagent is served" "$(tail "$WORK/agent.log")"
}

# stop_agent: a check that it ends cleanly, which is where the sanitizers report.
stop_agent() {
    if stop "$AGENT_PID"; then
        pass "the subagent ends cleanly"
    else
        fail "the subagent ends cleanly" "$(tail -n 60 "$WORK/agent.log")"
    fi
}

# get OBJECT.INDEX: the bare value, or "absent".
get() {
    snmpget -v2c -c public -OqvUt "$SNMP_ADDRESS" "$1" | sed 's/^No Such .*/absent/'
}

# walk [OBJECT]: a line of name and value for each instance.
# shellcheck disable=SC2120
walk() {
    snmpbulkwalk -v2c -c public -Cr50 -OqsUtb "$SNMP_ADDRESS" "${1:-$ROOT_OID}" |
        sed -E '/^[^ ]+ No (Such (Object|Instance)|more variables) /d'
    return "${PIPESTATUS[0]}"
}

# index_of COLUMN VALUE: fails if no row has that value.
index_of() {
    walk "$1" | VALUE=$2 awk '{ name = $1; sub(/^[^ ]* /, "") }
        $0 == ENVIRON["VALUE"] { sub(/^[^.]*\./, "", name); print name; found = 1 }
        END { exit !found }'
}

sampled_past() {
    [ "$(get ncAgentSamples.0)" -ge "$1" ]
}

# await_samples N
await_samples() {
    wait_for 60 sampled_past $(($(get ncAgentSamples.0) + $1))
}
