#!/bin/bash
# A real Zabbix server polls real workloads with the shipped template, through a redeployment, three
# kinds of restart, and a node that knows almost nothing.

if [ -z "${OWN_NETWORK:-}" ] && unshare --net true 2>/dev/null; then
    OWN_NETWORK=1 exec unshare --net "$0"
fi
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/workloads.sh"
. "$TOP/tests/lib/zabbix.sh"

[ -n "${OWN_NETWORK:-}" ] || skip_all "can't make a network namespace"
need ip yq prlimit
need_zabbix
need_cgroups
ip link set lo up

# values ITEM [SELECTION]: of what is recorded for the item of that name, by default the latest.
values() {
    sql -v name="$1" <<<"WITH numbers AS (SELECT clock + ns / 1e9 AS time, value FROM items JOIN
        (TABLE history UNION ALL TABLE history_uint) AS h USING (itemid) WHERE name = :'name')
        SELECT ${2:-value FROM numbers ORDER BY time DESC LIMIT 1}"
}

text() {
    sql <<<"SELECT value FROM history_text JOIN items USING (itemid) WHERE name = '$1'
        ORDER BY clock DESC LIMIT 1"
}

# has_values ITEM COUNT
has_values() {
    [ "$(values "$1" 'count(*) FROM numbers')" -ge "$2" ] || ! sleep 0.5
}

# await_values ITEM COUNT: that many new ones.
await_values() {
    wait_for 60 has_values "$1" $(($(values "$1" 'count(*) FROM numbers') + $2))
}

# discovered TAG: the names in the tags of that sort, once for each row.
discovered() {
    sql <<<"SELECT min(value) FROM item_tag JOIN items USING (itemid)
        WHERE tag = '$1' AND flags = 4 GROUP BY split_part(key_, '[', 2)" | sort
}

has_problem() {
    sql <<<'SELECT name FROM problem WHERE source = 0 AND r_eventid IS NULL' | grep -qxF "$1"
}

had_problem() {
    sql <<<'SELECT name FROM events WHERE source = 0 AND value = 1' | grep -qxF "$1"
}

lacks_problem() {
    ! has_problem "$1"
}

source_failed() {
    text 'Failed sources' | grep -q "^$1: "
}

# Every item or rule that is unsupported or ever was, and what discovery could not create.
faults() {
    grep 'became not supported' "$ZABBIX/server.log"
    sql <<<"SELECT key_, error FROM items JOIN item_rtdata USING (itemid) WHERE error <> ''"
}

# enumeration OBJECT: as the MIB has it.
enumeration() {
    snmptranslate -Td "NODE-COMPUTE-MIB::$1" | sed -n 's/.*SYNTAX.*{\(.*\)}.*/\1/p'
}

is "the value maps are the MIB's" "$(yq -r '.zabbix_export.templates[0].valuemaps[].mappings |
    map(select(.value != "0") | "\(.newvalue)(\(.value))") | join(", ")' "$TOP/conf/zabbix.yaml")" \
    "$(enumeration ncAgentHealth && enumeration ncNodeTotalSource)"
check "and so are the kinds" grep -qF "'$(enumeration ncJobKind | tr -d '(),0-9')'" \
    "$TOP/conf/zabbix.yaml"

# Zabbix has its own syntax to be confused by, and its own limit on a graph's name.
# shellcheck disable=SC2016
MACRO_NAME='{$COMPUTE.KEEP} {?1+1} "$1'\\ MACRO_LABEL='%7B%24COMPUTE.KEEP} %7B?1+1} "%241%5C'
LONG_NAME=$(printf 'long%.0s' {1..50})
SNMP_IN_PACKETS=.1.3.6.1.2.1.11.1.0
MACROS=(INTERVAL=2s DISCOVERY=6s)
WEB_CPU='Job shop/web: CPU used' THROTTLED='Job shop/web is throttled by its CPU quota'

start_snmpd
start_workloads
start_container "$MACRO_NAME" 20
start_container "$LONG_NAME" 0
start_load system.slice/wanted.service 0
start_load system.slice/unwanted.service 0
watch_workloads -o alarms.hold=1s -o alarms.memory-percent=10
start_zabbix "${MACROS[@]}"
web=$(index_of ncJobName shop/web)

await_values "$WEB_CPU" 1 || give_up "shop/web is discovered" "$(faults; tail "$ZABBIX/server.log")"
first_us=$(cgroup_cpu_us "$WEB_POD") first_ms=$(now_ms)
is "every job but the services is discovered, with its name as text" "$(discovered job)" "$({
    printf '%s\n' shop/{web,cache} batch/report "${SERVED_ODD_NAMES[@]:0:4}" "$MACRO_LABEL" \
        'back%5Cslash, %7B#X} %241;' "${LONG_NAME:0:68}~$(index_of ncJobName "$LONG_NAME")"
    walk ncJobName | grep -o 'twin.*'
} | sort)"
is "each has its three graphs" "$(sql <<<"SELECT count(*) FROM graphs
    WHERE flags = 4 AND name ~ '\((docker|lxc|kubernetes)\)' AND name !~ '^Namespace'")" 36

await_values "$WEB_CPU" 2
requests=$(get $SNMP_IN_PACKETS)
await_values "$WEB_CPU" 4
requests=$((($(get $SNMP_IN_PACKETS) - requests) / 4))
note "$requests requests a poll"
between "a poll of some 170 values, with its share of discovery, is combined" $requests 1 50
kernel=$(calc "($(cgroup_cpu_us "$WEB_POD") - $first_us) / ($(now_ms) - $first_ms)")
mean="avg(value) FROM numbers WHERE time * 1000 > $first_ms"
is "namespaces are discovered" "$(discovered namespace | xargs)" "batch shop"
is "and resources" "$(discovered resource | xargs)" "compute cpus disk mem"
is "and NUMA nodes" "$(discovered numa | wc -l)" "$(get ncNodeNumaNodes.0)"
is "but no allocations" "$(discovered allocation)" ""
near "a job's rate is the kernel's" "$(values "$WEB_CPU" "$mean")" "$kernel" 10
near "and so is its namespace's" "$(values 'Namespace shop: CPU used' "$mean")" "$kernel" 10
is "an idle job's is 0" "$(values 'Job shop/cache: CPU used' "$mean")" 0
near "a reservation is recorded" "$(values 'Job shop/cache: CPU reserved')" 1000 3
is "an unknown one is a gap" "$(values 'Job shop/cache: memory reserved')" ""
is "memory is in bytes" "$(values 'Job shop/cache: memory used')" \
    $(($(get "ncJobMemWorkingSetMiB.$(index_of ncJobName shop/cache)") * 1048576))
is "the node's compute is recorded" "$(values 'Resource compute: usable')" 6000
like "the busiest job is listed first" "$(text 'Busiest jobs')" '^ +[0-9]+  shop/web'
like "alarms are listed" "$(text 'Raised alarms')" 'throttled [0-9]+%  '
is "no source has failed" "$(text 'Failed sources')" none
eventually "throttling fires a trigger" 30 has_problem 'Job batch/report is throttled by its CPU quota'
eventually "which expands no macro in a name" 30 \
    has_problem "Job $MACRO_LABEL is throttled by its CPU quota"

set_macros "${MACROS[@]}" SERVICES=^wanted ALLOCATIONS=^shop/cache \
    'THROTTLED.MAX:"batch/report"=200' 'THROTTLED.MAX:"shop/web"=1' \
    'ALLOCATED.MAX:"compute"=0' 'USED.MAX:"mem"=-1' 'WAIT.MAX=-1'
for disturbance in "${DISTURBANCES[@]}"; do
    $disturbance
    check "values go on after ${disturbance/_/ }" await_values "$WEB_CPU" 3
done
between "none of that drew a spike" "$(values "$WEB_CPU" 'max(value) FROM numbers')" \
    0 $((WEB_MILLICORES * 3 / 2))
is "or moved the job" "$(sql <<<"SELECT key_ FROM items WHERE name = '$WEB_CPU'")" \
    "ncJobCpuTime[$web]"
is "a macro adds services" "$(discovered job | grep wanted)" wanted.service
like "and another allocations" "$(discovered allocation)" '^shop/cache-[a-z0-9-]+$'
eventually "a job can have a threshold of its own" 30 \
    lacks_problem 'Job batch/report is throttled by its CPU quota'
check "and so can a resource" has_problem 'Resource compute is almost all allocated'
check "also for its use" has_problem 'Resource mem is almost all used'
starved=has_problem
[ -n "$(walk ncJobCpuWait5Min)" ] || starved=lacks_problem
check "waiting is starvation, where the kernel tells of it" $starved 'Job shop/cache is starved of CPU'

eventually "a throttled job's trigger is up" 30 has_problem "$THROTTLED"
cgroup_remove "$WEB_POD"
start_pod shop web 100 0
eventually "and clears when the job is redeployed without a quota" 30 lacks_problem "$THROTTLED"

cgroup_memory_limit "$TASK" 16
cgroup_run "$TASK" tail /dev/zero
eventually "an OOM kill fires a trigger" 30 \
    has_problem 'Job shop/web had a process killed for want of memory'
cgroup_run "$TASK" sh -c '{ head -c 4M /dev/zero; sleep infinity; } | tail'
eventually "and so does the subagent's memory alarm" 30 \
    has_problem 'An allocation is close to its memory limit'

stop_agent
eventually "and a stopped subagent" 30 has_problem 'compute-agentx is not answering'
eventually "whose alarms are then unknown" 30 prints unknown text 'Raised alarms'

# One more CPU; no clock, pressure, quota counters or second sample; and most rows gone.
mkdir -p "$WORK"/bare/{proc/self,sys/fs/cgroup/system.slice/wanted.service,sys/devices/system/cpu}
echo "0-$(values 'Node: logical CPUs')" >"$WORK/bare/sys/devices/system/cpu/online"
echo '1 0 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw' >"$WORK/bare/proc/self/mountinfo"
echo 'usage_usec 1' >"$WORK/bare/sys/fs/cgroup/system.slice/wanted.service/cpu.stat"
start_agent --sysroot "$WORK/bare" -o sampling.interval=60s
eventually "its return clears the trigger" 30 lacks_problem 'compute-agentx is not answering'
is "a bare node lacks figures" "$(get ncNodeTotalMHz.0) $(walk ncJobCpuMillicoresPeak)" "absent "
check "and is still polled" await_values 'Job wanted.service: allocations' 4
check "its other count of CPUs has fired a trigger" \
    had_problem 'The number of online CPUs has changed'
stop_agent
watch_workloads -o sampling.max-allocations=1
eventually "dropped rows fire a trigger" 30 has_problem 'compute-agentx is degraded'
eventually "whose source is named" 30 source_failed limits
prlimit --pid "$AGENT_PID" --nofile=3:
eventually "and so does a sampler that stalls" 40 has_problem 'compute-agentx has stalled'
eventually "whose alarms are unknown too" 30 prints unknown text 'Raised alarms'
prlimit --pid "$AGENT_PID" --nofile=1024:
eventually "until it samples again" 30 lacks_problem 'compute-agentx has stalled'
is "no item or rule was ever unsupported" "$(faults)" ""
check "the template imports again over itself" import_template
stop_agent
finish
