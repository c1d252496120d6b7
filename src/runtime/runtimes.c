#include "runtime/runtimes.h"

/* The first to claim a cgroup has it, so those with the looser patterns come later. */
const struct runtime *const runtimes[] = {
    &nomad_runtime,
    &docker_runtime,  /* any bare container id */
    &systemd_runtime, /* any service */
    NULL,
};
