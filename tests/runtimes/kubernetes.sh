#!/bin/bash
# A real kubelet and containerd in the guest: a static pod of each QoS class, under each cgroup driver.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/guest.sh"
need snmpd containerd ctr runc jq
if [ -z "${GUEST:-}" ]; then
    prefix=$("$TOP/scripts/install-conda" kubernetes-node=1.34) || skip_all "there is no kubelet"
    cp "$prefix/bin/kubelet" "$WORK"
fi
in_guest --systemd
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/engines.sh"

IMAGE=localhost/busy:1
CRI=$WORK/containerd.sock

# The image is the sandbox's too, so it sleeps unless it is told otherwise.
make_image() {
    local layer
    make_rootfs
    layer=$(sha256sum <"$ROOTFS.tar")
    jq -n --arg layer "sha256:${layer%% *}" '{architecture: "amd64", os: "linux",
        config: {Cmd: ["/bin/sleep", "3600"]}, rootfs: {type: "layers", diff_ids: [$layer]}}' \
        >"$WORK/config.json"
    jq -n --arg image $IMAGE '[{Config: "config.json", RepoTags: [$image], Layers: ["rootfs.tar"]}]' \
        >"$WORK/manifest.json"
    tar -C "$WORK" -cf "$WORK/image.tar" manifest.json config.json rootfs.tar
}

# start_node DRIVER
start_node() {
    printf '%s\n' "version = 2" '[plugins."io.containerd.grpc.v1.cri"]' "sandbox_image = '$IMAGE'" \
        "disable_apparmor = true" '[plugins."io.containerd.grpc.v1.cri".containerd]' \
        "snapshotter = 'native'" '[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]' \
        "runtime_type = 'io.containerd.runc.v2'" \
        "options.SystemdCgroup = $([ "$1" = systemd ] && echo true || echo false)" \
        >"$WORK/containerd.toml"
    spawn "$WORK/containerd.log" containerd -c "$WORK/containerd.toml" -a "$CRI"
    node=("$!")
    wait_for 120 ctr -a "$CRI" -n k8s.io images import --snapshotter native "$WORK/image.tar" ||
        give_up "containerd starts" "$(tail "$WORK/containerd.log")"
    jq -n --arg driver "$1" --arg pods "$WORK/pods" --arg cri "unix://$CRI" '{
        apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration",
        cgroupDriver: $driver, staticPodPath: $pods, containerRuntimeEndpoint: $cri,
        enableServer: false, healthzPort: 0, resolvConf: "", makeIPTablesUtilChains: false,
        localStorageCapacityIsolation: false, evictionHard: {"memory.available": "1Mi"},
        authentication: {webhook: {enabled: false}}, authorization: {mode: "AlwaysAllow"}}' \
        >"$WORK/kubelet.json"
    spawn "$WORK/kubelet.log" "$WORK/kubelet" --config "$WORK/kubelet.json"
    node+=("$!")
}

# container NAME RESOURCES SCRIPT
container() {
    jq -n --arg name "$1" --argjson resources "$2" --arg script "$3" --arg image $IMAGE \
        '{$name, $image, $resources, imagePullPolicy: "Never", command: ["/bin/sh", "-c", $script]}'
}

# pod NAME CONTAINER...
pod() {
    jq -s --arg name "$1" '{apiVersion: "v1", kind: "Pod", metadata: {$name, namespace: "shop"},
        spec: {hostNetwork: true, terminationGracePeriodSeconds: 1, containers: .}}' <<<"${*:2}" \
        >"$WORK/pods/$1.json"
}

named_tasks() {
    walk ncTaskName | grep -vE '/[0-9a-f]{12}$' | cut -d ' ' -f 2- | sort | paste -sd ' '
}

pod_count() {
    walk ncAllocKind | grep -c kubernetes
}

cp "$HOST_WORK/kubelet" "$WORK"
mkdir "$WORK/pods"
make_image
start_snmpd
start_agent -o sampling.interval=1s

for driver in systemd cgroupfs; do
    pod web "$(container server '{"limits": {"cpu": "100m", "memory": "64Mi"}}' "${SPIN[2]}")" \
        "$(container proxy '{"limits": {"cpu": "400m", "memory": "32Mi"}}' "sleep 3600")"
    pod cache "$(container store '{"requests": {"cpu": "250m"}}' "sleep 3600")"
    pod batch "$(container work '{}' "sleep 3600")"
    start_node $driver
    expected="shop/batch-guest/work shop/cache-guest/store shop/web-guest/proxy shop/web-guest/server"
    wait_for 240 prints "$expected" named_tasks ||
        give_up "$driver: the containers are named tasks" "$(walk ncTaskName; tail "$WORK/kubelet.log")"

    await_alloc shop/web-guest
    is "$driver: a Guaranteed pod has its limits, and its pause container is a third task" \
        "$(columns Kind Tasks CpuLimitMillicores MemLimitMiB MemReservedMiB)" "kubernetes 3 500 96 absent"
    is "$driver: its job lacks the node's name" "$(job_name)" shop/web
    between "$driver: its request is within half a weight" "$(columns CpuReservedMillicores)" 487 513
    tracks_kernel "$driver: its CPU time is the kernel's" CpuTime row_cpu_us
    eventually "$driver: one container's throttling shows for the pod" 60 above CpuThrottledPercent 50
    await_alloc shop/cache-guest
    between "$driver: so is a Burstable pod's" "$(columns CpuReservedMillicores)" 237 263
    await_alloc shop/batch-guest
    is "$driver: a BestEffort pod has no request or quota" \
        "$(columns CpuReservedMillicores CpuLimitMillicores)" "0 0"
    near "$driver: its memory limit is that of all pods together" "$(columns MemLimitMiB)" \
        "$(calc "$(<"/sys/fs/cgroup/$(columns Cgroup | cut -d / -f 2)/memory.max") / 2^20")" 0.1
    is "$driver: no container has a row of its own" "$(walk ncAllocKind | grep -cvE 'systemd|kubernetes')" 0
    is "$driver: the namespace has three pods" "$(values ncNamespaceName) $(values ncNamespaceAllocs)" "shop 3"

    rm "$WORK"/pods/*
    eventually "$driver: deleted pods leave" 180 prints 0 pod_count
    stop "${node[1]}"
    stop "${node[0]}"
done
is "the subagent is healthy" "$(get ncAgentHealth.0)" ok
stop_agent
finish
