# shellcheck shell=bash
# Runs a test as root in a throw-away QEMU guest: pure cgroup v2, no network device.
#
# The guest sees this machine's /usr, /etc and package database through overlays, so it may install
# and remove what it likes, and the checkout, the build, TEST_DATA and Nomad read-only at their own
# paths. $HOST_WORK is the caller's $WORK, for handing files in and out.
#
# All its CPUs share one emulated thread, some ten times slower than the host: compare with the
# guest kernel's own counts, and never assert throughput.

GUEST_KERNEL=${XDG_CACHE_HOME:-$HOME/.cache}/compute-agentx/guest-kernel
# In the order in which they depend on each other.
GUEST_MODULES=(virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci netfs
    fscache 9pnet 9pnet_virtio 9p overlay)

# unpack_kernel DIRECTORY: Debian's kernel, which is never installed.
unpack_kernel() (
    set -o pipefail
    local package module file offset number=10
    mkdir -p "$1/modules" "$WORK/kernel" && cd "$WORK/kernel" || exit
    package=$(apt-cache depends linux-image-amd64 | awk '$1 == "Depends:" { print $2; exit }')
    apt-get download "$package" && dpkg-deb -x ./*.deb . || exit
    for module in "${GUEST_MODULES[@]}"; do
        file=$(find . -name "$module.ko*")
        [ -z "$file" ] || xz -dcf "$file" >"$1/modules/$number.ko" || exit
        number=$((number + 1))
    done
    # Decompressing in the emulator would take a third of the boot.
    offset=$(grep -aboP '\xfd7zXZ\x00' boot/vmlinuz-* | awk -F: 'NR == 1 { print $1 }')
    xz -dc --single-stream < <(tail -c +$((offset + 1)) boot/vmlinuz-*) >"$1/partial" || exit
    mv "$1/partial" "$1/vmlinux" && rm -r "$WORK/kernel"
)

need_guest() {
    need qemu-system-x86_64 busybox cpio xz apt-get
    [ "$(uname -m)" = x86_64 ] || skip_all "the guest runs this machine's programs, and is x86-64"
    need_root
    mkdir -p "$GUEST_KERNEL"
    (flock 8 && { [ -f "$GUEST_KERNEL/vmlinux" ] || unpack_kernel "$GUEST_KERNEL"; }) \
        8>"$GUEST_KERNEL/lock" >"$WORK/kernel.log" 2>&1 ||
        skip_all "can't fetch Debian's kernel: $(tail -n 1 "$WORK/kernel.log")"
}

# guest_shares: the directories that the guest sees at their own paths, parents first.
guest_shares() {
    local nomad
    nomad=$(command -v nomad) && nomad=$(dirname "$nomad")
    realpath -qes "$TOP" "$BUILD" "${AGENT%/*}" "${TEST_DATA:-}" "$nomad" | grep -v ^/usr/ | sort -u
}

# pack_initrd INIT SCRIPT
pack_initrd() {
    local tree=$WORK/initrd.d
    mkdir -p "$tree"
    cp -r "$(command -v busybox)" "$GUEST_KERNEL/modules" "$TOP"/tests/lib/guest/* "$tree"
    guest_shares >"$tree/shares"
    printf 'export %s\n' "GUEST=$1" "GUEST_SCRIPT=${2@Q}" "PATH=${PATH@Q}" "BUILD=${BUILD@Q}" \
        "AGENT=${AGENT@Q}" ${TEST_DATA:+"TEST_DATA=${TEST_DATA@Q}"} >"$tree/environment"
    (cd "$tree" && find . | cpio --quiet -o -H newc -R 0:0) >"$WORK/initrd"
}

# boot_guest KERNEL_ARGUMENTS QEMU_OPTION...: prints the test's output until the guest is off.
boot_guest() {
    local options=("${@:2}") export=local,security_model=none,multidevs=remap number=0 path
    while read -r path; do
        options+=(-virtfs "$export,readonly=on,path=$path,mount_tag=share$((number++))")
    done < <(printf '%s\n' /usr /etc /var/lib/dpkg && guest_shares)
    : >"$WORK/guest.out"
    # With a thread for each CPU, the guest crashes when a quota makes the kernel patch itself.
    spawn "$WORK/guest.console" timeout 840 qemu-system-x86_64 -accel tcg,thread=single \
        -machine q35 -cpu Nehalem -m 2G -smbios type=4,max-speed=3000,current-speed=2400 \
        -nodefaults -display none -no-reboot -serial stdio "${options[@]}" \
        -virtfs "$export,path=$WORK,mount_tag=work" \
        -kernel "$GUEST_KERNEL/vmlinux" -initrd "$WORK/initrd" \
        -append "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests apparmor=0 $1"
    tail -n +1 -f -s 0.2 --pid=$! "$WORK/guest.out" &
    wait $!
}

# in_guest [--systemd] [--numa] [--append KERNEL_ARGUMENT] [SCRIPT]
# Runs SCRIPT, by default the calling test, in a guest, and ends with its output and status. In the
# guest, where GUEST is set, it just returns. Make no check before it.
#   --systemd  systemd is process 1, and has reached basic.target; D-Bus starts on demand
#   --numa     8 CPUs in 2 sockets and 2 NUMA nodes, in place of 2 CPUs
in_guest() {
    [ -z "${GUEST:-}" ] || return 0
    local init=plain script=$0 append="" machine=(-smp 2)
    while [ $# != 0 ]; do
        case $1 in
        --systemd) init=systemd ;;
        --append) append+=" $2" && shift ;;
        --numa)
            machine=(-smp "8,sockets=2,cores=2,threads=2"
                -object "memory-backend-ram,id=m0,size=1G" -numa "node,cpus=0-3,memdev=m0"
                -object "memory-backend-ram,id=m1,size=1G" -numa "node,cpus=4-7,memdev=m1")
            ;;
        *) script=$1 ;;
        esac
        shift
    done
    need_guest
    [ $init = plain ] || need systemctl dbus-daemon
    pack_initrd $init "$(realpath -s "$script")"
    boot_guest "$append" "${machine[@]}"
    [ -s "$WORK/guest.status" ] ||
        give_up "the guest runs the test to its end" "$(head -n 60 "$WORK/guest.console")"
    exit "$(<"$WORK/guest.status")"
}
