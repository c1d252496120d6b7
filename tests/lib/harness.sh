# shellcheck shell=bash
# What every shell test needs: TAP output, a scratch directory, and clean-up in reverse order.
# Source it first, and end the test with "finish".

set -u
export LC_ALL=C PATH="$PATH:/usr/sbin:/sbin"

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$TOP/build}
AGENT=${AGENT:-$BUILD/compute-agentx}
WORK=$(mktemp -d "${TMPDIR:-/tmp}/compute-agentx-test.XXXXXX")
chmod 755 "$WORK"

checks=0 failures=0 cleanups=()

# defer COMMAND...: run it when the test ends, last in first out.
defer() {
    cleanups+=("$(printf '%q ' "$@")")
}

clean_up() {
    local i
    trap '' INT TERM HUP PIPE
    for ((i = ${#cleanups[@]} - 1; i >= 0; i--)); do
        eval "${cleanups[i]}" >/dev/null 2>&1
    done
    rm -rf "$WORK"
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP PIPE

note() {
    printf '%s\n' "$*" | sed 's/^/# /'
}

pass() {
    echo "ok $((++checks)) - $1"
}

# fail NAME [DETAIL...]
fail() {
    echo "not ok $((++checks)) - $1"
    failures=$((failures + 1))
    [ $# -lt 2 ] || note "${*:2}"
    return 1
}

# skip NAME REASON
skip() {
    echo "ok $((++checks)) - $1 # SKIP $2"
}

finish() {
    echo "1..$checks"
    exit $((failures > 0))
}

skip_all() {
    skip "$(basename "$0")" "$1"
    finish
}

# give_up NAME [DETAIL...]: a step that the rest depends on has failed.
give_up() {
    fail "$@"
    finish
}

# need PROGRAM...
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip_all "$program is not installed"
    done
}

need_root() {
    [ "$(id -u)" = 0 ] || skip_all "needs root"
}

# check NAME COMMAND...
check() {
    if "${@:2}" >"$WORK/check.out" 2>&1; then
        pass "$1"
    else
        fail "$1" "${*:2}" "$(tail -n 30 "$WORK/check.out")"
    fi
}

# is NAME GOT EXPECTED
is() {
    if [ "$2" = "$3" ]; then pass "$1"; else fail "$1" "got '$2', expected '$3'"; fi
}

# like NAME GOT REGEX
like() {
    if [[ $2 =~ $3 ]]; then pass "$1"; else fail "$1" "got '$2', expected to match '$3'"; fi
}

# in_range NUMBER LOW HIGH
in_range() {
    [[ $1 =~ ^-?[0-9.]+(e[-+]?[0-9]+)?$ ]] &&
        awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(n >= low && n <= high) }'
}

# between NAME GOT LOW HIGH
between() {
    if in_range "$2" "$3" "$4"; then pass "$1"; else fail "$1" "got '$2', expected $3 to $4"; fi
}

# calc EXPRESSION
calc() {
    awk "BEGIN { printf \"%.6f\n\", $1 }"
}

# near NAME GOT EXPECTED PERCENT
near() {
    between "$1" "$2" "$(calc "$3 * (1 - $4 / 100)")" "$(calc "$3 * (1 + $4 / 100)")"
}

now_ms() {
    echo $((${EPOCHREALTIME/./} / 1000))
}

# wait_for SECONDS COMMAND...: until it succeeds.
wait_for() {
    local deadline=$(($(now_ms) + $1 * 1000))
    until "${@:2}" >/dev/null 2>&1; do
        [ "$(now_ms)" -lt "$deadline" ] || return 1
        sleep 0.1
    done
}

# eventually NAME SECONDS COMMAND...
eventually() {
    if wait_for "${@:2}"; then pass "$1"; else fail "$1" "not within $2 s: ${*:3}"; fi
}

# prints TEXT COMMAND...: for wait_for and eventually.
prints() {
    [ "$("${@:2}")" = "$1" ]
}

# ended PID: true for a zombie too.
ended() {
    local stat
    ! read -r stat 2>/dev/null <"/proc/$1/stat" || [[ $stat == *") Z "* ]]
}

# stop PID: end a child of this shell, and return its exit status. Any other process is left alone.
stop() {
    if jobs -p | grep -qx "$1"; then
        # In this order: a SIGCONT cancels the stop that LeakSanitizer waits for as a process ends.
        kill -CONT "$1" 2>/dev/null
        kill -TERM "$1" 2>/dev/null
        wait_for 10 ended "$1" || kill -KILL "$1"
    fi
    wait "$1" 2>/dev/null
}

# spawn LOG COMMAND...: start it in the background until the test ends. Its id is in $!.
spawn() {
    "${@:2}" >>"$1" 2>&1 </dev/null &
    defer stop $!
}

# lock_machine: for a test that makes or sees cgroups at fixed paths, such as Nomad's or Docker's.
# One such test runs at a time.
lock_machine() {
    exec 9>>"${TMPDIR:-/tmp}/compute-agentx-test.lock"
    flock 9
}
