#!/bin/bash
# tests/run itself: no way of failing may pass for success.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"

program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$WORK/$1"
    chmod +x "$WORK/$1"
}
program good 'echo "ok 1"; echo 1..1'
program failing 'echo "not ok 1"; echo 1..1'
program crashing 'echo "ok 1"; echo 1..1; exit 3'
program silent 'true'
program skipping 'echo "ok 1 # SKIP no"; echo 1..1'

# outcome CI PROGRAM: it runs before a good one.
outcome() {
    CI=$1 "$TOP/tests/run" "$WORK/$2" "$WORK/good" >"$WORK/out"
    echo "$? $(tail -n 1 "$WORK/out")"
}
is "a failed check fails" "$(outcome "" failing)" "1 1 passed, 1 failed"
is "a crash fails" "$(outcome "" crashing)" "1 2 passed, 1 failed"
is "a program without checks fails" "$(outcome "" silent)" "1 1 passed, 1 failed"
is "a skip is counted" "$(outcome "" skipping)" "0 1 passed, 0 failed, 1 skipped"
is "a skip fails in CI" "$(outcome true skipping)" "1 1 passed, 1 failed"
finish
