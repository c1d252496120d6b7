/* Jobs and namespaces: made when an allocation names them, and kept for a while once empty. */
#pragma once

#include "sampler/account.h"

#define GROUPS_EMPTY_JOB_NS (15 * 60 * NS_PER_S)
#define GROUPS_LATE_NAME_NS (30 * NS_PER_S)
#define GROUPS_MAX_EMPTY_JOBS 1000
#define GROUPS_MAX_EMPTY_NAMESPACES 10000

struct group;

struct waiting_room {
    TAILQ_HEAD(, group) groups; /* longest empty first */
    size_t count;
};

struct groups {
    struct account top; /* its parts are the namespaces, and the jobs that have none */
    struct roster jobs, namespaces;
    void *by_name;
    struct waiting_room empty_jobs, empty_rootless_jobs, empty_namespaces;
};

void groups_init(struct groups *groups);
/* Once every allocation has left. */
void groups_free(struct groups *groups);

/* Puts the allocation in the job of that printable name. A job that it leaves empty goes at once.
 */
void groups_join(struct groups *groups, struct account *member, const struct alloc *alloc,
                 const char *job, int64_t now_ns);
/* Without "linger", a job that it leaves empty goes at once. */
void groups_leave(struct groups *groups, struct account *member, bool linger, int64_t now_ns);

/* Drops the groups that have been empty for too long, or are too many. */
void groups_expire(struct groups *groups, int64_t now_ns);
