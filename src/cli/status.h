/* "compute-agentx status": takes its own samples, so it needs neither snmpd nor the subagent. */
#pragma once

#include <stdbool.h>

#include "base/file.h"
#include "config/config.h"

/* Prints to stdout, once or until interrupted. Returns the exit status. */
int status_run(const struct config *config, const struct sysroot *root, bool json, bool watch);
