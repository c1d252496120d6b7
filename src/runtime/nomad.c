/* Nomad: its tasks are found by their cgroups, and reserve what their v1 shares say. */
#include <math.h>

#include "runtime/nomad_layout.h"

static void *open_nomad(const struct runtime_context *context)
{
    (void)context;
    return errand_new();
}

static void close_nomad(void *state)
{
    errand_free(state);
}

static enum adoption adopt(const struct runtime_context *context, struct cgroup *container,
                           struct claim *claim)
{
    return nomad_adopt(context->state, context->root, container, claim);
}

static void describe(const struct runtime_context *context, struct description *description)
{
    double mhz = 0;

    (void)context;
    for (size_t i = 0; i < description->task_count; i++) {
        struct subject *task = &description->tasks[i];

        text_format(task->name, sizeof task->name, "%s", task->id);
        if (task->running)
            mhz += task->reserved.mhz = cgroup_settings(task->cgroup)->shares;
    }
    if (mhz > 0)
        description->alloc.reserved.mhz = mhz;
}

const struct runtime nomad_runtime = {
    .kind = KIND_NOMAD,
    .claim = nomad_claim,
    .describe = describe,
    .open = open_nomad,
    .close = close_nomad,
    .adopt = adopt,
    .cpuset_of = nomad_cpuset_of,
};
