#!/bin/bash
# Memory running out.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"
. "$TOP/tests/lib/machine.sh"

need snmpd snmpget prlimit
! sanitized || skip_all "a sanitizer ends a program that is out of memory"
machine_begin
machine_services 1 10
start_snmpd
start_agent --sysroot "$MACHINE" -o sampling.interval=1s
watch_begin
await_samples 3
before=$(walk ncAllocDiscontinuityTime)

# starve FIRST LAST: nothing more can be mapped, and these services need room.
starve() {
    prlimit --pid "$AGENT_PID" --data=4096:
    machine_services "$1" "$2"
}

starve 11 1000
eventually "it says that it is out of memory" 20 logged "out of memory"
eventually "it is served as stalled" 20 prints stalled get ncAgentHealth.0
is "with no stale rows" "$(walk ncAllocName)" ""
prlimit --pid "$AGENT_PID" --data=unlimited:
eventually "it recovers, with every row" 20 prints 1000 get ncAgentAllocs.0
# The sample that waited is nearly stale when it ends.
await_samples 1
is "health is ok" "$(get ncAgentHealth.0)" ok
is "no row was started over" "$(walk ncAllocDiscontinuityTime | grep -cFx "$before")" 10
watch_end
no_walk_failed

: >"$WORK/agent.log"
starve 1001 2000
wait_for 20 logged "out of memory"
ends_in_time "SIGTERM ends it within 2 s while it waits for memory"
finish
