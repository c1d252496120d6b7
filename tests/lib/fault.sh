# shellcheck shell=bash
# A poller that walks throughout a fault, and what must hold of everything that it saw.
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/cgroups.sh"

STEADY=system.slice/steady.service

# steady_workload: a real process held to a tenth of a CPU, under $SYSROOT.
steady_workload() {
    need_cgroups
    cgroup_create $STEADY
    cgroup_quota $STEADY 100
    cgroup_spin $STEADY
}

steady_time() {
    get "ncAllocCpuTime.$(index_of ncAllocName steady.service)"
}

# counts_whole NAME: no CPU time was lost or counted twice.
counts_whole() {
    local before counted
    before=$(cgroup_cpu_us $STEADY)
    await_samples 2
    counted=$(steady_time)
    between "$1" "$counted" "$before" "$(cgroup_cpu_us $STEADY)"
}

poll_forever() {
    until [ -e "$WORK/enough" ]; do
        timeout 60 snmpbulkwalk -v2c -c public -Cr50 -t 3 -r 0 -OsUb "$SNMP_ADDRESS" "$ROOT_OID"
        echo "walk ended $?"
        sleep 0.3
    done
}

# watch_begin [CPUS]
watch_begin() {
    WATCH_CPUS=${1:-$(get ncNodeCpus.0)}
    spawn "$WORK/walks" poll_forever
    WATCH_PID=$!
}

# no_walk_failed: after watch_end.
no_walk_failed() {
    is "no walk failed" "$(grep -vE '^(nc|walk ended 0)' "$WORK/walks" | head -n 5)" ""
}

walked_twice() {
    [ "$(grep -c '^ncAgentSamples' "$WORK/walks")" -ge 2 ]
}

# These tests never use a name twice or restart the subagent, so no fall has an excuse.
watch_end() {
    eventually "the poller completed walks" 120 walked_twice
    touch "$WORK/enough"
    wait "$WATCH_PID"
    is "every walk was in order and ended" \
        "$(grep -m 3 -E 'not increasing|^walk ended 124' "$WORK/walks")" ""
    is "no counter fell" "$(awk '$3 ~ /^Counter/ {
        if ($4 < last[$1]) print $1, last[$1], $4; last[$1] = $4 }' "$WORK/walks" | head -n 3)" ""
    is "no rate exceeded what the node can do" "$(awk -v cpus="$WATCH_CPUS" '
        $3 == "Gauge32:" && ($1 ~ /CpuMillicores|^ncResourceUsed(5Min|Peak)?\.1$/ &&
            $4 > cpus * 1000 || $1 ~ /(Busy|Node|Steal|Wait|Throttled)Percent/ && $4 > 100)
        ' "$WORK/walks" | head -n 3)" ""
}
