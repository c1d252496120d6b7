/* Sockets, cores and caches. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "node/fingerprint.h"
#include "node/sysfs.h"

#define MAX_CACHES 16

static const char *const socket_files[] = {"core_siblings_list", "package_cpus_list",
                                           "core_siblings", NULL};
static const char *const core_files[] = {"thread_siblings_list", "core_cpus_list",
                                         "thread_siblings", NULL};

/*
 * A socket or a core is known by the lowest CPU in it. The kernel's ids are a last resort: they
 * are -1 on many machines, and repeat between the dies of a socket.
 */
static double lowest_sibling(const struct sysroot *root, unsigned cpu, const char *const *names)
{
    for (; *names; names++) {
        struct cpuset siblings;
        char path[128];

        text_format(path, sizeof path, SYSFS_CPUS "/cpu%u/topology/%s", cpu, *names);
        if (sysfs_read_set(root, &siblings, path) && cpuset_next(&siblings, 0) < MAX_CPUS)
            return cpuset_next(&siblings, 0);
    }
    return UNKNOWN;
}

/* A core's id holds only within its socket. The key lies above every CPU's number. */
static double core_key(double socket, double core_id)
{
    return (socket + 1) * UINT32_MAX + core_id;
}

static int compare_keys(const void *a, const void *b)
{
    double left = *(const double *)a;
    double right = *(const double *)b;

    return (left > right) - (left < right);
}

/* Replaces each known key with its rank. Returns how many differ, if all are known. */
static double rank_keys(double *keys, size_t count)
{
    double *sorted = mem_alloc(count, sizeof *sorted);
    size_t known = 0;
    size_t distinct = 0;

    for (size_t i = 0; i < count; i++)
        if (!isnan(keys[i]))
            sorted[known++] = keys[i];
    qsort(sorted, known, sizeof *sorted, compare_keys);
    for (size_t i = 0; i < known; i++)
        if (distinct == 0 || sorted[i] > sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    for (size_t i = 0; i < count; i++) {
        if (isnan(keys[i]))
            continue;
        const double *found = bsearch(&keys[i], sorted, distinct, sizeof *sorted, compare_keys);
        keys[i] = (double)(found - sorted);
    }
    free(sorted);
    return count > 0 && known == count ? (double)distinct : UNKNOWN;
}

static void read_caches(struct node_cpu *cpu, const struct sysroot *root)
{
    for (unsigned index = 0; index < MAX_CACHES; index++) {
        char directory[96];
        char type[32];
        uint64_t level;
        uint64_t kib;

        text_format(directory, sizeof directory, SYSFS_CPUS "/cpu%u/cache/index%u", cpu->id, index);
        if (!file_read_u64(root, &level, "%s/level", directory)) {
            /* The first few may be missing where the first level is not described. */
            if (index >= 3)
                return;
            continue;
        }
        if (level != 2 && level != 3)
            continue;
        file_read(root, type, sizeof type, "%s/type", directory);
        if (strcmp(type, "Instruction") != 0 && file_read_u64(root, &kib, "%s/size", directory) &&
            kib > 0)
            *(level == 2 ? &cpu->l2_kib : &cpu->l3_kib) = (double)kib;
    }
}

static struct node_cpu read_cpu(const struct sysroot *root, unsigned id)
{
    struct node_cpu cpu = {
        .id = id,
        .socket = sysfs_cpu_number(root, id, "topology/physical_package_id"),
        .core = sysfs_cpu_number(root, id, "topology/core_id"),
        .numa_node = UNKNOWN,
        .l2_kib = UNKNOWN,
        .l3_kib = UNKNOWN,
        .current_mhz = UNKNOWN,
    };

    read_caches(&cpu, root);
    return cpu;
}

/* The kernel's ids are those that other tools show, but of no use if they group CPUs otherwise. */
static bool ids_mislead(double *ids, size_t count, double groups)
{
    return !isnan(groups) && rank_keys(ids, count) != groups;
}

static void number_cpus(struct node_state *state, const double *sockets, const double *cores)
{
    double *ids = mem_alloc(state->cpu_count, sizeof *ids);

    for (size_t i = 0; i < state->cpu_count; i++)
        ids[i] = state->cpus[i].socket;
    bool own_sockets = ids_mislead(ids, state->cpu_count, state->sockets);

    for (size_t i = 0; i < state->cpu_count; i++)
        ids[i] = core_key(sockets[i], state->cpus[i].core);
    bool own_cores = ids_mislead(ids, state->cpu_count, state->cores);

    for (size_t i = 0; i < state->cpu_count; i++) {
        struct node_cpu *cpu = &state->cpus[i];

        cpu->socket = own_sockets ? sockets[i] : known_or(cpu->socket, sockets[i]);
        cpu->core = own_cores ? cores[i] : known_or(cpu->core, cores[i]);
    }
    free(ids);
}

void topology_read(struct fingerprint *print, const struct sysroot *root)
{
    struct node_state *state = &print->state;
    double *sockets = mem_alloc(state->cpu_count, sizeof *sockets);
    double *cores = mem_alloc(state->cpu_count, sizeof *cores);
    size_t count = 0;

    CPUSET_FOREACH (id, &state->online) {
        struct node_cpu cpu = read_cpu(root, id);

        sockets[count] = known_or(lowest_sibling(root, id, socket_files), MAX_CPUS + cpu.socket);
        cores[count] =
            known_or(lowest_sibling(root, id, core_files), core_key(sockets[count], cpu.core));
        state->cpus[count++] = cpu;
    }
    state->sockets = rank_keys(sockets, count);
    state->cores = rank_keys(cores, count);
    for (size_t i = 0; i < count; i++)
        print->extras[i].socket_rank = sockets[i];
    number_cpus(state, sockets, cores);
    free(sockets);
    free(cores);
}
