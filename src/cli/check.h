/* "compute-agentx check": finds what keeps a manager from the data, and says how to fix it. */
#pragma once

#include "base/file.h"
#include "cli/options.h"
#include "config/load.h"

/* Both take a configuration that has loaded, and return the exit status. */
int check_config_only(const struct config_origin *origin);
int check_run(const struct options *options, const struct config *config,
              const struct sysroot *root);
