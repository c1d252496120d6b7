#include "sampler/groups.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct group {
    struct account account;
    const char *name;
    uid_t user;                /* each user's rootless containers have jobs of their own */
    struct waiting_room *room; /* while it is empty */
    int64_t emptied_ns;
    TAILQ_ENTRY(group) waiting;
    char text[];
};

static int compare_groups(const void *a, const void *b)
{
    const struct group *x = a;
    const struct group *y = b;

    if (x->account.table != y->account.table)
        return x->account.table < y->account.table ? -1 : 1;
    if (x->account.kind != y->account.kind)
        return x->account.kind < y->account.kind ? -1 : 1;
    if (x->user != y->user)
        return x->user < y->user ? -1 : 1;
    return strcmp(x->name, y->name);
}

void groups_init(struct groups *groups)
{
    *groups = (struct groups){0};
    TAILQ_INIT(&groups->empty_jobs.groups);
    TAILQ_INIT(&groups->empty_rootless_jobs.groups);
    TAILQ_INIT(&groups->empty_namespaces.groups);
}

static struct roster *roster_of(struct groups *groups, const struct group *group)
{
    return group->account.table == TABLE_JOB ? &groups->jobs : &groups->namespaces;
}

static void seat(struct group *group, struct waiting_room *room, int64_t now_ns)
{
    if (group->room) {
        TAILQ_REMOVE(&group->room->groups, group, waiting);
        group->room->count--;
    }
    group->room = room;
    group->emptied_ns = now_ns;
    if (room) {
        TAILQ_INSERT_TAIL(&room->groups, group, waiting);
        room->count++;
    }
}

/* Takes the account out of its group, and returns that group if it is now empty. */
static struct group *detach(struct groups *groups, struct account *account, int64_t now_ns)
{
    struct account *parent = account->parent;
    struct group *group = (struct group *)parent;

    account_move(account, NULL);
    if (!parent || parent == &groups->top || !LIST_EMPTY(&parent->parts))
        return NULL;
    seat(group,
         parent->table == TABLE_NAMESPACE ? &groups->empty_namespaces
         : group->user                    ? &groups->empty_rootless_jobs
                                          : &groups->empty_jobs,
         now_ns);
    return group;
}

static void drop(struct groups *groups, struct group *group, int64_t now_ns)
{
    seat(group, NULL, now_ns);
    detach(groups, &group->account, now_ns);
    roster_withdraw(roster_of(groups, group), &group->account.listing);
    tdelete(group, &groups->by_name, compare_groups);
    account_close(&group->account);
    free(group);
}

static void give_row(struct groups *groups, struct group *group, int64_t now_ns)
{
    const char *kind = kind_names[group->account.kind];
    char key[NAME_SIZE + 32];
    char mark[32];

    text_format(key, sizeof key, "%s:%s", kind, group->name);
    if (group->user)
        text_format(mark, sizeof mark, "uid%u", (unsigned)group->user);
    roster_enter(roster_of(groups, group), &group->account.listing, 0, key, group->name,
                 group->user ? mark : kind);
    group->account.listed_ns = now_ns;
}

static struct account *obtain(struct groups *groups, enum table_id table, const struct alloc *alloc,
                              const char *name, int64_t now_ns)
{
    struct group key = {.account = {.table = table, .kind = alloc->runtime->kind},
                        .name = name,
                        .user = alloc->user};
    struct group *group = mem_find(&key, &groups->by_name, compare_groups);

    if (!group) {
        size_t size = strlen(name) + 1;

        group = mem_alloc(1, sizeof *group + size);
        account_open(&group->account, table, alloc->runtime->kind, alloc->born_ns);
        account_move(&group->account, &groups->top);
        group->name = memcpy(group->text, name, size);
        group->user = alloc->user;
        group->account.listing.rootless = alloc->user != 0;
        mem_insert(group, &groups->by_name, compare_groups);
    }
    if (!is_listed(&group->account.listing))
        give_row(groups, group, now_ns);
    seat(group, NULL, now_ns);
    return &group->account;
}

void groups_leave(struct groups *groups, struct account *member, bool linger, int64_t now_ns)
{
    struct group *emptied = detach(groups, member, now_ns);

    if (emptied && !linger)
        drop(groups, emptied, now_ns);
}

/*
 * A name often comes a sample after its allocation, whose first use then went to a job that is
 * about to be dropped. That is handed on, unless it is so long ago that the counters would jump.
 */
static void hand_on(const struct account *member, struct account *heir, int64_t now_ns)
{
    const struct account *stray = member->parent;

    if (!stray || LIST_FIRST(&stray->parts) != member || LIST_NEXT(member, siblings) ||
        now_ns - stray->listed_ns > GROUPS_LATE_NAME_NS)
        return;
    for (; heir->parent && heir != stray->parent; heir = heir->parent) {
        for (size_t counter = 0; counter < METRIC_COUNTERS; counter++)
            heir->totals[counter] = count_add(heir->totals[counter], stray->totals[counter]);
        heir->mhz_seconds += stray->mhz_seconds;
    }
}

void groups_join(struct groups *groups, struct account *member, const struct alloc *alloc,
                 const char *job_name, int64_t now_ns)
{
    struct account *job = obtain(groups, TABLE_JOB, alloc, job_name, now_ns);
    char name[NAME_SIZE];

    if (alloc->namespace && job->parent == &groups->top) {
        text_printable(name, sizeof name, alloc->namespace);
        account_move(job, obtain(groups, TABLE_NAMESPACE, alloc, name, now_ns));
    }
    if (member->parent != job) {
        hand_on(member, job, now_ns);
        groups_leave(groups, member, false, now_ns);
        account_move(member, job);
    }
}

static void expire(struct groups *groups, struct waiting_room *room, size_t most,
                   int64_t emptied_by_ns, int64_t now_ns)
{
    for (struct group *group = TAILQ_FIRST(&room->groups), *next; group; group = next) {
        if (room->count <= most && group->emptied_ns > emptied_by_ns)
            break;
        next = TAILQ_NEXT(group, waiting);
        drop(groups, group, now_ns);
    }
}

void groups_expire(struct groups *groups, int64_t now_ns)
{
    int64_t emptied_by_ns = now_ns - GROUPS_EMPTY_JOB_NS;

    expire(groups, &groups->empty_jobs, GROUPS_MAX_EMPTY_JOBS, emptied_by_ns, now_ns);
    expire(groups, &groups->empty_rootless_jobs, GROUPS_MAX_EMPTY_JOBS - groups->empty_jobs.count,
           emptied_by_ns, now_ns);
    expire(groups, &groups->empty_namespaces, GROUPS_MAX_EMPTY_NAMESPACES, INT64_MIN, now_ns);
}

void groups_free(struct groups *groups)
{
    expire(groups, &groups->empty_jobs, 0, 0, 0);
    expire(groups, &groups->empty_rootless_jobs, 0, 0, 0);
    expire(groups, &groups->empty_namespaces, 0, 0, 0);
}
