/* A snapshot as one screen: the node, its resources, what is wrong, and the busiest allocations. */
#pragma once

#include "base/source.h"
#include "cli/screen.h"
#include "sampler/snapshot.h"

void status_text(struct screen *screen, const struct snapshot *snapshot, struct sources *sources);
