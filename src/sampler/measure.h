/* A task's or an allocation's own cgroup, as a tally. */
#pragma once

#include "runtime/inventory.h"
#include "sampler/tally.h"

/* Leaves out its reservation, and the cgroups inside it that are tasks. */
void measure_workload(const struct workload *workload, double clock_mhz, struct tally *tally);

/* The sum of the tasks' limits has one that is above them all once for each: this undoes that. */
void measure_shared_limits(const struct alloc *alloc, struct tally *sum);
