#!/bin/bash
# arm64, where there is no CPUID and char is unsigned.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"
. "$TOP/tests/lib/cross.sh"

cross_test arm64 aarch64-linux-gnu qemu-aarch64
finish
