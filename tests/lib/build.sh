# shellcheck shell=bash
# For tests that build the project again: another way, or for another machine.

MAKEFLAGS=-j$(nproc)
export MAKEFLAGS

# step NAME COMMAND...: a check that the rest depends on.
step() {
    check "$@" || finish
}

# make_tarball: sets TARBALL, and SOURCE to where it is unpacked.
make_tarball() {
    mkdir "$WORK/dist" && cd "$WORK/dist" || exit
    step "the checkout configures" "$TOP/configure"
    step "make dist" make dist
    TARBALL=$(echo "$PWD"/*.tar.xz)
    tar -C "$WORK" -xf "$TARBALL"
    SOURCE=$WORK/$(basename "$TARBALL" .tar.xz)
    cd "$SOURCE" || exit
}

# build_variant NAME CONFIGURE_ARGUMENT...: with warnings as errors. BUILD and AGENT follow it.
build_variant() {
    export BUILD=$WORK/build AGENT=$WORK/build/compute-agentx
    step "it builds $1" "$TOP/scripts/build" --enable-werror "${@:2}"
    step "its tests build" make -s -C "$BUILD" test-programs
}

# check_units WRAPPER...: runs each unit test of $BUILD under that command.
check_units() {
    local source name
    for source in "$TOP"/tests/unit/*.c; do
        name=$(basename "$source" .c)
        check "unit/$name" env TOP="$TOP" BUILD="$BUILD" "$@" "$BUILD/tests/unit/$name"
    done
}
