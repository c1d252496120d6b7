/* The running subagent: its threads, its signals and its end. */
#pragma once

#include "base/file.h"
#include "config/load.h"

/* Serves until SIGTERM or SIGINT, reloading from the origin on SIGHUP. Returns the exit status. */
int daemon_run(const struct config *config, const struct config_origin *origin,
               const struct sysroot *root);
