/* libvirt: "machine-qemu\x2dN\x2dNAME.scope", or "qemu-N-NAME.libvirt-qemu" without systemd. */
#include <string.h>

#include "base/figure.h"
#include "runtime/lookup.h"
#include "runtime/pattern.h"
#include "runtime/qemu.h"
#include "runtime/runtimes.h"

static const struct form {
    const char *prefix, *suffix;
    bool is_vm;
} forms[] = {
    {"machine-qemu\\x2d", ".scope", true},
    {"machine-lxc\\x2d", ".scope", false},
    {"qemu-", ".libvirt-qemu", true},
    {"lxc-", ".libvirt-lxc", false},
};

/* The domain's number is left out of the name, as it changes with every start. */
static const struct form *recognise(const struct cgroup *cgroup, char name[static NAME_SIZE])
{
    char machine[NAME_SIZE];

    for (size_t i = 0; i < LENGTH(forms); i++) {
        if (!pattern_between(cgroup->name, forms[i].prefix, forms[i].suffix, machine))
            continue;
        pattern_unescape(machine);
        size_t digits = strspn(machine, DIGITS);
        bool numbered = digits && machine[digits] == '-' && machine[digits + 1];
        text_format(name, NAME_SIZE, "%s", numbered ? machine + digits + 1 : machine);
        return &forms[i];
    }
    return NULL;
}

static void claim_guest(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    if (!alloc_id && recognise(cgroup, claim->alloc_id))
        claim->role = CLAIM_ALLOC;
}

/* The cgroup's name may be cut short, and lacks some characters; QEMU has the whole one. */
static void describe(const struct runtime_context *context, struct description *description)
{
    struct subject *guest = &description->alloc;
    char name[NAME_SIZE];
    const struct form *form = recognise(guest->cgroup, name);

    if (!guest->name[0])
        text_format(guest->name, NAME_SIZE, "%s", guest->id);
    if (form && form->is_vm)
        qemu_describe(context, description);
    else
        guest->reserved = RESERVES_NOTHING;
}

const struct runtime libvirt_runtime = {
    .kind = KIND_LIBVIRT,
    .claim = claim_guest,
    .describe = describe,
    .open = lookup_state_open,
    .close = lookup_state_close,
    .refresh = lookup_state_refresh,
};
