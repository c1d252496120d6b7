/* What the inventory's files share among themselves. */
#pragma once

#include "runtime/inventory.h"

/* One for each of runtimes[]. */
struct runtime_slot {
    const struct runtime *runtime;
    struct runtime_context context;
    size_t allocs, homes;
    bool news;
};

struct inventory {
    struct inventory_options options;
    struct cgroup_tree *tree;
    struct runtime_slot *slots;
    size_t slot_count;
    struct runtime_slot *slot_of[KIND_END];

    struct globs claimed_with; /* the "cgroups" setting that the claims follow */
    struct alloc_list allocs, arrivals;
    void *allocs_by_id, *tasks_by_id;
    size_t namesakes_left_out;
    int64_t now_ns;
    bool started;
};

/* inventory_claims.c: the tree's observer (its context is the inventory), and the only code that
 * makes or frees a workload. */
bool claims_added(void *context, struct cgroup *cgroup);
void claims_removed(void *context, struct cgroup *cgroup);
/* Makes a lone container the claimed task's cgroup, or with CLAIM_IGNORE nobody's. */
void claims_adopt(struct inventory *inventory, struct alloc *container,
                  const struct runtime *scheduler, const struct claim *claim);
/* The allocation that a cgroup is, or is in; else NULL. */
struct alloc *claims_alloc_at(const struct cgroup *cgroup);
/* Frees the workloads that no cgroup claims any more, and puts the new ones in their place. */
void claims_sweep(struct inventory *inventory);

/* inventory_describe.c */
void describe_alloc(struct inventory *inventory, struct alloc *alloc);

static inline void retry_later(struct retry *retry, int64_t now_ns)
{
    int64_t longest_ns = 60 * NS_PER_S;

    retry->due_ns = now_ns + retry->gap_ns;
    retry->gap_ns = 2 * retry->gap_ns + 100 * NS_PER_MS;
    if (retry->gap_ns > longest_ns)
        retry->gap_ns = longest_ns;
}
