#include "runtime/inventory.h"

#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"
#include "runtime/inventory_private.h"

struct inventory *inventory_new(const struct inventory_options *options)
{
    struct inventory *inventory = mem_alloc(1, sizeof *inventory);
    struct cgroup_observer observer = {claims_added, claims_removed, inventory};

    inventory->options = *options;
    TAILQ_INIT(&inventory->allocs);
    TAILQ_INIT(&inventory->arrivals);
    while (runtimes[inventory->slot_count])
        inventory->slot_count++;
    inventory->slots = mem_alloc(inventory->slot_count, sizeof *inventory->slots);
    for (size_t i = 0; i < inventory->slot_count; i++) {
        struct runtime_slot *slot = &inventory->slots[i];

        slot->runtime = runtimes[i];
        slot->context = (struct runtime_context){.root = options->root,
                                                 .sources = options->sources,
                                                 .config = options->config,
                                                 .total_mhz = UNKNOWN};
        if (slot->runtime->open)
            slot->context.state = slot->runtime->open(&slot->context);
        inventory->slot_of[slot->runtime->kind] = slot;
    }
    inventory->tree = cgroup_tree_new(options->root, options->sources, options->now_ns, &observer);
    return inventory;
}

void inventory_free(struct inventory *inventory)
{
    cgroup_tree_free(inventory->tree);
    claims_sweep(inventory);
    for (size_t i = 0; i < inventory->slot_count; i++)
        if (inventory->slots[i].runtime->close)
            inventory->slots[i].runtime->close(inventory->slots[i].context.state);
    free(inventory->slots);
    free(inventory);
}

/* True while a scheduler may yet say that the container is its own. */
static bool offer_for_adoption(struct inventory *inventory, struct alloc *container)
{
    bool undecided = false;
    bool asked = false;

    for (size_t i = 0; i < inventory->slot_count; i++) {
        const struct runtime_slot *slot = &inventory->slots[i];

        if (!slot->runtime->adopt || !slot->homes)
            continue;
        struct claim claim = {0};
        enum adoption answer =
            slot->runtime->adopt(&slot->context, container->workload.cgroup, &claim);
        if (answer == ADOPTION_YES) {
            claims_adopt(inventory, container, slot->runtime, &claim);
            return false;
        }
        asked = true;
        undecided |= answer == ADOPTION_LATER;
    }
    container->adoption_settled = asked && !undecided;
    if (undecided)
        retry_later(&container->adoption_retry, inventory->now_ns);
    return undecided;
}

/* A new container that may be a task is held back for one sample, to spare it a row of its own. */
static void adopt_containers(struct inventory *inventory, const struct alloc_list *list)
{
    struct alloc *alloc;

    TAILQ_FOREACH (alloc, list, order)
        if (alloc->runtime->container && !alloc->adoption_settled && !alloc->user &&
            alloc->workload.cgroup && !alloc->task_count &&
            inventory->now_ns >= alloc->adoption_retry.due_ns)
            alloc->held_back =
                offer_for_adoption(inventory, alloc) && alloc->is_new && inventory->started;
}

/* A service that holds this workload's processes in some other hierarchy counts their use too. */
static void find_hosts(const struct alloc *alloc, struct workload *workload)
{
    struct cgroup *hosts[16];

    if (workload->hosts_known || !workload->cgroup || alloc->runtime->yields)
        return;
    int count = cgroup_hosts(workload->cgroup, hosts, LENGTH(hosts));
    workload->hosts_known = count >= 0;
    for (int i = 0; i < count; i++) {
        struct alloc *host = claims_alloc_at(hosts[i]);

        if (host && host->runtime->yields)
            host->has_held_another = true;
    }
}

static bool settings_changed(const struct workload *workload)
{
    return (workload->cgroup && cgroup_settings_changed(workload->cgroup)) ||
           (workload->own_cgroup && cgroup_settings_changed(workload->own_cgroup));
}

static void inspect(struct alloc *alloc)
{
    struct task *task;

    alloc->is_sum = !alloc->workload.cgroup;
    alloc->has_running_task = false;
    alloc->accounted = alloc->workload.cgroup && cgroup_is_accounted(alloc->workload.cgroup);
    alloc->description_due |= settings_changed(&alloc->workload);
    find_hosts(alloc, &alloc->workload);
    TAILQ_FOREACH (task, &alloc->tasks, siblings) {
        struct workload *workload = &task->workload;
        /* An older container of the task may outlast the one that took its place. */
        bool running = workload->cgroup && (task->inside || cgroup_populated(workload->cgroup));

        alloc->is_sum |= !task->inside;
        alloc->accounted |= workload->cgroup && cgroup_is_accounted(workload->cgroup);
        alloc->description_due |= settings_changed(workload) || running != workload->running;
        workload->running = running;
        alloc->has_running_task |= running;
        if (!task->inside)
            find_hosts(alloc, workload);
    }
}

static void refresh_runtimes(struct inventory *inventory)
{
    struct alloc *alloc;

    TAILQ_FOREACH (alloc, &inventory->allocs, order) {
        struct runtime_slot *slot = inventory->slot_of[alloc->runtime->kind];

        inspect(alloc);
        if (slot)
            slot->allocs += alloc->accounted && !alloc->held_back;
    }
    for (size_t i = 0; i < inventory->slot_count; i++) {
        struct runtime_slot *slot = &inventory->slots[i];

        slot->news = slot->runtime->refresh &&
                     slot->runtime->refresh(&slot->context, slot->allocs, slot->homes);
        slot->allocs = 0;
    }
}

void inventory_describe(struct inventory *inventory, double node_total_mhz)
{
    struct alloc *alloc;

    for (size_t i = 0; i < inventory->slot_count; i++)
        inventory->slots[i].context.total_mhz = node_total_mhz;
    TAILQ_FOREACH (alloc, &inventory->allocs, order) {
        const struct runtime_slot *slot = inventory->slot_of[alloc->runtime->kind];

        alloc->hidden = alloc->held_back || alloc->has_held_another || !alloc->accounted;
        alloc->is_new = false;
        alloc->description_due |=
            (slot && slot->news) ||
            (alloc->incomplete && inventory->now_ns >= alloc->description_retry.due_ns);
        if (alloc->description_due && !alloc->hidden)
            describe_alloc(inventory, alloc);
    }
    for (size_t i = 0; i < inventory->slot_count; i++)
        if (inventory->slots[i].runtime->finish)
            inventory->slots[i].runtime->finish(&inventory->slots[i].context);
}

void inventory_update(struct inventory *inventory)
{
    const struct globs *configured = &inventory->options.config->sampling.cgroups;

    inventory->now_ns = inventory->options.now_ns();
    if (memcmp(configured, &inventory->claimed_with, sizeof *configured) != 0) {
        inventory->claimed_with = *configured;
        cgroup_tree_replay(inventory->tree);
    }
    cgroup_tree_refresh(inventory->tree);
    adopt_containers(inventory, &inventory->allocs);
    adopt_containers(inventory, &inventory->arrivals);
    claims_sweep(inventory);
    refresh_runtimes(inventory);
    inventory->started = true;
}

const struct alloc_list *inventory_allocs(const struct inventory *inventory)
{
    return &inventory->allocs;
}

struct cgroup_tree *inventory_tree(const struct inventory *inventory)
{
    return inventory->tree;
}

size_t inventory_left_out(const struct inventory *inventory)
{
    return inventory->namesakes_left_out + cgroup_tree_left_out(inventory->tree);
}

void inventory_node_inputs(const struct inventory *inventory, struct node_inputs *inputs)
{
    const struct runtime_slot *nomad = inventory->slot_of[KIND_NOMAD];

    *inputs = (struct node_inputs){
        .root_cpu_list = cgroup_settings(cgroup_tree_root(inventory->tree))->cpu_list,
        .nomad_cgroups = nomad && nomad->homes,
    };
    for (size_t i = 0; i < inventory->slot_count && !inputs->totals; i++)
        if (inventory->slots[i].runtime->node_totals)
            inputs->totals =
                inventory->slots[i].runtime->node_totals(inventory->slots[i].context.state);
}

bool inventory_reserved_total(const struct inventory *inventory, size_t position,
                              struct reservation *total)
{
    const struct runtime_slot *slot = &inventory->slots[position];

    return slot->runtime->reserved_total &&
           slot->runtime->reserved_total(slot->context.state, total);
}

bool inventory_starting(const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->slot_count; i++)
        if (inventory->slots[i].runtime->starting &&
            inventory->slots[i].runtime->starting(inventory->slots[i].context.state))
            return true;
    return false;
}
