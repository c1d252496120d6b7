#include "base/kind.h"

const char *const kind_names[KIND_END] = {
    [KIND_OTHER] = "other",     [KIND_NOMAD] = "nomad",   [KIND_KUBERNETES] = "kubernetes",
    [KIND_SLURM] = "slurm",     [KIND_MESOS] = "mesos",   [KIND_LIBVIRT] = "libvirt",
    [KIND_PROXMOX] = "proxmox", [KIND_DOCKER] = "docker", [KIND_PODMAN] = "podman",
    [KIND_LXC] = "lxc",         [KIND_NSPAWN] = "nspawn", [KIND_SYSTEMD] = "systemd",
};
