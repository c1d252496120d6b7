#include "tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

#define CGROUPS "/sys/fs/cgroup"
#define MIB UINT64_C(1048576)

static const char *const v1_hierarchies[] = {"cpu", "cpuacct", "cpuset", "memory", "unified"};
static int64_t made_up_ns;

static int64_t made_up_clock(void)
{
    return made_up_ns;
}

int tree_setup(void **state)
{
    struct tree *tree = mem_alloc(1, sizeof *tree);

    *state = tree;
    return scratch_setup((void **)&tree->scratch);
}

void tree_restart(struct tree *tree)
{
    snapshot_release(tree->snapshot);
    if (tree->sampler)
        sampler_free(tree->sampler);
    tree->snapshot = NULL;
    tree->sampler = NULL;
    tree->event_count = 0;
}

int tree_teardown(void **state)
{
    struct tree *tree = *state;

    tree_restart(tree);
    scratch_teardown((void **)&tree->scratch);
    free(tree);
    return 0;
}

static size_t hierarchy_count(const struct tree *tree)
{
    return LENGTH(v1_hierarchies) - (tree->layout == LAYOUT_V1);
}

static void write_mounts(struct tree *tree)
{
    char text[2048] = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n";

    for (size_t i = 0; tree->layout != LAYOUT_V2 && i < hierarchy_count(tree); i++) {
        const char *name = v1_hierarchies[i];
        bool v2 = strcmp(name, "unified") == 0;

        text_format(text + strlen(text), sizeof text - strlen(text),
                    "%zu 22 0:%zu / " CGROUPS "/%s rw shared:1 - %s cgroup rw,%s\n", 30 + i, 30 + i,
                    name, v2 ? "cgroup2" : "cgroup", v2 ? "nsdelegate" : name);
        scratch_mkdir(tree->scratch, fmt(CGROUPS "/%s", name));
    }
    scratch_mkdir(tree->scratch, CGROUPS);
    scratch_write(tree->scratch, "/proc/self/mountinfo", "%s%s", text,
                  tree->layout == LAYOUT_V2 ? "30 22 0:30 / " CGROUPS " rw - cgroup2 cgroup2 rw\n"
                                            : "");
}

void tree_begin(struct tree *tree, enum layout layout, unsigned cpus, unsigned mhz)
{
    tree_restart(tree);
    scratch_mkdir(tree->scratch, "/sys");
    scratch_remove(tree->scratch, "/sys");
    tree->layout = layout;
    made_up_ns = 100000 * NS_PER_S;
    write_mounts(tree);
    scratch_write(tree->scratch, "/proc/meminfo",
                  "MemTotal: 16777216 kB\nMemAvailable: 12582912 kB\n");
    scratch_write(tree->scratch, "/sys/devices/system/cpu/online", "0-%u\n", cpus - 1);
    for (unsigned cpu = 0; cpu < cpus; cpu++) {
        const char *directory = fmt("/sys/devices/system/cpu/cpu%u", cpu);

        scratch_write(tree->scratch, fmt("%s/topology/thread_siblings_list", directory), "%u\n",
                      cpu);
        scratch_write(tree->scratch, fmt("%s/topology/core_siblings_list", directory), "0-%u\n",
                      cpus - 1);
        if (mhz)
            scratch_write(tree->scratch, fmt("%s/cpufreq/base_frequency", directory), "%u000\n",
                          mhz);
    }
}

struct place {
    struct tree *tree;
    char directory[PATH_MAX];
};

#define PUT(place, file, ...)                                                                      \
    scratch_write((place)->tree->scratch, fmt("%s/%s", (place)->directory, file), __VA_ARGS__)
#define U "%" PRIu64 "\n"

static void put_unified(struct place *place, const struct fake *fake)
{
    PUT(place, "cpu.stat", "usage_usec " U "user_usec " U "system_usec " U "%s", fake->cpu_us,
        fake->user_us, fake->system_us,
        place->tree->layout == LAYOUT_V2
            ? fmt("nr_periods " U "nr_throttled " U "throttled_usec " U, fake->periods,
                  fake->throttled, fake->throttled_us)
            : "");
    if (place->tree->watch_exits)
        PUT(place, "cgroup.events", "populated %d\n", fake->procs != NULL);
    PUT(place, "cpu.pressure",
        "some avg10=0.00 avg60=0.00 avg300=0.00 total=" U
        "full avg10=0.00 avg60=0.00 avg300=0.00 total=0\n",
        fake->wait_us);
}

static void put_v2(struct place *place, const struct fake *fake)
{
    put_unified(place, fake);
    PUT(place, "cpu.max", "%s 100000\n", fake->quota_us ? fmt("%" PRIu64, fake->quota_us) : "max");
    PUT(place, "cpu.weight", U, fake->weight ? fake->weight : 100);
    PUT(place, "memory.current", U, fake->memory_mib * MIB);
    PUT(place, "memory.peak", U, fake->peak_mib * MIB);
    PUT(place, "memory.max", "%s\n",
        fake->limit_mib ? fmt("%" PRIu64, fake->limit_mib * MIB) : "max");
    PUT(place, "memory.stat", "anon " U "inactive_anon 1\ninactive_file " U, fake->rss_mib * MIB,
        fake->inactive_mib * MIB);
    PUT(place, "memory.events", "low 0\noom 0\noom_kill " U "oom_group_kill 0\n", fake->oom_kills);
    if (fake->cpus) {
        PUT(place, "cpuset.cpus", "%s\n", fake->cpus);
        PUT(place, "cpuset.cpus.effective", "%s\n", fake->cpus);
    }
}

static void put_cpu(struct place *place, const struct fake *fake)
{
    PUT(place, "cpu.stat", "nr_periods " U "nr_throttled " U "throttled_time " U, fake->periods,
        fake->throttled, fake->throttled_us * 1000);
    PUT(place, "cpu.cfs_quota_us", "%s\n", fake->quota_us ? fmt("%" PRIu64, fake->quota_us) : "-1");
    PUT(place, "cpu.cfs_period_us", "100000\n");
    PUT(place, "cpu.shares", U, fake->shares ? fake->shares : 1024);
}

static void put_cpuacct(struct place *place, const struct fake *fake)
{
    PUT(place, "cpuacct.usage", U, fake->cpu_us * 1000);
    PUT(place, "cpuacct.stat", "user " U "system " U, fake->user_us / 10000,
        fake->system_us / 10000);
}

static void put_cpuset(struct place *place, const struct fake *fake)
{
    if (fake->cpus)
        PUT(place, "cpuset.effective_cpus", "%s\n", fake->cpus);
}

static void put_memory(struct place *place, const struct fake *fake)
{
    PUT(place, "memory.usage_in_bytes", U, fake->memory_mib * MIB);
    PUT(place, "memory.max_usage_in_bytes", U, fake->peak_mib * MIB);
    PUT(place, "memory.limit_in_bytes", U,
        fake->limit_mib ? fake->limit_mib * MIB : UINT64_C(9223372036854771712));
    PUT(place, "memory.stat", "rss 1\ninactive_file 1\ntotal_rss " U "total_inactive_file " U,
        fake->rss_mib * MIB, fake->inactive_mib * MIB);
    PUT(place, "memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill " U,
        fake->oom_kills);
}

void tree_write(struct tree *tree, const char *path, const struct fake *fake)
{
    static void (*const writers[])(struct place *, const struct fake *) = {
        put_cpu, put_cpuacct, put_cpuset, put_memory, put_unified};
    bool v2 = tree->layout == LAYOUT_V2;
    struct place place = {.tree = tree};
    char own_path[PATH_MAX];
    char procs[1024];
    char cpus[1024];
    struct fake own = *fake;

    /* The arguments may come from fmt(), whose texts do not last through all of this. */
    text_format(own_path, sizeof own_path, "%s", path);
    text_format(procs, sizeof procs, "%s", fake->procs ? fake->procs : "");
    if (fake->cpus && text_format(cpus, sizeof cpus, "%s", fake->cpus))
        own.cpus = cpus;
    for (size_t i = 0; i < (v2 ? 1 : hierarchy_count(tree)); i++) {
        if (!v2 && own.only && !strstr(fmt(" %s ", own.only), fmt(" %s ", v1_hierarchies[i])))
            continue;
        text_format(place.directory, sizeof place.directory, CGROUPS "/%s/%s",
                    v2 ? "" : v1_hierarchies[i], own_path);
        PUT(&place, "cgroup.procs", "%s", procs);
        (v2 ? put_v2 : writers[i])(&place, &own);
    }
}

void tree_remove(struct tree *tree, const char *path)
{
    bool v2 = tree->layout == LAYOUT_V2;

    for (size_t i = 0; i < (v2 ? 1 : hierarchy_count(tree)); i++) {
        const char *directory = fmt("sys/fs/cgroup/%s/%s", v2 ? "" : v1_hierarchies[i], path);

        if (faccessat(tree->scratch->root.fd, directory, F_OK, 0) == 0)
            scratch_remove(tree->scratch, directory);
    }
}

void tree_move(struct tree *tree, const char *from, const char *to)
{
    bool v2 = tree->layout == LAYOUT_V2;
    int root = tree->scratch->root.fd;

    for (size_t i = 0; i < (v2 ? 1 : hierarchy_count(tree)); i++) {
        const char *mount = fmt("sys/fs/cgroup/%s", v2 ? "" : v1_hierarchies[i]);

        assert_int_equal(renameat(root, fmt("%s/%s", mount, from), root, fmt("%s/%s", mount, to)),
                         0);
    }
}

static void keep_event(void *context, const struct event *event)
{
    struct tree *tree = context;

    if (tree->event_count < TREE_MAX_EVENTS)
        tree->events[tree->event_count] = *event;
    tree->event_count++;
}

const struct snapshot *tree_sample(struct tree *tree, double seconds)
{
    struct sampler_options options = {&tree->scratch->root, &tree->scratch->sources, made_up_clock,
                                      keep_event, tree};

    made_up_ns += (int64_t)(seconds * (double)NS_PER_S + 0.5);
    if (!tree->sampler) {
        tree->sampler = sampler_new(&options, &tree->scratch->config);
        if (tree->watch_exits)
            assert_true(sampler_watch_exits(tree->sampler) >= 0);
    }
    sampler_configure(tree->sampler, &tree->scratch->config);
    snapshot_release(tree->snapshot);
    return tree->snapshot = sampler_sample(tree->sampler);
}

size_t tree_count(const struct tree *tree, enum table_id table)
{
    return tree->snapshot->tables[table].count;
}

const struct workload_row *tree_find(const struct tree *tree, enum table_id table, const char *name)
{
    for (size_t i = 0; i < tree_count(tree, table); i++) {
        const struct workload_row *row = rows_at(&tree->snapshot->tables[table], i);

        if (strcmp(row->name, name) == 0)
            return row;
    }
    return NULL;
}

const struct workload_row *tree_row(const struct tree *tree, enum table_id table, const char *name)
{
    const struct workload_row *row = tree_find(tree, table, name);

    if (row)
        return row;
    for (size_t i = 0; i < tree_count(tree, table); i++)
        print_error(
            "there is: %s\n",
            ((const struct workload_row *)rows_at(&tree->snapshot->tables[table], i))->name);
    fail_msg("no row is named %s", name);
    abort();
}

const struct resource_row *tree_resource(const struct tree *tree, int resource)
{
    return rows_at(&tree->snapshot->tables[TABLE_RESOURCE], (size_t)resource);
}
