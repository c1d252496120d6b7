/* The runtimes that runtimes.c lists, each defined in the file of its name. */
#pragma once

#include "runtime/runtime.h"

extern const struct runtime docker_runtime;
extern const struct runtime nomad_runtime;
extern const struct runtime systemd_runtime;
