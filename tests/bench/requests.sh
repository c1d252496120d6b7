# shellcheck shell=bash
# What a value costs: ncAllocCpuTable of 1,000 containers, and the same cells from the two peers.

TDATA_ROOT=${ROOT_OID%.*}.23195
PERSIST_ROOT=${ROOT_OID%.*}.23196

# numeric TOOL [OPTION...] OID: with no MIB to load, and no name to look up.
numeric() {
    MIBS='' "$1" -v2c -c public -On "${@:2:$#-2}" "$SNMP_ADDRESS" "${!#}"
}

# poll FILE
poll() {
    "$TOOLS/poller" "$SNMP_ADDRESS" <"$1"
}

# The peers' columns are numbered without gaps, which would slow table_tdata.
copy_cells() {
    numeric snmpbulkwalk -Cr50 "$ROOT_OID.4.2" | tr -d '"' | awk '{ count = split($1, arcs, ".")
        column += arcs[count - 1] != previous; previous = arcs[count - 1]
        type = tolower($3); sub(/(32)?:/, "", type); print column, arcs[count], type, $4 }'
}

own_cpus() {
    awk '$1 == "Cpus_allowed_list:" { print $2 }' /proc/$$/status
}

# pin CPUS PID...
pin() {
    local pid
    for pid in "${@:2}"; do
        taskset --all-tasks --cpu-list --pid "$1" "$pid" >/dev/null
    done
}

# measure_requests SERVER PID TABLE VALUES: one round.
measure_requests() {
    local walk
    for walk in "snmpbulkwalk -Cr50" "snmpbulkwalk -Cr10" snmpwalk; do
        # shellcheck disable=SC2086
        timed "$1/$walk" "$2" "$4" numeric $walk "$3"
        [ "$(wc -l <"$WORK/out")" = "$4" ] || give_up "$1 serves $4 values" "$(tail -n 3 "$WORK/out")"
    done
    cut -d' ' -f1 "$WORK/out" | shuf -n 10000 >"$WORK/gets"
    timed "$1/GET" "$2" 10000 poll "$WORK/gets"
    [[ $(<"$WORK/out") = "10000 0 "* ]] || give_up "$1 answers each GET" "$(<"$WORK/out")"
}

# compare_requests PLACEMENT TDATA_PID VALUES
compare_requests() {
    local round request
    for ((round = 0; round < ROUNDS; round++)); do
        measure_requests "ours/$1" "$AGENT_PID" "$ROOT_OID.4.2" "$3"
        measure_requests "tdata/$1" "$2" "$TDATA_ROOT.4.2" "$3"
        measure_requests "persist/$1" "$(<"$WORK/persist.pid")" "$PERSIST_ROOT.4.2" "$3"
    done
    row "us for each of $3 values, $1" ours table_tdata pass_persist
    for request in "snmpbulkwalk -Cr50" "snmpbulkwalk -Cr10" snmpwalk GET; do
        medians "$request, the server's CPU" "$1/$request/cpu" ours tdata persist
        medians "$request, wall time" "$1/$request/wall" ours tdata persist
    done
    request="$1/snmpbulkwalk -Cr50"
    target "CPU per value, $1, over table_tdata's" "$(ratio {ours,tdata}/"$request/cpu")" 0.5
    target "wall time per value, $1, over table_tdata's" "$(ratio {ours,tdata}/"$request/wall")" 0.72
}

bench_requests() {
    local values tdata cpus
    start_crowd docker 1000
    start_subagent 1000
    copy_cells >"$WORK/cells"
    values=$(wc -l <"$WORK/cells")
    MIBS='' "$TOOLS/tdata" "$SOCKET" "${TDATA_ROOT##*.}" <"$WORK/cells" >"$WORK/tdata.log" 2>&1 &
    tdata=$!
    defer stop $tdata
    wait_for 10 grep -q connected "$WORK/tdata.log"
    numeric snmpgetnext "$PERSIST_ROOT" >/dev/null

    # A wake-up across CPUs can cost more than a request, so where the processes run matters.
    compare_requests unpinned $tdata "$values"
    cpus=$(own_cpus)
    pin "${cpus##*[-,]}" $$ "$SNMPD_PID" "$AGENT_PID" $tdata "$(<"$WORK/persist.pid")"
    compare_requests pinned $tdata "$values"
    pin "$cpus" $$ "$SNMPD_PID"
    end $tdata "$AGENT_PID" "$CROWD_PID"
}
