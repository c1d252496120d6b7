#!/bin/bash
# snmp_exporter, collectd, Nagios, Icinga and MRTG poll real workloads with the shipped kits, through
# a redeployment and three kinds of restart. Then the commands of docs/managers.md are run.

if [ -z "${OWN_NETWORK:-}" ] && unshare --net true 2>/dev/null; then
    OWN_NETWORK=1 exec unshare --net "$0"
fi
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/workloads.sh"
. "$TOP/tests/lib/managers.sh"

[ -n "${OWN_NETWORK:-}" ] || skip_all "can't make a network namespace"
need ip jq curl prometheus-snmp-exporter collectd nagios4 icinga2 mrtg "$PLUGINS/check_snmp"
need_cgroups
ip link set lo up
SNMP_ADDRESS=127.0.0.1:161

# doc_block HEADING: the first block of code below it.
doc_block() {
    awk -v heading="$1" '$0 ~ "^#+ " heading { found = 1 }
        found && /^```/ { if (inside++) exit; next } inside' "$TOP/docs/managers.md"
}

# ask HEADING: run that block as a user would, with the page's snmp.conf.
ask() {
    env -u MIBS -u MIBDIRS SNMPCONFPATH="$WORK/user" \
        bash -o pipefail -c "$(doc_block "$1" | sed 's/node1/127.0.0.1/')" 2>&1
}

highest() {
    awk '{ print $NF }' | sort -g | tail -n 1
}

latest() {
    awk '{ value = $NF } END { print value }'
}

median() {
    awk '{ print $NF }' | sort -g | awk '{ values[NR] = $1 } END { print values[int(NR / 2) + 1] }'
}

collectd_rates() {
    collectd_values "derive-cpu_us-$web" | awk '{ print $1 / 1000 }'
}

# What each manager has recorded of shop/web's CPU, in millicores.
declare -A READERS=([snmp_exporter]='exporter_rates WEB' [collectd]=collectd_rates
    [Nagios]='check_results nagios millicores' [Icinga]='check_results icinga millicores')

readings() {
    ${READERS[$1]/WEB/$web}
}

has_readings() {
    [ "$(readings "$1" | wc -l)" -ge "$2" ]
}

# await_readings N: that many more from each manager.
await_readings() {
    local manager
    local -A before
    for manager in "${!READERS[@]}"; do
        before[$manager]=$(readings "$manager" 2>/dev/null | wc -l)
    done
    for manager in "${!READERS[@]}"; do
        wait_for 60 has_readings "$manager" $((before[$manager] + $1)) ||
            give_up "$manager polls" "$(tail "$WORK"/{exporter,collectd,nagios,icinga}.log)"
    done
}

job_indexes() {
    walk ncJobName
}

mapfile -t v3_setup < <(doc_block "SNMPv3")
start_snmpd "${v3_setup[@]}"
start_workloads
watch_workloads -o alarms.hold=1s
began_ms=$(now_ms) began_us=$(cgroup_cpu_us "$WEB_POD")
web=$(index_of ncJobName shop/web) || give_up "shop/web is a job" "$(job_indexes)"
cache=$(index_of ncJobName shop/cache)
odd=$(index_of ncJobName "${SERVED_ODD_NAMES[0]}")
indexes=$(job_indexes)
await_samples 2

exporter_start
collectd_start
nagios_start "$web"
icinga_start "$web"
mrtg_start "$web" "$odd"
await_readings 6
mrtg_poll

# The right values

true_millicores=$((($(cgroup_cpu_us "$WEB_POD") - began_us) / ($(now_ms) - began_ms)))
mhz_per_cpu=$((6000 / $(get ncNodeCpus.0)))
true_mhz=$((true_millicores * mhz_per_cpu / 1000))
reserved=$(get "ncJobCpuReservedMHz.$web")
near "shop/web reserves about its request" "$reserved" $((mhz_per_cpu / 10)) 15

for manager in snmp_exporter collectd; do
    near "$manager has the kernel's rate" "$(readings $manager | median)" $true_millicores 25
done
for manager in Nagios Icinga; do
    near "$manager has the kernel's mean" "$(readings $manager | latest)" $true_millicores 15
    like "$manager finds the subagent healthy" "$(check_results "${manager,}" health)" 'OK 1$'
    like "$manager warns of the alarms" "$(check_results "${manager,}" alarms)" 'WARNING [1-9]$'
    like "$manager finds shop/web throttled" "$(check_results "${manager,}" throttled_percent)" \
        '(WARNING|CRITICAL) [0-9]+$'
    is "$manager has the share that is allocated" \
        "$(check_results "${manager,}" allocated_percent | latest)" \
        "$(get ncResourceAllocatedPercent.2)"
done
near "snmp_exporter has the MHz" "$(exporter_values ncJobCpuMHz5Min "$web" | latest)" $true_mhz 15
is "and the reservation" "$(exporter_values ncJobCpuReservedMHz "$web" | latest)" "$reserved"
is "and an idle job's 0" "$(exporter_values ncJobCpuMillicores "$cache" | latest)" 0
like "and the resources by name" "$(scrape compute_agentx)" \
    'ncResourceUsable\{ncResourceIndex="2",ncResourceName="compute"\} 6000'
like "and allocations by name" "$(scrape compute_agentx_allocs)" \
    'ncAllocCpuReservedMHz\{ncAllocIndex="[0-9]+",ncAllocName="shop/web-[a-z0-9-]+"\} '"$reserved"
near "collectd has the MHz" "$(collectd_values "gauge-mhz-$web" | latest)" $true_mhz 15
near "and the reservation" "$(collectd_values "gauge-reserved_mhz-$web" | latest)" "$reserved" 0
near "and the health" "$(collectd_values gauge-health | latest)" 1 0
read -r used of < <(mrtg_values "compute_job_${web}_cpu")
near "MRTG has the MHz" "$used" $true_mhz 15
is "and the reservation" "$of" "$reserved"
is "and the node's compute" "$(mrtg_values compute_mhz | latest)" 6000
like "and the health and alarms" "$(mrtg_values compute_health)" '^1 [1-9]$'
like "and the half of a pair that is known" "$(mrtg_values compute_allocated)" \
    "^$(get ncResourceAllocatedPercent.2) -1\$"

# Names

metrics=$(scrape compute_agentx)
for name in "${SERVED_ODD_NAMES[@]}" twin "$(walk ncJobName | grep -o 'twin#.*')"; do
    index=$(index_of ncJobName "$name")
    check "snmp_exporter labels the job $name" grep -qF \
        "ncJobAllocs{ncJobIndex=\"$index\",ncJobName=$(jq -n --arg name "$name" '$name')}" \
        <<<"$metrics"
    check "collectd records it" test -n "$(collectd_values "derive-cpu_us-$index")"
done
is "snmp_exporter keeps three allocations of one name apart" \
    "$(scrape compute_agentx_allocs | grep -c '^ncAllocCpuMillicores{.*Name="twin')" 3
is "MRTG reads an oddly named job" "$(mrtg_values "compute_job_${odd}_memory")" \
    "$(get "ncJobMemWorkingSetMiB.$odd") 0"

# The page's questions

mkdir "$WORK/user"
doc_block "Four questions" | sed "s|/usr/share/compute-agentx|$TOP|" >"$WORK/user/snmp.conf"
like "which resource is running out" "$(ask "Which resource")" \
    "compute +MHz +6000 +6000 +$(get ncResourceAllocated.2) +$(get ncResourceAllocatedPercent.2) "
like "who used the CPU" "$(ask "Who used")" $'Millicores5Min\n *shop/web .*batch/report .*twin'
answer=$(ask "Which jobs")
like "which jobs reserve far more than they use" "$answer" \
    "shop/cache uses 0% of $(get "ncJobCpuReservedMHz.$cache") MHz"
is "and not one that uses more, or reserves nothing" "$(grep -c 'web\|twin' <<<"$answer")" 0
answer=$(ask "Is a job")
like "which job is throttled" "$answer" 'shop/web: throttled ([3-9][0-9]|100)%, waiting [1-9][0-9]+%'
like "and which is not" "$answer" 'shop/cache: throttled 0%, waiting 0%'
like "a job's index" "$(ask "A job's index")" "ncJobName.$web shop/web"

# Disturbances. By now, one counter's whole reading in one poll would be ten times the quota. A poll
# can span more samples than seconds, the more so on a busy machine, hence the margin on rates.

for disturbance in "${DISTURBANCES[@]}"; do
    "$disturbance"
    await_readings 2
    mrtg_poll
    is "$disturbance moves no job's index" "$(job_indexes)" "$indexes"
    for manager in "${!READERS[@]}"; do
        between "and gives $manager no spike" "$(readings "$manager" | highest)" \
            1 $((WEB_MILLICORES * 5 / 2))
    done
    between "and MRTG reads on with none" \
        "$(mrtg_values "compute_job_${web}_cpu" | cut -d ' ' -f 1 | latest)" \
        1 $((WEB_MILLICORES * mhz_per_cpu * 5 / 4000))
done

check "collectd has no rate below 0" test -z "$(collectd_rates | grep '^-')"
stop_agent
finish
