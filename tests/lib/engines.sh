# shellcheck shell=bash
# Real Docker and Podman with their state in $WORK, no network, and an image made of busybox.
# Source it after harness.sh and snmp.sh, in a guest or in private mount and network namespaces.

ROOTFS=$WORK/rootfs
# shellcheck disable=SC2034
SPIN=(sh -c 'while :; do :; done') IDLE=(sleep 3600)
PODMAN_OPTIONS=()

make_rootfs() {
    mkdir -p "$ROOTFS/bin"
    cp "$(command -v busybox)" "$ROOTFS/bin"
    ln -s busybox "$ROOTFS/bin/sh"
    ln -s busybox "$ROOTFS/bin/sleep"
    tar -C "$ROOTFS" -cf "$ROOTFS.tar" .
}

docker() {
    command docker --config "$WORK/docker-client" -H "unix://$WORK/docker.sock" "$@"
}

podman() {
    command podman --root "$WORK/podman" --runroot "$WORK/podman-run" --tmpdir "$WORK/podman-tmp" \
        --network-config-dir "$WORK/podman-net" --storage-driver vfs --events-backend none \
        "${PODMAN_OPTIONS[@]}" "$@"
}

# spawn_docker DAEMON_JSON [OPTION...]: writes that file, which is all that tells of the data root.
spawn_docker() {
    mkdir -p "${1%/*}"
    echo "{\"data-root\": \"$WORK/docker\"}" >"$1"
    cp "$1" "$WORK/daemon.json"
    # A containerd that dockerd starts gets 15 s, which a guest on a busy machine can miss.
    printf '%s\n' "version = 2" \
        'disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]' \
        >"$WORK/containerd.toml"
    spawn "$WORK/docker.log" containerd -c "$WORK/containerd.toml" -a "$WORK/containerd.sock" \
        --root "$WORK/containerd" --state "$WORK/containerd-run"
    # dockerd would leave a key in /etc/docker.
    # shellcheck disable=SC2016
    spawn "$WORK/docker.log" unshare -m sh -c 'until [ -S "$0" ]; do sleep 1; done
        mount -t tmpfs none /etc/docker && exec dockerd --containerd "$0" "$@"' \
        "$WORK/containerd.sock" \
        --config-file "$WORK/daemon.json" -H "unix://$WORK/docker.sock" \
        --exec-root "$WORK/docker-run" --pidfile "$WORK/docker.pid" --storage-driver vfs \
        --iptables=false --ip-forward=false --bridge=none --shutdown-timeout 1 "${@:2}"
}

await_docker() {
    { wait_for 120 docker version && docker import "$ROOTFS.tar" busy >/dev/null; } ||
        give_up "Docker starts" "$(tail "$WORK/docker.log")"
}

# must NAME COMMAND...: sets OUTPUT, or ends the test.
must() {
    # shellcheck disable=SC2034
    OUTPUT=$("${@:2}" 2>"$WORK/must.log") || give_up "$1" "$(tail "$WORK/must.log")"
}

# docker_run NAME [OPTION...] busy COMMAND...: the container's id is in OUTPUT.
docker_run() {
    must "Docker runs $1" docker run -d --network none --stop-timeout 0 --name "$@"
}

# podman_run NAME [OPTION...] --rootfs "$ROOTFS" COMMAND...: the same.
podman_run() {
    must "Podman runs $1" podman run -d --stop-timeout 0 \
        --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 --name "$@"
}

# await_alloc NAME: sets ROW to its index.
await_alloc() {
    wait_for 60 index_of ncAllocName "$1" || give_up "$1 has a row" "$(walk ncAllocName)"
    ROW=$(index_of ncAllocName "$1")
}

# columns COLUMN...: the values in allocation ROW, on one line.
columns() {
    local objects=("${@/#/ncAlloc}")
    snmpget -v2c -c public -OqvUt "$SNMP_ADDRESS" "${objects[@]/%/.$ROW}" |
        sed 's/^No Such .*/absent/' | paste -sd ' '
}

# above COLUMN VALUE
above() {
    [ "$(columns "$1")" -gt "$2" ]
}

# Allocation ROW's CPU time by the kernel, on cgroup v2.
row_cpu_us() {
    awk '$1 == "usage_usec" { print $2 }' "/sys/fs/cgroup$(columns Cgroup)/cpu.stat"
}

job_name() {
    get "ncJobName.$(columns JobIndex)"
}

# source_column NAME COLUMN
source_column() {
    get "ncSource$2.$(index_of ncSourceName "$1")"
}

# values COLUMN: sorted, on one line.
values() {
    walk "$1" | cut -d ' ' -f 2- | sort | paste -sd ' '
}

# tracks_kernel NAME COLUMN COMMAND...: the counter in ROW lies between two of the kernel's readings.
tracks_kernel() {
    local before ours
    before=$("${@:3}")
    await_samples 2
    ours=$(columns "$2")
    between "$1" "$ours" "$((before > 0 ? before : 1))" "$("${@:3}")"
}
