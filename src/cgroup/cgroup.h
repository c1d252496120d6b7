/*
 * The machine's cgroups as one tree. A cgroup here is a path: on v1 it stands for the directories
 * of that path in every hierarchy. The tree owns its cgroups, and frees them only while refreshing.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>
#include <sys/types.h>

/* What the cgroup itself sets. A double is NAN if that can't be known. */
struct cgroup_settings {
    double quota_millicores; /* 0: none */
    double shares;           /* v1's cpu.shares; NAN on v2 */
    double weight;           /* v2's cpu.weight; NAN on v1 */
    double memory_limit_mib; /* 0: none */
    char *cpu_list;          /* effective; NULL where the cpuset controller does not reach */
    bool cpus_chosen;        /* it names CPUs itself, as on v1 it must, and does not just inherit */
};

struct cgroup {
    struct cgroup *parent; /* NULL for the root, whose name is "" */
    LIST_HEAD(, cgroup) children;
    LIST_ENTRY(cgroup) siblings;
    const char *name;
    bool delegated; /* a directory above it belongs to a user, who may have made and named it */
    uid_t owner;    /* of the nearest directory, this one included, that is not root's; else 0 */
    void *tag;      /* for the tree's observer */
};

/* The child of that name, or NULL. The parent may be NULL. */
struct cgroup *cgroup_child(struct cgroup *parent, const char *name);

/* "/docker/0123..."; false if it does not fit. */
bool cgroup_path(const struct cgroup *cgroup, char *path, size_t size);

/* Current as of the last refresh; the files are read only if they have changed. */
const struct cgroup_settings *cgroup_settings(struct cgroup *cgroup);

/* Lists processes in the cgroup, then in those below it, until the array is full. */
size_t cgroup_processes(struct cgroup *cgroup, pid_t *pids, size_t capacity);
