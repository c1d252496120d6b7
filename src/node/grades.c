/*
 * Performance and efficiency CPUs. Neither SMT nor clocks tell them apart: identical cores differ
 * in their maximum and base clocks, and different cores share them.
 */
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBCPUID
#include <libcpuid.h>
#endif

#include "base/memory.h"
#include "node/amd.h"
#include "node/fingerprint.h"
#include "node/sysfs.h"

#define EFFICIENCY_BELOW 0.8

static void grade_as_efficiency(struct node_state *state, const struct cpuset *cpus)
{
    for (size_t i = 0; i < state->cpu_count; i++)
        if (cpuset_has(cpus, state->cpus[i].id))
            state->cpus[i].grade = GRADE_EFFICIENCY;
}

static struct cpuset cpus_of_pmu(const struct sysroot *root, const char *pmu)
{
    char text[CPUSET_TEXT_SIZE];
    struct cpuset cpus;

    file_read(root, text, sizeof text, "/sys/devices/%s/cpus", pmu);
    return cpuset_parse(&cpus, text) == CPUSET_MALFORMED ? (struct cpuset){0} : cpus;
}

/* On Intel's hybrids the kernel has a performance monitoring unit for each type of core. */
static bool grade_by_pmu(struct node_state *state, const struct sysroot *root)
{
    struct cpuset core = cpus_of_pmu(root, "cpu_core");
    struct cpuset atom = cpus_of_pmu(root, "cpu_atom");
    struct cpuset low_power = cpus_of_pmu(root, "cpu_lowpower");

    if (cpuset_count(&core) == 0)
        return false;
    cpuset_unite(&atom, &low_power);
    grade_as_efficiency(state, &atom);
    return true;
}

/* Not for AMD, whose identical cores are ranked far apart. */
static void grade_by_cppc(struct node_state *state, const struct sysroot *root)
{
    double *performance = mem_alloc(state->cpu_count, sizeof *performance);
    double highest = 0;

    for (size_t i = 0; i < state->cpu_count; i++) {
        performance[i] = sysfs_cpu_number(root, state->cpus[i].id, "acpi_cppc/highest_perf");
        highest = fmax(highest, performance[i]);
    }
    for (size_t i = 0; i < state->cpu_count; i++)
        if (performance[i] > 0 && performance[i] < EFFICIENCY_BELOW * highest)
            state->cpus[i].grade = GRADE_EFFICIENCY;
    free(performance);
}

/* The type of the weakest CPU, if one of another type is stronger; else 0. */
static uint32_t weakest_arm_type(const struct node_state *state, const struct sysroot *root,
                                 const struct cpuinfo *info, const char *measure)
{
    double lowest = INFINITY;
    double highest = 0;
    uint32_t weakest = 0;
    uint32_t strongest = 0;

    for (size_t i = 0; i < state->cpu_count; i++) {
        unsigned id = state->cpus[i].id;
        uint32_t type = info->cpus[id].arm_core_type;
        double strength = type ? sysfs_cpu_number(root, id, measure) : UNKNOWN;

        if (strength < lowest) {
            lowest = strength;
            weakest = type;
        }
        if (strength > highest) {
            highest = strength;
            strongest = type;
        }
    }
    return weakest == strongest ? 0 : weakest;
}

static void grade_by_arm_type(struct node_state *state, const struct sysroot *root,
                              const struct cpuinfo *info)
{
    uint32_t type = weakest_arm_type(state, root, info, "cpu_capacity");

    if (!type)
        type = weakest_arm_type(state, root, info, "cpufreq/cpuinfo_max_freq");
    for (size_t i = 0; type && i < state->cpu_count; i++)
        if (info->cpus[state->cpus[i].id].arm_core_type == type)
            state->cpus[i].grade = GRADE_EFFICIENCY;
}

void grades_read(struct node_state *state, const struct sysroot *root, const struct cpuinfo *info)
{
    for (size_t i = 0; i < state->cpu_count; i++)
        state->cpus[i].grade = GRADE_PERFORMANCE;
    if (grade_by_pmu(state, root))
        return;
    if (fingerprint_is_intel(state, root))
        grade_by_cppc(state, root);
    else
        grade_by_arm_type(state, root, info);
#ifdef HAVE_LIBCPUID
    if (root->live && strcmp(state->vendor, "AuthenticAMD") == 0) {
        struct cpuset dense = amd_dense_cpus(&state->online, cpu_exec_cpuid_ext);

        grade_as_efficiency(state, &dense);
    }
#endif
}
