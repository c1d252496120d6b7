#!/bin/bash
# net-snmp 5.9.5, whose logging differs from 5.9.3's, and clang.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"

need clang
prefix=$("$TOP/scripts/install-conda" net-snmp=5.9.5 2>"$WORK/conda.log") ||
    skip_all "$(tail -n 1 "$WORK/conda.log")"

build_variant "with clang and net-snmp 5.9.5" CC=clang CFLAGS=-O1 \
    PKG_CONFIG_PATH="$prefix/lib/pkgconfig" CPPFLAGS="-isystem $prefix/include" \
    LDFLAGS="-Wl,-rpath,$prefix/lib"
like "it runs with that library" "$(ldd "$AGENT")" "$prefix/lib/libnetsnmpagent"
if output=$("$TOP/tests/run" snmp); then
    pass "the snmp suite: ${output##*$'\n'}"
else
    fail "the snmp suite" "$output"
fi
finish
