#!/bin/bash
# Where inotify has no watches to give, the cgroups are polled, and the counters come out the same.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
unshare --map-root-user true 2>/dev/null || skip_all "can't make a user namespace"

# The limit is the new namespace's own. Like cgroupfs, tmpfs gives each directory a new inode.
without_watches() {
    TMPDIR=/dev/shm unshare --map-root-user \
        sh -c 'echo 0 >/proc/sys/user/max_inotify_watches && exec "$@"' sh "$@"
}

check "the counters match their models" without_watches "$BUILD/tests/unit/counting"
check "the alarms follow their inputs" without_watches "$BUILD/tests/unit/alarms"
finish
