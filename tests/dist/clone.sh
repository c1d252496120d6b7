#!/bin/bash
# A clone builds, installs to a prefix, and does the main job from there once it is gone.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"

need git
step "it clones" git clone --quiet "file://$TOP" "$WORK/clone"
step "it builds" env -u BUILD "$WORK/clone/scripts/build" --prefix="$WORK/prefix" CFLAGS=-O0
step "it installs" make -C "$WORK/clone/build" install
rm -rf "$WORK/clone"
check "it does the main job" env AGENT="$WORK/prefix/bin/compute-agentx" \
    PKGDATADIR="$WORK/prefix/share/compute-agentx" "$TOP/tests/dist/installed"
finish
