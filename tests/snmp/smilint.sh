#!/bin/bash
# The MIB's text: smilint with the real base modules, and net-snmp with the stand-ins.
# BASE_MIBS is a directory with SNMPv2-SMI, -TC and -CONF. Without it they are fetched once.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=tests/lib/snmp.sh
. "$TOP/tests/lib/snmp.sh"
need smilint snmptranslate
MIB=$TOP/mibs/NODE-COMPUTE-MIB.txt

# One package in Debian's main has them. It is only unpacked, so that Erlang is not installed.
fetch_base_modules() {
    (cd "$WORK" && apt-get download erlang-snmp && dpkg -x erlang-snmp_*.deb package) &&
        mkdir -p "$1" && cp "$WORK"/package/usr/lib/erlang/lib/snmp-*/mibs/SNMPv2-*.mib "$1"
}

is "with the stand-ins alone, names work and stderr is silent" \
    "$(snmptranslate -M "$TOP/mibs" -On -IR ncNodeCpus 2>&1)" "$ROOT_OID.1.5"

real=${BASE_MIBS:-$BUILD/base-mibs}
if ! compgen -G "$real/SNMPv2-SMI*" >/dev/null && ! fetch_base_modules "$real" >/dev/null 2>&1; then
    skip "smilint" "can't fetch erlang-snmp for the base modules; set BASE_MIBS"
    finish
fi

# smilint's exit status is 0 whatever it finds.
lint() {
    SMIPATH=$real smilint -c /dev/null -l6 "$1" 2>&1 || echo "status $?"
}

is "smilint -l6 prints nothing" "$(lint "$MIB")" ""
sed 's/ncNodeModel, //' "$MIB" >"$WORK/NODE-COMPUTE-MIB.txt"
like "it does find an object outside every group" "$(lint "$WORK/NODE-COMPUTE-MIB.txt")" ncNodeModel
is "real base modules later in the path win over the stand-ins" \
    "$(snmptranslate -M "$TOP/mibs:$real" -m SNMPv2-MIB:NODE-COMPUTE-MIB -On -IR sysUpTime 2>&1)" \
    .1.3.6.1.2.1.1.3

for root in .1.3.6.1.4.1.99999{,.7,"$(printf '.%s' {1..93})"} .1.3.6.1.4.1.8072.9999.9999{,.7} \
    .1.3.6.1.3.4711 .1.3.6.1.2.1.999 .1.2.840.99999.1 .2.999.1; do
    "$AGENT" -c /dev/null -o "agentx.oid-root=$root" print mib >"$WORK/NODE-COMPUTE-MIB.txt"
    is "the MIB printed for ${root:0:40} lints" "$(lint "$WORK/NODE-COMPUTE-MIB.txt")" ""
    is "and loads" \
        "$(snmptranslate -m "$WORK/NODE-COMPUTE-MIB.txt" -On -IR ncNodeCpus 2>&1)" "$root.1.5"
done
finish
