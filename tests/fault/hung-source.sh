#!/bin/bash
# Sources that hang: Nomad's API, the disk, a name, the configuration, and the sampler's own files.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/fault.sh"
. "$TOP/tests/lib/machine.sh"

need snmpd snmpget socat unshare
[ -w /dev/fuse ] || skip_all "needs /dev/fuse"

# The mount is in a namespace of this test's own. No server ever answers it, as with a dead NFS one.
if [ -z "${OWN_MOUNTS:-}" ]; then
    need_root
    OWN_MOUNTS=yes unshare --mount "$0"
    exit
fi
machine_begin
machine_services 1 10
DEAD=$MACHINE/dead
mkdir "$DEAD"
exec 7<>/dev/fuse
mount -i -c -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead "$DEAD" ||
    skip_all "can't mount FUSE"
defer umount -i -c -l "$DEAD"

port=$(free_port)
spawn "$WORK/api.log" socat -u "TCP-LISTEN:$port,bind=127.0.0.1,fork" -
start_snmpd
listen_as_systemd
configure "[sampling]" "interval = 500ms" "[node]" "disk-path = /dead" \
    "[nomad]" "address = http://127.0.0.1:$port"
start_agent --sysroot "$MACHINE" -c "$CONFIG"
unset NOTIFY_SOCKET
watch_begin

samples=$(get ncAgentSamples.0)
sleep 10
check "the API was asked" grep -q "^GET /v1/" "$WORK/api.log"
between "a hung API and disk delay no sample" $(($(get ncAgentSamples.0) - samples)) 18 30
is "the disk's use is absent" "$(get ncResourceUsed.4)" absent
for source in nomad disk; do
    eventually "the $source source says that it has failed" 40 \
        prints failed get "ncSourceState.$(index_of ncSourceName $source)"
done
if has_libsystemd; then
    between "the watchdog is fed meanwhile" "$(notices WATCHDOG)" 10 1000
fi

podman=ncSourceState.$(index_of ncSourceName podman)
container=machine.slice/libpod-$(printf %064d 1).scope
machine_cgroups "machine.slice/libpod-$(printf %064d 2).scope"
ln -sT "$DEAD/7" "$MACHINE/proc/7"
machine_write "/sys/fs/cgroup/$container/cgroup.procs" 7
machine_cgroups "$container"
eventually "a container's name that hangs is reported" 20 prints unavailable get "$podman"
rm -r "${MACHINE_CGROUPS:?}/$container"
eventually "and no longer once that container has gone" 10 prints unused get "$podman"

rm "$CONFIG"
ln -sT "$DEAD/conf" "$CONFIG"
kill -HUP "$AGENT_PID"
check "a reload that hangs delays no sample" await_samples 3

mv "$MACHINE/proc" "$MACHINE/proc.moved"
ln -sT dead/proc "$MACHINE/proc"
between "a sampler that hangs is stalled after 10 s" \
    "$(elapsed_ms 20 prints stalled get ncAgentHealth.0)" 8000 14000
is "only the agent's own objects are served" "$(walk | grep -cvE '^nc(Agent|Source)')" 0
if has_libsystemd; then
    fed=$(notices WATCHDOG)
    sleep 2
    is "the watchdog goes hungry" "$(notices WATCHDOG)" "$fed"
fi
watch_end
no_walk_failed
ends_in_time "SIGTERM ends it within 2 s, with all of these hanging"

spawn_agent --sysroot "$MACHINE"
eventually "a first sample that hangs is served as stalled" 20 prints stalled get ncAgentHealth.0
ends_in_time "SIGTERM ends that within 2 s too"
finish
