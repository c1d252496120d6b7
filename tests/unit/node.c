/* Made-up machines: their clocks, capacity, load and disk. */
#include "../lib/support.h"

#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "node/amd.h"
#include "node/disk.h"
#include "node/sysfs.h"

#define CPU(name, id) fmt(SYSFS_CPUS "/cpu%u/%s", id, name)
#define COMPUTE resources[RESOURCE_COMPUTE]

/* Arrays give the first four CPUs, then the rest. A total of 0 is unknown. */
static const struct machine {
    const char *name, *online;
    double hardware, nomad;
    unsigned base[2], max[2], cppc;
    uint16_t smbios[2];
    const char *driver, *cpuinfo, *nodes;
} machines[] = {
    {"intel", "0-3", 8400, 8400, .base = {2100999}, .max = {3000000}, .nodes = "0"},
    {"hybrid", "0-7", 14400, 14400, .base = {2100000, 1500000}, .nodes = "0"},
    {"hybrid without SMT", "0-7", 27600, 27600, .base = {3700000, 3200000}, .nodes = "0"},
    {"acpi", "0-3", 9800, 9800, .max = {3529052}, .cppc = 2450, .driver = "acpi-cpufreq",
     .nodes = "0"},
    {"amd-pstate", "0-3", 9800, 14116, .max = {3529052}, .cppc = 2450, .driver = "amd-pstate-epp",
     .nodes = "0"},
    {"sparse NUMA", "0-3", 8400, 8400, .base = {2100000}, .nodes = "0,2,8"},
    {"big.LITTLE", "0-5", 9264, 9264, .max = {1416000, 1800000}, .nodes = "0"},
    {"SMBIOS only", "0-3", 10400, 10400, .smbios = {2600}, .nodes = "0"},
    {"no NUMA", "0-3", 8400, 12000, .base = {2100000}, .max = {3000000}},
    {"no clock", "0-3", 0, 0, .nodes = "0"},
    {"CPPC only", "0-3", 10400, 10400, .cppc = 2600, .nodes = "0"},
    {"QEMU", "0-1", 2194, 4000, .smbios = {2000}, .nodes = "0",
     .cpuinfo = "cpu MHz : 1097.5\nflags : fpu hypervisor"},
    {"two speeds", "0-7", 20000, 16000, .smbios = {2000, 3000}, .nodes = "0",
     .cpuinfo = "cpu MHz : 2500"},
    {"two nodes", "0-3", 11996, 11996, .cpuinfo = "cpu MHz : 2999.998", .nodes = "0-1"},
    {"hole", "0,3-5", 8000, 8000, .base = {2000000, 2000000}, .nodes = "0"},
    {"hole, no NUMA", "0,3-5", 8000, 8000, .base = {2000000, 2000000}},
    {"brand", "0-31", 67200, 96000, .max = {3000000, 3000000}, .nodes = "0",
     .cpuinfo = "model name : Xeon @ 2.10GHz"},
};

static void build(struct scratch *scratch, const struct machine *machine)
{
    uint8_t table[2][28] = {{4, 26, [24] = 0x41}, {4, 26, [24] = 0x41}};
    char cpuinfo[4096] = "";
    struct cpuset online;

    cpuset_parse(&online, machine->online);
    scratch_write(scratch, SYSFS_CPUS "/online", "%s\n", machine->online);
    if (machine->nodes)
        scratch_write(scratch, SYSFS_NODES "/online", "%s\n", machine->nodes);
    CPUSET_FOREACH (id, &online) {
        size_t used = strlen(cpuinfo);

        scratch_write(scratch, CPU("topology/physical_package_id", id), "%d", id > 3);
        scratch_write(scratch, CPU("cpufreq/base_frequency", id), "%u", machine->base[id > 3]);
        scratch_write(scratch, CPU("cpufreq/cpuinfo_max_freq", id), "%u", machine->max[id > 3]);
        scratch_write(scratch, CPU("acpi_cppc/nominal_freq", id), "%u", machine->cppc);
        if (machine->driver)
            scratch_write(scratch, CPU("cpufreq/scaling_driver", id), "%s", machine->driver);
        text_format(cpuinfo + used, sizeof cpuinfo - used, "processor : %u\n%s\n\n", id,
                    machine->cpuinfo ? machine->cpuinfo : "");
    }
    scratch_write(scratch, "/proc/cpuinfo", "%s", cpuinfo);
    for (size_t i = 0; i < 2; i++) {
        table[i][22] = (uint8_t)machine->smbios[i];
        table[i][23] = (uint8_t)(machine->smbios[i] >> 8);
    }
    scratch_write_bytes(scratch, "/sys/firmware/dmi/tables/DMI", table,
                        sizeof table[0] * (machine->smbios[1] ? 2 : 1));
}

static struct node *start(struct scratch *scratch, const struct machine *machine)
{
    build(scratch, machine);
    return node_new(&scratch->root, &scratch->sources);
}

static const struct node_state *sample(struct scratch *scratch, struct node *node,
                                       struct node_inputs inputs)
{
    static int64_t now_ns;

    return node_sample(node, &scratch->config.node, &inputs, now_ns += 100 * NS_PER_MS);
}

#define SAMPLE(...) sample(*state, node, (struct node_inputs){__VA_ARGS__})

static void totals_follow_both_rules(void **state)
{
    for (size_t i = 0; i < LENGTH(machines); i++) {
        struct node *node = start(*state, &machines[i]);

        print_message("# %s\n", machines[i].name);
        assert_near(known_or(SAMPLE(0)->COMPUTE.total, 0), machines[i].hardware, 0);
        assert_near(known_or(SAMPLE(.nomad_cgroups = true)->COMPUTE.total, 0), machines[i].nomad,
                    0);
        assert_near(SAMPLE(0)->efficiency_cpus, 0, 0);
        node_free(node);
        scratch_remove(*state, "/sys");
    }
}

static void overrides_come_before_the_scheduler(void **state)
{
    struct node_config *config = &((struct scratch *)*state)->config.node;
    struct scheduler_totals totals = {9000, 18446744073709551016.0, {0}, 1000, 900, 500, 400};
    struct node *node = start(*state, &machines[0]);

    assert_near(SAMPLE(.totals = &totals)->COMPUTE.usable, 0, 0);
    assert_near(SAMPLE(.totals = &totals)->resources[RESOURCE_MEM].usable, 900, 0);
    assert_near(SAMPLE(.root_cpu_list = "1-2")->COMPUTE.usable, 4200, 0);
    config->reserved_mhz = 9000;
    assert_near(SAMPLE(0)->COMPUTE.usable, 0, 0);
    config->reserved_mhz = 500;
    config->reserved_cpus = (struct optional_cpuset){true, {{1}}};
    assert_near(SAMPLE(0)->COMPUTE.usable, 5800, 0);
    config->total_mhz = 5000;
    config->reserved_disk_mib = 50;
    assert_near(SAMPLE(.totals = &totals)->COMPUTE.usable, 3250, 0);
    assert_near(SAMPLE(.totals = &totals)->resources[RESOURCE_DISK].usable, 450, 0);
    config->reservable_cpus = (struct optional_cpuset){true, {{7}}};
    assert_near(SAMPLE(0)->COMPUTE.usable, 2000, 0);
    node_free(node);
}

static void distances_go_by_position(void **state)
{
    struct node *node = start(*state, &machines[5]);

    scratch_write(*state, SYSFS_NODES "/node8/distance", "30 20 10\n");
    assert_int_equal(SAMPLE(0)->numa_count, 3);
    assert_near(SAMPLE(0)->numa[2].distances[1], 20, 0);
    node_free(node);
}

static void load_stays_in_range_through_hotplug_and_dips(void **state)
{
    struct node *node = start(*state, &machines[0]);
    double last = 0;
    unsigned busy = 0;

    random_seed(1);
    for (unsigned round = 0; round < 200; round++) {
        unsigned highest = (unsigned)random_below(4);

        busy += (unsigned)random_below(14);
        scratch_write(*state, SYSFS_CPUS "/online", "0-%u\n", highest);
        scratch_write(*state, "/proc/stat", "cpu0 %u 0 0 %u %u\ncpu1 %u 0 0 0\n", busy, round,
                      (unsigned)random_below(50), (unsigned)random_below(1000));
        const struct node_state *now = SAMPLE(0);
        assert_near(now->COMPUTE.total, 2100 * (highest + 1), 0);
        assert_near(now->mhz_seconds - last, 210, 210.001);
        if (round > 0)
            assert_near(now->cpus[0].busy_percent, 50, 50);
        last = now->mhz_seconds;
    }
    assert_true(last > 0);
    node_free(node);
}

static void a_shortage_of_descriptors_loses_nothing(void **state)
{
    struct node *node = start(*state, &machines[0]);
    struct rlimit limit;

    scratch_write(*state, "/proc/stat", "cpu0 0 0 0 0\n");
    SAMPLE(0);
    scratch_write(*state, "/proc/stat", "cpu0 10 0 0 10\n");
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
    double total = SAMPLE(0)->COMPUTE.total;
    setrlimit(RLIMIT_NOFILE, &limit);
    assert_near(total, 8400, 0);
    const struct node_state *now = SAMPLE(0);
    assert_near(now->COMPUTE.used, 1050, 0.001);
    assert_near(now->mhz_seconds, 210, 0.001);
    assert_int_equal(now->topology_changes, 0);
    node_free(node);
}

static void cpus_past_the_limit_are_counted(void **state)
{
    struct scratch *scratch = *state;
    struct node *node = start(scratch, &machines[0]);

    scratch_write(scratch, SYSFS_CPUS "/online", "0-3,8191-8200\n");
    assert_int_equal(SAMPLE(0)->cpu_count, 5);
    struct source source = source_get(&scratch->sources, SOURCE_CPU);
    assert_non_null(text_after(source.detail, "9 CPUs"));
    node_free(node);
}

static struct {
    uint32_t highest_leaf, topology_eax;
    int dense_cpu;
} amd;

static void made_up_cpuid(uint32_t *registers)
{
    registers[1] = sched_getcpu() == amd.dense_cpu ? 0x10000002 : 2;
    registers[0] = registers[0] == 0x80000000 ? amd.highest_leaf : amd.topology_eax;
}

static void each_cpu_of_an_amd_hybrid_is_asked(void **state)
{
    struct cpuset cpus = {0};
    cpu_set_t before;
    cpu_set_t after;

    (void)state;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    for (unsigned id = 0; id < CPU_SETSIZE; id++)
        if (CPU_ISSET(id, &before))
            cpuset_add(&cpus, id);
    amd.highest_leaf = 0x80000028;
    amd.topology_eax = 0x60000001;
    CPUSET_FOREACH (id, &cpus) {
        amd.dense_cpu = (int)id;
        struct cpuset dense = amd_dense_cpus(&cpus, made_up_cpuid);

        assert_int_equal(cpuset_count(&dense), 1);
        assert_true(cpuset_has(&dense, id));
    }
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));

    /* The type means nothing without the leaf, or without the flag of a hybrid. */
    amd.highest_leaf = 0x80000023;
    struct cpuset old = amd_dense_cpus(&cpus, made_up_cpuid);
    amd.highest_leaf = 0x80000028;
    amd.topology_eax = 1;
    struct cpuset uniform = amd_dense_cpus(&cpus, made_up_cpuid);
    assert_int_equal(cpuset_count(&old) + cpuset_count(&uniform), 0);
}

static sem_t answers;

static int slow_statvfs(const char *path, struct statvfs *result)
{
    (void)path;
    *result = (struct statvfs){.f_frsize = 1 << 20, .f_blocks = 100, .f_bfree = 60};
    return sem_wait(&answers);
}

static void a_dead_mount_is_not_served_stale(void **state)
{
    struct scratch *scratch = *state;
    struct disk *disk = disk_new(&scratch->root, &scratch->sources, slow_statvfs);

    sem_init(&answers, 0, 1);
    assert_near(disk_sample(disk, "/data", 0).used, 40, 0);
    assert_near(disk_sample(disk, "/data", NS_PER_S).total, 100, 0);
    assert_true(isnan(disk_sample(disk, "/data", 5 * NS_PER_S).total));
    assert_int_equal(source_get(&scratch->sources, SOURCE_DISK).state, SOURCE_FAILED);
    disk_free(disk);
    sem_post(&answers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(totals_follow_both_rules),
        scratch_test(overrides_come_before_the_scheduler),
        scratch_test(distances_go_by_position),
        scratch_test(load_stays_in_range_through_hotplug_and_dips),
        scratch_test(a_shortage_of_descriptors_loses_nothing),
        scratch_test(cpus_past_the_limit_are_counted),
        cmocka_unit_test(each_cpu_of_an_amd_hybrid_is_asked),
        scratch_test(a_dead_mount_is_not_served_stale),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
