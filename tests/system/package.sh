#!/bin/bash
# The Debian package's life under real systemd, beside Debian's own snmpd and Docker.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"
. "$TOP/tests/lib/guest.sh"

need dpkg-buildpackage dh lintian setfacl snmpd dockerd jq
if [ -z "${GUEST:-}" ]; then
    need_guest
    (
        make_tarball
        step "it builds" env DEB_BUILD_OPTIONS="nocheck noautodbgsym" dpkg-buildpackage -us -uc
    ) >"$WORK/build.log" || give_up "the package builds" "$(<"$WORK/build.log")"
    # It runs beside the guest, which reports its result.
    (lintian --fail-on error,warning "$WORK"/*.changes; echo "status $?") >"$WORK/lintian.log" 2>&1 &
    in_guest --systemd
fi

# As the manual has it: Debian's community, port and settings, and the installed MIBs.
ask() {
    "$1" -v2c -c public -M -/usr/share/compute-agentx/mibs -m NODE-COMPUTE-MIB -OqvU localhost "$2"
}

lists() {
    ask snmpbulkwalk "$1" | grep -qxF -- "$2"
}

property() {
    systemctl show --value -p "$1" compute-agentx
}

# status_of FIELD: of the subagent's process.
status_of() {
    awk -v field="$1:" '$1 == field { print $2 }' "/proc/$(property MainPID)/status"
}

check_exposure() {
    local score
    score=$(systemd-analyze security compute-agentx | sed -n 's/.*Overall.*: \([0-9.]*\).*/\1/p')
    between "systemd-analyze security scores it $score" "$score" 0 2.5
}

socket_rights() {
    getfacl -p /var/agentx /var/agentx/master
}

traces() {
    find /etc /usr/lib/{systemd,sysusers.d,tmpfiles.d} /var/lib/systemd -name '*compute-agentx*'
    find /usr/{bin,share,share/doc} -maxdepth 1 -name '*compute-agentx*'
}

check_disk() {
    near "$1" "$(ask snmpget ncResourceTotal.4)" "$(df -m --output=size / | tail -n 1)" 1
}

# Another subagent's user, let in the usual way.
echo "agentXPerms 0660 0755 root nogroup" >/etc/snmp/snmpd.conf.d/other.conf
systemd-run --quiet --unit=dockerd dockerd --iptables=false --bridge=none --storage-driver=vfs
step "Debian's snmpd starts" systemctl start snmpd
rights=$(socket_rights)

step "the package installs" dpkg -i "$HOST_WORK"/compute-agentx_*.deb
is "the service is enabled and running" "$(property UnitFileState) $(property ActiveState)" \
    "enabled active"
is "as its own user" "$(status_of Uid)" "$(id -u compute-agentx)"
is "with no capability" "$(status_of CapBnd)" 0000000000000000
check_exposure
check "another subagent can still reach the socket" \
    setpriv --reuid=nobody --regid=nogroup --clear-groups test -w /var/agentx/master
like "the community sees nothing yet" "$(ask snmpget ncAgentHealth.0)" "^No Such Object"

compute-agentx print snmpd-view >/etc/snmp/snmpd.conf.d/compute-agentx-view.conf
systemctl reload snmpd
eventually "after the one step it sees services by name" 30 lists ncAllocName snmpd.service
is "the subagent is healthy" "$(ask snmpget ncAgentHealth.0)" ok
is "names come with a silent stderr" "$(ask snmpwalk ncNodeCpus 2>&1)" 2
check_disk "the disk's size is true in the sandbox"
check "check finds nothing wrong" compute-agentx check

wait_for 120 docker version || give_up "Docker starts" "$(journalctl -n 20 -u dockerd)"
tar -C /guest -c busybox | docker import - busybox >/dev/null
id=$(docker run -d --name web --network none busybox /busybox sleep 900)
eventually "a container shows, by its id" 30 lists ncAllocName "${id:0:12}"

# reload_with INTERVAL: replaces the file, as an editor does.
reload_with() {
    printf '[sampling]\ninterval = %s\n' "$1" >/etc/new.conf
    mv /etc/new.conf /etc/compute-agentx.conf
    systemctl reload compute-agentx 2>/dev/null
}

reload_with never
is "a reload reports a bad file, and the service runs on" "$? $(property ActiveState)" "1 active"
reload_with 2s
eventually "a reload applies a good one" 20 lists ncAgentIntervalMs 2000

# What a reboot does to the socket, in the harder order.
systemctl stop compute-agentx snmpd
rm -r /var/agentx /etc/snmp/snmpd.conf.d/other.conf
mkdir -p /etc/systemd/system/compute-agentx.service.d
ln -s /usr/share/compute-agentx/read-names.conf /etc/systemd/system/compute-agentx.service.d/
systemctl daemon-reload
check "it starts with the drop-in, before snmpd" systemctl start compute-agentx ||
    give_up "its log" "$(journalctl -n 20 -u compute-agentx)"
systemctl start snmpd
eventually "it reaches the new socket, and the container has its name" 30 lists ncAllocName web
is "its one capability is to read" "$(status_of CapEff)" 0000000000000004
check_exposure
root=/proc/$(property MainPID)/root
check "its root shows its own files" test -f "$root/etc/compute-agentx.conf"
check "and whether Nomad has dmidecode" test -d "$root/usr/sbin"
touch /root/secret
for path in /etc/shadow /etc/snmp/snmpd.conf /root/secret /host /run/docker.sock; do
    check "$path is out of its reach" test -e "$path" -a ! -e "$root$path"
done
check_disk "the disk's size is still true"
reload_with 3s
eventually "a reload still sees a replaced file" 20 lists ncAgentIntervalMs 3000
is "it has never been restarted" "$(property NRestarts)" 0

echo "agentXPerms 0660 0755 root nogroup" >/etc/snmp/snmpd.conf.d/other.conf
setfacl -m group::rx,other::rx /var/agentx
systemctl restart snmpd
eventually "it is back after snmpd's restart" 20 lists ncAgentHealth ok
step "the package purges" dpkg --purge compute-agentx
is "the service has stopped" "$(property ActiveState)" inactive
is "no file is left" "$(traces)" ""
is "no user or group is left" "$(getent passwd compute-agentx; getent group compute-agentx)" ""
is "the socket's rights are as they were" "$(socket_rights)" "$rights"
check "snmpd runs on" systemctl is-active snmpd

wait_for 60 grep -q ^status "$HOST_WORK/lintian.log"
is "lintian has no error or warning" "$(grep -v '^running with root' "$HOST_WORK/lintian.log")" "status 0"
finish
