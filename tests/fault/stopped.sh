#!/bin/bash
# The subagent stopped and continued, briefly and for longer than snmpd waits.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget
steady_workload
start_snmpd
start_agent --sysroot "$SYSROOT" -o sampling.interval=500ms
watch_begin
row=$(index_of ncAllocName steady.service)
discontinuity=$(walk ncAllocDiscontinuityTime)

for pause in 3 15; do
    samples=$(get ncAgentSamples.0)
    kill -STOP "$AGENT_PID"
    sleep $pause
    check "$pause s: snmpd answers for its own objects" \
        snmpget -v2c -c public -t 1 -r 0 "$SNMP_ADDRESS" .1.3.6.1.2.1.1.3.0
    started=$(now_ms)
    kill -CONT "$AGENT_PID"
    served_in_time "$pause s: it is served again within 2 s"
    sleep 1
    between "$pause s: missed samples are not made up for" $(($(get ncAgentSamples.0) - samples)) \
        1 $((($(now_ms) - started) / 500 + 3))
    is "$pause s: health is ok" "$(get ncAgentHealth.0)" ok
    between "$pause s: the pause makes no peak" "$(get "ncAllocCpuMillicoresPeak.$row")" 50 200
    counts_whole "$pause s: CPU time is whole"
done
is "reconnecting moved no time stamp" "$(walk ncAllocDiscontinuityTime)" "$discontinuity"
watch_end
stop_agent
finish
