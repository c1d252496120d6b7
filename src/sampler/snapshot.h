/*
 * Everything that one sample found, ready to serve. It never changes once published. Each table is
 * sorted by index, and each row starts with its index. Fields are named after the MIB's columns.
 *
 * Absent: GAUGE_ABSENT, COUNT_ABSENT, a NULL text, INSTANT_ABSENT. Enumerations and truth values
 * are gauge_t, numbered as in the MIB. Texts are printable ASCII. Instants are clock_now_ns().
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/figure.h"
#include "base/text.h"

#define INSTANT_ABSENT INT64_MIN

enum truth {
    TRUTH_TRUE = 1,
    TRUTH_FALSE,
};

struct row_index {
    uint32_t first, second; /* the second is 0 in a table with one index */
};

static inline int row_index_compare(const struct row_index *a, const struct row_index *b)
{
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

enum table_id {
    TABLE_CPU,      /* struct cpu_row */
    TABLE_NUMA,     /* struct numa_row */
    TABLE_DISTANCE, /* struct distance_row */
    TABLE_RESOURCE, /* struct resource_row */
    TABLE_ALLOC,    /* struct workload_row, and so are the next three */
    TABLE_TASK,
    TABLE_JOB,
    TABLE_NAMESPACE,
    TABLE_TOP,   /* struct top_row */
    TABLE_ALARM, /* struct alarm_row */
    TABLE_COUNT,
};

struct node_row {
    const char *model, *vendor, *arch, *hypervisor;
    gauge_t cpus, cores, sockets, numa_nodes;
    gauge_t performance_cpus, efficiency_cpus, performance_mhz, efficiency_mhz;
    gauge_t hardware_mhz, total_mhz, total_source, usable_mhz;
    gauge_t reservable_cpus;
    const char *reservable_list;
    count_t mhz_seconds;
    gauge_t current_mhz, steal_percent, wait_percent;
};

struct cpu_row {
    struct row_index index;
    gauge_t id, socket, core, numa_node, grade, reservable;
    gauge_t nominal_mhz, nominal_source, max_mhz, current_mhz, busy_percent, l2_kib, l3_kib;
};

struct numa_row {
    struct row_index index;
    const char *cpu_list;
    gauge_t id, cpus, mhz, memory_mib, free_mib;
};

struct distance_row {
    struct row_index index;
    gauge_t distance;
};

struct resource_row {
    struct row_index index;
    const char *name, *units;
    gauge_t total, usable, allocated, allocated_percent, available;
    gauge_t used, used_percent, used_5min, used_peak;
};

/* The groups of figures in a Measured column; bit n of the BITS is 1 << n here. */
enum measured {
    MEASURED_CPU = 1 << 0,
    MEASURED_CPU_MODES = 1 << 1,
    MEASURED_MHZ = 1 << 2,
    MEASURED_THROTTLING = 1 << 3,
    MEASURED_PRESSURE = 1 << 4,
    MEASURED_MEMORY = 1 << 5,
    MEASURED_CPU_RESERVATION = 1 << 6,
    MEASURED_MEM_RESERVATION = 1 << 7,
    MEASURED_FROM_PROCESSES = 1 << 8, /* CPU time is read from /proc: no cgroup counts it */
};

/* The usage columns. CpuTime32 is served from cpu_time_us, and MemOomKills modulo 2^32. */
struct usage {
    gauge_t cpu_millicores, cpu_millicores_5min, cpu_millicores_peak;
    gauge_t cpu_percent, cpu_node_percent;
    gauge_t cpu_mhz, cpu_mhz_5min, cpu_mhz_peak;
    gauge_t cpu_reserved_mhz, cpu_reserved_millicores, cpu_of_reserved_percent;
    gauge_t cpu_limit_millicores, cpu_of_limit_percent;
    gauge_t cpu_throttled_percent, cpu_throttled_5min;
    gauge_t cpu_wait_percent, cpu_wait_5min;
    gauge_t mem_usage_mib, mem_working_set_mib, mem_rss_mib, mem_peak_mib;
    gauge_t mem_reserved_mib, mem_limit_mib;
    const char *cpu_list;
    count_t cpu_time_us, cpu_user_time_us, cpu_system_time_us, cpu_mhz_seconds;
    count_t cpu_periods, cpu_throttled_periods, cpu_throttled_time_us, cpu_wait_time_us;
    count_t mem_oom_kills;
};

/* A task, allocation, job or namespace. What a level does not have is absent. */
struct workload_row {
    struct row_index index;
    const char *name, *id, *cgroup;
    gauge_t kind, job_index;
    gauge_t parts; /* an allocation's Tasks; a job's or namespace's Allocs */
    gauge_t disk_reserved_mib, age_seconds, measured;
    int64_t discontinuity_ns;
    struct usage usage;
};

struct top_row {
    struct row_index index;
    const char *name;
    gauge_t job_index, cpu_mhz_5min, cpu_millicores_5min;
};

/* Numbered as ncAlarmType, where 1 is "other". */
enum alarm_type {
    ALARM_THROTTLED = 2,
    ALARM_WAITING,
    ALARM_OVER_RESERVATION,
    ALARM_MEMORY,
    ALARM_ALLOCATED, /* of a resource; the others are of an allocation */
    ALARM_END,
};

/* Indexed by its type and its subject's own index. */
struct alarm_row {
    struct row_index index;
    const char *subject;
    gauge_t type, value, threshold;
    int64_t since_ns;
};

struct rows {
    const void *first;
    size_t count, row_size;
};

struct snapshot {
    struct node_row node;
    struct rows tables[TABLE_COUNT];

    int64_t taken_ns;
    int64_t interval_ns;
    count_t samples;
    gauge_t sample_cpu_us;
    gauge_t allocs_dropped;
    int64_t allocs_changed_ns;

    struct arena *arena; /* holds all of the above */
    _Atomic unsigned holders;
};

static inline const void *rows_at(const struct rows *rows, size_t position)
{
    return (const char *)rows->first + position * rows->row_size;
}

/* Gives up a hold, from any thread. The last one frees the snapshot. NULL is allowed. */
void snapshot_release(const struct snapshot *snapshot);

/* Numbered as the notifications. */
enum event_type {
    EVENT_ALARM_RAISED = 1,
    EVENT_ALARM_CLEARED,
    EVENT_OOM_KILLED,
    EVENT_TOPOLOGY_CHANGED,
};

/* Something to notify of. It holds all its figures, as its row may be gone when it is sent. */
struct event {
    enum event_type type;
    struct row_index index;  /* of the alarm, or of the allocation that suffered the kill */
    char subject[NAME_SIZE]; /* the alarm's subject, or the allocation's name */
    union {
        struct {
            gauge_t value, threshold;
        } alarm;
        struct {
            count_t kills;
        } oom;
        struct {
            gauge_t cpus, numa_nodes;
        } topology;
    };
};
