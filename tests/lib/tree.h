/* A generated machine with cgroups, sampled on made-up time. */
#pragma once

#include "support.h"

#include "sampler/sampler.h"

enum layout {
    LAYOUT_V1,     /* cpu, cpuacct, cpuset and memory, each mounted apart */
    LAYOUT_HYBRID, /* the same, and a v2 tree without controllers */
    LAYOUT_V2,
};

#define EACH_LAYOUT(each) for (enum layout each = LAYOUT_V1; (each) <= LAYOUT_V2; (each)++)

#define TREE_MAX_EVENTS 64

struct tree {
    struct scratch *scratch;
    enum layout layout;
    bool watch_exits;        /* as the subagent does; the test then calls sampler_read_exits() */
    struct sampler *sampler; /* made by the first tree_sample(), from scratch->config */
    const struct snapshot *snapshot; /* the last one */
    struct event events[TREE_MAX_EVENTS];
    size_t event_count; /* may pass the array's size */
};

/* What a cgroup's files say. Zero is no use and no limit; both versions' units are derived. */
struct fake {
    uint64_t cpu_us, user_us, system_us;
    uint64_t periods, throttled, throttled_us, wait_us;
    uint64_t memory_mib, inactive_mib, rss_mib, peak_mib, oom_kills;
    uint64_t quota_us; /* of 100000 */
    uint64_t shares, weight, limit_mib;
    const char *cpus;  /* NULL leaves it to the parent */
    const char *procs; /* "12\n13\n" */
    const char *only;  /* the v1 or hybrid hierarchies to write, such as "cpu memory"; NULL: all */
};

/* cmocka fixtures: the state is a struct tree. */
int tree_setup(void **state);
int tree_teardown(void **state);
#define tree_test(test) cmocka_unit_test_setup_teardown(test, tree_setup, tree_teardown)

/* Starts afresh with this layout and that many CPUs; with 0 MHz they have no known clock. */
void tree_begin(struct tree *tree, enum layout layout, unsigned cpus, unsigned mhz);

/* Makes or rewrites a cgroup: tree_put(tree, "/a/b", .cpu_us = 5). Those above it get no files. */
#define tree_put(tree, path, ...) tree_write(tree, path, &(struct fake){__VA_ARGS__})
void tree_write(struct tree *tree, const char *path, const struct fake *fake);
void tree_remove(struct tree *tree, const char *path);
void tree_move(struct tree *tree, const char *from, const char *to);

/* Lets that much made-up time pass, and samples. Changes to scratch->config take effect. */
const struct snapshot *tree_sample(struct tree *tree, double seconds);
/* Ends the sampler, as a restart of the subagent does. */
void tree_restart(struct tree *tree);

size_t tree_count(const struct tree *tree, enum table_id table);
/* The task, allocation, job or namespace of that name; tree_row() fails the test if there is none.
 */
const struct workload_row *tree_find(const struct tree *tree, enum table_id table,
                                     const char *name);
const struct workload_row *tree_row(const struct tree *tree, enum table_id table, const char *name);
/* The resource's row; the argument is an enum resource. */
const struct resource_row *tree_resource(const struct tree *tree, int resource);
