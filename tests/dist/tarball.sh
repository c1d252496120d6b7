#!/bin/bash
# The tarball is whole, and builds, installs, does the main job and uninstalls by itself.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"

need git
make_tarball
is "the tarball has every file of the repository" \
    "$(git -C "$TOP" ls-files | grep -v '^\.git' | xargs ls -d 2>&1 >/dev/null)" ""
version=${SOURCE##*-}
like "the Debian package has its version" "$(head -n 1 debian/changelog)" "\($version\)"
like "the RPM has its version" "$(grep ^Version: rpm/compute-agentx.spec)" " $version$"

cd "$WORK/dist" || exit
# The other suites have run on the checkout; distcheck's installcheck does the main job.
check "make distcheck" env -u BUILD -u AGENT make distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0 \
    SUITES=unit
finish
