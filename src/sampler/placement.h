/* The CPUs that a workload may run on, and so the clock that its time is worth. Lasts one sample.
 */
#pragma once

#include "runtime/inventory.h"
#include "sampler/arena.h"

struct placement {
    const char *cpu_list; /* in the snapshot; NULL if unknown */
    double clock_mhz;     /* the mean of their shares of the node's total */
};

struct placements;

struct placements *placements_new(const struct node_state *node, struct arena **arena);
void placements_free(struct placements *placements);

const struct placement *placement_of_node(struct placements *placements);
const struct placement *placement_of_task(struct placements *placements, const struct task *task);
const struct placement *placement_of_alloc(struct placements *placements,
                                           const struct alloc *alloc);

/* Fills in whichever of MHz and millicores the runtime did not give. */
struct reservation reservation_at(struct reservation reserved, const struct placement *placement);
