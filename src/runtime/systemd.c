/* systemd's system services: "NAME.service" in any slice but the users'. */
#include <string.h>

#include "runtime/pattern.h"
#include "runtime/runtimes.h"

static bool is_system_service(const struct cgroup *cgroup)
{
    const char *parent = pattern_parent(cgroup);

    if (!text_ends_with(cgroup->name, ".service") || (*parent && !text_ends_with(parent, ".slice")))
        return false;
    for (const struct cgroup *above = cgroup->parent; above; above = above->parent) {
        if (strcmp(above->name, "user.slice") == 0 || text_ends_with(above->name, ".service"))
            return false;
    }
    return true;
}

/* The id stays escaped: "a-b" and "a\x2db" are two units. */
static void claim_service(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    if (alloc_id || !is_system_service(cgroup))
        return;
    claim->role = CLAIM_ALLOC;
    text_format(claim->alloc_id, NAME_SIZE, "%s", pattern_unprefixed(cgroup));
}

static void describe(const struct runtime_context *context, struct description *description)
{
    const char *unit = description->alloc.id;
    const char *instance = strchr(unit, '@');

    (void)context;
    description->alloc.reserved = RESERVES_NOTHING;
    text_format(description->alloc.name, NAME_SIZE, "%s", unit);
    pattern_unescape(description->alloc.name);
    if (instance) {
        text_format(description->job, NAME_SIZE, "%.*s@.service", (int)(instance - unit), unit);
        pattern_unescape(description->job);
    }
}

const struct runtime systemd_runtime = {
    .kind = KIND_SYSTEMD,
    .yields = true,
    .claim = claim_service,
    .describe = describe,
};
