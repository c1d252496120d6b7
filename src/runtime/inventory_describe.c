/* Has a runtime describe an allocation, and keeps its answers in a fraction of the room. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/inventory_private.h"

static void present(const struct workload *workload, struct subject *subject)
{
    subject->id = workload->id;
    subject->cgroup = workload->cgroup;
    subject->own_cgroup = workload->own_cgroup;
    subject->running = workload->running;
    subject->reserved = workload->reserved;
    text_format(subject->name, sizeof subject->name, "%s", workload->name ? workload->name : "");
}

static void keep_text(struct alloc *alloc, char **kept, const char *text)
{
    if (strcmp(*kept ? *kept : "", text) == 0)
        return;
    mem_assign(kept, text[0] ? text : NULL);
    alloc->revision++;
}

static void keep(struct alloc *alloc, struct workload *workload, const struct subject *subject)
{
    keep_text(alloc, &workload->name, subject->name);
    workload->reserved = alloc->user ? RESERVES_NOTHING : subject->reserved;
}

static void describe_by_id(struct alloc *alloc, struct workload *workload)
{
    keep_text(alloc, &workload->name, workload->id);
    workload->reserved = RESERVES_NOTHING;
}

static void ask_runtime(struct inventory *inventory, struct alloc *alloc)
{
    struct description description = {
        .tasks = mem_alloc(alloc->task_count, sizeof(struct subject)),
        .in_own_total = alloc->in_own_total,
    };
    struct task *task;

    present(&alloc->workload, &description.alloc);
    TAILQ_FOREACH (task, &alloc->tasks, siblings)
        present(&task->workload, &description.tasks[description.task_count++]);
    text_format(description.job, NAME_SIZE, "%s", alloc->job ? alloc->job : "");
    text_format(description.namespace, NAME_SIZE, "%s", alloc->namespace ? alloc->namespace : "");

    alloc->runtime->describe(&inventory->slot_of[alloc->runtime->kind]->context, &description);

    const struct subject *subject = description.tasks;
    keep(alloc, &alloc->workload, &description.alloc);
    TAILQ_FOREACH (task, &alloc->tasks, siblings)
        keep(alloc, &task->workload, subject++);
    keep_text(alloc, &alloc->job, description.job);
    keep_text(alloc, &alloc->namespace, description.namespace);
    alloc->in_own_total = description.in_own_total;
    alloc->incomplete = description.incomplete;
    free(description.tasks);
}

void describe_alloc(struct inventory *inventory, struct alloc *alloc)
{
    unsigned long shortages = file_shortages();
    struct task *task;

    if (alloc->runtime->describe) {
        ask_runtime(inventory, alloc);
    } else {
        describe_by_id(alloc, &alloc->workload);
        TAILQ_FOREACH (task, &alloc->tasks, siblings)
            describe_by_id(alloc, &task->workload);
    }
    alloc->description_due = file_shortages() != shortages;
    if (alloc->incomplete)
        retry_later(&alloc->description_retry, inventory->now_ns);
    else
        alloc->description_retry = (struct retry){0};
}
