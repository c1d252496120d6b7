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

static void take_limits(struct tally *tally, struct cgroup *cgroup,
                        const struct cgroup_usage *usage)
{
    double millicores = 0;
    double mib = limit_mib_of(usage->metrics[METRIC_INHERITED_LIMIT_BYTES]);

    for (; cgroup; cgroup = cgroup->parent) {
        const struct cgroup_settings *settings = cgroup_settings(cgroup);

        millicores = tighter(millicores, settings->quota_millicores);
        mib = tighter(mib, settings->memory_limit_mib);
    }
    tally->figures[FIGURE_LIMIT_MILLICORES] = millicores;
    tally->figures[FIGURE_LIMIT_MIB] = mib;
    tally->has_quota = millicores != 0;
    tally->has_memory_limit = mib != 0;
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
