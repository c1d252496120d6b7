/* "compute-agentx print": the MIB, the snmpd snippet and the managers' kits. */
#pragma once

#include "config/config.h"

/*
 * Writes the named file to stdout, adapted to the configured OID root and socket, and returns the
 * exit status. A name that is unknown or NULL is 2, with the list of names on stderr.
 */
int print_run(const struct config *config, const char *what);
