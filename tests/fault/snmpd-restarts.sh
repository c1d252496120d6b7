#!/bin/bash
# snmpd absent, restarted 50 times, and killed in the middle of walks.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget
steady_workload
spawn_agent --sysroot "$SYSROOT" -o sampling.interval=200ms
sleep 4
start_snmpd
served_in_time "it is served within 2 s of snmpd's first start"
between "it sampled while snmpd was absent" "$(get ncAgentSamples.0)" 10 1000
watch_begin
held=$(descriptors)

# restart SIGNAL: notes how long the subagent took, from snmpd's first answer.
restart() {
    kill "-$1" "$SNMPD_PID"
    stop "$SNMPD_PID" 2>/dev/null
    start_snmpd
    elapsed_ms 10 answers >>"$WORK/$1"
}
slowest() {
    sed 's/never/99999/' "$WORK/$1" | sort -n | tail -n 1
}

for _ in {1..50}; do
    restart TERM
done
between "it is back within 2 s of each of 50 restarts" "$(slowest TERM)" 0 2000

walk_until_it_fails() {
    while snmpbulkwalk -v2c -c public -t 0.5 -r 0 "$SNMP_ADDRESS" "$ROOT_OID"; do :; done
}
for _ in {1..10}; do
    : >"$WORK/walker"
    spawn "$WORK/walker" walk_until_it_fails
    walker=$!
    wait_for 10 test -s "$WORK/walker"
    restart KILL
    stop $walker
done
between "and within 2 s of each of 10 kills during a walk" "$(slowest KILL)" 0 2000

# A master that asks and is gone before the answer: the write must not end the subagent.
kill -STOP "$AGENT_PID"
snmpget -v2c -c public -t 0.3 -r 0 "$SNMP_ADDRESS" ncAgentSamples.0 >/dev/null 2>&1
kill -KILL "$SNMPD_PID"
stop "$SNMPD_PID" 2>/dev/null
kill -CONT "$AGENT_PID"
start_snmpd
served_in_time "it outlives an answer to a dead snmpd"

eventually "it holds no more descriptors than before" 5 prints "$held" descriptors
counts_whole "CPU time is whole"
watch_end
stop "$SNMPD_PID" 2>/dev/null
ends_in_time "SIGTERM ends it within 2 s while snmpd is absent"
finish
