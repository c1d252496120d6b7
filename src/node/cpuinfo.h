/* /proc/cpuinfo, in the dialects of x86, ARM, POWER, s390, RISC-V, LoongArch, MIPS and SPARC. */
#pragma once

#include "base/cpuset.h"
#include "base/file.h"
#include "base/text.h"

/* An empty text, and a number that is 0, were not there. */
struct cpuinfo {
    char model[NAME_SIZE], vendor[NAME_SIZE]; /* printable */
    bool has_flags, hypervisor_flag;          /* x86 */
    struct cpuinfo_cpu {
        float mhz;              /* on many machines the clock of the moment */
        float static_mhz;       /* s390 */
        uint32_t arm_core_type; /* implementer << 12 | part */
    } cpus[MAX_CPUS];           /* by id */
};

/* Both return a result for the caller to free. The parser cuts up the text. */
struct cpuinfo *cpuinfo_parse(char *text);
struct cpuinfo *cpuinfo_read(const struct sysroot *root);

/* The first CPU's clock in whole MHz if all of them agree within 2%, else unknown. */
double cpuinfo_steady_mhz(const struct cpuinfo *info, const struct cpuset *online);
