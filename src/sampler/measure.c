#include "sampler/measure.h"

#include <string.h>

#include "cgroup/usage.h"

static double value_of(count_t count)
{
    return count == COUNT_ABSENT ? UNKNOWN : (double)count;
}

static double mib_of(const struct cgroup_usage *usage, enum metric metric)
{
    return value_of(usage->metrics[metric]) / BYTES_PER_MIB;
}

/* The share of the elapsed time, where 1 is all of it. */
static double share_of(const struct cgroup_usage *usage, enum metric counter_us)
{
    return ratio_of(value_of(usage->growth[counter_us]) * (double)NS_PER_US,
                    (double)usage->elapsed_ns[counter_us]);
}

static void take_counters(struct tally *tally, const struct cgroup_usage *usage)
{
    double periods = value_of(usage->growth[METRIC_PERIODS]);
    double throttled = at_most(value_of(usage->growth[METRIC_THROTTLED_PERIODS]), periods);

    tally_clear(tally);
    memcpy(tally->counters, usage->metrics, sizeof tally->counters);
    memcpy(tally->growth, usage->growth, sizeof tally->growth);
    tally->settling = usage->settling;
    tally->from_processes = usage->from_processes;
    tally->own_oom_kills_only = usage->own_oom_kills_only;
    if (isnan(periods + throttled))
        return;
    tally->worst_periods = periods;
    tally->worst_throttled = throttled;
    if (usage->elapsed_ns[METRIC_PERIODS])
        tally->figures[FIGURE_THROTTLED_PERCENT] = periods > 0 ? percent_of(throttled, periods) : 0;
}

static double tighter(double limit, double other)
{
    if (isnan(limit) || isnan(other))
        return UNKNOWN;
    return limit == 0 || (other != 0 && other < limit) ? other : limit;
}

static void tighten_limits(double figures[static FIGURE_COUNT], struct cgroup *cgroup)
{
    for (; cgroup; cgroup = cgroup->parent) {
        const struct cgroup_settings *settings = cgroup_settings(cgroup);

        figures[FIGURE_LIMIT_MILLICORES] =
            tighter(figures[FIGURE_LIMIT_MILLICORES], settings->quota_millicores);
        figures[FIGURE_LIMIT_MIB] = tighter(figures[FIGURE_LIMIT_MIB], settings->memory_limit_mib);
    }
}

static void take_limits(struct tally *tally, struct cgroup *cgroup,
                        const struct cgroup_usage *usage)
{
    double *figures = tally->figures;

    figures[FIGURE_LIMIT_MILLICORES] = 0;
    figures[FIGURE_LIMIT_MIB] = limit_mib_of(usage->metrics[METRIC_INHERITED_LIMIT_BYTES]);
    tighten_limits(figures, cgroup);
    tally->has_quota = figures[FIGURE_LIMIT_MILLICORES] != 0;
    tally->has_memory_limit = figures[FIGURE_LIMIT_MIB] != 0;
}

static bool holds(const struct cgroup *outer, const struct cgroup *cgroup)
{
    while (cgroup && cgroup != outer)
        cgroup = cgroup->parent;
    return cgroup != NULL;
}

void measure_shared_limits(const struct alloc *alloc, struct tally *sum)
{
    struct cgroup *shared = NULL;
    const struct task *task;

    TAILQ_FOREACH (task, &alloc->tasks, siblings) {
        if (!task->workload.cgroup || !task_binds_alloc(task))
            continue;
        if (!shared)
            shared = task->workload.cgroup;
        while (!holds(shared, task->workload.cgroup))
            shared = shared->parent;
    }
    tighten_limits(sum->figures, shared);
}

static void add_inner(struct tally *tally, struct cgroup *cgroup, bool running)
{
    struct cgroup *child;

    LIST_FOREACH (child, &cgroup->children, siblings) {
        struct cgroup_usage usage;
        struct tally inner;

        if (inventory_is_task(child))
            continue;
        if (cgroup_measure_inner(child, running, &usage)) {
            take_counters(&inner, &usage);
            inner.has_quota = cgroup_settings(child)->quota_millicores != 0;
            tally_add_inner(tally, &inner);
        }
        add_inner(tally, child, running);
    }
}

void measure_workload(const struct workload *workload, double clock_mhz, struct tally *tally)
{
    double *figures = tally->figures;
    struct cgroup_usage usage;

    cgroup_measure(workload->cgroup, &usage);
    take_counters(tally, &usage);
    take_limits(tally, workload_body(workload), &usage);
    add_inner(tally, workload->cgroup, usage.running);

    figures[FIGURE_MILLICORES] = 1000 * share_of(&usage, METRIC_CPU_US);
    figures[FIGURE_MHZ] = clock_mhz * share_of(&usage, METRIC_CPU_US);
    figures[FIGURE_MHZ_SECONDS] = clock_mhz * value_of(usage.growth[METRIC_CPU_US]) / 1e6;
    figures[FIGURE_WAIT_PERCENT] = at_most(100 * share_of(&usage, METRIC_WAIT_US), 100);
    figures[FIGURE_USAGE_MIB] = mib_of(&usage, METRIC_MEMORY_BYTES);
    figures[FIGURE_WORKING_SET_MIB] =
        at_least(figures[FIGURE_USAGE_MIB] - mib_of(&usage, METRIC_INACTIVE_FILE_BYTES), 0);
    figures[FIGURE_RSS_MIB] = mib_of(&usage, METRIC_RSS_BYTES);
    figures[FIGURE_PEAK_MIB] = mib_of(&usage, METRIC_PEAK_BYTES);
    figures[FIGURE_OF_MEMORY_LIMIT_PERCENT] =
        percent_of(figures[FIGURE_WORKING_SET_MIB], figures[FIGURE_LIMIT_MIB]);
}
