#!/bin/bash
# 32-bit Arm, where long and size_t are too small for a counter.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"
. "$TOP/tests/lib/cross.sh"

cross_test armhf arm-linux-gnueabihf qemu-arm
finish
