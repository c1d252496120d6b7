/* Names for ARM cores, which the kernel gives only as numbers. */
#pragma once

#include "node/cpuinfo.h"

/* Sets the vendor and the model, such as "Cortex-A55 + Cortex-A76", if the CPUs are ARM's. */
void arm_name_cores(struct cpuinfo *info);
