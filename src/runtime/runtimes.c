#include "runtime/runtimes.h"

/* The first to claim a cgroup has it, so those with the looser patterns come later. */
const struct runtime *const runtimes[] = {
    &nomad_runtime,
    &kubernetes_runtime,
    &podman_runtime,
    &docker_runtime, /* any bare container id */
    &slurm_runtime,
    &mesos_runtime,
    &libvirt_runtime,
    &proxmox_runtime,
    &lxc_runtime,     /* any name in "lxc" */
    &nspawn_runtime,  /* any scope in machine.slice */
    &systemd_runtime, /* any service */
    NULL,
};
