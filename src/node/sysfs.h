/* The forms that figures take in sysfs. A figure that cannot be read is unknown. */
#pragma once

#include "base/cpuset.h"
#include "base/figure.h"
#include "base/file.h"

#define SYSFS_CPUS "/sys/devices/system/cpu"
#define SYSFS_NODES "/sys/devices/system/node"

static inline double known_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

/* Firmware writes 0, or all ones, for a clock that it does not know. */
static inline double plausible_mhz(double mhz)
{
    return mhz >= 1 && mhz < 20000 ? mhz : UNKNOWN;
}

/* Cuts the trailing blanks off, and returns where the leading ones end. */
char *trim_blanks(char *text);

/* The hexadecimal form of a set: "00000001,0000ff00". */
bool sysfs_parse_mask(struct cpuset *set, const char *text);

/* Reads a set: as a list if the file's name ends in "list", else as a mask. */
bool sysfs_read_set(const struct sysroot *root, struct cpuset *set, const char *path);
/* The numbers of a directory's entries that are named like "cpu12". */
void sysfs_list_numbered(const struct sysroot *root, struct cpuset *set, const char *directory,
                         const char *prefix);

/* These take the name of a file below a CPU's directory. The second makes kHz whole MHz. */
double sysfs_cpu_number(const struct sysroot *root, unsigned cpu, const char *name);
double sysfs_cpu_mhz(const struct sysroot *root, unsigned cpu, const char *name);
