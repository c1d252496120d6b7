# shellcheck shell=bash
# Real cgroups for a test, below a directory of its own in each hierarchy. $SYSROOT shows the
# subagent this machine with that directory as the root cgroup, so tests do not see each other.
# Paths are relative to that directory. Works on v1, hybrid and v2.

# A subagent that sees the whole machine takes this for a helper of LXC's, and ignores what is below.
CGROUP_TOP=lxc.monitor.compute-agentx-test-$$
SYSROOT=$WORK/sysroot
CGROUP_MOUNTS=()

# cgroup_mount CONTROLLER: its v1 mount, or else the v2 one.
cgroup_mount() {
    awk -v c="$1" '$3 == "cgroup" && index("," $4 ",", "," c ",") { v1 = $2 }
        $3 == "cgroup2" { v2 = $2 } END { print v1 ? v1 : v2 }' /proc/self/mounts
}

# cgroup_dir CONTROLLER PATH
cgroup_dir() {
    echo "$(cgroup_mount "$1")/$CGROUP_TOP/$2"
}

# cgroups_begin: false where this user can't make cgroups.
cgroups_begin() {
    local controller mount entry
    mapfile -t CGROUP_MOUNTS < <(for controller in cpu cpuacct cpuset memory unified; do
        cgroup_mount $controller
    done | sort -u | grep .)
    [ -w "${CGROUP_MOUNTS[0]:-}" ] || return 1
    defer cgroup_remove ""
    cgroup_create "" || return 1
    mkdir -p "$SYSROOT/sys"
    ln -s /proc "$SYSROOT/proc"
    for entry in devices firmware hypervisor class; do
        ln -s "/sys/$entry" "$SYSROOT/sys/$entry"
    done
    for mount in "${CGROUP_MOUNTS[@]}"; do
        mkdir -p "$SYSROOT${mount%/*}"
        ln -s "$mount/$CGROUP_TOP" "$SYSROOT$mount"
    done
}

need_cgroups() {
    cgroups_begin || skip_all "can't create cgroups"
}

make_cgroup_dir() {
    local parent=${1%/*} file
    [ ! -d "$1" ] || return 0
    make_cgroup_dir "$parent"
    # The machine's own root is never written to.
    if [[ $parent == *"/$CGROUP_TOP"* && -f $parent/cgroup.subtree_control ]]; then
        for file in cpu cpuset memory; do
            echo "+$file" 2>/dev/null >"$parent/cgroup.subtree_control"
        done
    fi
    mkdir "$1" || return 1
    # A new v1 cpuset is empty, and takes no process until it is filled.
    if [ -f "$1/cpuset.effective_cpus" ]; then
        echo "$(<"$parent/cpuset.effective_cpus")" >"$1/cpuset.cpus"
        echo "$(<"$parent/cpuset.effective_mems")" >"$1/cpuset.mems"
    fi
}

# cgroup_create PATH
cgroup_create() {
    local mount
    for mount in "${CGROUP_MOUNTS[@]}"; do
        make_cgroup_dir "$mount/$CGROUP_TOP${1:+/$1}" || return 1
    done
}

# cgroup_attach PATH PID
cgroup_attach() {
    local mount
    for mount in "${CGROUP_MOUNTS[@]}"; do
        echo "$2" >"$mount/$CGROUP_TOP/$1/cgroup.procs" || return 1
    done
}

# cgroup_run PATH COMMAND...: in the background, until the cgroup is removed. Its id is in $!.
cgroup_run() {
    (cgroup_attach "$1" $BASHPID && exec "${@:2}") >/dev/null 2>&1 </dev/null &
    disown
}

# cgroup_spin PATH: keep one CPU busy there.
cgroup_spin() {
    cgroup_run "$1" sh -c 'while :; do :; done'
}

# cgroup_quota PATH MILLICORES: 0 lifts it.
cgroup_quota() {
    local dir quota=$(($2 * 100))
    dir=$(cgroup_dir cpu "$1")
    if [ -f "$dir/cpu.max" ]; then
        [ "$quota" != 0 ] || quota=max
        echo "$quota 100000" >"$dir/cpu.max"
    else
        echo $((quota ? quota : -1)) >"$dir/cpu.cfs_quota_us"
    fi
}

# cgroup_memory_limit PATH MIB
cgroup_memory_limit() {
    local dir file=memory.max
    dir=$(cgroup_dir memory "$1")
    [ -f "$dir/$file" ] || file=memory.limit_in_bytes
    echo $(($2 * 1048576)) >"$dir/$file"
}

# cgroup_cpu_us PATH: the kernel's own count.
cgroup_cpu_us() {
    local dir
    dir=$(cgroup_dir cpuacct "$1")
    if [ -f "$dir/cpuacct.usage" ]; then
        echo $(($(<"$dir/cpuacct.usage") / 1000))
    else
        awk '$1 == "usage_usec" { print $2 }' "$dir/cpu.stat"
    fi
}

# empty_and_remove DIRECTORY...: one attempt.
empty_and_remove() {
    local dir dirs=()
    for dir; do
        [ ! -d "$dir" ] || dirs+=("$dir")
    done
    [ ${#dirs[@]} != 0 ] || return 0
    find "${dirs[@]}" -name cgroup.procs -exec cat {} + | sort -u | xargs -r kill -KILL
    find "${dirs[@]}" -depth -type d -delete
}

# cgroup_remove PATH: with its processes, and everything below it.
cgroup_remove() {
    wait_for 60 empty_and_remove "${CGROUP_MOUNTS[@]/%//$CGROUP_TOP/$1}"
}
