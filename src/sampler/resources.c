/* ncResourceTable: what the node has, what is reserved of it, and what is used. */
#include "sampler/draft.h"

static const struct {
    const char *name, *units;
} resources[RESOURCE_COUNT] = {
    [RESOURCE_CPUS] = {"cpus", "millicores"},
    [RESOURCE_COMPUTE] = {"compute", "MHz"},
    [RESOURCE_MEM] = {"mem", "MiB"},
    [RESOURCE_DISK] = {"disk", "MiB"},
};

static void add_reservation(double allocated[static RESOURCE_COUNT], struct reservation reserved)
{
    allocated[RESOURCE_CPUS] += reserved.millicores;
    allocated[RESOURCE_COMPUTE] += reserved.mhz;
    allocated[RESOURCE_MEM] += reserved.memory_mib;
    allocated[RESOURCE_DISK] += reserved.disk_mib;
}

/* Over the whole inventory, so that no filter or cap changes it. */
static void sum_reservations(struct draft *draft, const struct inventory *inventory,
                             double allocated[static RESOURCE_COUNT])
{
    const struct placement *everywhere = placement_of_node(draft->placements);
    const struct alloc *alloc;
    struct reservation total;

    if (cgroup_tree_is_unreadable(inventory_tree(inventory)))
        add_reservation(allocated, RESERVES_UNKNOWN);
    for (size_t i = 0; runtimes[i]; i++)
        if (inventory_reserved_total(inventory, i, &total))
            add_reservation(allocated, reservation_at(total, everywhere));
    TAILQ_FOREACH (alloc, inventory_allocs(inventory), order) {
        struct reservation reserved = alloc->workload.reserved;
        bool needs_clock = reserved.mhz > 0 || reserved.millicores > 0;

        if (!alloc->hidden && !alloc->in_own_total)
            add_reservation(
                allocated,
                reservation_at(reserved, needs_clock ? placement_of_alloc(draft->placements, alloc)
                                                     : everywhere));
    }
}

void draft_resources(struct draft *draft, const struct inventory *inventory,
                     struct resource_history *history)
{
    struct resource_row *rows = draft_table(draft, TABLE_RESOURCE, RESOURCE_COUNT, sizeof *rows);
    const struct period *period = &draft->period;
    double seconds = (double)(period->until_ns - period->from_ns) / (double)NS_PER_S;
    double allocated[RESOURCE_COUNT] = {0};

    sum_reservations(draft, inventory, allocated);
    for (enum resource i = 0; i < RESOURCE_COUNT; i++) {
        const struct node_resource *has = &draft->node->resources[i];
        double percent =
            has->usable == 0 ? 0 * allocated[i] : percent_of(allocated[i], has->usable);

        series_add(&history->sums[i], period->from_ns, period->until_ns, has->used * seconds);
        series_raise(&history->peaks[i], period->from_ns, period->until_ns, has->used);
        rows[i] = (struct resource_row){
            .index.first = i + 1,
            .name = resources[i].name,
            .units = resources[i].units,
            .total = gauge_of(has->total),
            .usable = gauge_of(has->usable),
            .allocated = gauge_of(allocated[i]),
            .allocated_percent = gauge_of(percent),
            .available = gauge_of(has->usable - allocated[i]),
            .used = gauge_of(has->used),
            .used_percent = gauge_of(percent_of(has->used, has->total)),
            .used_5min = gauge_of(series_per_second(&history->sums[i])),
            .used_peak =
                isnan(has->used) ? GAUGE_ABSENT : gauge_of(series_peak(&history->peaks[i])),
        };
        alarms_observe(draft->alarms, &(struct alarm_input){ALARM_ALLOCATED, i + 1,
                                                            resources[i].name, percent, false});
    }
}

void resource_history_free(struct resource_history *history)
{
    for (size_t i = 0; i < RESOURCE_COUNT; i++) {
        series_free(&history->sums[i]);
        series_free(&history->peaks[i]);
    }
}
