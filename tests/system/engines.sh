#!/bin/bash
# Debian's Docker and Podman on this machine's own cgroups, read through snmpd.
if [ "$(id -u)" = 0 ] && [ -z "${IN_NAMESPACES:-}" ] && unshare -m -n true; then
    IN_NAMESPACES=1 exec unshare -m -n "$0"
fi
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/engines.sh"

need snmpd dockerd podman runc busybox ip setpriv
[ -n "${IN_NAMESPACES:-}" ] || skip_all "needs root, and namespaces of its own"
ip link set lo up
for directory in /run /dev/shm /var/lib/containers; do
    [ ! -d $directory ] || mount -t tmpfs none $directory
done

# The engines make the test's cgroup in hierarchies that cgroups.sh leaves alone.
remove_other_cgroups() {
    wait_for 20 empty_and_remove /sys/fs/cgroup/*/"$CGROUP_TOP"
}
defer remove_other_cgroups
need_cgroups
mkdir -p "$SYSROOT$WORK"
ln -s "$WORK/docker" "$WORK/podman" "$SYSROOT$WORK"
make_rootfs

# crun refuses a hybrid hierarchy; the guest's test has it.
PODMAN_OPTIONS=(--runtime runc --cgroup-manager cgroupfs)
in_libpod=(--cgroup-parent "/$CGROUP_TOP/libpod_parent")
limits=(--cpus 0.25 --cpu-shares 512 --memory 64m)
spawn_docker "$SYSROOT/etc/docker/daemon.json" --exec-opt native.cgroupdriver=cgroupfs \
    --cgroup-parent "/$CGROUP_TOP/docker"
start_snmpd
start_agent --sysroot "$SYSROOT" -o sampling.interval=200ms
is "Docker's source is unused without containers" "$(source_column docker State)" unused
await_docker

docker_run web "${limits[@]}" -e PASSWORD=kept-secret busy "${SPIN[@]}"
web=$OUTPUT
await_alloc web
web_row=$ROW
await_samples 2
is "a Docker container has its id and limits, and reserves nothing" \
    "$(columns Kind Id Cgroup Tasks CpuLimitMillicores MemLimitMiB CpuReservedMillicores)" \
    "docker $web /docker/$web 0 250 64 0"
tracks_kernel "its CPU time is the kernel's" CpuTime cgroup_cpu_us "docker/$web"
is "its source is ok" "$(source_column docker State)" ok
is "its environment is served nowhere" "$(walk | grep -c kept-secret)" 0

docker_run shop-db-1 --cgroup-parent "/$CGROUP_TOP/any/parent" \
    -l com.docker.compose.project=shop -l com.docker.compose.service=db busy "${IDLE[@]}"
await_alloc shop-db-1
is "under any parent, Compose's labels name the job" "$(job_name)" shop/db

must "Docker renames" docker rename web front
await_alloc front
is "a renamed container keeps its index" "$ROW" "$web_row"
must "Docker stops" docker stop shop-db-1
eventually "a stopped container leaves" 20 prints front values ncAllocName

defer podman rm -af -t 0
podman_run solo "${in_libpod[@]}" --network none "${limits[@]}" --rootfs "$ROOTFS" "${SPIN[@]}"
solo=$OUTPUT
await_alloc solo
await_samples 2
is "a Podman container has its id and limits" \
    "$(columns Kind Id CpuLimitMillicores MemLimitMiB CpuReservedMillicores)" "podman $solo 250 64 0"
tracks_kernel "its CPU time is the kernel's" CpuTime cgroup_cpu_us "libpod_parent/libpod-$solo"

must "Podman imports" podman import "$ROOTFS.tar" busy
printf '[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]\n' \
    >"$WORK/containers.conf"
CONTAINERS_CONF=$WORK/containers.conf must "Podman makes a pod" podman pod create --name store \
    "${in_libpod[@]}" --network none --infra-image busy --infra-name infra \
    --infra-command "/bin/sleep 3600"
pod=$OUTPUT
defer podman pod rm -af -t 0
podman_run till --pod store --rootfs "$ROOTFS" "${IDLE[@]}"
await_alloc store
is "a pod is one allocation" "$(columns Kind Id)" "podman $pod"
eventually "its containers are its tasks" 20 prints "store/infra store/till" values ncTaskName
is "nothing else has a row" "$(values ncAllocName)" "front solo store"
stop_agent

# The same without privilege.
chmod 777 "$SOCKET"
install -m 755 "$AGENT" "$WORK/agent"
spawn "$WORK/agent.log" setpriv --reuid nobody --regid nogroup --clear-groups \
    env -u MIBS -u MIBDIRS "$WORK/agent" -c /dev/null -x "$SOCKET" --sysroot "$SYSROOT" \
    -o sampling.interval=200ms
AGENT_PID=$!
wait_for 30 serving || give_up "the subagent is served" "$(tail "$WORK/agent.log")"
is "without privilege, conmon still names containers, and the rest go by their ids" \
    "$(values ncAllocName)" "$(printf '%s\n' solo "${web:0:12}" "${pod:0:12}" | sort | paste -sd ' ')"
is "Docker's source is unavailable" "$(source_column docker State)" unavailable
like "and names the fix" "$(source_column docker Detail)" "Permission denied.*read-names.conf"
like "so does Podman's, for pods" "$(source_column podman Detail)" "read-names.conf"
is "which is no failure" "$(get ncAgentHealth.0)" ok
stop_agent
finish
