/*
 * Every allocation and task on the node, with its cgroups, name and reservation: what the runtimes
 * make of the cgroup tree. It is complete; filters and the row cap are the sampler's.
 */
#pragma once

#include "cgroup/tree.h"
#include "runtime/runtime.h"

/* Further cgroups that claim one id are left out and counted. */
#define INVENTORY_MAX_NAMESAKES 8

/* What tasks and allocations have in common. */
struct workload {
    char *id;
    unsigned namesake;     /* tells apart those that claim the same id */
    char *name;            /* raw; NULL while the runtime has none */
    struct cgroup *cgroup; /* where the work runs; NULL for a sum of tasks */
    struct cgroup *own_cgroup;
    const struct runtime *maker; /* of .cgroup */
    struct reservation reserved;
    bool running;
    bool hosts_known;
    unsigned claims; /* cgroups that point to it; with none it is swept away */
    void *tag;       /* for the inventory's owner */
};

struct task {
    struct workload workload;
    struct alloc *alloc;
    bool inside; /* its allocation's cgroup holds it */
    TAILQ_ENTRY(task) siblings;
};

/* Doubles the gap between attempts at something that may never work. */
struct retry {
    int64_t due_ns, gap_ns;
};

struct alloc {
    struct workload workload;
    const struct runtime *runtime;
    uid_t user;            /* who could have made it up; 0 outside delegated directories */
    char *job, *namespace; /* raw; NULL for none */
    int64_t born_ns;
    bool hidden; /* it is no allocation after all, or may turn out to be none */
    bool is_sum; /* no one cgroup holds all of it */
    bool has_running_task;
    bool in_own_total; /* see struct description */
    unsigned revision; /* grows when its names, tasks or cgroups change */
    TAILQ_HEAD(, task) tasks;
    size_t task_count;
    TAILQ_ENTRY(alloc) order;

    bool is_new, accounted, held_back, has_held_another, adoption_settled, description_due,
        incomplete;
    struct retry adoption_retry, description_retry;
};

TAILQ_HEAD(alloc_list, alloc);

/* Where its limits are: crun keeps them in a child of the container's cgroup. NULL for a sum. */
static inline struct cgroup *workload_body(const struct workload *workload)
{
    struct cgroup *cgroup = workload->cgroup;
    struct cgroup *body = cgroup && !LIST_EMPTY(&cgroup->children) && workload->maker->container
                              ? cgroup_child(cgroup, "container")
                              : NULL;

    return body ? body : cgroup;
}

/* A finished task's cgroup stays, but its limits and CPUs no longer say what the allocation's are.
 */
static inline bool task_binds_alloc(const struct task *task)
{
    return task->workload.running || !task->alloc->has_running_task;
}

struct inventory_options {
    const struct sysroot *root;
    struct sources *sources;
    const struct config *config; /* stays where it is, and may change between updates */
    clock_fn *now_ns;
    /* Called before a workload that has a tag is freed; for tasks first. */
    void (*forget_task)(void *context, struct task *task);
    void (*forget_alloc)(void *context, struct alloc *alloc);
    /* Called before the cgroup of such a workload is taken from it; the task may be NULL. */
    void (*part_with_cgroup)(struct alloc *alloc, struct task *task);
    void *context;
};

struct inventory;

struct inventory *inventory_new(const struct inventory_options *options);
void inventory_free(struct inventory *inventory);

/* Each sample calls both: the first finds the workloads, the second names them. */
void inventory_update(struct inventory *inventory);
void inventory_describe(struct inventory *inventory, double node_total_mhz);

bool inventory_is_task(const struct cgroup *cgroup);

/* Oldest first. */
const struct alloc_list *inventory_allocs(const struct inventory *inventory);
struct cgroup_tree *inventory_tree(const struct inventory *inventory);
/* Cgroups that a limit left out. */
size_t inventory_left_out(const struct inventory *inventory);

void inventory_node_inputs(const struct inventory *inventory, struct node_inputs *inputs);
/* What the runtime at that place in runtimes[] counts as reserved by itself. */
bool inventory_reserved_total(const struct inventory *inventory, size_t position,
                              struct reservation *total);
bool inventory_starting(const struct inventory *inventory);
