/* What a cgroup has used, and how much of that is new. Measure each at most once a sample. */
#pragma once

#include "cgroup/parse.h"
#include "cgroup/tree.h"

#define CGROUP_MAX_PROCESSES 65536 /* read from /proc for one cgroup */

struct cgroup_usage {
    count_t metrics[METRIC_COUNT]; /* as the kernel has them, or COUNT_ABSENT */
    /*
     * Each counter's rise since the last sample: all of it in a cgroup made since, nothing where it
     * fell, and COUNT_ABSENT where there is no earlier reading to compare with.
     */
    count_t growth[METRIC_COUNTERS];
    /* In which each rose; 0 if its reading failed, and will be made up for. */
    int64_t elapsed_ns[METRIC_COUNTERS];
    bool running; /* now or very lately */
    bool from_processes;
    bool own_oom_kills_only; /* v1 leaves out those in the cgroups below */
    bool settling; /* it is being made or removed, so what it lacks says nothing lasting */
};

/* What a cgroup was seen to use after the last sample, as its last process ended. */
struct last_use {
    count_t growth[METRIC_COUNTERS];
    bool own_oom_kills_only;
};

/* Where nothing is added, an absent growth stays absent. */
static inline void counters_add(count_t sum[static METRIC_COUNTERS],
                                const count_t more[static METRIC_COUNTERS])
{
    for (enum metric counter = 0; counter < METRIC_COUNTERS; counter++)
        if (more[counter])
            sum[counter] = count_add(sum[counter], more[counter]);
}

/* A descriptor that is readable when a measured cgroup has emptied, or -1. Call it once. */
int cgroup_watch_exits(struct cgroup_tree *tree);
/* Reads those cgroups, between samples. Their next measurement includes what it finds. */
void cgroup_read_exits(struct cgroup_tree *tree);
/* For a cgroup that will have no next measurement. False if there is nothing to take. */
bool cgroup_take_last_use(struct cgroup *cgroup, struct last_use *use);

/* Once a sample, before any cgroup is measured. */
void cgroup_survey(struct cgroup_tree *tree, size_t cpu_count);

void cgroup_measure(struct cgroup *cgroup, struct cgroup_usage *usage);

/*
 * For a cgroup inside one that was measured, and found running or not: only the counters that the
 * kernel does not sum upward. False if it has none.
 */
bool cgroup_measure_inner(struct cgroup *cgroup, bool running, struct cgroup_usage *usage);
