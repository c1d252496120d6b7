#include "node/fingerprint.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "node/identity.h"
#include "node/sysfs.h"

/* The kernel's own limit. The distances grow with its square. */
#define MAX_NUMA_NODES 1024U

/* Counts the members of a well-formed list that no set can hold. */
static uint64_t count_past_limit(const char *list)
{
    uint64_t count = 0;

    for (uint64_t first; list && (list = text_u64(list + (*list == ','), &first));) {
        uint64_t last = first;

        if (*list == '-')
            list = text_u64(list + 1, &last);
        if (last >= MAX_CPUS)
            count += last - (first > MAX_CPUS ? first : MAX_CPUS) + 1;
    }
    return count;
}

static void read_online_cpus(struct outline *outline, const struct sysroot *root)
{
    char text[CPUSET_TEXT_SIZE];
    struct cpuset present;

    if (file_read(root, text, sizeof text, SYSFS_CPUS "/online") > 0 &&
        cpuset_parse(&outline->cpus, text) != CPUSET_MALFORMED) {
        outline->cpus_past_limit = count_past_limit(text);
        return;
    }
    /* A CPU that cannot be taken offline has no file of its own either. */
    outline->cpus = (struct cpuset){0};
    sysfs_list_numbered(root, &present, SYSFS_CPUS, "cpu");
    CPUSET_FOREACH (id, &present)
        if (sysfs_cpu_number(root, id, "online") != 0)
            cpuset_add(&outline->cpus, id);
}

static void read_online_nodes(struct cpuset *nodes, const struct sysroot *root)
{
    char text[4096];

    if (file_read(root, text, sizeof text, SYSFS_NODES "/online") <= 0 ||
        cpuset_parse(nodes, text) == CPUSET_MALFORMED)
        sysfs_list_numbered(root, nodes, SYSFS_NODES, "node");
    memset(&nodes->words[MAX_NUMA_NODES / 64], 0, (MAX_CPUS - MAX_NUMA_NODES) / 8);
}

void outline_read(struct outline *outline, const struct sysroot *root)
{
    *outline = (struct outline){0};
    read_online_cpus(outline, root);
    read_online_nodes(&outline->numa_nodes, root);
    file_read_u64(root, &outline->first_max_khz, SYSFS_CPUS "/cpu%u/cpufreq/cpuinfo_max_freq",
                  cpuset_next(&outline->cpus, 0));
}

/* A grade's clock is the mean of its CPUs' clocks, which may differ. */
static void sum_grade(const struct node_state *state, enum cpu_grade grade, double *cpus,
                      double *mhz)
{
    double sum = 0;

    *cpus = state->cpu_count ? 0 : UNKNOWN;
    for (size_t i = 0; i < state->cpu_count; i++) {
        if (state->cpus[i].grade == grade) {
            *cpus += 1;
            sum += state->cpus[i].nominal_mhz;
        }
    }
    *mhz = floor(ratio_of(sum, *cpus));
}

static void summarise(struct node_state *state)
{
    sum_grade(state, GRADE_PERFORMANCE, &state->performance_cpus, &state->performance_mhz);
    sum_grade(state, GRADE_EFFICIENCY, &state->efficiency_cpus, &state->efficiency_mhz);
    state->hardware_mhz = state->cpu_count ? 0 : UNKNOWN;
    for (size_t i = 0; i < state->cpu_count; i++)
        state->hardware_mhz += state->cpus[i].nominal_mhz;
}

struct fingerprint *fingerprint_take(const struct sysroot *root, const struct outline *outline,
                                     const struct fingerprint *previous)
{
    struct fingerprint *print = mem_alloc(1, sizeof *print);
    struct node_state *state = &print->state;
    struct cpuinfo *info = cpuinfo_read(root);
    unsigned first = cpuset_next(&outline->cpus, 0);

    print->outline = *outline;
    state->online = outline->cpus;
    state->cpu_count = cpuset_count(&outline->cpus);
    state->cpus = mem_alloc(state->cpu_count, sizeof *state->cpus);
    print->extras = mem_alloc(state->cpu_count, sizeof *print->extras);

    /* Hotplug must not revalue the CPUs that stay, so the first steady reading stands. */
    print->steady_mhz = known_or(previous ? previous->steady_mhz : UNKNOWN,
                                 cpuinfo_steady_mhz(info, &outline->cpus));
    print->has_cpuinfo_clock = first < MAX_CPUS && info->cpus[first].mhz > 0;

    identity_read(state, root, info);
    topology_read(print, root);
    numa_read(print, root);
    clocks_read(print, root);
    grades_read(state, root, info);
    summarise(state);
    free(info);
    return print;
}

void fingerprint_free(struct fingerprint *print)
{
    if (!print)
        return;
    for (size_t i = 0; i < print->state.numa_count; i++)
        free(print->state.numa[i].distances);
    free(print->state.numa);
    free(print->state.cpus);
    free(print->extras);
    free(print);
}

bool fingerprint_is_intel(const struct node_state *state, const struct sysroot *root)
{
    char driver[32];

    if (state->vendor[0])
        return strcmp(state->vendor, "GenuineIntel") == 0;
    file_read(root, driver, sizeof driver, SYSFS_CPUS "/cpu%u/cpufreq/scaling_driver",
              cpuset_next(&state->online, 0));
    return text_after(driver, "intel_") != NULL;
}
