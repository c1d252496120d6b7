# shellcheck shell=bash
# A made-up machine on cgroup v2, for what a test can't do to the real one: take CPUs offline,
# switch controllers, or hold thousands of workloads still. Serve it with --sysroot "$MACHINE".

MACHINE=$WORK/machine
MACHINE_CGROUPS=$MACHINE/sys/fs/cgroup

# machine_write PATH LINE...: in place and never empty, as the kernel's files change.
machine_write() {
    local text
    printf -v text '%s\n' "${@:2}"
    [ -d "$MACHINE${1%/*}" ] || mkdir -p "$MACHINE${1%/*}"
    printf %s "$text" 1<>"$MACHINE$1"
    truncate -s ${#text} "$MACHINE$1"
}

# machine_cpus COUNT: of the four, the first COUNT are online.
machine_cpus() {
    local cpu lines=()
    for ((cpu = 0; cpu < $1; cpu++)); do
        lines+=("cpu$cpu 100 0 0 900 0 0 0 0 0 0")
    done
    machine_write /proc/stat "cpu  400 0 0 3600 0 0 0 0 0 0" "${lines[@]}"
    machine_write /sys/devices/system/node/node0/cpulist "0-$(($1 - 1))"
    machine_write /sys/fs/cgroup/cpuset.cpus.effective "0-$(($1 - 1))"
    machine_write /sys/devices/system/cpu/online "0-$(($1 - 1))"
}

# machine_cgroups PATH...: idle but populated, each using 10 MiB of its 100.
machine_cgroups() {
    printf '%s\n' "${@/#/$MACHINE_CGROUPS/}" >"$WORK/new-cgroups"
    xargs -d '\n' mkdir -p <"$WORK/new-cgroups"
    awk 'function put(file, text) { file = $0 "/" file; print text >file; close(file) } {
        put("cpu.stat", "usage_usec 3000\nuser_usec 2000\nsystem_usec 1000\n" \
            "nr_periods 0\nnr_throttled 0\nthrottled_usec 0")
        put("cpu.max", "50000 100000")
        put("memory.max", 104857600)
        put("memory.current", 10485760)
        put("memory.stat", "anon 1048576\ninactive_file 0")
        put("memory.events", "oom_kill 0")
        put("cgroup.events", "populated 1")
    }' "$WORK/new-cgroups"
}

# machine_services FIRST LAST: system.slice/wFIRST.service and so on.
machine_services() {
    local paths
    mapfile -t paths < <(seq -f system.slice/w%.0f.service "$1" "$2")
    machine_cgroups "${paths[@]}"
}

machine_begin() {
    local cpu dir level
    for cpu in 0 1 2 3; do
        dir=/sys/devices/system/cpu/cpu$cpu
        machine_write $dir/topology/physical_package_id 0
        machine_write $dir/topology/core_id $cpu
        machine_write $dir/topology/thread_siblings_list $cpu
        for level in 2 3; do
            machine_write $dir/cache/index$level/level $level
            machine_write $dir/cache/index$level/type Unified
            machine_write $dir/cache/index$level/size ${level}048K
            machine_write $dir/cache/index$level/shared_cpu_list $cpu
        done
        machine_write $dir/cpufreq/base_frequency 2000000
        machine_write $dir/cpufreq/cpuinfo_max_freq 3000000
        machine_write $dir/cpufreq/scaling_cur_freq 2500000
    done
    machine_write /proc/cpuinfo "processor : 0" "vendor_id : GenuineIntel" "model name : Made up" \
        "flags : fpu"
    machine_write /proc/sys/kernel/arch x86_64
    machine_write /proc/pressure/cpu "some avg10=0.00 avg60=0.00 avg300=0.00 total=0"
    machine_write /sys/devices/system/node/online 0
    machine_write /sys/devices/system/node/node0/distance 10
    machine_write /sys/devices/system/node/node0/meminfo "Node 0 MemTotal: 8388608 kB" \
        "Node 0 MemFree: 4194304 kB"
    machine_write /proc/meminfo "MemTotal: 8388608 kB" "MemFree: 4194304 kB" \
        "MemAvailable: 4194304 kB"
    machine_write /proc/self/mountinfo "30 1 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw"
    machine_write /sys/fs/cgroup/cgroup.controllers "cpuset cpu memory"
    mkdir -p "$MACHINE_CGROUPS/system.slice"
    machine_cpus 4
}
