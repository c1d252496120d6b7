# shellcheck shell=bash
# Workloads for the managers' tests, in real cgroups with real load, and the events that must leave
# no mark on a graph. Source it after harness.sh, cgroups.sh and snmp.sh.
#
#   job            kind         reserves   uses
#   shop/web       kubernetes   100 m      its quota of WEB_MILLICORES, so it is throttled
#   shop/cache     kubernetes   1000 m     nothing
#   batch/report   kubernetes   250 m      50 m
#   twin           docker       nothing    20 m, in one of two containers of that name
#   twin           lxc          nothing    nothing; one of the two jobs is served as "twin#..."
#   ODD_NAMES      docker       nothing    nothing

WEB_MILLICORES=200

# As a runtime has them, and as they are served.
# shellcheck disable=SC2016
ODD_NAMES=("say \"hi\" it's" $'two\nlines' '<b>&amp;</b>' 'café' 'back\slash, {#X} $1;')
# shellcheck disable=SC2016,SC2034
SERVED_ODD_NAMES=("say \"hi\" it's" 'two%0Alines' '<b>&amp;</b>' 'caf%C3%A9' 'back\slash, {#X} $1;')

new_id() {
    od -An -N32 -tx1 /dev/urandom | tr -d ' \n'
}

# cgroup_request PATH MILLICORES: as the kubelet writes it.
cgroup_request() {
    local dir shares=$(($2 * 1024 / 1000))
    dir=$(cgroup_dir cpu "$1")
    if [ -f "$dir/cpu.weight" ]; then
        echo $((1 + (shares - 2) * 9999 / 262142)) >"$dir/cpu.weight"
    else
        echo $shares >"$dir/cpu.shares"
    fi
}

# start_load CGROUP MILLICORES: a process that uses that much, or sleeps.
start_load() {
    cgroup_create "$1"
    if [ "$2" = 0 ]; then
        cgroup_run "$1" sleep infinity
    else
        cgroup_quota "$1" "$2"
        cgroup_spin "$1"
    fi
}

# start_pod NAMESPACE NAME REQUEST USE: a Deployment's pod. Sets POD and TASK to their cgroups.
start_pod() {
    local uid suffix
    uid=$(</proc/sys/kernel/random/uuid)
    suffix=$(new_id | tr 0123ae bcdf45)
    mkdir -p "$SYSROOT/var/log/pods/$1_$2-${suffix:0:10}-${suffix:10:5}_$uid"
    POD=kubepods/burstable/pod$uid
    TASK=$POD/$(new_id)
    cgroup_create "$POD"
    cgroup_request "$POD" "$3"
    start_load "$TASK" "$4"
}

# start_container NAME USE: a Docker container.
start_container() {
    local id
    id=$(new_id)
    mkdir -p "$SYSROOT/var/lib/docker/containers/$id"
    jq -n --arg id "$id" --arg name "/$1" '{ID: $id, Name: $name, Config: {Labels: {}}}' \
        >"$SYSROOT/var/lib/docker/containers/$id/config.v2.json"
    start_load "docker/$id" "$2"
}

# Sets WEB_POD and WEB_TASK.
start_web() {
    start_pod shop web 100 $WEB_MILLICORES
    WEB_POD=$POD WEB_TASK=$TASK
}

start_workloads() {
    local name
    start_web
    start_pod shop cache 1000 0
    start_pod batch report 250 50
    start_container twin 20
    start_container twin 0
    start_load lxc.payload.twin 0
    for name in "${ODD_NAMES[@]}"; do
        start_container "$name" 0
    done
}

# watch_workloads [OPTION...]: the subagent, over those workloads alone.
watch_workloads() {
    WATCH_OPTIONS=("$@")
    start_agent --sysroot "$SYSROOT" -o sampling.interval=200ms -o node.total-mhz=6000 "$@"
}

# Each of these takes no argument. shop/web never uses more than its quota through any of them.
# shellcheck disable=SC2034
DISTURBANCES=(redeploy_job restart_task restart_subagent restart_snmpd)

redeploy_job() {
    cgroup_remove "$WEB_POD"
    start_web
}

restart_task() {
    cgroup_remove "$WEB_TASK"
    WEB_TASK=$WEB_POD/$(new_id)
    start_load "$WEB_TASK" $WEB_MILLICORES
}

restart_subagent() {
    stop_agent
    watch_workloads "${WATCH_OPTIONS[@]}"
}

# With the configuration that it has now.
restart_snmpd() {
    local lines
    mapfile -t lines < <(tail -n +4 "$WORK/snmpd.conf")
    stop "$SNMPD_PID"
    start_snmpd "${lines[@]}"
    wait_for 30 serving || give_up "the subagent is back after snmpd's restart"
}
