#!/bin/bash
# The unit tests under valgrind, which sees the reads of uninitialised memory that ASan does not.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"

need valgrind
# glibc points into the middle of a thread's own storage, so an errand that is left hanging on
# purpose is "possibly lost".
check_units valgrind --quiet --error-exitcode=99 --leak-check=full \
    --errors-for-leak-kinds=definite,indirect --suppressions="$TOP/tests/data/valgrind.supp"
finish
