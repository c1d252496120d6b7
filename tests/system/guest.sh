#!/bin/bash
# One boot of a guest with pure cgroup v2, systemd and two NUMA nodes: real services, Docker,
# Podman with crun, nspawn, throttling, pressure, an OOM kill, CPU hotplug and controllers that go.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/guest.sh"
need snmpd dockerd podman crun systemd-nspawn
in_guest --systemd --numa
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/engines.sh"

CGROUPS=/sys/fs/cgroup

# kernel_count CGROUP KEY
kernel_count() {
    awk -v key="$2" '$1 == key { print $2 }' "$CGROUPS/$1/cpu.stat"
}

kernel_wait() {
    sed -n 's/^some.*total=//p' "$CGROUPS/$1/cpu.pressure"
}

# Keeps every counter of allocation ROW, and notes any that is lower than it was.
declare -A highest
fallen=""
watch_counters() {
    local names=(CpuTime CpuUserTime CpuMHzSeconds CpuPeriods CpuThrottledPeriods CpuThrottledTime
        CpuWaitTime MemOomKills) now i
    await_samples 2
    read -ra now < <(columns "${names[@]}")
    for i in "${!names[@]}"; do
        [ "${now[i]}" != absent ] || continue
        [ "${now[i]}" -ge "${highest[$i]:-0}" ] || fallen+=" ${names[i]} $1;"
        highest[$i]=${now[i]}
    done
}

make_rootfs
spawn_docker /etc/docker/daemon.json
start_snmpd
start_agent -o sampling.interval=500ms

is "the topology" "$(values ncNodeCpus) $(values ncNodeCores) $(values ncNodeSockets)" "8 4 2"
is "two NUMA nodes" "$(values ncNumaCpuList)" "0-3 4-7"
is "their distances" "$(values ncNumaDistance)" "10 10 20 20"

await_alloc systemd-journald.service
is "a service without the cpu controller has no limit, and reserves nothing" \
    "$(columns Kind CpuLimitMillicores CpuReservedMillicores)" "systemd 0 0"
tracks_kernel "it has the kernel's CPU time" CpuTime \
    kernel_count system.slice/systemd-journald.service usage_usec

# Containers.
limits=(--cpus 0.25 --memory 64m)
podman_run solo --network none --runtime crun "${limits[@]}" --rootfs "$ROOTFS" "${SPIN[@]}"
solo=machine.slice/libpod-$OUTPUT.scope
await_alloc solo
eventually "crun's child holds a container's limits" 20 \
    prints "podman /$solo 0 250 64" columns Kind Cgroup Tasks CpuLimitMillicores MemLimitMiB
tracks_kernel "and its throttle counters" CpuPeriods kernel_count "$solo/container" nr_periods
echo 1 >"$CGROUPS/$solo/cgroup.kill"

must "Podman runs in a service" systemd-run -u quad -p Delegate=yes podman --storage-driver vfs \
    run --name split --cgroups=split --network none --rootfs "$ROOTFS" "${IDLE[@]}"
await_alloc split
like "a split container takes its service's place" "$(columns Cgroup)" \
    "^/system.slice/quad.service/libpod-payload-"
is "which has no row" "$(index_of ncAllocName quad.service)" ""

useradd -m -K SUB_UID_COUNT=0 -K SUB_GID_COUNT=0 ann
uid=$(id -u ann)
cp -r "$ROOTFS" /home/ann/rootfs && chown -R ann: /home/ann
must "a user's systemd starts" systemctl start "user@$uid"
must "Podman runs rootless" setpriv --reuid ann --regid ann --clear-groups \
    env -C / HOME=/home/ann USER=ann "XDG_RUNTIME_DIR=/run/user/$uid" \
    "DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/$uid/bus" podman --storage-driver vfs \
    run -d --name anns --network none --rootfs /home/ann/rootfs "${IDLE[@]}"
await_alloc anns
is "a rootless container has its name" "$(columns Cgroup)" \
    "/user.slice/user-$uid.slice/user@$uid.service/user.slice/libpod-$OUTPUT.scope"

await_docker
docker_run web "${limits[@]}" --cpuset-cpus 2-3 busy "${IDLE[@]}"
web=system.slice/docker-$OUTPUT.scope
await_alloc web
eventually "Docker's scope has its limits and CPUs" 20 \
    prints "docker /$web 250 64 2-3" columns Kind Cgroup CpuLimitMillicores MemLimitMiB CpuList

mkdir -p "$ROOTFS/usr/lib"
echo ID=test >"$ROOTFS/usr/lib/os-release"
mkdir -p /etc/systemd/system/systemd-nspawn@box.service.d
printf '%s\n' "[Service]" ExecStart= \
    "ExecStart=systemd-nspawn -q --keep-unit --register=no -D $ROOTFS -M %i /bin/sleep 3600" \
    >/etc/systemd/system/systemd-nspawn@box.service.d/no-boot.conf
must "nspawn starts" systemctl start systemd-nspawn@box
await_alloc box
is "an nspawn machine is one row" "$(columns Kind Tasks)" "nspawn 0"
eventually "with its payload in it" 30 grep -q . \
    "$CGROUPS/machine.slice/systemd-nspawn@box.service/payload/cgroup.procs"
tracks_kernel "and in its CPU time" CpuTime \
    kernel_count machine.slice/systemd-nspawn@box.service usage_usec

# A service under a quota.
unit='my-web@x\x2dy.service'
busy=busy.slice/$unit
must "systemd starts a service" systemd-run -u "$unit" --slice busy.slice -p CPUQuota=10% \
    -p MemoryMax=20M -p MemorySwapMax=0 -p OOMPolicy=continue -p AllowedCPUs=6-7 "${SPIN[@]}"
await_alloc my-web@x-y.service
is "a template's instances are one job" "$(job_name)" my-web@.service
eventually "a service has its limits" 20 \
    prints "100 20 6-7" columns CpuLimitMillicores MemLimitMiB CpuList
eventually "it is throttled" 30 above CpuThrottledPercent 50
eventually "and under pressure" 30 above CpuWaitPercent 50
tracks_kernel "its throttled time is the kernel's" CpuThrottledTime kernel_count "$busy" throttled_usec
tracks_kernel "and so is its pressure" CpuWaitTime kernel_wait "$busy"
between "it uses its quota" "$(columns CpuMillicores5Min)" 50 150
born=$(columns DiscontinuityTime)
watch_counters "at first"

echo 100000 100000 >"$CGROUPS/$busy/cpu.max"
eventually "a changed quota shows" 20 prints 1000 columns CpuLimitMillicores
(echo $BASHPID >"$CGROUPS/$busy/cgroup.procs" && exec dd if=/dev/zero of=/dev/null bs=64M count=1) &
wait $! 2>/dev/null
echo 10000 100000 >"$CGROUPS/$busy/cpu.max"
eventually "an OOM kill is counted" 20 prints "1 20" columns MemOomKills MemPeakMiB
watch_counters "after the kill"

# Switching a controller off and on zeroes the kernel's throttle and OOM counters.
echo -cpu -memory >"$CGROUPS/busy.slice/cgroup.subtree_control"
eventually "without controllers there are no limits, and memory is unknown" 20 \
    prints "0 absent" columns CpuLimitMillicores MemUsageMiB
watch_counters "without controllers"
echo +cpu +memory >"$CGROUPS/busy.slice/cgroup.subtree_control"
echo 20000 100000 >"$CGROUPS/$busy/cpu.max"
eventually "with them again, the new limit shows" 20 prints 200 columns CpuLimitMillicores
watch_counters "with controllers again"
eventually "and throttling counts on" 20 above CpuThrottledPeriods "${highest[4]}"

total=$(get ncNodeTotalMHz.0)
echo 0 >/sys/devices/system/cpu/cpu7/online
eventually "a CPU goes offline" 20 prints 7 get ncNodeCpus.0
is "its row and its place in its NUMA node go" "$(get ncCpuId.8) $(values ncNumaCpuList)" \
    "absent 0-3 4-6"
near "and its share of the total" "$(get ncNodeTotalMHz.0)" "$((total * 7 / 8))" 1
eventually "and it leaves the service's CPUs" 20 prints 6 columns CpuList
watch_counters "with a CPU offline"
echo 1 >/sys/devices/system/cpu/cpu7/online
eventually "it returns" 20 prints 8 get ncNodeCpus.0
eventually "to the service too" 20 prints 6-7 columns CpuList
watch_counters "with the CPU back"
is "no counter fell" "$fallen" ""
is "and the row never left" "$(columns DiscontinuityTime)" "$born"

is "the subagent is healthy" "$(get ncAgentHealth.0)" ok
stop_agent
# Switching the guest off is quicker than stopping what runs in it.
cleanups=()
finish
