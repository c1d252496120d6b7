# shellcheck shell=bash
# Taking measurements, their medians, and the targets that they are held against.

TOOLS=$BUILD/tests/bench
ROUNDS=${ROUNDS:-5}
declare -A SAMPLES=()
TARGETS=()

# record KEY EXPRESSION
record() {
    SAMPLES[$1]+="$(calc "$2") "
}

# median KEY: nothing if it was not measured.
median() {
    xargs -rn 1 <<<"${SAMPLES[$1]:-}" | sort -g |
        awk '{ all[NR] = $1 } END { if (NR) print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

# ratio KEY KEY: the median of each round's ratio, so that a slow spell slows both sides.
ratio() {
    SAMPLES[ratio]=$(printf '%s\n' "${SAMPLES[$1]:-}" "${SAMPLES[$2]:-}" |
        awk 'NR == 1 { split($0, ours) } NR == 2 { for (i = 1; i <= NF; i++) print ours[i] / $i }')
    median ratio
}

# row TITLE CELL...: numbers get three digits.
row() {
    printf '%s\n' "$@" | awk 'NR == 1 { printf "# %-42s", $0; next }
        /^[0-9.e+-]+$/ { $0 = sprintf($0 >= 100 || $0 == int($0) ? "%.0f" : "%.3g", $0) }
        { printf " %12s", $0 == "" ? "-" : $0 } END { print "" }'
}

# medians TITLE KEY SUBJECT...: a row of the medians of each SUBJECT/KEY.
medians() {
    local subject cells=()
    for subject in "${@:3}"; do
        cells+=("$(median "$subject/$2")")
    done
    row "$1" "${cells[@]}"
}

# target NAME RESULT AT_MOST
target() {
    TARGETS+=("$@")
}

judge_targets() {
    local line
    set -- "${TARGETS[@]}"
    while [ $# != 0 ]; do
        line="$1: ${2:+$(printf %.3g "$2")} (at most $3)"
        if in_range "$2" 0 "$3"; then pass "$line"; else fail "$line"; fi
        shift 3
    done
}

# timed KEY PID UNITS COMMAND...: records the microseconds for each unit, as KEY/wall, and those of
# the process's CPU, as KEY/cpu. The output is left in $WORK/out.
timed() {
    local cpu started ended
    cpu=$("$TOOLS/cputime" "$2")
    started=${EPOCHREALTIME/./}
    "${@:4}" >"$WORK/out" || give_up "$1 runs"
    ended=${EPOCHREALTIME/./}
    record "$1/cpu" "($("$TOOLS/cputime" "$2") - $cpu) / $3"
    record "$1/wall" "($ended - $started) / $3"
}

# record_memory SUBJECT PID: in MB, the private memory now and the most that it has been.
record_memory() {
    local now peak
    read -r now peak < <(awk '{ kib[$1] = $2 }
        END { print kib["RssAnon:"], kib["VmHWM:"] - kib["RssFile:"] }' "/proc/$2/status")
    record "$1/memory" "$now * 1024 / 1e6"
    record "$1/peak" "$peak * 1024 / 1e6"
}
