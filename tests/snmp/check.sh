#!/bin/bash
# Sets each trap in turn: "check" must name it, and the fix that it prints must work.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=tests/lib/snmp.sh
. "$TOP/tests/lib/snmp.sh"
need snmpd snmpget socat
unset "${!NOMAD_@}"
umask 022

machine=$WORK/machine
mkdir -p "$machine"/{proc/self,sys/devices/system/cpu/cpu0,sys/fs/cgroup}
echo 0 >"$machine/sys/devices/system/cpu/online"
printf 'cpu  9 0 9 9 0 0 0 0 0 0\ncpu0 9 0 9 9 0 0 0 0 0 0\n' >"$machine/proc/stat"
printf 'processor\t: 0\ncpu MHz\t\t: 2000.000\n\n' >"$machine/proc/cpuinfo"
echo '30 1 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw' >"$machine/proc/self/mountinfo"
echo 'cpuset cpu memory' >"$machine/sys/fs/cgroup/cgroup.controllers"
manager=(-- -v2c -c public "$SNMP_ADDRESS")

# finds NAME STATUS REGEX [ARGUMENT...]: runs of blanks count as one. Leaves the report in $report.
finds() {
    report=$("$AGENT" check -c /dev/null -x "$SOCKET" --sysroot "$machine" --user "$(id -un)" \
        "${@:4}" 2>&1)
    like "$1" "$? $(tr -s ' \n' ' ' <<<"$report")" "^$2 .*$3"
}

# advised START: the line of configuration in the last report that starts so.
advised() {
    grep -o "$1.*" <<<"$report" | tail -n 1
}

restart_snmpd() {
    stop "$SNMPD_PID"
    start_snmpd "$@"
}

echo "rocommunity public 127.0.0.1" >"$WORK/plain.conf"
spawn "$WORK/snmpd.log" env MIBS= snmpd -f -C -c "$WORK/plain.conf" -I -smux "udp:$SNMP_ADDRESS"
SNMPD_PID=$!
wait_for 20 snmpget "${manager[@]:1}" .1.3.6.1.2.1.1.3.0 || give_up "snmpd starts"
finds "no master agentx" 1 "FAIL agentx .*no such socket fix: start snmpd.* master agentx" "${manager[@]}"

restart_snmpd
finds "before the first start" 0 "ok agentx .* warn subagent none is registered"
finds "a missing subagent is not blamed on the view" 1 "FAIL snmp snmpd answers, but without" \
    "${manager[@]}"

if [ "$(id -u)" = 0 ]; then
    finds "socket permissions" 1 "as nobody.* FAIL agentx .*permission denied" --user nobody
    restart_snmpd "$(advised agentXPerms)"
    finds "and their fix" 0 "ok agentx" --user nobody

    chmod 700 "$WORK"
    finds "a closed directory" 1 "FAIL agentx .* fix: chmod a\+x $WORK " --user nobody
    chmod 755 "$WORK"

    install -m 600 /dev/null "$WORK/private.conf"
    finds "a file that only root can read" 1 "FAIL config nobody can't read" --user nobody \
        -c "$WORK/private.conf"
    install -m 600 <(echo 11111111-2222-3333-4444-555555555555) "$WORK/token"
    private_token=(--user nobody -o "nomad.token-file=$WORK/token"
        -o "nomad.address=unix://$WORK/nomad.sock")
    finds "a token that only root can read" 1 "FAIL nomad .*Permission denied.* fix: let the" \
        "${private_token[@]}"
    NOMAD_ADDR=unix://$WORK/nomad.sock finds "root's own variables are not the service's" 0 \
        "without this shell's NOMAD_.* skip nomad" --user nobody

    drop_ins=$machine/etc/systemd/system/compute-agentx.service.d
    install -D -m 644 "$TOP/conf/systemd/read-names.conf.in" "$drop_ins/read-names.conf"
    finds "the drop-in's capability is kept" 0 "CAP_DAC_READ_SEARCH ok config" --user nobody \
        -c "$WORK/private.conf"
    rm -r "$drop_ins"
else
    skip "the traps of another user" "needs root"
fi

restricted=("rocommunity narrow 127.0.0.1 -V systemonly" "view systemonly included .1.3.6.1.2.1.1"
    "createUser ops SHA authsecret AES privsecret" "rouser ops priv")
restart_snmpd "${restricted[@]}"
cp /dev/null "$WORK/agent.conf"
start_agent --sysroot "$machine" -c "$WORK/agent.conf"
finds "all is well" 0 "ok subagent .* ok snmp .* ok health .* 0 failures, 0 warn" "${manager[@]}"
v3=(-v3 -u ops -l authPriv -a SHA -x AES -X privsecret)
finds "SNMPv3" 0 "ok snmp" -- "${v3[@]}" -A authsecret "$SNMP_ADDRESS"
finds "a wrong password" 1 "FAIL snmp Authentication" -- "${v3[@]}" -A notthatone "$SNMP_ADDRESS"
finds "a wrong community" 1 "FAIL snmp no answer" -- -v2c -c wrong -t 0.2 -r 0 "$SNMP_ADDRESS"
finds "no address" 2 "expected snmpget's options" -- -v2c -c public
for version in 1 2c; do
    finds "a hiding view, v$version" 1 "FAIL snmp the view .* hides the tree" \
        -- -v$version -c narrow "$SNMP_ADDRESS"
done
is "the subagent noticed none of it" "$(grep -c serving "$WORK/agent.log") $(get ncAgentHealth.0)" \
    "1 ok"
restart_snmpd "${restricted[@]}" "$(advised "view systemonly")"
wait_for 20 serving
finds "and its fix" 0 "ok snmp" -- -v2c -c narrow "$SNMP_ADDRESS"

echo nonsense >"$WORK/agent.conf"
kill -HUP "$AGENT_PID"
wait_for 20 prints degraded get ncAgentHealth.0
finds "a fault that only the running subagent has" 1 \
    "FAIL config in the running subagent: .*agent.conf:1" "${manager[@]}"
stop_agent

cat >"$WORK/refuse" <<'END'
while read -r line && [ ${#line} -gt 1 ]; do :; done
printf 'HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\nACL token not found'
END
spawn "$WORK/socat.log" socat "UNIX-LISTEN:$WORK/nomad.sock,fork" "EXEC:sh $WORK/refuse"
wait_for 10 test -S "$WORK/nomad.sock"
echo 11111111-2222-3333-4444-555555555555 >"$WORK/token"
finds "a bad token" 1 "FAIL nomad .*403.*token.* fix: nomad acl policy apply" \
    -o "nomad.address=unix://$WORK/nomad.sock" -o "nomad.token-file=$WORK/token"
is "which is not shown" "$(grep -c 11111111 <<<"$report")" 0
finds "no Nomad at the address" 1 "FAIL nomad .*can't connect.* fix: .* set address" \
    -o "nomad.address=unix://$WORK/none"

finds "more reserved than there is" 0 "warn capacity compute: none of the 2000 MHz .* reserved-mhz" \
    -o node.reserved-mhz=9000
finds "CPUs that the node lacks" 0 "warn capacity cpus: .* fix: correct reservable-cpus" \
    -o node.reservable-cpus=8-9
finds "a missing disk" 1 "FAIL disk .* fix: set disk-path" -o node.disk-path=/none
printf 'processor\t: 0\n\n' >"$machine/proc/cpuinfo"
finds "no clock source" 1 "FAIL clock .* fix: set total-mhz"
finds "and its fix" 0 "0 failures" -o node.total-mhz=2000
: >"$machine/proc/self/mountinfo"
finds "no cgroups" 1 "FAIL cgroups .* fix: .*mount" -o node.total-mhz=2000
finish
