# shellcheck shell=bash
# Builds for another of Debian's architectures, and runs the result under qemu-user.

# unpack_libraries ARCHITECTURE DIRECTORY
# With an apt state of its own: two architectures of libsnmp-dev can't be installed together.
unpack_libraries() {
    local state=$WORK/apt package link
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1"
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
    mkdir -p "$state"/{lists,archives}/partial "$2"
    touch "$state/status"
    # One repository that is out of reach need not be the one that has these packages.
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends libsnmp-dev libinih-dev \
        libjansson-dev libcurl4-openssl-dev libsystemd-dev libcmocka-dev || return
    for package in "$state"/archives/*.deb; do
        dpkg-deb -x "$package" "$2" || return
    done
    find "$2" -lname '/*' | while read -r link; do
        ln -sfn "$2$(readlink "$link")" "$link"
    done
    touch "$2/complete"
}

# cross_test ARCHITECTURE TRIPLET EMULATOR
cross_test() {
    local root=${XDG_CACHE_HOME:-$HOME/.cache}/compute-agentx/libraries-$1
    need apt-get "$2-gcc" "$3"
    [ -f "$root/complete" ] || step "the $1 libraries unpack" unpack_libraries "$1" "$root"
    # The emulator's own -L would also stand in for "/" where the program opens that.
    local loader=("$root/lib/$2"/ld-linux*)
    local emulator=("$3" -E "LD_LIBRARY_PATH=$root/lib/$2:$root/usr/lib/$2")
    build_variant "for $1" --host="$2" CC="$2-gcc --sysroot=$root" CFLAGS=-O1 \
        LDFLAGS="-Wl,--dynamic-linker=${loader[0]}" \
        PKG_CONFIG="env PKG_CONFIG_SYSROOT_DIR=$root pkg-config" \
        PKG_CONFIG_LIBDIR="$root/usr/lib/$2/pkgconfig:$root/usr/share/pkgconfig"
    is "it does without libcpuid" "$(grep -c 'define HAVE_LIBCPUID' "$BUILD/config.h")" 0
    check_units "${emulator[@]}"
    is "status counts this machine's CPUs" \
        "$("${emulator[@]}" "$AGENT" status --json -c /dev/null -o sampling.interval=100ms \
            --sysroot / | jq '.. | .ncNodeCpus? // empty')" "$(getconf _NPROCESSORS_ONLN)"
}
