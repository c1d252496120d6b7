/* What the node can give. A configured figure comes first, then a scheduler's, then the machine's.
 */
#pragma once

#include "node/fingerprint.h"

struct capacity {
    bool overdrawn[RESOURCE_COUNT]; /* more is reserved than there is, and that has been logged */
};

/*
 * Sets the totals and their source, what is usable and reservable, and each CPU's and NUMA node's
 * share. The totals of memory and disk must hold the machine's own figures.
 */
void capacity_apply(struct capacity *capacity, struct fingerprint *print,
                    const struct node_config *config, const struct node_inputs *inputs);
