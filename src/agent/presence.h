/*
 * Lets "check" see that a subagent is registered. snmpd answers alike for a tree that is hidden and
 * one that is not there, and to try a registration could disturb the instance that it looks for.
 */
#pragma once

#include <stdbool.h>

#include "config/config.h"

/* Says whether this process is registered there. It costs nothing unless that has changed. */
void presence_show(bool registered, const char *address, const struct oid_root *root);

/* Whether any process in this network namespace says so. */
bool presence_found(const char *address, const struct oid_root *root);
