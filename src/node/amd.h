/* AMD's hybrids (Zen 5 with Zen 5c), whose types of core show only in each CPU's own CPUID. */
#pragma once

#include <stdint.h>

#include "base/cpuset.h"

/* Executes CPUID on the calling thread's CPU, with EAX, EBX, ECX and EDX in and out. */
typedef void cpuid_fn(uint32_t *registers);

/* Those of the CPUs that say they are dense cores. One that this process may not run on is not. */
struct cpuset amd_dense_cpus(const struct cpuset *cpus, cpuid_fn *cpuid);
