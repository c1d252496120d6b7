#!/bin/bash
# scripts/quickstart, as root and as an ordinary user, on a build that is already there.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
need_root
need snmpd snmptable unshare ip setpriv
export BUILD

# It reads the whole machine, and would ask any Nomad that runs there.
isolated=(unshare --net sh -c 'ip link set lo up && exec "$@"' -)

leftovers() {
    find /sys/fs/cgroup -maxdepth 2 -name "quickstart-$1"
    ls -A "$WORK/tmp"
    grep -ls "$WORK/tm[p]" /proc/[0-9]*/cmdline
}

mkdir -m 1777 "$WORK/tmp"
spawn "$WORK/out" env TMPDIR="$WORK/tmp" "${isolated[@]}" "$TOP/scripts/quickstart" --stay
pid=$!
wait_for 300 grep -q 'status -o' "$WORK/out" || give_up "it stays" "$(cat "$WORK/out")"
check "it shows this machine's CPUs" grep "^ncNodeCpus.0 = $(getconf _NPROCESSORS_ONLN) " "$WORK/out"
check "and its resources" grep -E '^ *mem +MiB +[1-9]' "$WORK/out"
read -r _ millicores _ limit _ < <(grep -m 1 "^/quickstart-$pid " "$WORK/out")
between "the workload is held to its quota" "$millicores" 20 360
is "which is shown" "$limit" 300
check "the commands to try work" nsenter --net="/proc/$pid/ns/net" bash -ec \
    "$(sed -n '/^Serving/,$s/^  //p' "$WORK/out")"
stop $pid
is "it ends when asked" $? 0
is "and leaves nothing" "$(leftovers $pid)" ""

# The user can't write to the build, so the copy has a build script that finds nothing to do.
mkdir -p "$WORK/copy"/{build,tests}
cp -r "$TOP"/{scripts,mibs} "$WORK/copy"
cp -r "$TOP/tests/lib" "$WORK/copy/tests"
cp "$AGENT" "$WORK/copy/build"
ln -sf /bin/true "$WORK/copy/scripts/build"
chmod -R a+rX "$WORK/copy"
env -i PATH=/usr/bin:/bin TMPDIR="$WORK/tmp" "$(command -v unshare)" "${isolated[@]:1}" \
    setpriv --reuid=65534 --regid=65534 --clear-groups "$WORK/copy/scripts/quickstart" \
    >"$WORK/out" 2>"$WORK/err"
is "an ordinary user gets no error" "$? $(cat "$WORK/err")" "0 "
check "is told why there is no workload" grep "No demo workload" "$WORK/out"
check "sees the figures" grep -E '^ *cpus +millicores +[1-9]' "$WORK/out"
is "and is left with nothing" "$(leftovers none)" ""
finish
