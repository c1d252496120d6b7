#include "sampler/sampler.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cgroup/usage.h"
#include "sampler/draft.h"

struct sampler {
    struct sampler_options options;
    struct config config;
    struct node *node;
    struct inventory *inventory;
    struct ledger ledger;
    struct alarms *alarms;
    struct resource_history resource_history;

    bool started;
    int64_t last_ns;
    count_t samples;
    unsigned long topology_changes, alloc_changes;
    int64_t allocs_changed_ns;
};

static void ignore_event(void *context, const struct event *event)
{
    (void)context, (void)event;
}

struct sampler *sampler_new(const struct sampler_options *options, const struct config *config)
{
    struct sampler *sampler = mem_alloc(1, sizeof *sampler);

    sampler->options = *options;
    if (!options->on_event)
        sampler->options.on_event = ignore_event;
    sampler->config = *config;
    sampler->node = node_new(options->root, options->sources);
    sampler->alarms = alarms_new(sampler->options.on_event, options->event_context);
    ledger_init(&sampler->ledger, sampler->alarms);
    sampler->inventory = inventory_new(&(struct inventory_options){
        .root = options->root,
        .sources = options->sources,
        .config = &sampler->config,
        .now_ns = options->now_ns,
        .forget_task = ledger_forget_task,
        .forget_alloc = ledger_forget_alloc,
        .part_with_cgroup = ledger_part_with_cgroup,
        .context = &sampler->ledger,
    });
    return sampler;
}

void sampler_free(struct sampler *sampler)
{
    inventory_free(sampler->inventory);
    ledger_free(&sampler->ledger);
    alarms_free(sampler->alarms);
    resource_history_free(&sampler->resource_history);
    node_free(sampler->node);
    free(sampler);
}

void sampler_configure(struct sampler *sampler, const struct config *config)
{
    sampler->config = *config;
    sampler->ledger.config_revision++;
}

bool sampler_starting(const struct sampler *sampler)
{
    return inventory_starting(sampler->inventory);
}

int sampler_watch_exits(struct sampler *sampler)
{
    return cgroup_watch_exits(inventory_tree(sampler->inventory));
}

void sampler_read_exits(struct sampler *sampler)
{
    cgroup_read_exits(inventory_tree(sampler->inventory));
}

void snapshot_release(const struct snapshot *snapshot)
{
    struct snapshot *held = (struct snapshot *)snapshot;

    if (held && atomic_fetch_sub(&held->holders, 1) == 1) {
        arena_free(held->arena);
        free(held);
    }
}

/* The node's capacity depends on what the runtimes find, and their descriptions on its total. */
static const struct node_state *take_stock(struct sampler *sampler, int64_t now_ns)
{
    struct node_inputs inputs;

    sampler->ledger.now_ns = now_ns;
    inventory_update(sampler->inventory);
    inventory_node_inputs(sampler->inventory, &inputs);
    const struct node_state *node =
        node_sample(sampler->node, &sampler->config.node, &inputs, sampler->options.now_ns());
    inventory_describe(sampler->inventory, node->resources[RESOURCE_COMPUTE].total);
    ledger_update(&sampler->ledger, inventory_allocs(sampler->inventory),
                  &sampler->config.sampling);
    cgroup_survey(inventory_tree(sampler->inventory), node->cpu_count);
    return node;
}

static void note_changes(struct sampler *sampler, const struct draft *draft)
{
    struct event event = {
        .type = EVENT_TOPOLOGY_CHANGED,
        .topology = {draft->snapshot->node.cpus, draft->snapshot->node.numa_nodes},
    };

    if (sampler->started && draft->node->topology_changes != sampler->topology_changes)
        draft->on_event(draft->event_context, &event);
    sampler->topology_changes = draft->node->topology_changes;
    if (!sampler->started || sampler->ledger.allocs.changes != sampler->alloc_changes)
        sampler->allocs_changed_ns = draft->period.until_ns;
    sampler->alloc_changes = sampler->ledger.allocs.changes;
}

static void report_limits(struct sampler *sampler, bool short_of_descriptors)
{
    struct sources *sources = sampler->options.sources;
    size_t left_out = inventory_left_out(sampler->inventory);

    if (short_of_descriptors)
        source_report(
            sources, SOURCE_LIMITS, SOURCE_FAILED,
            "out of file descriptors, so samples are skipped; raise the limit (LimitNOFILE)");
    else if (sampler->ledger.dropped)
        source_report(sources, SOURCE_LIMITS, SOURCE_FAILED,
                      "%zu allocations have no row, past the cap of %u; raise "
                      "sampling.max-allocations, or filter",
                      sampler->ledger.dropped, sampler->config.sampling.max_allocations);
    else if (left_out)
        source_report(sources, SOURCE_LIMITS, SOURCE_FAILED,
                      "%zu cgroups are left out, being too many, too deep or too long in name; "
                      "look for what makes them",
                      left_out);
    else
        source_report(sources, SOURCE_LIMITS, SOURCE_OK, "nothing is left out");
}

static void fill(struct sampler *sampler, struct snapshot *snapshot, int64_t now_ns)
{
    const struct node_state *node = take_stock(sampler, now_ns);
    struct draft draft = {
        .snapshot = snapshot,
        .node = node,
        .placements = placements_new(node, &snapshot->arena),
        .period = {.from_ns = sampler->started ? sampler->last_ns : now_ns,
                   .until_ns = now_ns,
                   .node_millicores = node->cpu_count ? 1000.0 * (double)node->cpu_count : UNKNOWN,
                   .node_mhz = node->resources[RESOURCE_COMPUTE].total},
        .alarms = sampler->alarms,
        .on_event = sampler->options.on_event,
        .event_context = sampler->options.event_context,
    };

    alarms_begin(sampler->alarms, &sampler->config.alarms, now_ns);
    draft_node(&draft);
    draft_workloads(&draft, &sampler->ledger);
    draft_top(&draft);
    draft_resources(&draft, sampler->inventory, &sampler->resource_history);
    snapshot->tables[TABLE_ALARM] = alarms_end(sampler->alarms, &snapshot->arena);
    note_changes(sampler, &draft);
    placements_free(draft.placements);
    sampler->started = true;
    sampler->last_ns = now_ns;
}

const struct snapshot *sampler_sample(struct sampler *sampler)
{
    int64_t cpu_before_ns = clock_thread_cpu_ns();
    unsigned long shortages = file_shortages();
    struct snapshot *snapshot = mem_alloc(1, sizeof *snapshot);

    snapshot->holders = 1;
    fill(sampler, snapshot, sampler->options.now_ns());
    report_limits(sampler, file_shortages() != shortages);
    if (file_shortages() != shortages) {
        snapshot_release(snapshot);
        return NULL;
    }
    snapshot->taken_ns = sampler->last_ns;
    snapshot->interval_ns = sampler->config.sampling.interval_ns;
    snapshot->samples = ++sampler->samples;
    snapshot->allocs_dropped = (gauge_t)sampler->ledger.dropped;
    snapshot->allocs_changed_ns = sampler->allocs_changed_ns;
    snapshot->sample_cpu_us =
        gauge_of((double)(clock_thread_cpu_ns() - cpu_before_ns) / (double)NS_PER_US);
    return snapshot;
}
