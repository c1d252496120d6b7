#!/bin/bash
# The two printed snmpd snippets and the printed MIB, with another root and socket, on a real snmpd.

# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/snmp.sh"
need snmpd snmpget

options=(-o agentx.oid-root=1.3.6.1.4.1.99999.7)
SOCKET=$WORK/agentx/master

print() {
    "$AGENT" -c /dev/null -x "$SOCKET" "${options[@]}" print "$1"
}

health() {
    snmpget -v2c -c stock -Oqv "$SNMP_ADDRESS" ncAgentHealth.0
}

mkdir "$WORK/mibs" "$WORK/conf.d" "$WORK/machine"
cp "$TOP"/mibs/SNMPv2-*.txt "$WORK/mibs"
print mib >"$WORK/mibs/NODE-COMPUTE-MIB.txt"
export MIBDIRS=$WORK/mibs

# The service's group may not exist here.
group=$(id -gn)
[ "$(id -u)" != 0 ] || group=daemon
print snmpd | sed "/^agentXPerms/s/root compute-agentx/$(id -un) $group/" >"$WORK/conf.d/a.conf"
SOCKET=$WORK/unused.sock start_snmpd "view systemonly included .1.3.6.1.2.1.1" \
    "rocommunity stock 127.0.0.1 -V systemonly" "includeDir $WORK/conf.d"
is "the snippet opens the socket to the group" "$(stat -c '%a %G' "$SOCKET")" "660 $group"
is "in a directory that it can enter" "$(stat -c %a "${SOCKET%/*}")" 755

start_agent --sysroot "$WORK/machine" "${options[@]}"
like "and shows nothing to the stock view" "$(health)" "^No Such Object"
print snmpd-view >"$WORK/conf.d/b.conf"
kill -HUP "$SNMPD_PID"
eventually "the view's snippet and a reload show the tree" 20 prints ok health
stop_agent
finish
