/* The memory of the node and of its NUMA nodes. */
#pragma once

#include "node/fingerprint.h"

/* A figure of a meminfo file in MiB, not rounded. The key includes its colon: "MemTotal:". */
double meminfo_mib(const char *text, const char *key);

/* Returns the machine's total, or the last one given while files cannot be opened. */
double meminfo_sample(struct fingerprint *print, const struct sysroot *root, double last_total_mib);
