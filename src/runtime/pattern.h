/* The shapes of cgroup names that several runtimes share. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/text.h"
#include "cgroup/cgroup.h"

#define CONTAINER_ID_LENGTH 64
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

/* Copies what lies between the prefix and the suffix. False unless all three are there. */
bool pattern_between(const char *text, const char *prefix, const char *suffix,
                     char middle[static NAME_SIZE]);

/* True if the text is not empty and has only these characters. */
bool pattern_only(const char *text, const char *characters);

/* Matches a prefix and a container's id, with or without ".scope". Writes the id only if so. */
bool pattern_container(const char *name, const char *prefix, char id[static NAME_SIZE]);

/* The parent's name; "" for the root and its children. */
const char *pattern_parent(const struct cgroup *cgroup);

/* Undoes systemd's \xNN in place. */
void pattern_unescape(char *text);

/* A name without the "_" that systemd and libvirt put before one that could pass for a file's. */
const char *pattern_unprefixed(const struct cgroup *cgroup);

/* Schedulers write 1024 shares a CPU, rounded down; this is the request that gave so many. */
static inline double millicores_of_shares(double shares)
{
    return ceil(shares * 1000 / 1024);
}
