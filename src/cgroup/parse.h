/* The text of cgroup v1's and v2's files, as one set of figures in one set of units. */
#pragma once

#include <stdbool.h>

#include "base/figure.h"

/* Those before METRIC_COUNTERS are the kernel's counters. */
enum metric {
    METRIC_CPU_US,
    METRIC_USER_US,
    METRIC_SYSTEM_US,
    METRIC_PERIODS,
    METRIC_THROTTLED_PERIODS,
    METRIC_THROTTLED_US,
    METRIC_WAIT_US,
    METRIC_OOM_KILLS,
    METRIC_COUNTERS,
    METRIC_MEMORY_BYTES = METRIC_COUNTERS,
    METRIC_INACTIVE_FILE_BYTES,
    METRIC_RSS_BYTES,
    METRIC_PEAK_BYTES,
    METRIC_INHERITED_LIMIT_BYTES, /* v1 only */
    METRIC_COUNT,
};

/* What is read together. On v2 the first three are one file. */
enum file_group {
    GROUP_CPU,
    GROUP_MODES,
    GROUP_THROTTLE,
    GROUP_PRESSURE,
    GROUP_MEMORY,
    GROUP_MEMORY_DETAIL,
    GROUP_MEMORY_PEAK,
    GROUP_OOM,
    GROUP_COUNT,
};

const char *parse_file_of(enum file_group group, bool v2);
enum file_group parse_group_of(enum metric metric);

/* Sets each of the group's metrics, to COUNT_ABSENT if the text lacks it. */
void parse_group(enum file_group group, bool v2, const char *text,
                 count_t metrics[static METRIC_COUNT]);

/* These give 0 for no limit, and NAN for a text that makes no sense. */
double parse_quota_millicores(const char *quota, const char *period);
double parse_memory_limit_mib(const char *text);
double limit_mib_of(count_t bytes);

struct process_times {
    uint64_t parent;
    uint64_t started_ticks;
    uint64_t own_ticks[2];    /* user, system */
    uint64_t reaped_ticks[2]; /* of the children that it has waited for */
};

/* From /proc/PID/stat. */
bool parse_process_times(const char *text, struct process_times *times);

uint64_t ticks_to_us(uint64_t ticks);
