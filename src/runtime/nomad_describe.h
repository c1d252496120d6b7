/* Names a Nomad allocation and says what it reserves, from the best source that knows. */
#pragma once

#include "runtime/nomad_report.h"

void nomad_describe_from_api(struct description *description, const struct nomad_alloc *listed);

/* From the metrics, where they have the allocation, and from v1 shares, where those are MHz. */
void nomad_describe_locally(struct description *description, const struct nomad_alloc *published,
                            bool shares_are_mhz);
