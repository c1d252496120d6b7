/*
 * CPU time for a cgroup that has no counter of its own, from its processes' times in /proc. A
 * process that came and went between two samples is in the times of the one that waited for it.
 */
#pragma once

#include "base/file.h"
#include "cgroup/parse.h"

struct census;

struct census *census_new(void);
void census_free(struct census *census);

/* For a cgroup that is at most this old: what older processes used before then is not its time. */
void census_begin(struct census *census, const struct sysroot *root, int64_t age_ns);

/*
 * Counts these processes, and sets the CPU, user and system metrics to totals that never fall.
 * False, with nothing changed, if there are some and none can be read. Sorts the array.
 */
bool census_take(struct census *census, const struct sysroot *root, pid_t *pids, size_t count,
                 count_t metrics[static METRIC_COUNT]);
