#!/bin/bash
# The wall clock stepped, by libfaketime and for the subagent alone.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"

need snmpd snmpget faketime
steady_workload
start_snmpd
echo +0 >"$WORK/offset"
# shellcheck disable=SC2016
LD_PRELOAD=$(faketime -m -f +0 sh -c 'echo "$LD_PRELOAD"') FAKETIME_TIMESTAMP_FILE=$WORK/offset \
    FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0 \
    spawn_agent --sysroot "$SYSROOT" -o sampling.interval=500ms
wait_for 30 serving || give_up "the subagent is served" "$(tail "$WORK/agent.log")"
check "libfaketime is in the subagent" grep -q libfaketime "/proc/$AGENT_PID/maps"
watch_begin
row=$(index_of ncAllocName steady.service)
discontinuity=$(get "ncAllocDiscontinuityTime.$row")

for offset in +1y -1y -2h +0; do
    samples=$(get ncAgentSamples.0) age=$(get "ncAllocAgeSeconds.$row") started=$(now_ms)
    echo "$offset" >"$WORK/offset.new" && mv "$WORK/offset.new" "$WORK/offset"
    sleep 3
    between "$offset: samples keep their pace" $(($(get ncAgentSamples.0) - samples)) \
        4 $((($(now_ms) - started) / 500 + 2))
    between "$offset: age follows elapsed time" $(($(get "ncAllocAgeSeconds.$row") - age)) 1 10
    between "$offset: the mean is the quota's" "$(get "ncAllocCpuMillicores5Min.$row")" 50 120
    is "$offset: health is ok" "$(get ncAgentHealth.0)" ok
done
is "there was no discontinuity" "$(get "ncAllocDiscontinuityTime.$row")" "$discontinuity"
watch_end
no_walk_failed
ends_in_time "SIGTERM ends it within 2 s"
finish
