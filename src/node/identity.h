/* What the machine is called: model, vendor, architecture and hypervisor. */
#pragma once

#include "node/cpuinfo.h"
#include "node/node.h"

void identity_read(struct node_state *state, const struct sysroot *root,
                   const struct cpuinfo *info);

#ifdef HAVE_LIBCPUID
struct cpu_raw_data_t;

/* Sets the model and vendor from CPUID's registers, and the hypervisor if they are this CPU's. */
void identity_from_cpuid(struct node_state *state, struct cpu_raw_data_t *registers, bool live);
#endif
