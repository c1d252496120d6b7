/* Trees that are swapped, broken, renamed or claimed anew between two samples. */
#include "../lib/tree.h"

#include <fcntl.h>
#include <stdio.h>

#include "node/node.h"

#define S UINT64_C(1000000)
#define CGROUPS "/sys/fs/cgroup"
#define SERVICE "/system.slice/web.service"

static const struct usage *usage_of(const struct tree *tree, enum table_id table, const char *name)
{
    return &tree_row(tree, table, name)->usage;
}

static const struct usage *sample_service(struct tree *tree)
{
    tree_sample(tree, 1);
    return usage_of(tree, TABLE_ALLOC, "web.service");
}

static void move(struct tree *tree, const char *from, const char *to, unsigned flags)
{
    int root = tree->scratch->root.fd;

    assert_int_equal(renameat2(root, from + 1, root, to + 1, flags), 0);
}

static void a_mount_point_that_is_replaced_is_followed(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        tree_begin(tree, layout, 2, 2000);
        tree_put(tree, SERVICE, .cpu_us = 50 * S, .memory_mib = 5);
        tree_put(tree, "/system.slice/old.service", .cpu_us = S);
        sample_service(tree);
        move(tree, CGROUPS, "/sys/former", 0);
        tree_put(tree, SERVICE, .cpu_us = 51 * S, .memory_mib = 6);
        assert_int_equal(sample_service(tree)->mem_usage_mib, 6);
        assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
        /* Nothing says that these cgroups are new, so their readings are no growth. */
        tree_put(tree, SERVICE, .cpu_us = 52 * S);
        assert_int_equal(sample_service(tree)->cpu_millicores, 1000);
        assert_int_equal(usage_of(tree, TABLE_JOB, "web.service")->cpu_time_us, S);
    }
}

static void a_cgroup_that_is_exchanged_keeps_its_row(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, SERVICE, .cpu_us = 10 * S);
    sample_service(tree);
    scratch_write(tree->scratch, "/staged/cpu.stat", "usage_usec 500000\n");
    move(tree, "/staged", CGROUPS SERVICE, RENAME_EXCHANGE);
    assert_int_equal(sample_service(tree)->cpu_time_us, 10 * S + 500000);
}

static void a_counter_that_comes_back_makes_no_spike(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 16, 2000);
    tree_put(tree, SERVICE, .cpu_us = 0);
    sample_service(tree);
    scratch_remove(tree->scratch, CGROUPS SERVICE "/cpu.stat");
    for (unsigned second = 1; second < 10; second++)
        assert_int_equal(sample_service(tree)->cpu_millicores, GAUGE_ABSENT);
    tree_put(tree, SERVICE, .cpu_us = 10 * S);
    sample_service(tree);
    tree_put(tree, SERVICE, .cpu_us = 11 * S);
    const struct usage *usage = sample_service(tree);
    assert_int_equal(usage->cpu_millicores_5min, 1000);
    assert_int_equal(usage->cpu_millicores_peak, 1000);
}

static void a_missed_reading_bends_no_other_rate(void **state)
{
    static const char *const files[] = {"cpuacct" SERVICE "/cpuacct.usage",
                                        "unified" SERVICE "/cpu.pressure",
                                        "cpu" SERVICE "/cpu.stat"};
    struct tree *tree = *state;

    for (size_t i = 0; i < LENGTH(files); i++) {
        tree_begin(tree, LAYOUT_HYBRID, 2, 2000);
        for (uint64_t second = 0; second < 4; second++) {
            tree_put(tree, SERVICE, .cpu_us = second * S / 2, .wait_us = second * S / 4,
                     .quota_us = 50000, .periods = second * 10, .throttled = second * 4);
            if (second == 2)
                scratch_write(tree->scratch, fmt(CGROUPS "/%s", files[i]), "%s", "");
            const struct usage *usage = sample_service(tree);
            size_t missed = second == 2 ? i : LENGTH(files);

            if (second == 0)
                continue;
            assert_int_equal(usage->cpu_millicores, missed == 0 ? GAUGE_ABSENT : 500);
            assert_int_equal(usage->cpu_wait_percent, missed == 1 ? GAUGE_ABSENT : 25);
            assert_int_equal(usage->cpu_throttled_percent, missed == 2 ? GAUGE_ABSENT : 40);
        }
    }
}

static void an_inner_cgroup_that_becomes_an_allocation_brings_no_old_time(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_put(tree, SERVICE, .cpu_us = 0);
    sample_service(tree);
    tree_put(tree, SERVICE "/pool", .cpu_us = 3600 * S, .memory_mib = 7);
    for (unsigned i = 0; i < 3; i++)
        sample_service(tree);
    globs_add(&tree->scratch->config.sampling.cgroups, SERVICE "/pool");
    tree_sample(tree, 1);
    assert_int_equal(usage_of(tree, TABLE_JOB, SERVICE "/pool")->cpu_time_us, 0);
    assert_int_equal(usage_of(tree, TABLE_ALLOC, SERVICE "/pool")->mem_usage_mib, 7);
}

static void put_process(struct tree *tree, int pid, int own_ticks, int started_ticks)
{
    scratch_write(tree->scratch, fmt("/proc/%d/stat", pid),
                  "%d (a) S 1 1 1 0 -1 0 0 0 0 0 %d 0 0 0 20 0 1 0 %d 0 0\n", pid, own_ticks,
                  started_ticks);
}

/* On pure v1, systemd gives a service a cgroup in the memory hierarchy alone. */
static void a_new_cgroup_without_a_counter_adds_its_new_processes(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_sample(tree, 0);
    scratch_write(tree->scratch, "/proc/uptime", "1000.00 1.00\n");
    put_process(tree, 10, 50, 99950);
    put_process(tree, 5, 90000, 7);
    tree_put(tree, SERVICE, .only = "memory", .procs = "10\n");
    tree_put(tree, "/system.slice/moved.service", .only = "cpu memory", .procs = "5\n");
    sample_service(tree);
    assert_int_equal(usage_of(tree, TABLE_JOB, "web.service")->cpu_time_us, S / 2);
    assert_int_equal(usage_of(tree, TABLE_JOB, "moved.service")->cpu_time_us, 0);
}

static void kills_are_summed_where_the_mount_keeps_them_local(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    scratch_write(tree->scratch, "/proc/self/mountinfo",
                  "30 22 0:30 / " CGROUPS " rw - cgroup2 cgroup2 rw,memory_localevents\n");
    tree_put(tree, SERVICE, .oom_kills = 1);
    tree_put(tree, SERVICE "/pool", .oom_kills = 2);
    assert_int_equal(sample_service(tree)->mem_oom_kills, 3);
}

static void a_name_that_is_a_little_late_costs_its_job_no_time(void **state)
{
    struct tree *tree = *state;

    for (unsigned late_s = 5; late_s <= 500; late_s *= 100) {
        tree_begin(tree, LAYOUT_V2, 2, 2000);
        tree_sample(tree, 0);
        tree_put(tree, fmt("/docker/%064x", late_s), .cpu_us = 3 * S);
        tree_sample(tree, 5);
        scratch_write(tree->scratch, fmt("/var/lib/docker/containers/%064x/config.v2.json", late_s),
                      "{\"Name\":\"/web\"}");
        tree_sample(tree, late_s);
        tree_sample(tree, 1);
        /* Time from long ago would make the job's counters jump. */
        assert_int_equal(usage_of(tree, TABLE_JOB, "web")->cpu_time_us, late_s == 5 ? 3 * S : 0);
        assert_int_equal(usage_of(tree, TABLE_JOB, "web")->cpu_mhz_seconds, late_s == 5 ? 6000 : 0);
    }
}

static void terabytes_in_use_are_exact(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    scratch_write(tree->scratch, "/proc/meminfo",
                  "MemTotal: 4294967296 kB\nMemAvailable: 1073741824 kB\n");
    tree_sample(tree, 0);
    tree_sample(tree, 1);
    assert_int_equal(tree_resource(tree, RESOURCE_MEM)->used, 3 << 20);
    assert_int_equal(tree_resource(tree, RESOURCE_MEM)->used_5min, 3 << 20);
    assert_int_equal(tree_resource(tree, RESOURCE_MEM)->used_peak, 3 << 20);
}

static void cgroups_that_cannot_be_listed_reserve_an_unknown_amount(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    scratch_remove(tree->scratch, CGROUPS);
    tree_sample(tree, 0);
    assert_int_equal(tree_resource(tree, RESOURCE_CPUS)->allocated, GAUGE_ABSENT);
    scratch_mkdir(tree->scratch, CGROUPS);
    tree_sample(tree, 1);
    assert_int_equal(tree_resource(tree, RESOURCE_CPUS)->allocated, 0);
}

static void a_recreated_cgroup_is_young_again(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_HYBRID, 2, 2000);
    tree_put(tree, SERVICE, .cpu_us = S);
    tree_sample(tree, 0);
    tree_sample(tree, 1000);
    assert_true(tree_row(tree, TABLE_ALLOC, "web.service")->age_seconds >= 1000);
    tree_remove(tree, SERVICE);
    tree_put(tree, SERVICE, .cpu_us = S);
    tree_sample(tree, 1);
    assert_true(tree_row(tree, TABLE_ALLOC, "web.service")->age_seconds <= 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(a_mount_point_that_is_replaced_is_followed),
        tree_test(a_cgroup_that_is_exchanged_keeps_its_row),
        tree_test(a_counter_that_comes_back_makes_no_spike),
        tree_test(a_missed_reading_bends_no_other_rate),
        tree_test(an_inner_cgroup_that_becomes_an_allocation_brings_no_old_time),
        tree_test(a_new_cgroup_without_a_counter_adds_its_new_processes),
        tree_test(kills_are_summed_where_the_mount_keeps_them_local),
        tree_test(a_name_that_is_a_little_late_costs_its_job_no_time),
        tree_test(a_recreated_cgroup_is_young_again),
        tree_test(terabytes_in_use_are_exact),
        tree_test(cgroups_that_cannot_be_listed_reserve_an_unknown_amount),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
