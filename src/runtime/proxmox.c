/* Proxmox VE: a VM is "qemu.slice/VMID.scope", and a container is "lxc/VMID". */
#include <errno.h>
#include <string.h>

#include "base/figure.h"
#include "runtime/lookup.h"
#include "runtime/pattern.h"
#include "runtime/qemu.h"
#include "runtime/runtimes.h"

struct container {
    char vmid[NAME_SIZE];
    char name[NAME_SIZE];
};

static bool is_vm(const struct cgroup *cgroup)
{
    return strcmp(pattern_parent(cgroup), "qemu.slice") == 0;
}

static void claim_guest(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    char vmid[NAME_SIZE];

    if (alloc_id || (!is_vm(cgroup) && strcmp(pattern_parent(cgroup), "lxc") != 0))
        return;
    if (pattern_between(cgroup->name, "", is_vm(cgroup) ? ".scope" : "", vmid) &&
        pattern_only(vmid, DIGITS)) {
        claim->role = CLAIM_ALLOC;
        text_format(claim->alloc_id, NAME_SIZE, "%s", vmid);
    }
}

/* The file that Proxmox writes for LXC at each start. */
static int read_name(const struct sysroot *root, void *data)
{
    static const char key[] = "\nlxc.uts.name = ";
    struct container *container = data;
    char text[16384] = "\n";

    if (file_read(root, text + 1, sizeof text - 1, "/var/lib/lxc/%s/config", container->vmid) < 0)
        return errno;
    const char *name = strstr(text, key);
    if (!name)
        return EBADMSG;
    name += strlen(key);
    text_format(container->name, NAME_SIZE, "%.*s", (int)strcspn(name, "\n"), name);
    return 0;
}

static void describe(const struct runtime_context *context, struct description *description)
{
    static const struct question question = {.answer = read_name, .size = sizeof(struct container)};
    struct subject *guest = &description->alloc;
    struct container container = {0};

    if (is_vm(guest->cgroup)) {
        qemu_describe(context, description);
        return;
    }
    guest->reserved = RESERVES_NOTHING;
    text_format(container.vmid, NAME_SIZE, "%s", guest->id);
    description->incomplete = lookup_ask(context->state, 0, &question, &container) != 0;
    if (!description->incomplete)
        text_format(guest->name, NAME_SIZE, "%s", container.name);
}

const struct runtime proxmox_runtime = {
    .kind = KIND_PROXMOX,
    .claim = claim_guest,
    .describe = describe,
    .open = lookup_state_open,
    .close = lookup_state_close,
    .refresh = lookup_state_refresh,
};
