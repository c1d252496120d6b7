/* systemd-nspawn: "systemd-nspawn@NAME.service", or "[machine-]NAME.scope" in machine.slice. */
#include <string.h>

#include "runtime/pattern.h"
#include "runtime/runtimes.h"

/* Container engines put scopes in machine.slice too: "ENGINE-ID.scope". */
static bool is_machine_scope(const struct cgroup *cgroup)
{
    const char *dash = strrchr(cgroup->name, '-');
    char id[NAME_SIZE];

    return strcmp(pattern_parent(cgroup), "machine.slice") == 0 &&
           !(dash && pattern_container(dash, "-", id));
}

static void claim_machine(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    const char *unit = pattern_unprefixed(cgroup);
    char *name = claim->alloc_id;

    if (alloc_id)
        return;
    if (pattern_between(unit, "systemd-nspawn@", ".service", name) ||
        (is_machine_scope(cgroup) && (pattern_between(unit, "machine-", ".scope", name) ||
                                      pattern_between(unit, "", ".scope", name)))) {
        claim->role = CLAIM_ALLOC;
        pattern_unescape(name);
    }
}

const struct runtime nspawn_runtime = {
    .kind = KIND_NSPAWN,
    .claim = claim_machine,
};
