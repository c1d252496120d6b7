/* The node's figures, rounded for serving. */
#include "sampler/draft.h"

/* An empty list is known, and is served. */
static const char *list_text(struct draft *draft, const struct cpuset *cpus)
{
    char text[CPUSET_TEXT_SIZE];

    cpuset_format(cpus, text);
    return draft->node->cpu_count ? arena_text(&draft->snapshot->arena, text) : NULL;
}

static gauge_t cpu_count_gauge(const struct node_state *node, size_t count)
{
    return node->cpu_count ? (gauge_t)count : GAUGE_ABSENT;
}

static void draft_scalars(struct draft *draft)
{
    const struct node_state *node = draft->node;

    draft->snapshot->node = (struct node_row){
        .model = draft_text(draft, node->model),
        .vendor = draft_text(draft, node->vendor),
        .arch = draft_text(draft, node->arch),
        .hypervisor = draft_text(draft, node->hypervisor),
        .cpus = cpu_count_gauge(node, node->cpu_count),
        .cores = gauge_of(node->cores),
        .sockets = gauge_of(node->sockets),
        .numa_nodes = node->numa_count ? (gauge_t)node->numa_count : GAUGE_ABSENT,
        .performance_cpus = gauge_of(node->performance_cpus),
        .efficiency_cpus = gauge_of(node->efficiency_cpus),
        .performance_mhz = gauge_of(node->performance_mhz),
        .efficiency_mhz = gauge_of(node->efficiency_mhz),
        .hardware_mhz = gauge_of(node->hardware_mhz),
        .total_mhz = gauge_of(node->resources[RESOURCE_COMPUTE].total),
        .total_source = node->total_source,
        .usable_mhz = gauge_of(node->resources[RESOURCE_COMPUTE].usable),
        .reservable_cpus = cpu_count_gauge(node, cpuset_count(&node->reservable)),
        .reservable_list = list_text(draft, &node->reservable),
        .mhz_seconds = rounded_count(node->mhz_seconds),
        .current_mhz = gauge_of(node->current_mhz),
        .steal_percent = gauge_of(node->steal_percent),
        .wait_percent = gauge_of(node->wait_percent),
    };
}

static struct cpu_row cpu_row_of(const struct node_cpu *cpu)
{
    return (struct cpu_row){
        .index.first = cpu->id + 1,
        .id = cpu->id,
        .socket = gauge_of(cpu->socket),
        .core = gauge_of(cpu->core),
        .numa_node = gauge_of(cpu->numa_node),
        .grade = cpu->grade,
        .reservable = cpu->reservable ? TRUTH_TRUE : TRUTH_FALSE,
        .nominal_mhz = gauge_of(cpu->nominal_mhz),
        .nominal_source = cpu->nominal_source,
        .max_mhz = gauge_of(cpu->max_mhz),
        .current_mhz = gauge_of(cpu->current_mhz),
        .busy_percent = gauge_of(cpu->busy_percent),
        .l2_kib = gauge_of(cpu->l2_kib),
        .l3_kib = gauge_of(cpu->l3_kib),
    };
}

void draft_node(struct draft *draft)
{
    const struct node_state *node = draft->node;
    size_t count = node->numa_count;
    struct cpu_row *cpus = draft_table(draft, TABLE_CPU, node->cpu_count, sizeof *cpus);
    struct numa_row *nodes = draft_table(draft, TABLE_NUMA, count, sizeof *nodes);
    struct distance_row *distances =
        draft_table(draft, TABLE_DISTANCE, count * count, sizeof *distances);

    draft_scalars(draft);
    for (size_t i = 0; i < node->cpu_count; i++)
        cpus[i] = cpu_row_of(&node->cpus[i]);
    for (size_t from = 0; from < count; from++) {
        const struct node_numa *numa = &node->numa[from];

        nodes[from] = (struct numa_row){
            .index.first = numa->id + 1,
            .cpu_list = list_text(draft, &numa->cpus),
            .id = numa->id,
            .cpus = cpu_count_gauge(node, cpuset_count(&numa->cpus)),
            .mhz = gauge_of(numa->mhz),
            .memory_mib = gauge_of(numa->memory_mib),
            .free_mib = gauge_of(numa->free_mib),
        };
        for (size_t to = 0; to < count; to++)
            *distances++ = (struct distance_row){{numa->id + 1, node->numa[to].id + 1},
                                                 gauge_of(numa->distances[to])};
    }
}
