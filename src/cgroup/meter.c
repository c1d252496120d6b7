#include "cgroup/meter.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cgroup/census.h"

static const enum controller controller_of[GROUP_COUNT] = {
    [GROUP_CPU] = CONTROLLER_CPUACCT,        [GROUP_MODES] = CONTROLLER_CPUACCT,
    [GROUP_THROTTLE] = CONTROLLER_CPU,       [GROUP_PRESSURE] = CONTROLLER_UNIFIED,
    [GROUP_MEMORY] = CONTROLLER_MEMORY,      [GROUP_MEMORY_DETAIL] = CONTROLLER_MEMORY,
    [GROUP_MEMORY_PEAK] = CONTROLLER_MEMORY, [GROUP_OOM] = CONTROLLER_MEMORY,
};

void meter_close_file(struct tree_entry *entry, enum file_group group)
{
    int *fd = &entry->meter->fds[group];

    if (*fd < 0)
        return;
    close(*fd);
    *fd = -1;
    descriptors_give_back(&entry->tree->descriptors);
}

void meter_close_files(struct tree_entry *entry)
{
    for (enum file_group group = 0; entry->meter && group < GROUP_COUNT; group++)
        meter_close_file(entry, group);
}

void meter_close_all_files(struct tree_entry *top)
{
    struct cgroup *child;

    meter_close_files(top);
    LIST_FOREACH (child, &top->cgroup.children, siblings)
        meter_close_all_files(entry_of(child));
}

void meter_free(struct tree_entry *entry)
{
    meter_close_files(entry);
    if (entry->meter) {
        census_free(entry->meter->census);
        free(entry->meter->early);
    }
    free(entry->meter);
    entry->meter = NULL;
}

bool meter_is_current(const struct tree_entry *entry)
{
    return entry->meter && entry->tree->pass - entry->meter->pass <= 1;
}

static int source_of(const struct tree_entry *entry, enum file_group group)
{
    int source = entry_hierarchy(entry, controller_of[group]);

    if (source != NO_HIERARCHY || controller_of[group] != CONTROLLER_CPUACCT)
        return source;
    source = entry_hierarchy(entry, CONTROLLER_UNIFIED);
    return source != NO_HIERARCHY ? source : FROM_PROCESSES;
}

/* The refresh that saw the source made, if nothing that it has counted can have been seen yet. */
static uint32_t newborn_pass(const struct reading *reading, int source)
{
    const struct tree_entry *entry = reading->entry;

    if (source == FROM_PROCESSES && reading->first) {
        source = entry_hierarchy(entry, CONTROLLER_CPU);
        if (source == NO_HIERARCHY)
            source = entry_hierarchy(entry, CONTROLLER_MEMORY);
    }
    if (source == NO_HIERARCHY || source == FROM_PROCESSES)
        return 0;
    uint32_t born_pass = entry->directories[source].born_pass;
    /* A container may wait one sample to learn whose it is. */
    return entry->tree->pass - born_pass <= (reading->first ? 1U : 0U) ? born_pass : 0;
}

/* A group whose directory is another than last time starts from 0, or else from its next reading.
 */
static void follow_source(struct reading *reading, enum file_group group)
{
    struct tree_entry *entry = reading->entry;
    struct meter *meter = reading->meter;
    int source = source_of(entry, group);

    if (!reading->first && source == meter->sources[group] &&
        (source == NO_HIERARCHY || !(entry->renewed & 1U << source)))
        return;
    uint32_t born_pass = newborn_pass(reading, source);
    int64_t since_ns =
        reading->first ? entry->tree->pass_ns[(born_pass - 1) % PASSES_REMEMBERED] : meter->read_ns;
    meter->sources[group] = (int16_t)source;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (parse_group_of(metric) != group)
            continue;
        meter->metrics[metric] = COUNT_ABSENT;
        if (metric >= METRIC_COUNTERS)
            continue;
        meter->counted_ns[metric] = since_ns;
        meter->newborn =
            (uint8_t)((meter->newborn & ~(1U << metric)) | (born_pass ? 1U : 0) << metric);
    }
}

void meter_begin(struct reading *reading, struct tree_entry *entry, bool inner)
{
    reading->entry = entry;
    reading->first = !meter_is_current(entry) || entry->meter->inner != inner;
    if (reading->first) {
        meter_free(entry);
        entry->meter = mem_alloc(1, sizeof *entry->meter);
        memset(entry->meter->fds, -1, sizeof entry->meter->fds);
        entry->meter->read_ns = INT64_MIN / 2;
        entry->meter->stirred.ns = entry->meter->memory_moved.ns = INT64_MIN / 2;
        entry->meter->inner = inner;
    }
    reading->meter = entry->meter;
    reading->everything = reading->first || entry->usage_due;
    reading->done = reading->excused = 0;
    entry->usage_due = false;
    for (enum file_group group = 0; (reading->first || entry->renewed) && group < GROUP_COUNT;
         group++)
        follow_source(reading, group);
    memcpy(reading->before, entry->meter->metrics, sizeof reading->before);
}

/* A descriptor dies with its cgroup or its controller, even if the file's name comes back. */
static ssize_t read_text(struct reading *reading, enum file_group group, const char *file)
{
    struct tree_entry *entry = reading->entry;
    int *kept = &reading->meter->fds[group];
    bool busy = is_read_only_when_busy(group);
    char path[PATH_MAX];
    ssize_t length;

    if (*kept >= 0 && (length = pread(*kept, reading->text, METER_TEXT_SIZE - 1, 0)) >= 0)
        return length;
    meter_close_file(entry, group);
    entry_file_path(entry, reading->meter->sources[group], file, path);
    int fd = file_open(entry->tree->root, "%s", path);
    if (fd < 0)
        return -1;
    length = pread(fd, reading->text, METER_TEXT_SIZE - 1, 0);
    if (length >= 0 && !(busy && reading->everything) &&
        descriptors_take(&entry->tree->descriptors))
        *kept = fd;
    else
        close(fd);
    return length;
}

static bool take_census(struct reading *reading)
{
    const struct cgroup_tree *tree = reading->entry->tree;
    struct meter *meter = reading->meter;
    pid_t *pids = mem_resize(NULL, CGROUP_MAX_PROCESSES, sizeof *pids);
    size_t count;

    if (!meter->census) {
        meter->census = census_new();
        if (meter->newborn & 1U << METRIC_CPU_US)
            census_begin(meter->census, tree->root,
                         tree->now_ns() - meter->counted_ns[METRIC_CPU_US]);
    }
    bool taken = entry_list_processes(reading->entry, pids, CGROUP_MAX_PROCESSES, &count) &&
                 census_take(meter->census, tree->root, pids, count, meter->metrics);
    if (taken && (count > 0) != reading->entry->populated)
        reading->entry->populated_due = true;
    free(pids);
    return taken;
}

/* The groups that one read of this one yields. */
static unsigned groups_with(const struct meter *meter, enum file_group group, bool v2)
{
    unsigned groups = 1U << group;

    if (group != GROUP_CPU || !(v2 || meter->sources[group] == FROM_PROCESSES))
        return groups;
    groups |= 1U << GROUP_MODES;
    if (meter->sources[GROUP_THROTTLE] == meter->sources[group])
        groups |= 1U << GROUP_THROTTLE;
    return groups;
}

/*
 * A file that fails belongs, most often, to a cgroup that is being removed. Its figures stand for
 * one more sample, so that the sums above it do not blink, and after that they are unknown.
 */
void meter_read(struct reading *reading, enum file_group group)
{
    struct meter *meter = reading->meter;
    int source = meter->sources[group];
    unsigned long shortages = file_shortages();

    if (source == NO_HIERARCHY || reading->done & 1U << group)
        return;
    bool v2 = mounts_is_v2(&reading->entry->tree->mounts, source);
    unsigned groups = groups_with(meter, group, v2);
    ssize_t length = source == FROM_PROCESSES ? take_census(reading)
                                              : read_text(reading, group, parse_file_of(group, v2));

    reading->done |= groups;
    if (length <= 0 && (file_shortages() != shortages || !(meter->failed & groups))) {
        meter->failed |= (uint8_t)groups;
        reading->entry->usage_due = true;
        reading->excused |= groups;
        return;
    }
    if (length > 0)
        meter->failed &= (uint8_t)~groups;
    if (length > 0 && source == FROM_PROCESSES)
        return;
    reading->text[length > 0 ? length : 0] = '\0';
    for (enum file_group each = group; each < GROUP_COUNT; each++)
        if (groups & 1U << each)
            parse_group(each, v2, reading->text, meter->metrics);
}

/*
 * Old kernels' readings dip, and v1's files can be reset: a fall only moves the baseline. A counter
 * that goes missing takes its baseline along, or all of the gap would fall into one interval.
 */
static void advance(const struct reading *reading, enum metric counter, int64_t now_ns,
                    struct cgroup_usage *usage)
{
    struct meter *meter = reading->meter;
    bool newborn = meter->newborn & 1U << counter;
    count_t before = newborn ? 0 : reading->before[counter];
    count_t now = meter->metrics[counter];
    bool excused = reading->excused && reading->excused & 1U << parse_group_of(counter);

    usage->growth[counter] = now == COUNT_ABSENT || before == COUNT_ABSENT ? COUNT_ABSENT
                             : now > before                                ? now - before
                                                                           : 0;
    usage->elapsed_ns[counter] = excused ? 0 : now_ns - meter->counted_ns[counter];
    if (excused || (newborn && now == COUNT_ABSENT))
        return;
    meter->newborn &= (uint8_t) ~(1U << counter);
    meter->counted_ns[counter] = now_ns;
}

bool meter_has_own_oom_kills(const struct tree_entry *entry)
{
    int hierarchy = entry_hierarchy(entry, CONTROLLER_MEMORY);
    const struct mounts *mounts = &entry->tree->mounts;

    return hierarchy != NO_HIERARCHY && (!mounts_is_v2(mounts, hierarchy) || mounts->local_events);
}

/* A file that is opened by its path may already be a successor's. */
static bool has_successor(struct tree_entry *entry)
{
    struct stat status;

    for (int hierarchy = 0; hierarchy < MAX_HIERARCHIES; hierarchy++)
        if (entry->directories[hierarchy].exists && entry_inspect(entry, hierarchy, &status) &&
            status.st_ino != entry->directories[hierarchy].inode)
            return true;
    return false;
}

void meter_read_early(struct tree_entry *entry)
{
    /* The cgroup may go at any moment, so what matters most comes first. */
    static const enum file_group groups[] = {GROUP_CPU, GROUP_OOM, GROUP_MODES, GROUP_THROTTLE,
                                             GROUP_PRESSURE};
    struct meter *meter = entry->meter;
    struct reading reading = {.entry = entry, .meter = meter, .everything = true};
    uint8_t failed = meter->failed;

    memcpy(reading.before, meter->metrics, sizeof reading.before);
    for (size_t i = 0; i < LENGTH(groups); i++)
        meter_read(&reading, groups[i]);
    meter->failed = failed;

    bool is_own = !has_successor(entry);
    if (!meter->early)
        meter->early = mem_alloc(1, sizeof *meter->early);
    meter->early->own_oom_kills_only = meter_has_own_oom_kills(entry);
    for (enum metric counter = 0; counter < METRIC_COUNTERS; counter++) {
        count_t before = reading.before[counter], now = meter->metrics[counter];

        if (is_own && now != COUNT_ABSENT && now > before)
            meter->early->growth[counter] += now - before;
        else
            meter->metrics[counter] = before;
    }
}

bool cgroup_take_last_use(struct cgroup *cgroup, struct last_use *use)
{
    struct meter *meter = entry_of(cgroup)->meter;

    if (!meter || !meter->early)
        return false;
    *use = *meter->early;
    free(meter->early);
    meter->early = NULL;
    return true;
}

void meter_end(struct reading *reading, int64_t now_ns, struct cgroup_usage *usage)
{
    struct tree_entry *entry = reading->entry;
    struct meter *meter = reading->meter;
    struct last_use early;

    memcpy(usage->metrics, meter->metrics, sizeof usage->metrics);
    for (enum metric counter = 0; counter < METRIC_COUNTERS; counter++)
        advance(reading, counter, now_ns, usage);
    if (cgroup_take_last_use(&entry->cgroup, &early))
        counters_add(usage->growth, early.growth);
    usage->from_processes = meter->sources[GROUP_CPU] == FROM_PROCESSES;
    usage->own_oom_kills_only = meter_has_own_oom_kills(entry);
    usage->settling =
        entry->tree->pass > 1 && (reading->first || entry->renewed || reading->excused);
    meter->read_ns = now_ns;
    meter->pass = entry->tree->pass;
    entry->renewed = 0;
}
