/* LXC, LXD and Incus: "lxc.payload.NAME", or NAME in "lxc.payload" or "lxc". */
#include <string.h>

#include "runtime/pattern.h"
#include "runtime/runtimes.h"

static void claim_guest(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    const char *parent = pattern_parent(cgroup);
    const char *name = text_after(cgroup->name, "lxc.payload.");

    if (alloc_id)
        return;
    if (strcmp(parent, "lxc") == 0 || strcmp(parent, "lxc.payload") == 0)
        name = cgroup->name;
    if (text_after(cgroup->name, "lxc.monitor") || strcmp(cgroup->name, "lxc.pivot") == 0) {
        claim->role = CLAIM_IGNORE;
    } else if (name && *name) {
        claim->role = CLAIM_ALLOC;
        text_format(claim->alloc_id, NAME_SIZE, "%s", name);
    }
}

const struct runtime lxc_runtime = {
    .kind = KIND_LXC,
    .claim = claim_guest,
};
