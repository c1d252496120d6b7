/* One cgroup's files of figures: where each is, its last reading, and what has grown since. */
#pragma once

#include "cgroup/private.h"
#include "cgroup/usage.h"

#define FROM_PROCESSES MAX_HIERARCHIES
#define METER_TEXT_SIZE 8192

/* When something was last seen to move. */
struct moment {
    int64_t ns;
    uint32_t pass;
};

struct meter {
    count_t metrics[METRIC_COUNT];
    int64_t counted_ns[METRIC_COUNTERS]; /* when each counter's last reading was taken */
    int64_t read_ns;
    struct census *census;
    struct last_use *early; /* what was read since the last sample, if anything */
    uint32_t pass;
    int fds[GROUP_COUNT];
    int16_t sources[GROUP_COUNT]; /* a hierarchy, NO_HIERARCHY or FROM_PROCESSES */
    uint8_t failed;               /* groups whose last reading failed, and is excused once */
    uint8_t newborn;              /* counters that started at 0, and have yet to be read */
    bool inner;                   /* only what the kernel does not sum upward is kept current */

    /* For usage.c, to decide what is worth reading. */
    uint8_t still; /* groups that stood still when it was last measured */
    struct moment stirred, memory_moved;
    uint32_t light_us;    /* CPU time since the files that follow real work were read */
    uint32_t moved_pages; /* the survey's, when it was last found a MiB further */
};

/* One measurement under way. */
struct reading {
    struct tree_entry *entry;
    struct meter *meter;
    count_t before[METRIC_COUNT];
    bool first;       /* the meter was not read in the last sample */
    bool everything;  /* something wrote to the cgroup, so read every file, but keep none open */
    unsigned done;    /* groups that were read */
    unsigned excused; /* groups that failed, whose last figures stand */
    char text[METER_TEXT_SIZE];
};

static inline bool is_read_only_when_busy(enum file_group group)
{
    return group != GROUP_CPU && group != GROUP_MEMORY;
}

void meter_begin(struct reading *reading, struct tree_entry *entry, bool inner);
/* Does nothing for a group that is done. */
void meter_read(struct reading *reading, enum file_group group);
/* Fills all of the usage but "running". */
void meter_end(struct reading *reading, int64_t now_ns, struct cgroup_usage *usage);

/* Between samples: moves the counters on, and keeps their growth for the next one. */
void meter_read_early(struct tree_entry *entry);

void meter_close_file(struct tree_entry *entry, enum file_group group);
bool meter_has_own_oom_kills(const struct tree_entry *entry);
