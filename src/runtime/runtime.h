/*
 * What a runtime tells the inventory: which cgroups are its workloads, what they are called and
 * what they reserve. Each runtime is one file and one line in runtimes.c. Every function is called
 * on the sampling thread and must not wait: use an errand, or a thread of your own.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/figure.h"
#include "base/file.h"
#include "base/kind.h"
#include "base/source.h"
#include "base/text.h"
#include "cgroup/cgroup.h"
#include "config/config.h"
#include "node/node.h"

enum claim_role {
    CLAIM_NONE,   /* not this runtime's */
    CLAIM_IGNORE, /* a helper such as conmon: no workload is here or below */
    CLAIM_HOME,   /* no workload itself, but shows that the runtime is on this node */
    CLAIM_ALLOC,  /* the cgroup of a whole allocation */
    CLAIM_TASK,   /* a task; its allocation is a cgroup above, or else only the sum of its tasks */
};

struct claim {
    enum claim_role role;
    char alloc_id[NAME_SIZE]; /* the allocation's id, or its name where it has no other */
    char task_id[NAME_SIZE];  /* a task's name or id: unique in its allocation, and lasting */
};

/* NAN is unknown and 0 is none. Of the two CPU figures, one that is NAN follows from the other. */
struct reservation {
    double mhz, millicores;
    double memory_mib, disk_mib;
};

#define RESERVES_NOTHING ((struct reservation){0, 0, 0, 0})
#define RESERVES_UNKNOWN ((struct reservation){NAN, NAN, NAN, NAN})

/* A task or an allocation, as a runtime sees it. */
struct subject {
    const char *id;            /* from the claim */
    struct cgroup *cgroup;     /* where the work runs; NULL for a sum of tasks */
    struct cgroup *own_cgroup; /* the one that this runtime claimed; differs for an adopted task */
    bool running;              /* a task has processes; always true where .cgroup has a parent
                                  that is the allocation's, and for allocations */

    /*
     * The runtime's answers. They come in as it last left them, so what is known stays known
     * unless it is overwritten. At first the name is "" and the reservation RESERVES_UNKNOWN.
     */
    char name[NAME_SIZE]; /* raw; "" falls back on the id */
    struct reservation reserved;
};

struct description {
    struct subject alloc;
    struct subject *tasks;
    size_t task_count;

    /* These too come in as they were last left. */
    char job[NAME_SIZE];       /* "" is the allocation's name */
    char namespace[NAME_SIZE]; /* "" is none */
    bool in_own_total;         /* reserved_total() speaks for it, so it is not added again */

    /* Set it to be asked again: at the next sample, then at gaps that grow to a minute. */
    bool incomplete;
};

/* What a runtime may use. All of it outlives the runtime's state, but for the config. */
struct runtime_context {
    const struct sysroot *root;
    struct sources *sources;
    const struct config *config; /* the current one, during the call */
    void *state;                 /* what open() returned */
    double total_mhz;            /* the node's, for describe(); NAN if unknown */
};

enum adoption {
    ADOPTION_NO,
    ADOPTION_YES,
    ADOPTION_LATER, /* can't tell yet, as the container has no process */
};

/* Only kind and claim are required. */
struct runtime {
    enum kind kind;
    bool rootless;  /* may claim below a directory that is delegated to a user */
    bool yields;    /* has no row once it has held another workload: a service */
    bool container; /* an OCI container: crun's child "container" holds its limits, and a
                       scheduler may adopt it */

    /*
     * Says what a cgroup is, from its name and its ancestors' alone; asked once, parents first.
     * Outside any allocation, or inside one that yields, every runtime is asked in turn and
     * alloc_id is NULL. Inside an allocation only its own runtime is, with that allocation's id,
     * and CLAIM_TASK and CLAIM_IGNORE are the answers that count. Nobody is asked inside a task.
     * The claim comes in empty.
     */
    void (*claim)(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim);

    /*
     * Names an allocation and its tasks, and says what they reserve. Asked when it is new, when its
     * tasks or its cgroups' settings change, when it was incomplete, and when refresh() has news.
     * Without it, the name is the whole id and nothing is reserved.
     */
    void (*describe)(const struct runtime_context *context, struct description *description);

    void *(*open)(const struct runtime_context *context);
    void (*close)(void *state);

    /*
     * Once a sample, before any describe(). Counts are of the allocations found and of the
     * CLAIM_HOME cgroups. True if there is news, so that every allocation is described again.
     */
    bool (*refresh)(const struct runtime_context *context, size_t allocs, size_t homes);

    /* Once a sample, after the last describe(): the place to report a source. */
    void (*finish)(const struct runtime_context *context);

    /* True while a first answer is on its way, which a one-off command would wait for. */
    bool (*starting)(void *state);

    /*
     * Says whether a lone container is one of this scheduler's tasks, and if so fills the claim:
     * CLAIM_TASK, or CLAIM_IGNORE for a helper of the scheduler's.
     * Asked only while the runtime has a home, and never about a delegated cgroup.
     */
    enum adoption (*adopt)(const struct runtime_context *context, struct cgroup *container,
                           struct claim *claim);

    /* The cgroup whose cpuset binds a task, where that is not its own; else NULL. */
    struct cgroup *(*cpuset_of)(struct cgroup *cgroup);

    /* What the scheduler itself counts as reserved here, unstarted work included; false if nothing.
     */
    bool (*reserved_total)(void *state, struct reservation *total);

    /* What the scheduler says that the node has, or NULL. */
    const struct scheduler_totals *(*node_totals)(void *state);
};

/* In the order in which they are asked; ends with NULL. */
extern const struct runtime *const runtimes[];
