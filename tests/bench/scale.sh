# shellcheck shell=bash
# The subagent alone, from 10 allocations to 10,000, and on a machine of 576 CPUs.

declare -A MEMORY_TARGETS=([100]=6 [1000]=10 [10000]=60)

# One round of the Zabbix template with its default macros, as requests of up to 64 values: its
# items, and those of each resource, job, namespace and NUMA node. Services are not discovered.
zabbix_requests() {
    local oid
    "$AGENT" print zabbix | yq -r '.zabbix_export.templates[0] | .items[],
        (.discovery_rules[] | select(.key != "ncAllocEntry") | .item_prototypes[]) |
        .snmp_oid // empty | select(startswith("discovery") | not)' | while read -r oid; do
        if [[ $oid = *'{#SNMPINDEX}' ]]; then
            numeric snmpbulkwalk -Cr50 ".${oid%.*}" | grep -v ' = No ' | cut -d' ' -f1
        else
            echo ".$oid"
        fi
    done | awk -v jobs="$ROOT_OID.6.1." 'NR == FNR { services[$1]; next }
        { row = $0; sub(/.*\./, "", row) } index($0, jobs) != 1 || !(row in services)' \
        <(echo none; walk ncJobKind | awk -F '[. ]' '$3 == "systemd" { print $2 }') - | xargs -n 64
}

# start_and_ask [OPTION...]: until the first sample is served.
start_and_ask() {
    spawn_subagent "$@"
    until [[ $(poll "$WORK/ask") = "1 "* ]]; do
        ! ended "$AGENT_PID" || return 1
        sleep 0.005
    done
}

# measure_starts KEY [OPTION...]
measure_starts() {
    local round
    echo "$ROOT_OID.1.5.0" >"$WORK/ask"
    for round in 1 2 3; do
        timed "$1/start" $$ 1000 start_and_ask "${@:2}"
        end "$AGENT_PID"
        timed "$1/status" $$ 1000 "${IN_VIEW[@]}" "$AGENT" status -c /dev/null "${@:2}" 2>/dev/null
    done
}

# measure_walks KEY OID: at least 100,000 values, in at least three walks.
measure_walks() {
    local values round cpus
    cpus=$(own_cpus)
    pin "${cpus##*[-,]}" $$ "$SNMPD_PID" "$AGENT_PID"
    values=$(numeric snmpbulkwalk -Cr50 "$2" | wc -l)
    for ((round = 0; round < 3 || (round * values < 100000 && round < 25); round++)); do
        timed "$1/walk" "$AGENT_PID" "$values" numeric snmpbulkwalk -Cr50 "$2"
    done
    pin "$cpus" $$ "$SNMPD_PID" "$AGENT_PID"
}

measure_zabbix() {
    local round
    zabbix_requests >"$WORK/zabbix"
    for round in 1 2 3; do
        timed "$1/zabbix" "$AGENT_PID" 1000 poll "$WORK/zabbix"
    done
    record "$1/items" "$(cut -d' ' -f1 "$WORK/out")"
}

# Containers come and go by 200 a second, and every other task runs, while a poller asks flat out.
measure_churn() {
    local churner deadline=$((SECONDS + 20)) requests=0 lost=0 slowest=0 missed ms
    plan passing 20001 30000 >"$WORK/churn"
    run_crowd 500 "$WORK/churn"
    churner=$!
    kill -USR1 "$CROWD_PID"
    tr ' ' '\n' <"$WORK/zabbix" | shuf -r -n 5000 >"$WORK/gets"
    while [ $SECONDS -lt $deadline ]; do
        read -r _ missed ms < <(poll "$WORK/gets")
        requests=$((requests + 5000)) lost=$((lost + missed))
        slowest=$(calc "($ms > $slowest ? $ms : $slowest)")
    done
    end $churner
    note "churn at $1: $(cut -d' ' -f2 "$WORK/churn.log") containers came in 20 s;" \
        "the slowest of $requests requests took ${slowest%.*} ms"
    target "requests lost under churn at $1" $lost 0
}

bench_size() {
    start_crowd "$1" "$2"
    measure_starts "$2"
    start_subagent "$2" -o sampling.interval=1s -o sampling.max-allocations=11000
    if [ "$2" -ge 1000 ]; then
        measure_both_states "$2" ours
    else
        ROUNDS=1 measure_both_states "$2" ours
    fi
    record "$2/descriptors" "$(find "/proc/$AGENT_PID/fd" -type l | wc -l)"
    end "$AGENT_PID"
    start_subagent "$2" -o sampling.max-allocations=11000
    measure_walks "$2" "$ROOT_OID.4.2"
    measure_zabbix "$2"
    [ "$2" -lt 10000 ] || measure_churn "$2"
    end "$AGENT_PID" "$CROWD_PID"
    [ -z "${MEMORY_TARGETS[$2]:-}" ] ||
        target "$1: private MB with $2" "$(median "$2/memory")" "${MEMORY_TARGETS[$2]}"
}

# show_costs KEY...
show_costs() {
    medians "start to first answer, ms" start/wall "$@"
    medians "status, ms (500 of them a pause)" status/wall "$@"
    medians "bulk walk, CPU per value, us" walk/cpu "$@"
    medians "bulk walk, wall time per value, us" walk/wall "$@"
    medians "private memory, MB" memory "$@"
    medians "at its peak" peak "$@"
}

# growth KEY_AT_1000 KEY_AT_10000 FACTOR
growth() {
    calc "$(median "$2") / $(median "$1") / $3"
}

bench_scale() {
    local size state shape=${SHAPE:-services} sizes
    read -ra sizes <<<"${SIZES:-10 100 1000 10000}"
    for size in "${sizes[@]}"; do
        bench_size "$shape" "$size"
    done
    row "allocations, $shape" "${sizes[@]}"
    for state in asleep running; do
        medians "CPU per sample, $state, ms" $state "${sizes[@]/#/ours/}"
    done
    show_costs "${sizes[@]}"
    medians "descriptors" descriptors "${sizes[@]}"
    medians "Zabbix poll, values" items "${sizes[@]}"
    medians "Zabbix poll, CPU, ms" zabbix/cpu "${sizes[@]}"
    medians "Zabbix poll, wall time, ms" zabbix/wall "${sizes[@]}"

    [ -z "${SAMPLES[100/memory]:-}" ] ||
        target "ms from start to first answer with 100" "$(median 100/start/wall)" 300
    [[ -n ${SAMPLES[1000/memory]:-} && -n ${SAMPLES[10000/memory]:-} ]] || return 0
    target "CPU per value at 10,000, over that at 1,000" "$(growth {1000,10000}/walk/cpu 1)" 1.3
    for state in asleep running; do
        target "CPU per allocation $state at 10,000, over that at 1,000" \
            "$(growth ours/{1000,10000}/$state 10)" 1.3
    done
}

bench_machine() {
    local machine=$WORK/machine
    mkdir "$machine"
    if ! tar -C "$machine" -xf "${TEST_DATA:-}/machines/intel-clearwaterforest-576cpu.tar.xz"; then
        skip "a machine of 576 CPUs" "TEST_DATA does not hold it"
        return
    fi
    measure_starts 576 --sysroot "$machine"
    start_subagent 0 --sysroot "$machine" -o sampling.interval=1s
    measure_samples 576 ours
    measure_walks 576 "$ROOT_OID"
    record_memory 576 "$AGENT_PID"
    row "a captured machine" "$(get ncNodeCpus.0) CPUs"
    medians "CPU per sample, ms" 576 ours
    show_costs 576
    end "$AGENT_PID"
}
