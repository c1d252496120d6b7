#include "node/amd.h"

#include <sched.h>

#include "base/clock.h"
#include "base/errand.h"

#define LEAF_HIGHEST 0x80000000U
#define LEAF_TOPOLOGY 0x80000026U
#define HETEROGENEOUS (1U << 30) /* in EAX */
#define CORE_TYPE_SHIFT 28       /* in EBX */
#define CORE_TYPE_DENSE 1

#define PATIENCE_NS (2 * NS_PER_S)

enum core {
    CORE_OF_UNIFORM,
    CORE_CLASSIC,
    CORE_DENSE,
};

struct tour {
    cpuid_fn *cpuid;
    struct cpuset cpus, dense;
};

static enum core this_core(cpuid_fn *cpuid)
{
    uint32_t highest[4] = {LEAF_HIGHEST};
    uint32_t topology[4] = {LEAF_TOPOLOGY};

    cpuid(highest);
    if (highest[0] < LEAF_TOPOLOGY)
        return CORE_OF_UNIFORM;
    cpuid(topology);
    if (!(topology[0] & HETEROGENEOUS))
        return CORE_OF_UNIFORM;
    return topology[1] >> CORE_TYPE_SHIFT == CORE_TYPE_DENSE ? CORE_DENSE : CORE_CLASSIC;
}

static bool move_to(unsigned id)
{
    cpu_set_t only[MAX_CPUS / CPU_SETSIZE] = {0};

    CPU_SET_S(id, sizeof only, only);
    return sched_setaffinity(0, sizeof only, only) == 0;
}

static void visit_each(void *data)
{
    struct tour *tour = data;

    CPUSET_FOREACH (id, &tour->cpus)
        if (move_to(id) && this_core(tour->cpuid) == CORE_DENSE)
            cpuset_add(&tour->dense, id);
}

/* An errand, as its thread stays pinned, and a real-time task may keep it from a CPU for good. */
struct cpuset amd_dense_cpus(const struct cpuset *cpus, cpuid_fn *cpuid)
{
    struct tour tour = {.cpuid = cpuid, .cpus = *cpus};

    if (this_core(cpuid) == CORE_OF_UNIFORM)
        return tour.dense;
    struct errand *errand = errand_new();

    if (errand_start(errand, visit_each, &tour, sizeof tour))
        errand_collect(errand, &tour, PATIENCE_NS);
    errand_free(errand);
    return tour.dense;
}
