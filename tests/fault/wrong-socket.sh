#!/bin/bash
# The socket belongs to a program that hangs up on everyone.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/snmp.sh"
need socat

spawn "$WORK/socat.log" socat -d -d -t 0 "UNIX-LISTEN:$SOCKET,fork" EXEC:true
wait_for 10 test -S "$SOCKET"
mkdir "$WORK/root"
spawn_agent --sysroot "$WORK/root"
sleep 20
# An attempt connects twice, and at a steady pace there would be 40.
between "the attempts thin out" "$(grep -c 'accepting connection' "$WORK/socat.log")" 6 24
is "the reason is logged once" "$(grep -c "can't reach snmpd" "$WORK/agent.log")" 1
stop_agent
finish
