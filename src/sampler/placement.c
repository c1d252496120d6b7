#include "sampler/placement.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"

struct known_list {
    const char *text; /* as the kernel wrote it */
    struct placement placement;
};

struct placements {
    const struct node_state *node;
    struct arena **arena;
    struct arena *scratch;
    double *shares_mhz; /* by CPU id */
    void *by_text;
    struct placement everywhere;
};

static int compare_texts(const void *a, const void *b)
{
    return strcmp(((const struct known_list *)a)->text, ((const struct known_list *)b)->text);
}

static struct placement place_on(struct placements *placements, const struct cpuset *cpus)
{
    char text[CPUSET_TEXT_SIZE];
    double sum_mhz = placements->node->cpu_count ? 0 : UNKNOWN;

    if (placements->node->cpu_count)
        CPUSET_FOREACH (cpu, cpus)
            sum_mhz += placements->shares_mhz[cpu];
    cpuset_format(cpus, text);
    return (struct placement){arena_text(placements->arena, text[0] ? text : NULL),
                              ratio_of(sum_mhz, cpuset_count(cpus))};
}

struct placements *placements_new(const struct node_state *node, struct arena **arena)
{
    struct placements *placements = mem_alloc(1, sizeof *placements);
    size_t ids = node->cpu_count ? node->cpus[node->cpu_count - 1].id + 1 : 0;

    placements->node = node;
    placements->arena = arena;
    placements->shares_mhz = mem_alloc(ids, sizeof *placements->shares_mhz);
    for (size_t i = 0; i < node->cpu_count; i++)
        placements->shares_mhz[node->cpus[i].id] = node->cpus[i].share_mhz;
    placements->everywhere = place_on(placements, &node->online);
    return placements;
}

static void keep(void *item)
{
    (void)item;
}

void placements_free(struct placements *placements)
{
    tdestroy(placements->by_text, keep);
    arena_free(placements->scratch);
    free(placements->shares_mhz);
    free(placements);
}

const struct placement *placement_of_node(struct placements *placements)
{
    return &placements->everywhere;
}

static const struct placement *placement_of_list(struct placements *placements, const char *text)
{
    struct known_list *known =
        mem_find(&(struct known_list){.text = text}, &placements->by_text, compare_texts);
    struct cpuset cpus;

    if (known)
        return &known->placement;
    known = arena_alloc(&placements->scratch, 1, sizeof *known);
    known->text = arena_text(&placements->scratch, text);
    known->placement = (struct placement){NULL, UNKNOWN};
    if (cpuset_parse(&cpus, text) != CPUSET_MALFORMED) {
        if (placements->node->cpu_count)
            cpuset_intersect(&cpus, &placements->node->online);
        /* When all its CPUs go offline, the kernel lets it run elsewhere. */
        known->placement =
            cpuset_count(&cpus) ? place_on(placements, &cpus) : placements->everywhere;
    }
    mem_insert(known, &placements->by_text, compare_texts);
    return &known->placement;
}

static const struct placement *placement_of(struct placements *placements,
                                            const struct workload *workload)
{
    struct cgroup *cgroup = workload->cgroup && workload->maker->cpuset_of
                                ? workload->maker->cpuset_of(workload->cgroup)
                                : NULL;

    for (cgroup = cgroup ? cgroup : workload_body(workload); cgroup; cgroup = cgroup->parent)
        if (cgroup_settings(cgroup)->cpu_list)
            return placement_of_list(placements, cgroup_settings(cgroup)->cpu_list);
    return &placements->everywhere;
}

const struct placement *placement_of_task(struct placements *placements, const struct task *task)
{
    return placement_of(placements, &task->workload);
}

static const struct placement *unite(struct placements *placements, const struct placement *a,
                                     const struct placement *b)
{
    char text[CPUSET_TEXT_SIZE];
    struct cpuset cpus;
    struct cpuset more;

    if (!a || a == b || !b->cpu_list)
        return b;
    if (!a->cpu_list)
        return a;
    cpuset_parse(&cpus, a->cpu_list);
    cpuset_parse(&more, b->cpu_list);
    cpuset_unite(&cpus, &more);
    cpuset_format(&cpus, text);
    return placement_of_list(placements, text);
}

const struct placement *placement_of_alloc(struct placements *placements, const struct alloc *alloc)
{
    const struct placement *united = NULL;
    const struct task *task;

    if (!alloc->is_sum)
        return placement_of(placements, &alloc->workload);
    TAILQ_FOREACH (task, &alloc->tasks, siblings)
        if (task_binds_alloc(task))
            united = unite(placements, united, placement_of_task(placements, task));
    return united ? united : &placements->everywhere;
}

struct reservation reservation_at(struct reservation reserved, const struct placement *placement)
{
    if (isnan(reserved.mhz))
        reserved.mhz =
            reserved.millicores == 0 ? 0 : reserved.millicores * placement->clock_mhz / 1000;
    if (isnan(reserved.millicores))
        reserved.millicores =
            reserved.mhz == 0 ? 0 : 1000 * ratio_of(reserved.mhz, placement->clock_mhz);
    return reserved;
}
