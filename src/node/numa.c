/* NUMA nodes: their CPUs and the distances between them. */
#include "base/memory.h"
#include "node/fingerprint.h"
#include "node/sysfs.h"

static void read_members(struct node_numa *numa, const struct sysroot *root)
{
    static const char *const names[] = {"cpulist", "cpumap"};

    for (size_t i = 0; i < LENGTH(names); i++) {
        char path[96];

        text_format(path, sizeof path, SYSFS_NODES "/node%u/%s", numa->id, names[i]);
        if (sysfs_read_set(root, &numa->cpus, path))
            return;
    }
    numa->cpus = (struct cpuset){0};
}

/* The file has a number for each online node, by position. With any other count it says nothing. */
static double *read_distances(const struct sysroot *root, unsigned id, size_t count)
{
    double *distances = mem_alloc(count, sizeof *distances);
    char text[8192];
    size_t found = 0;
    uint64_t distance;

    file_read(root, text, sizeof text, SYSFS_NODES "/node%u/distance", id);
    for (const char *at = text; (at = text_u64(at, &distance)); found++)
        if (found < count)
            distances[found] = (double)distance;
    for (size_t i = 0; found != count && i < count; i++)
        distances[i] = UNKNOWN;
    return distances;
}

void numa_read(struct fingerprint *print, const struct sysroot *root)
{
    struct node_state *state = &print->state;
    struct cpuset ids = print->outline.numa_nodes;
    struct cpuset unplaced = state->online;
    bool without_numa = cpuset_count(&ids) == 0;

    /* A kernel without NUMA has one node, which holds everything. */
    if (without_numa && state->cpu_count > 0)
        cpuset_add(&ids, 0);
    size_t count = cpuset_count(&ids);
    state->numa = mem_alloc(count, sizeof *state->numa);

    CPUSET_FOREACH (id, &ids) {
        struct node_numa *numa = &state->numa[state->numa_count++];

        *numa = (struct node_numa){.id = id, .cpus = unplaced, .memory_mib = UNKNOWN};
        numa->distances = read_distances(root, id, count);
        if (!without_numa)
            read_members(numa, root);
        /* The lists may hold offline CPUs, and faulty firmware puts a CPU in every node. */
        cpuset_intersect(&numa->cpus, &unplaced);
        cpuset_subtract(&unplaced, &numa->cpus);
        for (size_t i = 0; i < state->cpu_count; i++)
            if (cpuset_has(&numa->cpus, state->cpus[i].id))
                state->cpus[i].numa_node = id;
    }
}
