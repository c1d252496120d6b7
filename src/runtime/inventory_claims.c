/* Which cgroup is whose: asks the runtimes about each, and keeps the workloads that they claim. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/inventory_private.h"

/* A cgroup's tag. One that nobody claims has none. */
struct tag {
    enum claim_role role;
    struct runtime_slot *home; /* that it was counted for */
    struct alloc *alloc;
    struct task *task;
    bool left_out;
};

/* The paths that the "cgroups" setting names. */
static const struct runtime other_runtime = {.kind = KIND_OTHER};

static int compare_ids(const struct workload *a, const struct workload *b)
{
    int order = strcmp(a->id, b->id);

    return order ? order : (int)a->namesake - (int)b->namesake;
}

static int compare_allocs(const void *a, const void *b)
{
    const struct alloc *x = a;
    const struct alloc *y = b;

    if (x->runtime->kind != y->runtime->kind)
        return x->runtime->kind < y->runtime->kind ? -1 : 1;
    if (x->user != y->user)
        return x->user < y->user ? -1 : 1;
    return compare_ids(&x->workload, &y->workload);
}

static int compare_tasks(const void *a, const void *b)
{
    const struct task *x = a;
    const struct task *y = b;

    if (x->alloc != y->alloc)
        return (uintptr_t)x->alloc < (uintptr_t)y->alloc ? -1 : 1;
    return compare_ids(&x->workload, &y->workload);
}

/* Finds the workload with the key's id, or with "vacant" the first that has no cgroup of its own.
 */
static void *find_namesake(struct workload *key, bool vacant, void *const *tree,
                           int (*compare)(const void *, const void *))
{
    for (; key->namesake < INVENTORY_MAX_NAMESAKES; key->namesake++) {
        struct workload *found = mem_find(key, tree, compare);

        if (!found || !vacant || !found->own_cgroup)
            return found;
    }
    return NULL;
}

static void start_workload(struct workload *workload)
{
    workload->id = mem_strdup(workload->id);
    workload->reserved = RESERVES_UNKNOWN;
    workload->running = true;
}

static struct alloc *obtain_alloc(struct inventory *inventory, const struct runtime *runtime,
                                  const struct cgroup *cgroup, const char *id, bool vacant)
{
    struct alloc key = {
        .workload.id = (char *)id,
        .runtime = runtime,
        .user = cgroup->delegated ? cgroup->parent->owner : 0,
    };
    struct alloc *alloc =
        find_namesake(&key.workload, vacant, &inventory->allocs_by_id, compare_allocs);

    if (alloc || key.workload.namesake == INVENTORY_MAX_NAMESAKES)
        return alloc;
    alloc = memcpy(mem_alloc(1, sizeof key), &key, sizeof key);
    start_workload(&alloc->workload);
    alloc->born_ns = cgroup_born_ns(cgroup);
    alloc->is_new = true;
    TAILQ_INIT(&alloc->tasks);
    TAILQ_INSERT_TAIL(&inventory->arrivals, alloc, order);
    mem_insert(alloc, &inventory->allocs_by_id, compare_allocs);
    return alloc;
}

static struct task *obtain_task(struct inventory *inventory, struct alloc *alloc, const char *id,
                                bool vacant)
{
    struct task key = {.workload.id = (char *)id, .alloc = alloc};
    struct task *task =
        find_namesake(&key.workload, vacant, &inventory->tasks_by_id, compare_tasks);

    if (task || key.workload.namesake == INVENTORY_MAX_NAMESAKES)
        return task;
    task = memcpy(mem_alloc(1, sizeof key), &key, sizeof key);
    start_workload(&task->workload);
    TAILQ_INSERT_TAIL(&alloc->tasks, task, siblings);
    alloc->task_count++;
    mem_insert(task, &inventory->tasks_by_id, compare_tasks);
    return task;
}

static struct workload *workload_of(const struct tag *tag)
{
    return tag->task ? &tag->task->workload : &tag->alloc->workload;
}

static void note_change(struct alloc *alloc)
{
    alloc->description_due = true;
    alloc->description_retry = (struct retry){0};
    alloc->revision++;
}

static void bind_cgroup(struct cgroup *cgroup, const struct runtime *maker)
{
    struct tag *tag = cgroup->tag;
    struct workload *workload = workload_of(tag);
    bool adopted = maker != tag->alloc->runtime;

    if (!adopted)
        workload->own_cgroup = cgroup;
    if (adopted || !workload->cgroup) {
        workload->cgroup = cgroup;
        workload->maker = maker;
        workload->hosts_known = false;
    }
    workload->claims++;
    if (tag->alloc->is_new && cgroup_born_ns(cgroup) < tag->alloc->born_ns)
        tag->alloc->born_ns = cgroup_born_ns(cgroup);
    note_change(tag->alloc);
}

static void unbind_cgroup(const struct inventory *inventory, struct cgroup *cgroup)
{
    struct tag *tag = cgroup->tag;
    struct workload *workload = workload_of(tag);

    if (workload->own_cgroup == cgroup)
        workload->own_cgroup = NULL;
    if (workload->cgroup == cgroup) {
        if (workload->tag)
            inventory->options.part_with_cgroup(tag->alloc, tag->task);
        workload->cgroup = workload->own_cgroup;
        workload->maker = tag->alloc->runtime;
    }
    workload->claims--;
    note_change(tag->alloc);
}

/* The nearest tag from this cgroup up that decides what may be below it. */
static const struct tag *governing_tag(const struct cgroup *cgroup)
{
    for (; cgroup; cgroup = cgroup->parent) {
        const struct tag *tag = cgroup->tag;

        if (tag && tag->role != CLAIM_HOME)
            return tag;
    }
    return NULL;
}

struct alloc *claims_alloc_at(const struct cgroup *cgroup)
{
    const struct tag *tag = governing_tag(cgroup);

    return tag ? tag->alloc : NULL;
}

bool inventory_is_task(const struct cgroup *cgroup)
{
    return cgroup->tag && ((const struct tag *)cgroup->tag)->task;
}

static struct runtime_slot *ask_everyone(struct inventory *inventory, const struct cgroup *cgroup,
                                         struct claim *claim)
{
    for (size_t i = 0; i < inventory->slot_count; i++) {
        const struct runtime *runtime = inventory->slots[i].runtime;

        if (cgroup->delegated && !runtime->rootless)
            continue;
        claim->alloc_id[0] = claim->task_id[0] = '\0';
        runtime->claim(cgroup, NULL, claim);
        if (claim->role != CLAIM_NONE)
            return &inventory->slots[i];
    }
    return NULL;
}

static bool is_configured(const struct inventory *inventory, const struct cgroup *cgroup,
                          char path[static PATH_MAX])
{
    const struct globs *globs = &inventory->claimed_with;

    return !globs_empty(globs) && !cgroup->delegated && cgroup_path(cgroup, path, PATH_MAX) &&
           (globs_match(globs, path, 0) || globs_match(globs, path + 1, 0));
}

static struct tag claim_outside(struct inventory *inventory, const struct cgroup *cgroup)
{
    struct claim claim = {0};
    struct runtime_slot *slot = ask_everyone(inventory, cgroup, &claim);
    struct tag tag = {.role = claim.role, .home = claim.role == CLAIM_HOME ? slot : NULL};
    char path[PATH_MAX];

    if (slot && (claim.role == CLAIM_ALLOC || claim.role == CLAIM_TASK)) {
        tag.alloc = obtain_alloc(inventory, slot->runtime, cgroup, claim.alloc_id,
                                 claim.role == CLAIM_ALLOC);
        if (tag.alloc && claim.role == CLAIM_TASK)
            tag.task = obtain_task(inventory, tag.alloc, claim.task_id, true);
    } else if (is_configured(inventory, cgroup, path)) {
        tag.role = CLAIM_ALLOC;
        tag.alloc = obtain_alloc(inventory, &other_runtime, cgroup, path, true);
    }
    return tag;
}

static struct tag claim_inside(struct inventory *inventory, const struct cgroup *cgroup,
                               struct alloc *alloc)
{
    struct claim claim = {0};

    /* Whoever was given an allocation's cgroup must not add tasks to what its scheduler placed. */
    if (alloc->runtime->claim && (!cgroup->delegated || alloc->runtime->rootless))
        alloc->runtime->claim(cgroup, alloc->workload.id, &claim);
    if (claim.role != CLAIM_TASK)
        return (struct tag){.role = claim.role == CLAIM_IGNORE ? CLAIM_IGNORE : CLAIM_NONE};
    return (struct tag){
        .role = CLAIM_TASK,
        .alloc = alloc,
        .task = obtain_task(inventory, alloc, claim.task_id, true),
    };
}

bool claims_added(void *context, struct cgroup *cgroup)
{
    struct inventory *inventory = context;
    const struct tag *above = governing_tag(cgroup->parent);

    if (above && above->role != CLAIM_ALLOC)
        return false;
    bool inside = above && !above->alloc->runtime->yields;
    struct tag tag =
        inside ? claim_inside(inventory, cgroup, above->alloc) : claim_outside(inventory, cgroup);

    if (tag.role == CLAIM_NONE)
        return false;
    if ((tag.role == CLAIM_ALLOC && !tag.alloc) || (tag.role == CLAIM_TASK && !tag.task)) {
        tag = (struct tag){.role = CLAIM_IGNORE, .left_out = true};
        inventory->namesakes_left_out++;
    }
    cgroup->tag = memcpy(mem_alloc(1, sizeof tag), &tag, sizeof tag);
    if (tag.home)
        tag.home->homes++;
    if (!tag.alloc)
        return tag.role == CLAIM_IGNORE;
    if (tag.task)
        tag.task->inside = inside;
    if (above && !inside)
        above->alloc->has_held_another = true;
    bind_cgroup(cgroup, tag.alloc->runtime);
    return !tag.alloc->runtime->yields;
}

void claims_removed(void *context, struct cgroup *cgroup)
{
    struct inventory *inventory = context;
    struct tag *tag = cgroup->tag;

    if (!tag)
        return;
    if (tag->alloc)
        unbind_cgroup(inventory, cgroup);
    if (tag->home)
        tag->home->homes--;
    inventory->namesakes_left_out -= tag->left_out;
    free(tag);
    cgroup->tag = NULL;
}

void claims_adopt(struct inventory *inventory, struct alloc *container,
                  const struct runtime *scheduler, const struct claim *claim)
{
    struct cgroup *cgroup = container->workload.cgroup;
    struct tag *tag = cgroup->tag;

    unbind_cgroup(inventory, cgroup);
    *tag = (struct tag){.role = claim->role};
    if (claim->role == CLAIM_IGNORE)
        return;
    tag->alloc = obtain_alloc(inventory, scheduler, cgroup, claim->alloc_id, false);
    tag->task = obtain_task(inventory, tag->alloc, claim->task_id, false);
    bind_cgroup(cgroup, container->runtime);
}

static void sweep_tasks(struct inventory *inventory, struct alloc *alloc)
{
    for (struct task *task = TAILQ_FIRST(&alloc->tasks), *next; task; task = next) {
        next = TAILQ_NEXT(task, siblings);
        if (task->workload.claims)
            continue;
        if (task->workload.tag)
            inventory->options.forget_task(inventory->options.context, task);
        tdelete(task, &inventory->tasks_by_id, compare_tasks);
        TAILQ_REMOVE(&alloc->tasks, task, siblings);
        alloc->task_count--;
        free(task->workload.id);
        free(task->workload.name);
        free(task);
    }
}

static int compare_births(const void *a, const void *b)
{
    const struct alloc *x = *(struct alloc *const *)a;
    const struct alloc *y = *(struct alloc *const *)b;

    if (x->born_ns != y->born_ns)
        return x->born_ns < y->born_ns ? -1 : 1;
    return compare_allocs(x, y);
}

static void admit_arrivals(struct inventory *inventory)
{
    struct alloc *alloc;
    size_t count = 0;

    TAILQ_FOREACH (alloc, &inventory->arrivals, order)
        count++;
    struct alloc **sorted = mem_alloc(count, sizeof(struct alloc *));
    count = 0;
    TAILQ_FOREACH (alloc, &inventory->arrivals, order)
        sorted[count++] = alloc;
    qsort(sorted, count, sizeof(struct alloc *), compare_births);
    TAILQ_INIT(&inventory->arrivals);
    for (size_t i = 0; i < count; i++)
        TAILQ_INSERT_TAIL(&inventory->allocs, sorted[i], order);
    free(sorted);
}

void claims_sweep(struct inventory *inventory)
{
    admit_arrivals(inventory);
    for (struct alloc *alloc = TAILQ_FIRST(&inventory->allocs), *next; alloc; alloc = next) {
        next = TAILQ_NEXT(alloc, order);
        if (!alloc->description_due)
            continue;
        sweep_tasks(inventory, alloc);
        if (alloc->workload.claims || alloc->task_count)
            continue;
        if (alloc->workload.tag)
            inventory->options.forget_alloc(inventory->options.context, alloc);
        tdelete(alloc, &inventory->allocs_by_id, compare_allocs);
        TAILQ_REMOVE(&inventory->allocs, alloc, order);
        free(alloc->workload.id);
        free(alloc->workload.name);
        free(alloc->job);
        free(alloc->namespace);
        free(alloc);
    }
}
