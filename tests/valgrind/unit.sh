#!/bin/bash
# The unit tests under valgrind, which sees the reads of uninitialised memory that ASan does not.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"

need valgrind
check_units valgrind --quiet --error-exitcode=99 --leak-check=full
finish
