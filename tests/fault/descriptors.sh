#!/bin/bash
# Descriptors in plenty, in short supply, and none at all.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"
. "$TOP/tests/lib/machine.sh"

need snmpd snmpget prlimit
[ "$(ulimit -Hn)" -ge 4096 ] || skip_all "needs a hard limit of 4096 descriptors"
machine_begin
machine_services 1 600
OPTIONS=(--sysroot "$MACHINE" -o sampling.interval=1s)

limit() {
    prlimit --pid "$AGENT_PID" --nofile="$1:"
}
rows() {
    walk ncAllocCpuTime | wc -l
}

start_snmpd
spawn "$WORK/agent.log" prlimit --nofile=100:100 "$AGENT" -c /dev/null -x "$SOCKET" "${OPTIONS[@]}"
AGENT_PID=$!
eventually "600 allocations are served with 100 descriptors" 30 prints 600 rows
stop_agent

ulimit -Sn 1024
start_agent "${OPTIONS[@]}"
is "it raises its soft limit" "$(prlimit --pid "$AGENT_PID" --nofile --noheadings --raw -o SOFT)" \
    "$(ulimit -Hn)"
stop "$AGENT_PID"

# Inherited descriptors fill the numbers that select() can watch.
crowded() {
    local fd
    ulimit -Sn 4096
    for ((fd = 10; fd < 1100; fd++)); do
        eval "exec $fd</dev/null"
    done
    exec 3<&10 4<&10 5<&10 6<&10 7<&10 8<&10 9<&10
    exec "$AGENT" -c /dev/null -x "$SOCKET" "${OPTIONS[@]}"
}
COMPUTE_AGENTX_NO_FAST_PATH=1 spawn "$WORK/agent.log" crowded
AGENT_PID=$!
eventually "the ordinary handler works on descriptors above 1024" 30 prints 600 rows
stop_agent
spawn "$WORK/agent.log" crowded
AGENT_PID=$!
eventually "and so does the fast path" 30 prints 600 rows
watch_begin
before=$(walk ncAllocDiscontinuityTime)

limit 3
machine_services 601 610
machine_write /sys/fs/cgroup/system.slice/w1.service/cpu.stat "usage_usec 503000"
sleep 4
is "with none to be had, no row goes" "$(rows)" 600
eventually "it is served as stalled" 15 prints stalled get ncAgentHealth.0
limit 4096
eventually "it recovers, with the cgroups made meanwhile" 10 prints 610 rows
is "CPU time used meanwhile is counted" \
    "$(get "ncAllocCpuTime.$(index_of ncAllocName w1.service)")" 503000
is "no row was started over" "$(walk ncAllocDiscontinuityTime | grep -cFx "$before")" 600

limit 3
stop "$SNMPD_PID"
start_snmpd
eventually "it says why it can't reconnect" 5 logged "can't reach snmpd.*Too many open files"
limit 4096
served_in_time "and reconnects once it can"
watch_end
stop_agent
finish
