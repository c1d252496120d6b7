/* What a virtual machine's QEMU was started with, for libvirt and Proxmox. */
#pragma once

#include "runtime/command.h"
#include "runtime/runtime.h"

struct qemu_guest {
    char name[NAME_SIZE]; /* may be "" */
    double cpus, memory_mib;
};

/* False if the command is not QEMU's. */
bool qemu_parse(const struct command *command, struct qemu_guest *guest);

/* Names a VM and says what it reserves, once it has its process. The state must be a lookup. */
void qemu_describe(const struct runtime_context *context, struct description *description);
