/* One line per object. A number, once given, is never changed: tests/data/mib.txt holds them. */
#include "mib/objects.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

#include "base/kind.h"
#include "node/node.h"

/* Where the usage columns' numbers start in the tables of jobs and namespaces. */
#define SUMMARY_CPU_BASE 100
#define SUMMARY_MEM_BASE 200

static const char *const truth_labels[] = {[TRUTH_TRUE] = "true", [TRUTH_FALSE] = "false"};

static const char *const grade_labels[] = {
    [1] = "other",
    [GRADE_PERFORMANCE] = "performance",
    [GRADE_EFFICIENCY] = "efficiency",
};

static const char *const nominal_source_labels[] = {
    [1] = "other",
    [NOMINAL_UNKNOWN] = "unknown",
    [NOMINAL_BASE_FREQUENCY] = "baseFrequency",
    [NOMINAL_CPPC] = "cppc",
    [NOMINAL_BRAND] = "brand",
    [NOMINAL_FREQUENCY_TABLE] = "frequencyTable",
    [NOMINAL_MAX_FREQUENCY] = "maxFrequency",
    [NOMINAL_CPUINFO] = "cpuinfo",
    [NOMINAL_SMBIOS] = "smbios",
};

static const char *const total_source_labels[] = {
    [1] = "other",
    [TOTAL_CONFIGURED] = "configured",
    [TOTAL_NOMAD_API] = "nomadApi",
    [TOTAL_NOMAD_RULE] = "nomadRule",
    [TOTAL_HARDWARE] = "hardware",
    [TOTAL_UNKNOWN] = "unknown",
};

static const char *const measured_labels[] = {
    "cpu",
    "cpuModes",
    "mhz",
    "throttling",
    "pressure",
    "memory",
    "cpuReservation",
    "memReservation",
    "fromProcesses",
};

static const char *const alarm_type_labels[] = {
    [1] = "other",
    [ALARM_THROTTLED] = "throttled",
    [ALARM_WAITING] = "waiting",
    [ALARM_OVER_RESERVATION] = "overReservation",
    [ALARM_MEMORY] = "memory",
    [ALARM_ALLOCATED] = "allocated",
};

static const char *const health_labels[] = {
    [HEALTH_OK] = "ok",
    [HEALTH_DEGRADED] = "degraded",
    [HEALTH_STALLED] = "stalled",
};

static const char *const source_state_labels[] = {
    [1] = "other",
    [SOURCE_OK] = "ok",
    [SOURCE_UNUSED] = "unused",
    [SOURCE_UNAVAILABLE] = "unavailable",
    [SOURCE_FAILED] = "failed",
};

#define ENUMERATION(labels) MIB_INTEGER, STORED_GAUGE, labels, LENGTH(labels)

static const struct mib_syntax gauge = {MIB_GAUGE, STORED_GAUGE, NULL, 0};
static const struct mib_syntax integer = {MIB_INTEGER, STORED_GAUGE, NULL, 0};
static const struct mib_syntax text = {MIB_OCTETS, STORED_TEXT, NULL, 0};
static const struct mib_syntax counter64 = {MIB_COUNTER64, STORED_COUNT, NULL, 0};
static const struct mib_syntax counter32 = {MIB_COUNTER32, STORED_COUNT32, NULL, 0};
static const struct mib_syntax counter32_ms = {MIB_COUNTER32, STORED_US_AS_MS, NULL, 0};
static const struct mib_syntax timestamp = {MIB_TIMETICKS, STORED_TIMESTAMP, NULL, 0};
static const struct mib_syntax truth = {ENUMERATION(truth_labels)};
static const struct mib_syntax grade = {ENUMERATION(grade_labels)};
static const struct mib_syntax nominal_source = {ENUMERATION(nominal_source_labels)};
static const struct mib_syntax total_source = {ENUMERATION(total_source_labels)};
static const struct mib_syntax kind = {ENUMERATION(kind_names)};
static const struct mib_syntax alarm_type = {ENUMERATION(alarm_type_labels)};
static const struct mib_syntax health = {ENUMERATION(health_labels)};
static const struct mib_syntax source_state = {ENUMERATION(source_state_labels)};
static const struct mib_syntax measured = {MIB_OCTETS, STORED_BITS, measured_labels,
                                           LENGTH(measured_labels)};

#define FIELD(row, field) offsetof(struct row##_row, field), false
#define USAGE(field) offsetof(struct workload_row, usage.field), false
#define SUMMARY(field) offsetof(struct workload_row, usage.field), true

static const struct mib_column node_scalars[] = {
    {1, "Model", &text, FIELD(node, model)},
    {2, "Vendor", &text, FIELD(node, vendor)},
    {3, "Arch", &text, FIELD(node, arch)},
    {4, "Hypervisor", &text, FIELD(node, hypervisor)},
    {5, "Cpus", &gauge, FIELD(node, cpus)},
    {6, "Cores", &gauge, FIELD(node, cores)},
    {7, "Sockets", &gauge, FIELD(node, sockets)},
    {8, "NumaNodes", &gauge, FIELD(node, numa_nodes)},
    {9, "PerformanceCpus", &gauge, FIELD(node, performance_cpus)},
    {10, "EfficiencyCpus", &gauge, FIELD(node, efficiency_cpus)},
    {11, "PerformanceMHz", &gauge, FIELD(node, performance_mhz)},
    {12, "EfficiencyMHz", &gauge, FIELD(node, efficiency_mhz)},
    {13, "HardwareMHz", &gauge, FIELD(node, hardware_mhz)},
    {14, "TotalMHz", &gauge, FIELD(node, total_mhz)},
    {15, "TotalSource", &total_source, FIELD(node, total_source)},
    {16, "UsableMHz", &gauge, FIELD(node, usable_mhz)},
    {17, "ReservableCpus", &gauge, FIELD(node, reservable_cpus)},
    {18, "ReservableList", &text, FIELD(node, reservable_list)},
    {19, "MHzSeconds", &counter64, FIELD(node, mhz_seconds)},
    {20, "CurrentMHz", &gauge, FIELD(node, current_mhz)},
    {21, "StealPercent", &gauge, FIELD(node, steal_percent)},
    {22, "WaitPercent", &gauge, FIELD(node, wait_percent)},
    {0},
};

static const struct mib_column cpu_columns[] = {
    {2, "Id", &gauge, FIELD(cpu, id)},
    {3, "Socket", &gauge, FIELD(cpu, socket)},
    {4, "Core", &gauge, FIELD(cpu, core)},
    {5, "NumaNode", &gauge, FIELD(cpu, numa_node)},
    {6, "Grade", &grade, FIELD(cpu, grade)},
    {7, "Reservable", &truth, FIELD(cpu, reservable)},
    {8, "NominalMHz", &gauge, FIELD(cpu, nominal_mhz)},
    {9, "NominalSource", &nominal_source, FIELD(cpu, nominal_source)},
    {10, "MaxMHz", &gauge, FIELD(cpu, max_mhz)},
    {11, "CurrentMHz", &gauge, FIELD(cpu, current_mhz)},
    {12, "BusyPercent", &gauge, FIELD(cpu, busy_percent)},
    {13, "L2KiB", &gauge, FIELD(cpu, l2_kib)},
    {14, "L3KiB", &gauge, FIELD(cpu, l3_kib)},
    {0},
};

static const struct mib_column numa_columns[] = {
    {2, "Id", &gauge, FIELD(numa, id)},
    {3, "Cpus", &gauge, FIELD(numa, cpus)},
    {4, "CpuList", &text, FIELD(numa, cpu_list)},
    {5, "MHz", &gauge, FIELD(numa, mhz)},
    {6, "MemoryMiB", &gauge, FIELD(numa, memory_mib)},
    {7, "FreeMiB", &gauge, FIELD(numa, free_mib)},
    {0},
};

static const struct mib_column distance_columns[] = {
    {3, "Distance", &gauge, FIELD(distance, distance)},
    {0},
};

static const struct mib_column resource_columns[] = {
    {2, "Name", &text, FIELD(resource, name)},
    {3, "Units", &text, FIELD(resource, units)},
    {4, "Total", &gauge, FIELD(resource, total)},
    {5, "Usable", &gauge, FIELD(resource, usable)},
    {6, "Allocated", &gauge, FIELD(resource, allocated)},
    {7, "AllocatedPercent", &gauge, FIELD(resource, allocated_percent)},
    {8, "Available", &gauge, FIELD(resource, available)},
    {9, "Used", &gauge, FIELD(resource, used)},
    {10, "UsedPercent", &gauge, FIELD(resource, used_percent)},
    {11, "Used5Min", &gauge, FIELD(resource, used_5min)},
    {12, "UsedPeak", &gauge, FIELD(resource, used_peak)},
    {0},
};

static const struct mib_column alloc_columns[] = {
    {2, "Name", &text, FIELD(workload, name)},
    {3, "Kind", &kind, FIELD(workload, kind)},
    {4, "Id", &text, FIELD(workload, id)},
    {5, "Cgroup", &text, FIELD(workload, cgroup)},
    {6, "JobIndex", &integer, FIELD(workload, job_index)},
    {7, "Tasks", &gauge, FIELD(workload, parts)},
    {8, "DiskReservedMiB", &gauge, FIELD(workload, disk_reserved_mib)},
    {9, "AgeSeconds", &gauge, FIELD(workload, age_seconds)},
    {10, "DiscontinuityTime", &timestamp, FIELD(workload, discontinuity_ns)},
    {11, "Measured", &measured, FIELD(workload, measured)},
    {0},
};

static const struct mib_column task_columns[] = {
    {2, "Name", &text, FIELD(workload, name)},
    {3, "Cgroup", &text, FIELD(workload, cgroup)},
    {4, "DiscontinuityTime", &timestamp, FIELD(workload, discontinuity_ns)},
    {5, "Measured", &measured, FIELD(workload, measured)},
    {0},
};

/* Of namespaces too. */
static const struct mib_column job_columns[] = {
    {2, "Name", &text, FIELD(workload, name)},
    {3, "Kind", &kind, FIELD(workload, kind)},
    {4, "Allocs", &gauge, FIELD(workload, parts)},
    {5, "DiscontinuityTime", &timestamp, FIELD(workload, discontinuity_ns)},
    {0},
};

static const struct mib_column cpu_usage[] = {
    {1, "CpuName", &text, FIELD(workload, name)},
    {2, "CpuMillicores", &gauge, SUMMARY(cpu_millicores)},
    {3, "CpuMillicores5Min", &gauge, SUMMARY(cpu_millicores_5min)},
    {4, "CpuMillicoresPeak", &gauge, SUMMARY(cpu_millicores_peak)},
    {5, "CpuPercent", &gauge, USAGE(cpu_percent)},
    {6, "CpuNodePercent", &gauge, USAGE(cpu_node_percent)},
    {7, "CpuMHz", &gauge, SUMMARY(cpu_mhz)},
    {8, "CpuMHz5Min", &gauge, SUMMARY(cpu_mhz_5min)},
    {9, "CpuMHzPeak", &gauge, SUMMARY(cpu_mhz_peak)},
    {10, "CpuReservedMHz", &gauge, SUMMARY(cpu_reserved_mhz)},
    {11, "CpuReservedMillicores", &gauge, SUMMARY(cpu_reserved_millicores)},
    {12, "CpuOfReservedPercent", &gauge, SUMMARY(cpu_of_reserved_percent)},
    {13, "CpuLimitMillicores", &gauge, USAGE(cpu_limit_millicores)},
    {14, "CpuOfLimitPercent", &gauge, USAGE(cpu_of_limit_percent)},
    {15, "CpuList", &text, USAGE(cpu_list)},
    {16, "CpuTime", &counter64, SUMMARY(cpu_time_us)},
    {17, "CpuUserTime", &counter64, USAGE(cpu_user_time_us)},
    {18, "CpuSystemTime", &counter64, USAGE(cpu_system_time_us)},
    {19, "CpuTime32", &counter32_ms, SUMMARY(cpu_time_us)},
    {20, "CpuMHzSeconds", &counter64, SUMMARY(cpu_mhz_seconds)},
    {21, "CpuPeriods", &counter64, USAGE(cpu_periods)},
    {22, "CpuThrottledPeriods", &counter64, USAGE(cpu_throttled_periods)},
    {23, "CpuThrottledTime", &counter64, USAGE(cpu_throttled_time_us)},
    {24, "CpuThrottledPercent", &gauge, USAGE(cpu_throttled_percent)},
    {25, "CpuThrottled5Min", &gauge, SUMMARY(cpu_throttled_5min)},
    {26, "CpuWaitTime", &counter64, USAGE(cpu_wait_time_us)},
    {27, "CpuWaitPercent", &gauge, USAGE(cpu_wait_percent)},
    {28, "CpuWait5Min", &gauge, SUMMARY(cpu_wait_5min)},
    {0},
};

static const struct mib_column mem_usage[] = {
    {1, "MemName", &text, FIELD(workload, name)},
    {2, "MemUsageMiB", &gauge, USAGE(mem_usage_mib)},
    {3, "MemWorkingSetMiB", &gauge, SUMMARY(mem_working_set_mib)},
    {4, "MemRssMiB", &gauge, USAGE(mem_rss_mib)},
    {5, "MemPeakMiB", &gauge, USAGE(mem_peak_mib)},
    {6, "MemReservedMiB", &gauge, SUMMARY(mem_reserved_mib)},
    {7, "MemLimitMiB", &gauge, USAGE(mem_limit_mib)},
    {8, "MemOomKills", &counter32, SUMMARY(mem_oom_kills)},
    {0},
};

static const struct mib_column top_columns[] = {
    {2, "Name", &text, FIELD(top, name)},
    {3, "JobIndex", &integer, FIELD(top, job_index)},
    {4, "CpuMHz5Min", &gauge, FIELD(top, cpu_mhz_5min)},
    {5, "CpuMillicores5Min", &gauge, FIELD(top, cpu_millicores_5min)},
    {0},
};

static const struct mib_column alarm_columns[] = {
    {3, "Type", &alarm_type, FIELD(alarm, type)},
    {4, "Subject", &text, FIELD(alarm, subject)},
    {5, "Value", &gauge, FIELD(alarm, value)},
    {6, "Threshold", &gauge, FIELD(alarm, threshold)},
    {7, "Since", &timestamp, FIELD(alarm, since_ns)},
    {0},
};

static const struct mib_column agent_scalars[] = {
    {1, "Health", &health, FIELD(agent, health)},
    {2, "Version", &text, FIELD(agent, version)},
    {3, "IntervalMs", &gauge, FIELD(agent, interval_ms)},
    {4, "SampleAgeMs", &gauge, FIELD(agent, sample_age_ms)},
    {5, "SampleCpuUs", &gauge, FIELD(agent, sample_cpu_us)},
    {6, "Samples", &counter32, FIELD(agent, samples)},
    {7, "Allocs", &gauge, FIELD(agent, allocs)},
    {8, "AllocsDropped", &gauge, FIELD(agent, allocs_dropped)},
    {9, "AllocsLastChange", &timestamp, FIELD(agent, allocs_changed_ns)},
    {10, "Alarms", &gauge, FIELD(agent, alarms)},
    {11, "NotificationsDropped", &counter32, FIELD(agent, notifications_dropped)},
    {0},
};

static const struct mib_column source_columns[] = {
    {2, "Name", &text, FIELD(source, name)},
    {3, "State", &source_state, FIELD(source, state)},
    {4, "AgeSeconds", &gauge, FIELD(source, age_seconds)},
    {5, "Detail", &text, FIELD(source, detail)},
    {0},
};

/* In OID order. */
// clang-format off
static const struct mib_table tables[] = {
    {"ncNode", BRANCH_NODE, 0, ROWS_NODE, "ncNode", node_scalars, {NULL}, false},
    {"ncCpuTable", BRANCH_TOPOLOGY, 1, TABLE_CPU, "ncCpu", cpu_columns, {"ncCpuIndex"}, false},
    {"ncNumaTable", BRANCH_TOPOLOGY, 2, TABLE_NUMA, "ncNuma", numa_columns, {"ncNumaIndex"}, false},
    {"ncNumaDistanceTable", BRANCH_TOPOLOGY, 3, TABLE_DISTANCE, "ncNuma", distance_columns,
     {"ncNumaFromIndex", "ncNumaToIndex"}, false},
    {"ncResourceTable", BRANCH_CAPACITY, 1, TABLE_RESOURCE, "ncResource", resource_columns,
     {"ncResourceIndex"}, false},
    {"ncAllocTable", BRANCH_ALLOCS, 1, TABLE_ALLOC, "ncAlloc", alloc_columns,
     {"ncAllocIndex"}, false},
    {"ncAllocCpuTable", BRANCH_ALLOCS, 2, TABLE_ALLOC, "ncAlloc", cpu_usage,
     {"ncAllocIndex"}, false},
    {"ncAllocMemTable", BRANCH_ALLOCS, 3, TABLE_ALLOC, "ncAlloc", mem_usage,
     {"ncAllocIndex"}, false},
    {"ncTaskTable", BRANCH_TASKS, 1, TABLE_TASK, "ncTask", task_columns,
     {"ncAllocIndex", "ncTaskIndex"}, false},
    {"ncTaskCpuTable", BRANCH_TASKS, 2, TABLE_TASK, "ncTask", cpu_usage,
     {"ncAllocIndex", "ncTaskIndex"}, false},
    {"ncTaskMemTable", BRANCH_TASKS, 3, TABLE_TASK, "ncTask", mem_usage,
     {"ncAllocIndex", "ncTaskIndex"}, false},
    {"ncJobTable", BRANCH_JOBS, 1, TABLE_JOB, "ncJob", job_columns, {"ncJobIndex"}, true},
    {"ncNamespaceTable", BRANCH_JOBS, 2, TABLE_NAMESPACE, "ncNamespace", job_columns,
     {"ncNamespaceIndex"}, true},
    {"ncTopTable", BRANCH_JOBS, 3, TABLE_TOP, "ncTop", top_columns, {"ncTopRank"}, false},
    {"ncAlarmTable", BRANCH_ALARMS, 1, TABLE_ALARM, "ncAlarm", alarm_columns,
     {"ncAlarmTypeIndex", "ncAlarmSubjectIndex"}, false},
    {"ncAgent", BRANCH_AGENT, 0, ROWS_AGENT, "ncAgent", agent_scalars, {NULL}, false},
    {"ncSourceTable", BRANCH_AGENT, 100, ROWS_SOURCES, "ncSource", source_columns,
     {"ncSourceIndex"}, false},
};
// clang-format on

static struct mib_catalog catalog;

static void add_object(const struct mib_table *table, const struct mib_column *column,
                       uint32_t number)
{
    assert(catalog.count < MIB_MAX_OBJECTS);
    struct mib_object *object = &catalog.objects[catalog.count];

    text_format(object->name, sizeof object->name, "%s%s", table->prefix, column->name);
    object->oid = table->number ? (struct mib_oid){{table->branch, table->number, 1, number}, 4}
                                : (struct mib_oid){{table->branch, number}, 2};
    object->syntax = column->syntax;
    object->table = table;
    object->offset = column->offset;
    while (object->index_count < MIB_MAX_INDEXES && table->indexes[object->index_count])
        object->index_count++;
    catalog.keys[catalog.count++] = mib_key(object->oid.arcs, object->oid.length);
}

static void add_summary(const struct mib_table *table, const struct mib_column *usage,
                        uint32_t base)
{
    for (const struct mib_column *column = usage; column->name; column++)
        if (column->in_summary)
            add_object(table, column, base + column->number);
}

static void build_catalog(void)
{
    for (const struct mib_table *table = tables; table < tables + LENGTH(tables); table++) {
        for (const struct mib_column *column = table->columns; column->name; column++)
            add_object(table, column, column->number);
        if (table->with_summary) {
            add_summary(table, cpu_usage, SUMMARY_CPU_BASE);
            add_summary(table, mem_usage, SUMMARY_MEM_BASE);
        }
    }
}

const struct mib_catalog *mib_catalog(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, build_catalog);
    return &catalog;
}

const struct mib_object *mib_find(const char *name)
{
    const struct mib_catalog *all = mib_catalog();

    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->objects[i].name, name) == 0)
            return &all->objects[i];
    return NULL;
}

const char *mib_label(const struct mib_syntax *syntax, uint64_t number)
{
    return number < syntax->label_count ? syntax->labels[number] : NULL;
}
