#!/bin/bash
# The checks of nomad.sh, on pure cgroup v2.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/guest.sh"
need nomad dockerd
in_guest "$TOP/tests/system/nomad.sh"
