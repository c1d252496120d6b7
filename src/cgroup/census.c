#include "cgroup/census.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

#define MODES 2

struct process {
    pid_t pid;
    struct process_times times;
    /* Time of dead descendants that is counted already, and will turn up in its reaped time. */
    uint64_t counted_ticks[MODES];
};

struct census {
    struct process *processes; /* by pid */
    size_t count;
    uint64_t total_ticks[MODES];
    uint64_t uptime_us; /* when it was last taken; 0 if never, or unknown */
};

struct census *census_new(void)
{
    return mem_alloc(1, sizeof(struct census));
}

void census_free(struct census *census)
{
    if (census)
        free(census->processes);
    free(census);
}

static uint64_t read_uptime_us(const struct sysroot *root)
{
    uint64_t uptime_s = 0;

    file_read_u64(root, &uptime_s, "/proc/uptime");
    return uptime_s * 1000000;
}

static uint64_t growth(uint64_t from, uint64_t to)
{
    return to > from ? to - from : 0;
}

void census_begin(struct census *census, const struct sysroot *root, int64_t age_ns)
{
    census->uptime_us = growth((uint64_t)age_ns / 1000, read_uptime_us(root));
}

/* A struct process starts with its pid. */
static int compare_pids(const void *a, const void *b)
{
    pid_t x = *(const pid_t *)a;
    pid_t y = *(const pid_t *)b;

    return (x > y) - (x < y);
}

static struct process *find(const struct census *census, uint64_t pid)
{
    pid_t key = (pid_t)(pid & INT32_MAX);

    return census->count ? bsearch(&key, census->processes, census->count, sizeof(struct process),
                                   compare_pids)
                         : NULL;
}

/* The same process in another census, and not a later one with its number. */
static struct process *find_same(const struct census *census, const struct process *process)
{
    struct process *found = find(census, (uint64_t)process->pid);

    return found && found->times.started_ticks == process->times.started_ticks ? found : NULL;
}

/* A dead process's time goes to the nearest of its ancestors that still lives. */
static void bequeath(const struct census *old, struct census *now, const struct process *dead)
{
    const struct process *ancestor = dead;

    for (size_t steps = 0; steps < old->count; steps++) {
        if (!(ancestor = find(old, ancestor->times.parent)))
            return;
        struct process *heir = find_same(now, ancestor);
        if (!heir)
            continue;
        for (size_t mode = 0; mode < MODES; mode++)
            heir->counted_ticks[mode] += dead->times.own_ticks[mode] +
                                         dead->times.reaped_ticks[mode] + dead->counted_ticks[mode];
        return;
    }
}

static void count_process(const struct census *old, struct census *now, struct process *process)
{
    static const struct process newborn;
    const struct process *before = find_same(old, process);

    /* One that was moved here brings time that it spent elsewhere. A second allows for rounding. */
    if (!before && ticks_to_us(process->times.started_ticks) + 1000000 < old->uptime_us)
        return;
    if (!before)
        before = &newborn;
    for (size_t mode = 0; mode < MODES; mode++) {
        uint64_t counted = process->counted_ticks[mode] + before->counted_ticks[mode];
        uint64_t reaped =
            growth(before->times.reaped_ticks[mode], process->times.reaped_ticks[mode]);

        now->total_ticks[mode] +=
            growth(before->times.own_ticks[mode], process->times.own_ticks[mode]) +
            growth(counted, reaped);
        process->counted_ticks[mode] = growth(reaped, counted);
    }
}

static void read_processes(struct census *now, const struct sysroot *root, const pid_t *pids,
                           size_t count)
{
    now->processes = mem_alloc(count, sizeof *now->processes);
    for (size_t i = 0; i < count; i++) {
        struct process *process = &now->processes[now->count];
        char text[1024];

        process->pid = pids[i];
        if ((i == 0 || pids[i] != pids[i - 1]) &&
            file_read(root, text, sizeof text, "/proc/%d/stat", (int)pids[i]) > 0 &&
            parse_process_times(text, &process->times))
            now->count++;
    }
}

bool census_take(struct census *census, const struct sysroot *root, pid_t *pids, size_t count,
                 count_t metrics[static METRIC_COUNT])
{
    struct census now = {.total_ticks = {census->total_ticks[0], census->total_ticks[1]}};
    unsigned long shortages = file_shortages();

    now.uptime_us = read_uptime_us(root);
    qsort(pids, count, sizeof *pids, compare_pids);
    read_processes(&now, root, pids, count);
    if (file_shortages() != shortages || (count && !now.count)) {
        free(now.processes);
        return false;
    }
    for (size_t i = 0; i < census->count; i++)
        if (!find_same(&now, &census->processes[i]))
            bequeath(census, &now, &census->processes[i]);
    for (size_t i = 0; i < now.count; i++)
        count_process(census, &now, &now.processes[i]);
    free(census->processes);
    *census = now;

    metrics[METRIC_USER_US] = ticks_to_us(now.total_ticks[0]);
    metrics[METRIC_SYSTEM_US] = ticks_to_us(now.total_ticks[1]);
    metrics[METRIC_CPU_US] = metrics[METRIC_USER_US] + metrics[METRIC_SYSTEM_US];
    return true;
}
