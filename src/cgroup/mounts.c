#include "cgroup/mounts.h"

#include <string.h>

#include "base/figure.h"
#include "base/text.h"

static const char *const v1_names[] = {
    [CONTROLLER_CPU] = "cpu",
    [CONTROLLER_CPUACCT] = "cpuacct",
    [CONTROLLER_CPUSET] = "cpuset",
    [CONTROLLER_MEMORY] = "memory",
};

struct candidate {
    const char *path;
    size_t depth; /* of the mount's root within its hierarchy */
    bool local_events;
};

/* A hierarchy may be mounted again, or in part: take the mount that shows most, in its usual place.
 */
static void consider(struct candidate *best, const char *root, const char *path, bool local_events)
{
    struct candidate offer = {path, strlen(root), local_events};

    if (strlen(path) >= MOUNT_PATH_SIZE)
        return;
    if (!best->path || offer.depth < best->depth ||
        (offer.depth == best->depth && text_after(path, "/sys/fs/cgroup") &&
         !text_after(best->path, "/sys/fs/cgroup")))
        *best = offer;
}

/* "37 36 0:33 / /sys/fs/cgroup/cpu rw,relatime shared:9 - cgroup cgroup rw,cpu" */
static void parse_line(struct candidate best[static CONTROLLER_COUNT], char *line)
{
    char *rest = strstr(line, " - cgroup");
    char *fields[5];

    if (!rest)
        return;
    *rest = '\0';
    rest += strlen(" - ");
    for (size_t i = 0; i < LENGTH(fields); i++)
        if (!(fields[i] = strsep(&line, " ")))
            return;
    text_unescape_octal(fields[4]);

    const char *type = strsep(&rest, " ");
    strsep(&rest, " ");
    if (strcmp(type, "cgroup2") == 0)
        consider(&best[CONTROLLER_UNIFIED], fields[3], fields[4],
                 rest && strstr(rest, "memory_localevents"));
    if (strcmp(type, "cgroup") != 0)
        return;
    for (const char *option; (option = strsep(&rest, ","));)
        for (size_t i = 0; i < LENGTH(v1_names); i++)
            if (strcmp(option, v1_names[i]) == 0)
                consider(&best[i], fields[3], fields[4], false);
}

static int hierarchy_at(struct mounts *mounts, const char *path)
{
    if (!path)
        return NO_HIERARCHY;
    for (int hierarchy = 0; hierarchy < mounts->count; hierarchy++)
        if (strcmp(mounts->paths[hierarchy], path) == 0)
            return hierarchy;
    text_format(mounts->paths[mounts->count], MOUNT_PATH_SIZE, "%s", path);
    return mounts->count++;
}

void mounts_parse(struct mounts *mounts, char *mountinfo)
{
    struct candidate best[CONTROLLER_COUNT] = {0};

    for (char *line; (line = strsep(&mountinfo, "\n"));)
        parse_line(best, line);
    memset(mounts, 0, sizeof *mounts);
    mounts->local_events = best[CONTROLLER_UNIFIED].local_events;
    for (int i = 0; i < CONTROLLER_COUNT; i++)
        mounts->hierarchy_of[i] =
            hierarchy_at(mounts, best[i].path ? best[i].path : best[CONTROLLER_UNIFIED].path);
}

const char *mounts_mode(const struct mounts *mounts)
{
    if (mounts->hierarchy_of[CONTROLLER_UNIFIED] == NO_HIERARCHY)
        return "v1";
    return mounts->count == 1 ? "v2" : "hybrid";
}
