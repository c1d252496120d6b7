#include "runtime/nomad_report.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"

/* An allocation starts with its id, so that an id is a key. */
static int compare_ids(const void *a, const void *b)
{
    return strcmp(a, b);
}

struct nomad_report *nomad_report_new(void)
{
    struct nomad_report *report = mem_alloc(1, sizeof *report);

    report->total = RESERVES_UNKNOWN;
    return report;
}

static void free_alloc(void *item)
{
    struct nomad_alloc *alloc = item;

    for (size_t i = 0; i < alloc->task_count; i++)
        free(alloc->tasks[i].name);
    free(alloc->tasks);
    free(alloc->name);
    free(alloc->job);
    free(alloc->namespace);
    free(alloc);
}

void nomad_report_free(struct nomad_report *report)
{
    if (report)
        tdestroy(report->by_id, free_alloc);
    free(report);
}

struct nomad_alloc *nomad_report_find(const struct nomad_report *report, const char *id)
{
    return report ? mem_find(id, &report->by_id, compare_ids) : NULL;
}

struct nomad_task *nomad_alloc_find(const struct nomad_alloc *alloc, const char *task)
{
    for (size_t i = 0; alloc && i < alloc->task_count; i++)
        if (strcmp(alloc->tasks[i].name, task) == 0)
            return &alloc->tasks[i];
    return NULL;
}

static char *keep_name(struct nomad_report *report, const char *namespace, const char *name)
{
    char text[NAME_SIZE];

    text_format(text, sizeof text, "%s%s%s", namespace, *namespace ? "/" : "", name);
    report->bytes += strlen(text) + 1;
    return mem_strdup(text);
}

struct nomad_alloc *nomad_report_add(struct nomad_report *report, const char *id,
                                     const char *namespace, const char *job, const char *name)
{
    struct nomad_alloc *alloc = nomad_report_find(report, id);

    if (alloc || report->bytes > NOMAD_REPORT_LIMIT)
        return alloc;
    alloc = mem_alloc(1, sizeof *alloc);
    report->bytes += sizeof *alloc;
    text_format(alloc->id, sizeof alloc->id, "%s", id);
    alloc->name = keep_name(report, namespace, name);
    alloc->job = keep_name(report, namespace, job);
    alloc->namespace = keep_name(report, "", namespace);
    alloc->reserved = RESERVES_UNKNOWN;
    mem_insert(alloc, &report->by_id, compare_ids);
    SLIST_INSERT_HEAD(&report->allocs, alloc, link);
    return alloc;
}

struct nomad_task *nomad_report_add_task(struct nomad_report *report, struct nomad_alloc *alloc,
                                         const char *name)
{
    struct nomad_task *task = nomad_alloc_find(alloc, name);

    if (task || alloc->task_count == NOMAD_MAX_TASKS || report->bytes > NOMAD_REPORT_LIMIT)
        return task;
    alloc->tasks = mem_resize(alloc->tasks, alloc->task_count + 1, sizeof *task);
    report->bytes += sizeof *task;
    task = &alloc->tasks[alloc->task_count++];
    *task = (struct nomad_task){
        .name = keep_name(report, "", name), .mhz = UNKNOWN, .memory_mib = UNKNOWN};
    return task;
}

static double larger(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

struct reservation nomad_lifecycle_rule(const struct nomad_task *tasks, size_t count,
                                        double disk_mib)
{
    struct reservation reserved = NOMAD_EMPTY_SUM;

    for (unsigned phase = PHASE_PRESTART; phase <= PHASE_POSTSTOP; phase <<= 1) {
        double mhz = 0, memory_mib = 0;

        for (const struct nomad_task *task = tasks; task < tasks + count; task++) {
            if (task->phases & phase || task->pinned)
                mhz += task->mhz;
            if (task->phases & phase)
                memory_mib += task->memory_mib;
        }
        reserved.mhz = larger(reserved.mhz, mhz);
        reserved.memory_mib = larger(reserved.memory_mib, memory_mib);
    }
    reserved.disk_mib = disk_mib;
    return reserved;
}

void nomad_sum_add(struct reservation *sum, const struct reservation *part)
{
    sum->mhz += part->mhz;
    sum->memory_mib += part->memory_mib;
    sum->disk_mib += part->disk_mib;
}
