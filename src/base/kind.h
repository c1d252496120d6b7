/* The kinds of allocation, numbered as in the MIB. */
#pragma once

enum kind {
    KIND_OTHER = 1,
    KIND_NOMAD,
    KIND_KUBERNETES,
    KIND_SLURM,
    KIND_MESOS,
    KIND_LIBVIRT,
    KIND_PROXMOX,
    KIND_DOCKER,
    KIND_PODMAN,
    KIND_LXC,
    KIND_NSPAWN,
    KIND_SYSTEMD,
    KIND_END,
};

/* The words of the MIB, the configuration and the index keys. Entry 0 is NULL. */
extern const char *const kind_names[KIND_END];
