/* How busy the CPUs are, from /proc/stat and the kernel's pressure figures. */
#pragma once

#include "node/node.h"

struct cpu_ticks {
    uint64_t busy, idle, steal; /* idle includes iowait */
};

/* Starts zeroed. */
struct load {
    struct cpu_history *history; /* by CPU id, so that it lasts through hotplug */
    size_t history_count;
    char *text;
    size_t text_size;
    uint64_t readings; /* of /proc/stat */
    int64_t read_ns;
    double mhz_seconds;

    bool has_pressure;
    uint64_t pressure_us;
    int64_t pressure_ns;
};

/* Reads a line of /proc/stat. False if it is not about one CPU. */
bool load_parse_line(const char *line, unsigned *id, struct cpu_ticks *ticks);

/* The CPUs' shares must be set. False if /proc/stat could not be read. */
bool load_sample(struct load *load, struct node_state *state, const struct sysroot *root,
                 int64_t now_ns);
void load_release(struct load *load);
