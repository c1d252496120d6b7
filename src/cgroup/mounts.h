/* Where the controllers are mounted: cgroup v1, v2, or both. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum controller {
    CONTROLLER_CPU,
    CONTROLLER_CPUACCT,
    CONTROLLER_CPUSET,
    CONTROLLER_MEMORY,
    CONTROLLER_UNIFIED, /* v2's own files: pressure, and CPU time without any controller */
    CONTROLLER_COUNT,
};

#define MAX_HIERARCHIES CONTROLLER_COUNT
#define NO_HIERARCHY (-1)
#define MOUNT_PATH_SIZE 512

struct mounts {
    int count;
    char paths[MAX_HIERARCHIES][MOUNT_PATH_SIZE];
    int hierarchy_of[CONTROLLER_COUNT]; /* what v1 does not hold falls to v2 */
    int local_events;                   /* v2's memory.events leave out the cgroups below */
};

/* Takes mountinfo's text apart as it goes. Equal mounts give equal bytes. */
void mounts_parse(struct mounts *mounts, char *mountinfo);

static inline bool mounts_is_v2(const struct mounts *mounts, int hierarchy)
{
    return hierarchy == mounts->hierarchy_of[CONTROLLER_UNIFIED];
}

/* "v1", "v2" or "hybrid". */
const char *mounts_mode(const struct mounts *mounts);
