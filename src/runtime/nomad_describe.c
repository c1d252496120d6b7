#include "runtime/nomad_describe.h"

#include "base/figure.h"

static void copy_names(struct description *description, const struct nomad_alloc *alloc)
{
    text_format(description->alloc.name, NAME_SIZE, "%s", alloc->name);
    text_format(description->job, NAME_SIZE, "%s", alloc->job);
    text_format(description->namespace, NAME_SIZE, "%s", alloc->namespace);
}

static void learn(double *figure, double value)
{
    if (!isnan(value))
        *figure = value;
}

static void describe_task(struct subject *task, const struct nomad_alloc *alloc)
{
    const struct nomad_task *known = nomad_alloc_find(alloc, task->id);

    text_format(task->name, NAME_SIZE, "%s", task->id);
    if (known) {
        learn(&task->reserved.mhz, known->mhz);
        learn(&task->reserved.memory_mib, known->memory_mib);
    }
}

void nomad_describe_from_api(struct description *description, const struct nomad_alloc *listed)
{
    copy_names(description, listed);
    learn(&description->alloc.reserved.mhz, listed->reserved.mhz);
    learn(&description->alloc.reserved.memory_mib, listed->reserved.memory_mib);
    learn(&description->alloc.reserved.disk_mib, listed->reserved.disk_mib);
    for (size_t i = 0; i < description->task_count; i++)
        describe_task(&description->tasks[i], listed);
}

/*
 * Only the API knows the tasks' phases. The most that has run at once is what the lifecycle rule
 * gives for the phases seen so far, and it holds steady while a task restarts.
 */
static void estimate(struct description *description)
{
    struct reservation *reserved = &description->alloc.reserved;
    struct reservation running = NOMAD_EMPTY_SUM;
    bool any = false;

    for (size_t i = 0; i < description->task_count; i++) {
        if (description->tasks[i].running) {
            nomad_sum_add(&running, &description->tasks[i].reserved);
            any = true;
        }
    }
    for (size_t i = 0; any && i < description->task_count; i++) {
        running.mhz = at_least(running.mhz, description->tasks[i].reserved.mhz);
        running.memory_mib =
            at_least(running.memory_mib, description->tasks[i].reserved.memory_mib);
    }
    if (any) {
        reserved->mhz = fmax(reserved->mhz, running.mhz);
        reserved->memory_mib = fmax(reserved->memory_mib, running.memory_mib);
    }
}

void nomad_describe_locally(struct description *description, const struct nomad_alloc *published,
                            bool shares_are_mhz)
{
    /* Only the API gives disk, and only it or the metrics give memory. */
    bool api_has_spoken = !isnan(description->alloc.reserved.disk_mib);

    for (size_t i = 0; i < description->task_count; i++) {
        struct subject *task = &description->tasks[i];
        double before_mhz = task->reserved.mhz;

        if (shares_are_mhz && task->running && isnan(task->reserved.memory_mib))
            learn(&task->reserved.mhz, cgroup_settings(task->cgroup)->shares);
        describe_task(task, published);
        /* A new cgroup has the default shares until Nomad writes its own. */
        if (task->reserved.mhz < before_mhz && !api_has_spoken)
            description->alloc.reserved.mhz = UNKNOWN;
    }
    if (api_has_spoken)
        return;
    if (published)
        copy_names(description, published);
    estimate(description);
}
