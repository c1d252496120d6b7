#!/bin/bash
# "print", for the default root and for others; and that the kits agree with the MIB.

# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/snmp.sh"
need snmptranslate

print() {
    "$AGENT" -c /dev/null "${@:2}" print "$1"
}

MOVED=.1.3.6.1.4.1.99999.7
mapfile -t kits < <(sed -n 's|^KITS +\?= conf/||p' "$TOP/conf/conf.mk")
list=$(print nonsense 2>&1 >"$WORK/out")
is "an unknown name is bad usage" $? 2
like "that is named" "$list" '"nonsense"'
is "with nothing on stdout" "$(<"$WORK/out")" ""

check "the MIB is printed as shipped" cmp <(print mib) "$TOP/mibs/NODE-COMPUTE-MIB.txt"
for file in "${kits[@]}"; do
    name=${file%.*}
    like "$name is listed" "$list" "  $name +[A-Za-z]"
    check "and printed as shipped" cmp <(print "$name") "$TOP/conf/$file"
    is "and for another root, with only its OIDs changed" \
        "$(print "$name" -o agentx.oid-root=$MOVED)" \
        "$(sed "s/${ROOT_OID#.}/${MOVED#.}/g" "$TOP/conf/$file")"
    is "and none left behind" "$(print "$name" -o agentx.oid-root=$MOVED | grep -c '\.8072\.')" 0
done
is "the snippet names a configured socket" "$(print snmpd -x tcp:localhost:705 | grep Socket)" \
    "agentXSocket tcp:localhost:705"
print mib >/dev/full 2>"$WORK/err"
is "a full disk is a failure" "$? $(grep -c 'No space left' "$WORK/err")" "1 1"

# update [SED-SCRIPT]: runs scripts/update-kits on a copy of the kits, with that edit to two of them.
update() {
    cp -r --no-preserve=mode "$TOP/conf" "$WORK"
    sed -i "${1:-}" "$WORK"/conf/{collectd.conf,mrtg.cfg}
    "$TOP/scripts/update-kits" "$WORK/conf" 2>&1
}

unchanged() {
    update "$@" && diff -r "$TOP/conf" "$WORK/conf"
}

check "the kits agree with the MIB (if not, run scripts/update-kits)" unchanged
check "wrong numbers are put right" unchanged "s/$ROOT_OID\.[0-9]*/$ROOT_OID.77.7/g"
like "an object that the MIB lacks is refused" "$(update s/ncJobCpuTime/ncJobNothing/)" \
    'collectd.conf:[0-9]+: the MIB has no ncJobNothing'
like "and so is an OID with no name" "$(update 's/ # ncAgentHealth.0//')" 'name the object'
like "and a name too few" "$(update '/^# nc/s/ ncAgentAlarms.0//')" '2 OIDs for 1 names'

for file in nagios.cfg icinga.conf mrtg.cfg mrtg-job.cfg librenms.yaml; do
    is "$file reads no counter" "$(grep -o '\bnc[A-Z]\w*' "$TOP/conf/$file" |
        xargs snmptranslate -IR -Td | grep -c 'SYNTAX.*Counter')" 0
done
finish
