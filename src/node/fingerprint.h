/* What the machine is: everything that changes only with its hardware or its drivers. */
#pragma once

#include "node/cpuinfo.h"
#include "node/node.h"

/* The few figures that are read for every sample, to see whether the machine has changed. */
struct outline {
    struct cpuset cpus, numa_nodes; /* online */
    uint64_t cpus_past_limit;
    uint64_t first_max_khz; /* or 0; it appears when the cpufreq driver is loaded */
};

/* What is known of a CPU besides the figures that are published. */
struct cpu_extra {
    double socket_rank; /* from 0, without gaps */
    double nomad_mhz;   /* its clock by Nomad's order of sources */
};

/* What a rule that picks clocks had from SMBIOS, from least to most worth reporting. */
enum smbios_use {
    SMBIOS_NOT_USED,
    SMBIOS_USED,
    SMBIOS_DENIED,
};

struct fingerprint {
    struct outline outline;
    struct node_state state;
    struct cpu_extra *extras; /* in the order of state.cpus */
    double steady_mhz;        /* the clock in cpuinfo, if it is not that of a moment */
    bool has_cpuinfo_clock;
    enum smbios_use nominal_smbios, nomad_smbios;
};

void outline_read(struct outline *outline, const struct sysroot *root);

/* Fills in the state but for its capacity and its load. The previous one may be NULL. */
struct fingerprint *fingerprint_take(const struct sysroot *root, const struct outline *outline,
                                     const struct fingerprint *previous);
void fingerprint_free(struct fingerprint *print);

/* The steps of fingerprint_take(), in order. */
void topology_read(struct fingerprint *print, const struct sysroot *root);
void numa_read(struct fingerprint *print, const struct sysroot *root);
void clocks_read(struct fingerprint *print, const struct sysroot *root);
void grades_read(struct node_state *state, const struct sysroot *root, const struct cpuinfo *info);

/* By the vendor, or by the cpufreq driver where that is unknown. */
bool fingerprint_is_intel(const struct node_state *state, const struct sysroot *root);
/* The words for a source in ncSourceDetail. */
const char *nominal_source_name(enum nominal_source source);
