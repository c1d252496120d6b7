/*
 * A sample reads two files of every cgroup: its CPU time and its memory. The others are read only
 * if they can have changed, which for nearly all of them takes a task that runs.
 */
#include "cgroup/usage.h"

#include <string.h>

#include "cgroup/meter.h"

/* A quota's timer runs on for two periods of up to 1 s, and memory.stat lags by up to 2 s. */
#define AFTERGLOW_NS (2 * NS_PER_S)
/* Half of the unit in which v1 gives user and system time. */
#define LIGHT_WORK_US 5000

struct activity {
    bool running;       /* CPU time or memory has moved, now or lately */
    bool working;       /* the same, unless it goes on running too lightly to show in other files */
    bool memory_moving; /* in size or between the kernel's lists, now or lately */
};

static bool moved_lately(const struct reading *reading, struct moment *moment, bool moved,
                         int64_t now_ns)
{
    uint32_t pass = reading->entry->tree->pass;

    if (moved)
        *moment = (struct moment){now_ns, pass};
    return pass - moment->pass <= 1 || reading->meter->read_ns - moment->ns < AFTERGLOW_NS;
}

/* A heartbeat's few microseconds add up, and count as work once they are enough or have ended. */
static bool runs_lightly(const struct reading *reading, bool audit)
{
    struct meter *meter = reading->meter;
    count_t before = reading->before[METRIC_CPU_US], now = meter->metrics[METRIC_CPU_US];
    bool light = !audit && now > before && now - before < LIGHT_WORK_US - meter->light_us;

    meter->light_us = light ? meter->light_us + (uint32_t)(now - before) : 0;
    return light;
}

/* Others can use or age an idle cgroup's cache, which changes its working set and not its usage. */
static bool pages_may_have_moved(const struct reading *reading, bool running)
{
    const struct survey *survey = &reading->entry->tree->survey;
    struct meter *meter = reading->meter;
    double cache_bytes =
        (double)meter->metrics[METRIC_MEMORY_BYTES] - (double)meter->metrics[METRIC_RSS_BYTES];

    if (!reading->first && survey->moved_pages - meter->moved_pages < survey->mib_pages)
        return false;
    meter->moved_pages = survey->moved_pages;
    return running || cache_bytes >= BYTES_PER_MIB;
}

static struct activity read_vital_signs(struct reading *reading, bool audit, int64_t *now_ns)
{
    struct tree_entry *entry = reading->entry;
    struct meter *meter = reading->meter;
    const count_t *before = reading->before, *now = meter->metrics;
    bool from_processes = meter->sources[GROUP_CPU] == FROM_PROCESSES;
    struct activity activity;

    meter_read(reading, GROUP_CPU);
    *now_ns = entry->tree->now_ns();
    if (before[METRIC_MEMORY_BYTES] != COUNT_ABSENT || reading->everything)
        meter_read(reading, GROUP_MEMORY);

    /* Without an exact count of CPU time, there is no telling that a cgroup has been idle. */
    bool ran = now[METRIC_CPU_US] != before[METRIC_CPU_US] || now[METRIC_CPU_US] == COUNT_ABSENT;
    bool resized = now[METRIC_MEMORY_BYTES] != before[METRIC_MEMORY_BYTES];
    activity.running =
        moved_lately(reading, &meter->stirred, ran || resized || from_processes, *now_ns);
    activity.memory_moving =
        moved_lately(reading, &meter->memory_moved,
                     pages_may_have_moved(reading, activity.running) || resized, *now_ns);
    activity.working = !runs_lightly(reading, audit) && activity.running;
    if (activity.running && ran != entry->populated && !from_processes)
        entry->populated_due = true;
    return activity;
}

/* The kernel sums these upward: where a pod's have just stood still, so have its containers'. */
static unsigned still_above(const struct tree_entry *entry)
{
    const struct meter *above = entry->cgroup.parent ? entry_of(entry->cgroup.parent)->meter : NULL;

    if (!above || above->pass != entry->tree->pass ||
        memcmp(above->sources, entry->meter->sources, sizeof above->sources) != 0)
        return 0;
    return above->still;
}

static uint8_t still_groups(const struct cgroup_usage *usage)
{
    if (usage->running || usage->settling)
        return 0;
    return (uint8_t)(1 << GROUP_CPU |
                     (usage->metrics[METRIC_MEMORY_BYTES] != COUNT_ABSENT) << GROUP_MEMORY |
                     (usage->growth[METRIC_WAIT_US] == 0) << GROUP_PRESSURE);
}

void cgroup_measure(struct cgroup *cgroup, struct cgroup_usage *usage)
{
    struct tree_entry *entry = entry_of(cgroup);
    const struct survey *survey = &entry->tree->survey;
    bool has_quota = cgroup_settings(cgroup)->quota_millicores != 0;
    bool audit = entry_turn_in(entry, AUDIT_PASSES);
    struct reading reading;
    int64_t now_ns;

    meter_begin(&reading, entry, false);
    if (reading.everything)
        exits_watch(entry);
    else if (!audit)
        reading.done = still_above(entry);
    struct activity activity = read_vital_signs(&reading, audit, &now_ns);
    bool running = usage->running = activity.running;
    const bool may_have_changed[GROUP_COUNT] = {
        [GROUP_MODES] = activity.working,
        [GROUP_THROTTLE] = running && has_quota,
        [GROUP_PRESSURE] = running || survey->starvation_possible,
        [GROUP_MEMORY_DETAIL] = activity.working || activity.memory_moving,
        [GROUP_MEMORY_PEAK] = running,
        [GROUP_OOM] = survey->oom_possible,
    };
    for (enum file_group group = 0; group < GROUP_COUNT; group++) {
        if (!is_read_only_when_busy(group))
            continue;
        /* A file that the kernel lacks comes back only with a write that inotify sees. */
        if (reading.everything || (audit && group == GROUP_MEMORY_DETAIL) ||
            (may_have_changed[group] && !(reading.meter->failed & 1U << group)))
            meter_read(&reading, group);
        if ((reading.everything || audit) && !may_have_changed[group])
            meter_close_file(entry, group);
    }
    meter_end(&reading, now_ns, usage);
    reading.meter->still = still_groups(usage);
}

bool cgroup_measure_inner(struct cgroup *cgroup, bool running, struct cgroup_usage *usage)
{
    struct tree_entry *entry = entry_of(cgroup);
    bool has_quota = cgroup_settings(cgroup)->quota_millicores != 0;
    bool has_oom_kills = meter_has_own_oom_kills(entry);
    struct reading reading;

    if (!has_quota && !has_oom_kills)
        return false;
    meter_begin(&reading, entry, true);
    if (reading.everything || (running && has_quota))
        meter_read(&reading, GROUP_THROTTLE);
    if (has_oom_kills && (reading.everything || entry->tree->survey.oom_possible))
        meter_read(&reading, GROUP_OOM);
    usage->running = running;
    meter_end(&reading, entry->tree->now_ns(), usage);
    return true;
}
