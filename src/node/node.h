/*
 * The node itself: what it is, what it can give, and how busy it is. A double that is NAN is
 * unknown. Everything belongs to the struct node, and holds until its next sample.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cpuset.h"
#include "base/file.h"
#include "base/source.h"
#include "config/config.h"

/* The enumerations are numbered as in the MIB, where 1 is "other". */
enum cpu_grade {
    GRADE_PERFORMANCE = 2,
    GRADE_EFFICIENCY,
};

enum nominal_source {
    NOMINAL_UNKNOWN = 2,
    NOMINAL_BASE_FREQUENCY,
    NOMINAL_CPPC,
    NOMINAL_BRAND,
    NOMINAL_FREQUENCY_TABLE,
    NOMINAL_MAX_FREQUENCY,
    NOMINAL_CPUINFO,
    NOMINAL_SMBIOS,
};

enum total_source {
    TOTAL_CONFIGURED = 2,
    TOTAL_NOMAD_API,
    TOTAL_NOMAD_RULE,
    TOTAL_HARDWARE,
    TOTAL_UNKNOWN,
};

/* ncResourceTable's index, less 1. */
enum resource {
    RESOURCE_CPUS,    /* millicores */
    RESOURCE_COMPUTE, /* MHz */
    RESOURCE_MEM,     /* MiB */
    RESOURCE_DISK,    /* MiB */
    RESOURCE_COUNT,
};

struct node_cpu {
    unsigned id;
    double socket, core, numa_node;
    enum cpu_grade grade;
    bool reservable;
    double nominal_mhz;
    enum nominal_source nominal_source;
    double max_mhz;
    double l2_kib, l3_kib;
    double share_mhz; /* its share of the total compute: the clock that its time is worth */
    double current_mhz;
    double busy_percent;
};

struct node_numa {
    unsigned id;
    struct cpuset cpus; /* online */
    double mhz;
    double memory_mib, free_mib;
    double *distances; /* to each node, in the order of node_state.numa */
};

struct node_resource {
    double total, usable;
    double used; /* in the last interval for CPU, now for memory and disk */
};

struct node_state {
    char model[NAME_SIZE], vendor[NAME_SIZE], arch[NAME_SIZE]; /* printable; "" if unknown */
    char hypervisor[NAME_SIZE]; /* "none" on bare metal; "" if unknown */
    double cores, sockets;
    double performance_cpus, efficiency_cpus, performance_mhz, efficiency_mhz;
    double hardware_mhz;
    enum total_source total_source;
    struct cpuset online, reservable;

    struct node_cpu *cpus; /* online, by id; none if the machine does not say */
    size_t cpu_count;
    struct node_numa *numa; /* by id */
    size_t numa_count;
    unsigned long topology_changes; /* grows when the online CPUs or NUMA nodes change */

    struct node_resource resources[RESOURCE_COUNT];
    double mhz_seconds; /* from 0 at the first sample; never falls */
    double current_mhz, steal_percent, wait_percent;
};

/* What a scheduler says that the node has, in its own units. */
struct scheduler_totals {
    double total_mhz, usable_mhz;
    struct optional_cpuset reservable_cpus;
    double total_memory_mib, usable_memory_mib;
    double total_disk_mib, usable_disk_mib;
};

/* What the stages to the right know, and the capacity depends on. */
struct node_inputs {
    const char *root_cpu_list;             /* the root cgroup's effective cpuset, or NULL */
    bool nomad_cgroups;                    /* Nomad's parent cgroup exists */
    const struct scheduler_totals *totals; /* from Nomad's API, or NULL */
};

struct node;

/* The sysroot and the sources outlive the node. It reports SOURCE_CPU, _CLOCK, _SMBIOS, _DISK. */
struct node *node_new(const struct sysroot *root, struct sources *sources);
void node_free(struct node *node);

/* Never waits long. The fingerprint is taken again only when the machine has changed. */
const struct node_state *node_sample(struct node *node, const struct node_config *config,
                                     const struct node_inputs *inputs, int64_t now_ns);
