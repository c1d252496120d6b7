#!/bin/bash
# Debian's LXC and libvirt in the guest. The VM stays paused: its command line is what is read.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/guest.sh"
need snmpd lxc-start libvirtd virsh
in_guest --systemd
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/engines.sh"

make_rootfs
mkdir -p "$ROOTFS"/{dev,proc,sys} "$WORK/lxc/mail"
start_snmpd
start_agent -o sampling.interval=1s

printf '%s\n' "lxc.rootfs.path = dir:$ROOTFS" "lxc.net.0.type = empty" \
    "lxc.apparmor.profile = unconfined" "lxc.init.cmd = /bin/sleep 3600" \
    "lxc.cgroup2.cpu.max = 50000 100000" "lxc.cgroup2.memory.max = 64M" >"$WORK/lxc/mail/config"
must "LXC starts a container" lxc-start -P "$WORK/lxc" -n mail
await_alloc mail
eventually "a container has its limits, and reserves nothing" 20 \
    prints "lxc 500 64 0" columns Kind CpuLimitMillicores MemLimitMiB CpuReservedMillicores
tracks_kernel "its CPU time is the kernel's" CpuTime row_cpu_us

# The cgroup has this name cut short, and without its spaces and commas.
vm="db 1, the primary of a cluster whose name is too long for a machine's name"
printf '%s\n' 'user = "root"' 'group = "root"' 'security_driver = "none"' 'stdio_handler = "file"' \
    'namespaces = []' >/etc/libvirt/qemu.conf
cat >"$WORK/vm.xml" <<END
<domain type="qemu">
  <name>$vm</name>
  <memory unit="MiB">96</memory>
  <vcpu current="2">4</vcpu>
  <os><type arch="x86_64">hvm</type></os>
  <devices><controller type="usb" model="none"/><memballoon model="none"/></devices>
</domain>
END
must "libvirtd starts" systemctl start libvirtd
must "libvirt starts a VM" virsh -c qemu:///system create --paused "$WORK/vm.xml"
await_alloc "$vm"
first=$ROW
is "a VM reserves the vCPUs that it has now, and its memory" \
    "$(columns Kind Tasks CpuReservedMillicores MemReservedMiB)" "libvirt 0 2000 96"
tracks_kernel "its CPU time is the kernel's" CpuTime row_cpu_us
is "and the node's allocated figures are its" \
    "$(get ncResourceAllocated.1) $(get ncResourceAllocated.3)" "2000 96"
is "nothing else but services has a row" "$(walk ncAllocKind | grep -cv systemd)" 2

must "libvirt ends it" virsh -c qemu:///system destroy "$vm"
eventually "it leaves" 60 prints 0 get ncResourceAllocated.1
must "libvirt starts it again" virsh -c qemu:///system create --paused "$WORK/vm.xml"
await_alloc "$vm"
is "and it returns to its index" "$ROW" "$first"

is "the subagent is healthy" "$(get ncAgentHealth.0)" ok
stop_agent
# Switching the guest off is quicker than stopping what runs in it.
cleanups=()
finish
