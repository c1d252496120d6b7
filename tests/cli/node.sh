#!/bin/bash
# Made-up machines through the whole program: the figures that are read as they stand, the grades,
# and what it says when a figure can't be had.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
need jq
root=$WORK/machine
cpus=sys/devices/system/cpu

# put PATH LINE...
put() {
    mkdir -p "$root/${1%/*}"
    printf '%s\n' "${@:2}" >"$root/$1"
}

# machine CPUS: a new one, with no clock.
machine() {
    local cpu
    rm -rf "$root"
    put $cpus/online "0-$(($1 - 1))"
    for ((cpu = 0; cpu < $1; cpu++)); do
        put "$cpus/cpu$cpu/topology/thread_siblings_list" $cpu
    done
}

# each FILE VALUE...: one value for each CPU.
each() {
    local cpu=0 value
    for value in "${@:2}"; do
        put "$cpus/cpu$((cpu++))/$1" "$value"
    done
}

# look [OPTION...]: RUN_AS may name a program to run it under.
look() {
    ${RUN_AS:-} "$AGENT" status --json -c /dev/null --sysroot "$root" "$@" >"$WORK/json"
}

# shows NAME FILTER EXPECTED
shows() {
    is "$1" "$(jq -c "$2" "$WORK/json")" "$3"
}

grades='[.ncNodePerformanceCpus, .ncNodePerformanceMHz, .ncNodeEfficiencyCpus, .ncNodeEfficiencyMHz]'

machine 4
each cpufreq/base_frequency 2100999 2100999 2100999 2100999
each cpufreq/cpuinfo_max_freq 3529052 3529052 3529052 3529052
each cpufreq/scaling_cur_freq 800000 800000 3000000 3400000
put $cpus/cpu0/cache/index0/level 2
put $cpus/cpu0/cache/index0/type Unified
put $cpus/cpu0/cache/index0/size 1280K
put $cpus/cpu0/cache/index1/level 3
put $cpus/cpu0/cache/index1/type Unified
put $cpus/cpu0/cache/index1/size 49152K
put proc/meminfo "MemTotal: 8389000 kB" "MemFree: 1 kB" "MemAvailable: 6291848 kB"
put proc/pressure/cpu "some avg10=0.00 avg60=0.00 avg300=0.00 total=5"
put proc/stat "cpu0 100 0 0 900 0 0 0 0" "cpu1 100 0 0 900 0 0 0 0"
look -o node.reserved-mhz=9000 -o node.reserved-memory=1GiB
shows "ticks that stand still say nothing of use" '[.ncCpuTable[0].ncCpuBusyPercent,
    .ncNodeStealPercent, (.ncResourceTable[0, 1] | .ncResourceUsed, .ncResourceUsed5Min)] | unique' \
    "[null]"
shows "identical CPUs without SMT are all performance" "$grades" "[4,2100,0,null]"
shows "the clocks now, and their mean" '[.ncCpuTable[].ncCpuCurrentMHz, .ncNodeCurrentMHz]' \
    "[800,800,3000,3400,2000]"
shows "the maximum clock and the caches" '.ncCpuTable[0] | [.ncCpuMaxMHz, .ncCpuL2KiB, .ncCpuL3KiB]' \
    "[3529,1280,49152]"
shows "a cache that is not listed is absent" '.ncCpuTable[1].ncCpuL2KiB' null
shows "memory" '.ncResourceTable[2] | [.ncResourceTotal, .ncResourceUsable, .ncResourceUsed]' \
    "[8192,7168,2048]"
shows "pressure that does not grow is no waiting" .ncNodeWaitPercent 0
shows "more reserved than there is leaves nothing usable" '[.ncNodeTotalMHz, .ncNodeUsableMHz]' \
    "[8400,0]"
spawn "$WORK/log" "$AGENT" -c /dev/null -x "$WORK/none" --sysroot "$root" -o node.reserved-mhz=9000
eventually "and the log says why" 10 grep "reserved-mhz is 9000, more than the 8400" "$WORK/log"
stop $!

machine 4
each cpufreq/base_frequency 3700000 3700000 3200000 3200000
put sys/devices/cpu_core/cpus 0-1
put sys/devices/cpu_atom/cpus 2-3
look
shows "an Intel hybrid without SMT" "$grades" "[2,3700,2,3200]"

places='[.ncCpuTable[] | [.ncCpuSocket, .ncCpuCore]]'
machine 4
each topology/physical_package_id 3 3 5 5
each topology/core_id 0 8 0 8
look
shows "sockets and cores have the kernel's ids" "$places" "[[3,0],[3,8],[5,0],[5,8]]"
each topology/physical_package_id 3 3 3 3
look
shows "but not ids that two dies share" "$places" "[[3,0],[3,1],[3,2],[3,3]]"

machine 6
each cpufreq/cpuinfo_max_freq 1416000 1416000 1416000 1416000 1800000 1800000
put proc/cpuinfo "$(printf 'processor : %s\nCPU implementer : 0x41\nCPU part : %s\n\n' \
    0 0xd03 1 0xd03 2 0xd03 3 0xd03 4 0xd08 5 0xd08)"
look
shows "big.LITTLE" "$grades" "[2,1800,4,1416]"

machine 4
look
shows "with no clock the MHz are absent" \
    '[.ncNodeTotalMHz, .ncNodeTotalSource, .ncResourceTable[0].ncResourceTotal]' '[null,"unknown",4000]'
look -o node.total-mhz=10400
shows "total-mhz supplies them" '[.ncNodeUsableMHz, .ncNodeTotalSource]' '[10400,"configured"]'

put sys/firmware/dmi/tables/DMI secret
chmod 0 "$root/sys/firmware/dmi/tables/DMI"
[ "$(id -u)" != 0 ] || RUN_AS="setpriv --bounding-set=-dac_override,-dac_read_search"
look
like "SMBIOS tables that can't be read point to the drop-in" \
    "$(jq -r '.ncSourceTable[] | select(.ncSourceName == "smbios").ncSourceDetail' "$WORK/json")" \
    "read-names.conf"
finish
