/* One interval's figures for a cgroup or for any sum of them, and the one way of adding them up. */
#pragma once

#include "cgroup/parse.h"

enum figure {
    FIGURE_MILLICORES,
    FIGURE_MHZ,
    FIGURE_MHZ_SECONDS, /* done in the interval */
    FIGURE_THROTTLED_PERCENT,
    FIGURE_THROTTLED_5MIN,
    FIGURE_WAIT_PERCENT,
    FIGURE_WAIT_5MIN,
    FIGURE_USAGE_MIB,
    FIGURE_WORKING_SET_MIB,
    FIGURE_RSS_MIB,
    FIGURE_PEAK_MIB,
    FIGURE_OF_MEMORY_LIMIT_PERCENT,
    FIGURE_LIMIT_MILLICORES,
    FIGURE_LIMIT_MIB,
    FIGURE_RESERVED_MHZ,
    FIGURE_RESERVED_MILLICORES,
    FIGURE_RESERVED_MIB,
    FIGURE_COUNT,
};

struct tally {
    count_t counters[METRIC_COUNTERS]; /* the kernel's readings */
    count_t growth[METRIC_COUNTERS];   /* of those parts that had an earlier one */
    double figures[FIGURE_COUNT];
    double worst_periods, worst_throttled;      /* what FIGURE_THROTTLED_PERCENT is made of */
    uint32_t spoiled_counters, spoiled_figures; /* unknown in a part, and so in the sum */
    bool settling;                              /* see struct cgroup_usage */
    bool from_processes;
    bool has_quota, has_memory_limit; /* in any part */
    bool own_oom_kills_only;          /* as on v1, where they are not summed upward */
};

/* The sum of no parts: everything is unknown until one is added. */
void tally_clear(struct tally *tally);

/* A part that does not bind, such as a finished task, has no say in the limits. */
void tally_add(struct tally *sum, const struct tally *part, bool binds);

/* For a cgroup inside one that was read: adds only what the kernel does not pass upward. */
void tally_add_inner(struct tally *outer, const struct tally *inner);

/* Whether the cgroups above leave that counter's growth out of their own. */
bool tally_stays_inner(enum metric counter, bool own_oom_kills_only);
