# shellcheck shell=bash
# A private snmptrapd on loopback, and an snmpd that sends to it. Source it after snmp.sh.

# start_receiver VERSION...: v1, v2c or both. Each notification is a line of $WORK/traps.
start_receiver() {
    local address version sinks=()
    local -A directives=([v1]=trapsink [v2c]=trap2sink)
    address=127.0.0.1:$(free_port)
    printf '%s\n' "disableAuthorization yes" 'format1 v1 %N %q %v\n' 'format2 v2c %v\n' \
        >"$WORK/snmptrapd.conf"
    spawn "$WORK/traps" snmptrapd -f -Lo -n -X -C -c "$WORK/snmptrapd.conf" -OqsUb "udp:$address"
    wait_for 20 grep -q "NET-SNMP version" "$WORK/traps" ||
        give_up "snmptrapd starts" "$(tail "$WORK/traps")"
    for version; do
        sinks+=("${directives[$version]} $address public")
    done
    start_snmpd "${sinks[@]}"
}

# received VERSION NOTIFICATION TEXT: how many.
received() {
    grep -E "^$1 .*\b$2\b" "$WORK/traps" | grep -cF "$3"
}
