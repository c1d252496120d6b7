#!/bin/bash
# A sparse tree written by hand, laid out as systemd mounts a hybrid machine inside a container.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/machine.sh"
. "$TOP/tests/lib/snmp.sh"
need snmpd snmpget

# put PATH LINE...: replaces a cgroup's file by a rename.
put() {
    mkdir -p "$MACHINE_CGROUPS/${1%/*}"
    printf '%s\n' "${@:2}" >"$WORK/staged"
    mv "$WORK/staged" "$MACHINE_CGROUPS/$1"
}

# shows NAME OBJECT VALUE
shows() {
    eventually "$1" 20 prints "$3" get "$2"
}

machine_cpus 4
machine_write /proc/self/mountinfo \
    "30 1 0:26 /guest/system.slice /mnt/part rw - cgroup cgroup rw,cpu,cpuacct" \
    "31 1 0:26 /guest /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct" \
    "32 1 0:27 /guest /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory" \
    "33 1 0:28 /guest /sys/fs/cgroup/systemd rw - cgroup cgroup rw,xattr,name=systemd" \
    "34 1 0:29 /guest /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw"
mkdir "$MACHINE_CGROUPS/cpu,cpuacct"
ln -s cpu,cpuacct "$MACHINE_CGROUPS/cpu"
ln -s cpu,cpuacct "$MACHINE_CGROUPS/cpuacct"
WEB=system.slice/web.service
put cpuacct/$WEB/cpuacct.usage 5000000000
put unified/$WEB/cpu.stat "usage_usec 4999999"
put unified/system.slice/db.service/cpu.stat "usage_usec 7000000"
put memory/system.slice/db.service/memory.usage_in_bytes 1048577
start_snmpd
start_agent --sysroot "$MACHINE" -o sampling.interval=100ms
web=$(index_of ncAllocName web.service)
db=$(index_of ncAllocName db.service)

is "each service has one row" "$(get ncAgentAllocs.0)" 2
is "its path starts at the mount" "$(get "ncAllocCgroup.$web")" /$WEB
is "v1's count comes first" "$(get "ncAllocCpuTime.$web")" 5000000
is "v2's stands in for it" "$(get "ncAllocCpuTime.$db")" 7000000
is "memory in use rounds up" "$(get "ncAllocMemUsageMiB.$db")" 2
for column in CpuUserTime CpuThrottledPercent CpuWaitPercent CpuMHz MemUsageMiB MemOomKills; do
    is "$column is absent without its file" "$(get "ncAlloc$column.$web")" absent
done

put cpu/$WEB/cpuacct.usage 6000000000
shows "a replaced file is read" "ncAllocCpuTime.$web" 6000000
put cpu/$WEB/cpu.cfs_period_us 50000
put cpu/$WEB/cpu.cfs_quota_us 25000
shows "a file that comes late is read" "ncAllocCpuLimitMillicores.$web" 500
put memory/$WEB/memory.usage_in_bytes 3145728
shows "and so is a hierarchy" "ncAllocMemUsageMiB.$web" 3

mkdir "$WORK/new"
echo 250000000 >"$WORK/new/cpuacct.usage"
mv "$WORK/new" "$MACHINE_CGROUPS/cpu/system.slice/new.service"
wait_for 20 index_of ncJobName new.service
is "a cgroup that is moved into place adds its whole reading" \
    "$(get "ncJobCpuTime.$(index_of ncJobName new.service)")" 250000
is "the others' jobs have only what was added" \
    "$(get "ncJobCpuTime.$(index_of ncJobName web.service)")" 1000000
is "all is well" "$(get ncAgentHealth.0)" ok

stop_agent
finish
