#!/bin/bash
# The command line, its exit statuses, and the documents that repeat its words.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
cd "$WORK" || exit 1

# exits NAME STATUS REGEX ARGUMENT...: success speaks on stdout, and failure on stderr.
exits() {
    timeout 20 "$AGENT" -c /dev/null "${@:4}" >out 2>err
    like "$1" "$? $(if [ "$2" = 0 ]; then cat out; else cat err; fi)" "^$2 .*$3"
}

printf '[sampling]\r\n\tInterval = "2s" # often\r\n' >good.conf
printf '[sampling]\n\ninterval = soon\n' >bad.conf

exits "--version" 0 'compute-agentx [0-9]+\.[0-9]+' -V
exits "--help needs no valid file" 0 'Usage:' -c bad.conf status --help
exits "options before the command" 0 'good.conf is valid' -c good.conf --config-only check
exits "options after it" 0 'good.conf is valid' check --config-only --config=good.conf
exits "a pipe" 0 'is valid' check --config-only -c <(cat good.conf)
for command in "" status check "check --config-only" "print mib"; do
    # shellcheck disable=SC2086
    exits "a bad value stops '$command'" 2 'bad.conf:3: .*expected a duration' $command -c bad.conf
done
exits "a named file must exist" 2 'none.conf: No such file' -c none.conf
exits "a directory is no file" 2 'Is a directory' -c .
exits "a bad override" 2 '--set: unknown key "size" in \[node\]' -o node.size=1
exits "an unknown option" 2 'frobnicate.*--help' --frobnicate
exits "an unknown command" 2 "unknown command 'start'" start
exits "one word too many" 2 "unexpected argument 'now'" status now
exits "another command's option" 2 '--json is only for the command status' --json
exits "snmpget's arguments without --" 2 'go after --' check -v2c -c public localhost
exits "--config-only stays offline" 2 'takes neither' check --config-only -- localhost
exits "a missing sysroot" 2 'nowhere: No such file' status --sysroot nowhere
exits "an unknown user" 2 'no such user' check --user no-such-user --sysroot . -x "$WORK/none"
exits "-x is an override" 0 'agentXSocket /run/elsewhere' print snmpd -x /run/elsewhere
"$AGENT" --help >/dev/full 2>/dev/null
is "output that can't be written is a failure" $? 1

# shellcheck source=conf/completion/compute-agentx
. "$TOP/conf/completion/compute-agentx"

# offers WORD...: the completions of the last.
offers() {
    local COMP_WORDS=("$AGENT" "$@") COMP_CWORD=$#
    _compute_agentx "$AGENT" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort -u | xargs
}

is "completes a command" "$(offers -v st)" status
is "completes its options" "$(offers status --w)" --watch
is "completes a file" "$(offers --config = go)" good.conf
is "completes what to print" "$(offers print mrtg-)" mrtg-job

# The unit tests hold the shipped file against the table of keys.
shipped=$(awk -F '[][# ]' '/^\[/ { section = $2 } /^#[a-z]/ { print section "." $2 "=" }' \
    "$TOP/conf/compute-agentx.conf" | sort | xargs)
is "completes every key" "$(offers -o '')" "$shipped"
is "the manual has every key" "$(tr -d '\134[]' <"$BUILD/man/compute-agentx.conf.5" |
    awk '$1 == ".SS" { section = $2 } last == ".TP" && $1 == ".BI" { print section "." $2 "=" }
        { last = $1 }' | sort | xargs)" "$shipped"

long_options() {
    tr -d '\134' | grep -oE -- '--[a-z][-a-z]*' | sort -u | xargs
}
options=$("$AGENT" --help | long_options)
is "the manual has every option" "$(long_options <"$BUILD/man/compute-agentx.8")" "$options"
is "completes every option" "$({ offers status -- && offers check --; } | long_options)" "$options"

make -s -C "$BUILD" install-config DESTDIR="$WORK/dest" >/dev/null
installed=$(find dest -type f)
check "installs the shipped file" cmp "$installed" "$TOP/conf/compute-agentx.conf"
cp good.conf "$installed"
make -s -C "$BUILD" install-config uninstall-config DESTDIR="$WORK/dest" >/dev/null
check "neither replaces nor removes an edited one" cmp "$installed" good.conf
finish
