/* The runtimes that runtimes.c lists, each defined in the file of its name. */
#pragma once

#include "runtime/runtime.h"

extern const struct runtime docker_runtime;
extern const struct runtime kubernetes_runtime;
extern const struct runtime libvirt_runtime;
extern const struct runtime lxc_runtime;
extern const struct runtime mesos_runtime;
extern const struct runtime nomad_runtime;
extern const struct runtime nspawn_runtime;
extern const struct runtime podman_runtime;
extern const struct runtime proxmox_runtime;
extern const struct runtime slurm_runtime;
extern const struct runtime systemd_runtime;
