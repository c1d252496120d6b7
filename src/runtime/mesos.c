/* Mesos: "mesos/ID". Its nested containers, "mesos/ID/mesos/CHILD", are its tasks. */
#include <string.h>

#include "base/figure.h"
#include "runtime/pattern.h"
#include "runtime/runtimes.h"

#define MILLICORES_PER_WEIGHT 10

static void claim_container(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    static const char *const agents[] = {"agent", "slave", "leaf"};

    if (strcmp(pattern_parent(cgroup), "mesos") != 0)
        return;
    for (size_t i = 0; i < LENGTH(agents); i++) {
        if (strcmp(cgroup->name, agents[i]) == 0) {
            claim->role = CLAIM_IGNORE;
            return;
        }
    }
    claim->role = alloc_id ? CLAIM_TASK : CLAIM_ALLOC;
    text_format(claim->alloc_id, NAME_SIZE, "%s", alloc_id ? alloc_id : cgroup->name);
    text_format(claim->task_id, NAME_SIZE, "%s", alloc_id ? cgroup->name : "");
}

static void describe_container(struct subject *container)
{
    const struct cgroup_settings *settings = cgroup_settings(container->cgroup);

    text_format(container->name, NAME_SIZE, "%s", container->id);
    container->reserved.millicores = isnan(settings->shares)
                                         ? settings->weight * MILLICORES_PER_WEIGHT
                                         : millicores_of_shares(settings->shares);
    container->reserved.memory_mib =
        settings->memory_limit_mib > 0 ? settings->memory_limit_mib : UNKNOWN;
}

static void describe(const struct runtime_context *context, struct description *description)
{
    (void)context;
    describe_container(&description->alloc);
    for (size_t i = 0; i < description->task_count; i++)
        describe_container(&description->tasks[i]);
}

const struct runtime mesos_runtime = {
    .kind = KIND_MESOS,
    .claim = claim_container,
    .describe = describe,
};
