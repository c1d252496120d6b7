/*
 * Keeps the tree of cgroups current. inotify says what was made, removed or written, so a refresh
 * costs nothing when nothing changed. A directory that can't be watched is listed every time.
 */
#pragma once

#include "base/clock.h"
#include "base/file.h"
#include "base/source.h"
#include "cgroup/cgroup.h"

/* Past any of these a cgroup is left out and counted; its use still shows in those above it. */
#define CGROUP_MAX_DEPTH 32
#define CGROUP_MAX_PATH 3000
#define CGROUP_MAX_TOTAL 200000
#define CGROUP_MAX_DELEGATED 32768 /* of all users together */
#define CGROUP_MAX_FENCED 8192     /* below one workload, or one user's directory */

struct cgroup_observer {
    /* Parents first. True if a workload owns what is below, which then has a limit of its own. */
    bool (*added)(void *context, struct cgroup *cgroup);
    /* Children first. */
    void (*removed)(void *context, struct cgroup *cgroup);
    void *context;
};

struct cgroup_tree;

/* Reports SOURCE_CGROUPS. */
struct cgroup_tree *cgroup_tree_new(const struct sysroot *root, struct sources *sources,
                                    clock_fn *now_ns, const struct cgroup_observer *observer);
void cgroup_tree_free(struct cgroup_tree *tree);

/* Starts a sample. */
void cgroup_tree_refresh(struct cgroup_tree *tree);

/* Tells the observer that every cgroup is removed, and then that each is added. */
void cgroup_tree_replay(struct cgroup_tree *tree);

struct cgroup *cgroup_tree_root(struct cgroup_tree *tree);
size_t cgroup_tree_left_out(const struct cgroup_tree *tree);
/* Cgroups are mounted but can't be listed, so that finding none says nothing. */
bool cgroup_tree_is_unreadable(const struct cgroup_tree *tree);

/* When it was made, or the earliest time at which it is known to have existed. */
int64_t cgroup_born_ns(const struct cgroup *cgroup);

/* False for a path that only the cpuset hierarchy has, which measures nothing. */
bool cgroup_is_accounted(const struct cgroup *cgroup);

/* True if its settings are not what they were at the last refresh. */
bool cgroup_settings_changed(struct cgroup *cgroup);

/* Whether it has processes. The answer is kept until something suggests that it changed. */
bool cgroup_populated(struct cgroup *cgroup);

/*
 * On v1 a cgroup may be missing from some hierarchies, where its processes sit in other cgroups.
 * Finds those, once it has a process to ask; returns how many, or -1 if it has none yet.
 */
int cgroup_hosts(struct cgroup *cgroup, struct cgroup **hosts, int capacity);
