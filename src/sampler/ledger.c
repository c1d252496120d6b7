#include "sampler/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sampler/remains.h"

#define SHORT_ID "%.12s"

/* An allocation's tag. A task's tag is its account. */
struct record {
    struct account *account; /* NULL while it is filtered or dropped */
    unsigned revision, config_revision;
    bool wanted; /* by the filters */
    bool due;    /* for its names and rows to be brought up to date */
};

void ledger_init(struct ledger *ledger, struct alarms *alarms)
{
    *ledger = (struct ledger){.alarms = alarms};
    groups_init(&ledger->groups);
}

void ledger_free(struct ledger *ledger)
{
    groups_free(&ledger->groups);
}

static void free_account(struct roster *roster, struct account *account)
{
    roster_withdraw(roster, &account->listing);
    account_close(account);
    free(account);
}

void ledger_forget_task(void *ledger, struct task *task)
{
    if (!task->workload.tag)
        return;
    remains_hand_up(task->workload.tag);
    free_account(&((struct ledger *)ledger)->tasks, task->workload.tag);
    task->workload.tag = NULL;
}

void ledger_part_with_cgroup(struct alloc *alloc, struct task *task)
{
    struct account *account =
        task ? task->workload.tag : ((struct record *)alloc->workload.tag)->account;

    if (account)
        remains_collect(account);
}

static void dismiss(struct ledger *ledger, struct alloc *alloc, bool job_lingers)
{
    struct record *record = alloc->workload.tag;
    struct task *task;

    if (!record->account)
        return;
    TAILQ_FOREACH (task, &alloc->tasks, siblings)
        ledger_forget_task(ledger, task);

    const struct listing *listing = &record->account->listing;
    count_t kills = remains_hand_up(record->account);
    if (kills && is_listed(listing))
        alarms_tell_of_kills(ledger->alarms, listing->index, listing->name,
                             count_add(record->account->totals[METRIC_OOM_KILLS], kills));
    groups_leave(&ledger->groups, record->account, job_lingers, ledger->now_ns);
    free_account(&ledger->allocs, record->account);
    record->account = NULL;
}

void ledger_forget_alloc(void *ledger, struct alloc *alloc)
{
    dismiss(ledger, alloc, true);
    free(alloc->workload.tag);
}

static void short_id(const struct workload *workload, char text[static NAME_SIZE])
{
    char raw[NAME_SIZE];

    text_format(raw, sizeof raw, SHORT_ID, workload->id);
    text_printable(text, NAME_SIZE, raw);
}

static void plain_name(const struct workload *workload, char text[static NAME_SIZE])
{
    if (workload->name)
        text_printable(text, NAME_SIZE, workload->name);
    else
        short_id(workload, text);
}

/* A pattern may be written with the name's own bytes, or as the name is served. */
static bool name_matches(const struct globs *globs, const struct workload *workload)
{
    char name[NAME_SIZE];

    plain_name(workload, name);
    return globs_match(globs, name, 0) || (workload->name && globs_match(globs, workload->name, 0));
}

static bool passes_filters(const struct alloc *alloc, const struct sampling_config *config)
{
    return config->kinds >> alloc->runtime->kind & 1 &&
           (globs_empty(&config->include) || name_matches(&config->include, &alloc->workload)) &&
           (globs_empty(&config->exclude) || !name_matches(&config->exclude, &alloc->workload));
}

static struct record *review(struct ledger *ledger, struct alloc *alloc,
                             const struct sampling_config *config)
{
    struct record *record = alloc->workload.tag;

    if (!record)
        record = alloc->workload.tag = mem_alloc(1, sizeof *record);
    if (record->revision != alloc->revision || record->config_revision != ledger->config_revision) {
        record->revision = alloc->revision;
        record->config_revision = ledger->config_revision;
        record->wanted = passes_filters(alloc, config);
        record->due = true;
    }
    return record;
}

static struct account *new_account(enum table_id table, const struct alloc *alloc,
                                   struct workload *workload)
{
    struct account *account = mem_alloc(1, sizeof *account);

    account_open(account, table, alloc->runtime->kind,
                 table == TABLE_TASK && workload->cgroup ? cgroup_born_ns(workload->cgroup)
                                                         : alloc->born_ns);
    account->workload = workload;
    account->listing.rootless = alloc->user != 0;
    return account;
}

static void enter(struct ledger *ledger, struct account *account, uint32_t parent, const char *key,
                  const char *name)
{
    char mark[NAME_SIZE];

    if (!is_listed(&account->listing))
        account->listed_ns = ledger->now_ns;
    short_id(account->workload, mark);
    roster_enter(parent ? &ledger->tasks : &ledger->allocs, &account->listing, parent, key, name,
                 mark);
}

static void update_task(struct ledger *ledger, struct account *parent, struct task *task)
{
    struct account *account = task->workload.tag;
    char own[NAME_SIZE];
    char name[NAME_SIZE];

    if (!account) {
        account = task->workload.tag = new_account(TABLE_TASK, task->alloc, &task->workload);
        account_move(account, parent);
    }
    if (!is_listed(&parent->listing) || account->listing.index.first != parent->listing.index.first)
        roster_withdraw(&ledger->tasks, &account->listing);
    if (!is_listed(&parent->listing))
        return;
    plain_name(&task->workload, own);
    text_format(name, sizeof name, "%s/%s", parent->listing.name, own);
    enter(ledger, account, parent->listing.index.first, task->workload.id, name);
}

static bool is_old_enough(const struct ledger *ledger, const struct alloc *alloc,
                          const struct sampling_config *config)
{
    return ledger->now_ns - alloc->born_ns >= config->min_age_ns || config->min_age_ns == 0;
}

static void update_alloc(struct ledger *ledger, struct alloc *alloc,
                         const struct sampling_config *config)
{
    struct record *record = alloc->workload.tag;
    struct account *account = record->account;
    char key[PATH_MAX];
    char name[NAME_SIZE];
    char text[NAME_SIZE];
    struct task *task;

    record->due = false;
    plain_name(&alloc->workload, name);
    if (alloc->job)
        text_printable(text, sizeof text, alloc->job);
    groups_join(&ledger->groups, account, alloc, alloc->job ? text : name, ledger->now_ns);

    text_format(key, sizeof key, "%s:%s", kind_names[account->kind], alloc->workload.id);
    if (is_old_enough(ledger, alloc, config))
        enter(ledger, account, 0, key, name);
    else
        roster_withdraw(&ledger->allocs, &account->listing);
    TAILQ_FOREACH (task, &alloc->tasks, siblings)
        update_task(ledger, account, task);
}

static int compare_ids(const void *a, const void *b)
{
    const struct alloc *x = *(struct alloc *const *)a;
    const struct alloc *y = *(struct alloc *const *)b;
    int order = strcmp(x->workload.id, y->workload.id);

    return order ? order : (int)x->runtime->kind - (int)y->runtime->kind;
}

/* Admits the oldest that there is room for, and returns the room that is left. */
static size_t admit(struct ledger *ledger, const struct alloc_list *allocs,
                    const struct sampling_config *config, bool rootless, size_t room)
{
    struct alloc **due = NULL;
    size_t due_count = 0;
    struct alloc *alloc;

    TAILQ_FOREACH (alloc, allocs, order) {
        if ((alloc->user != 0) != rootless)
            continue;
        struct record *record = review(ledger, alloc, config);
        bool wanted = record->wanted && !alloc->hidden;

        if (!wanted || room == 0) {
            ledger->dropped += wanted;
            /* One that is half removed has ended; one that is filtered should never have shown. */
            dismiss(ledger, alloc, record->wanted && !alloc->has_held_another);
            continue;
        }
        room--;
        if (!record->account)
            record->account = new_account(TABLE_ALLOC, alloc, &alloc->workload);
        const struct account *account = record->account;
        if (record->due || !account->parent || !is_listed(&account->parent->listing) ||
            (!is_listed(&account->listing) && is_old_enough(ledger, alloc, config))) {
            if (!due)
                due = mem_resize(NULL, room + 1, sizeof(struct alloc *));
            due[due_count++] = alloc;
        }
    }
    /* Among those that come together, the lowest id has the first choice of name and index. */
    if (due)
        qsort(due, due_count, sizeof(struct alloc *), compare_ids);
    for (size_t i = 0; i < due_count; i++)
        update_alloc(ledger, due[i], config);
    free(due);
    return room;
}

void ledger_update(struct ledger *ledger, const struct alloc_list *allocs,
                   const struct sampling_config *config)
{
    ledger->dropped = 0;
    admit(ledger, allocs, config, true,
          admit(ledger, allocs, config, false, config->max_allocations));
    groups_expire(&ledger->groups, ledger->now_ns);
    roster_sort(&ledger->allocs);
    roster_sort(&ledger->tasks);
    roster_sort(&ledger->groups.jobs);
    roster_sort(&ledger->groups.namespaces);
}
