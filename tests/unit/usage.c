/* The usage columns, on generated trees of every layout. */
#include "../lib/tree.h"

#include <string.h>

#define S UINT64_C(1000000)
#define SERVICE "/system.slice/web.service"
#define HEX_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define POD "/kubepods/pod80ea171a-411f-48cf-a603-04bd71a03c1e"

static const struct usage *only(const struct tree *tree, enum table_id table)
{
    assert_int_equal(tree_count(tree, table), 1);
    return &((const struct workload_row *)tree->snapshot->tables[table].first)->usage;
}

static const struct usage *sample(struct tree *tree, double seconds)
{
    assert_non_null(tree_sample(tree, seconds));
    return only(tree, TABLE_ALLOC);
}

static const char *container(unsigned number)
{
    return fmt(POD "/%064x", number);
}

static void every_file_is_read_in_its_unit(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        tree_begin(tree, layout, 16, 3000);
        tree_put(tree, SERVICE, .cpu_us = 7, .quota_us = 90000, .cpus = "0");
        sample(tree, 0);
        tree_put(tree, SERVICE, .cpu_us = 7 + 600000, .user_us = 500000, .system_us = 100000,
                 .periods = 10, .throttled = 4, .throttled_us = 139381, .wait_us = 250000,
                 .memory_mib = 100, .inactive_mib = 30, .rss_mib = 50, .peak_mib = 120,
                 .oom_kills = 2, .quota_us = 90000, .limit_mib = 256, .cpus = "0");
        const struct usage *usage = sample(tree, 1);

        assert_int_equal(usage->cpu_time_us, 600007);
        assert_int_equal(usage->cpu_user_time_us, 500000);
        assert_int_equal(usage->cpu_system_time_us, 100000);
        assert_int_equal(usage->cpu_millicores, 600);
        assert_int_equal(usage->cpu_mhz, 1800);
        assert_int_equal(usage->cpu_mhz_seconds, 1800);
        assert_string_equal(usage->cpu_list, "0");
        assert_int_equal(usage->cpu_limit_millicores, 900);
        assert_int_equal(usage->cpu_of_limit_percent, 67);
        assert_int_equal(usage->cpu_throttled_time_us, 139381);
        assert_int_equal(usage->cpu_throttled_percent, 40);
        assert_int_equal(usage->cpu_throttled_5min, 40);
        assert_int_equal(usage->cpu_wait_percent, layout == LAYOUT_V1 ? GAUGE_ABSENT : 25);
        assert_int_equal(usage->mem_usage_mib, 100);
        assert_int_equal(usage->mem_working_set_mib, 70);
        assert_int_equal(usage->mem_rss_mib, 50);
        assert_int_equal(usage->mem_peak_mib, 120);
        assert_int_equal(usage->mem_limit_mib, 256);
        assert_int_equal(usage->mem_oom_kills, 2);
    }
}

static void the_first_sample_has_no_rates_and_no_limit_is_zero(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_put(tree, SERVICE, .cpu_us = 9 * S);
    const struct usage *usage = sample(tree, 0);
    assert_int_equal(usage->cpu_time_us, 9 * S);
    assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, 0);
    assert_int_equal(usage->cpu_mhz_seconds, 0);
    assert_int_equal(usage->cpu_limit_millicores, 0);
    assert_int_equal(usage->mem_limit_mib, 0);
    assert_int_equal(usage->cpu_reserved_mhz, 0);
    assert_int_equal(usage->cpu_millicores, GAUGE_ABSENT);
    assert_int_equal(usage->cpu_mhz_5min, GAUGE_ABSENT);
    assert_int_equal(usage->cpu_throttled_percent, GAUGE_ABSENT);
    usage = sample(tree, 1);
    assert_int_equal(usage->cpu_millicores, 0);
    assert_int_equal(usage->cpu_throttled_percent, 0);
    assert_int_equal(usage->cpu_of_limit_percent, GAUGE_ABSENT);
    assert_int_equal(usage->cpu_of_reserved_percent, GAUGE_ABSENT);
}

static void without_a_clock_only_the_mhz_are_absent(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 0);
    tree_put(tree, SERVICE, .cpu_us = 0);
    sample(tree, 0);
    tree_put(tree, SERVICE, .cpu_us = S);
    const struct usage *usage = sample(tree, 1);
    assert_int_equal(usage->cpu_millicores_5min, 1000);
    assert_int_equal(usage->cpu_mhz, GAUGE_ABSENT);
    assert_true(usage->cpu_mhz_seconds == COUNT_ABSENT);
    tree->scratch->config.node.total_mhz = 8000;
    tree_put(tree, SERVICE, .cpu_us = 2 * S);
    usage = sample(tree, 1);
    assert_int_equal(usage->cpu_mhz, 2000);
    assert_int_equal(usage->cpu_mhz_5min, 2000);
}

static void a_new_clock_leaves_the_past_at_the_old_one(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, SERVICE, .cpu_us = 0);
    sample(tree, 0);
    tree_put(tree, SERVICE, .cpu_us = S);
    assert_int_equal(sample(tree, 1)->cpu_mhz_5min, 2000);
    tree->scratch->config.node.total_mhz = 4000;
    tree_put(tree, SERVICE, .cpu_us = 2 * S);
    const struct usage *usage = sample(tree, 1);
    assert_int_equal(usage->cpu_mhz, 1000);
    assert_int_equal(usage->cpu_mhz_5min, 1500);
    assert_int_equal(usage->cpu_mhz_peak, 2000);
}

static void a_pod_is_read_and_not_summed(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, POD, .cpu_us = 3 * S);
    tree_put(tree, container(1), .cpu_us = S);
    tree_put(tree, container(2), .cpu_us = 2 * S);
    assert_int_equal(sample(tree, 0)->cpu_time_us, 3 * S);
    assert_int_equal(tree_count(tree, TABLE_TASK), 2);
    tree_put(tree, POD, .cpu_us = 5 * S);
    assert_int_equal(sample(tree, 1)->cpu_time_us, 5 * S);
}

static void quiet_sidecars_do_not_hide_throttling(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        tree_begin(tree, layout, 4, 2000);
        tree_put(tree, POD, .cpu_us = 0);
        for (uint64_t periods = 0; periods <= 10; periods += 10) {
            for (unsigned i = 0; i < 5; i++)
                tree_put(tree, container(i), .quota_us = 10000, .periods = periods,
                         .throttled = i == 3 ? periods : 0);
            sample(tree, 1);
        }
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_throttled_percent, 100);
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_periods, 50);
        assert_int_equal(only(tree, TABLE_JOB)->cpu_throttled_5min, 100);
    }
}

static void a_kill_in_a_container_counts_once_for_its_pod(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        tree_begin(tree, layout, 4, 2000);
        tree_put(tree, POD, .cpu_us = 0);
        tree_put(tree, container(1), .cpu_us = 0);
        sample(tree, 0);
        tree_put(tree, POD, .oom_kills = layout == LAYOUT_V2);
        tree_put(tree, container(1), .oom_kills = 1);
        assert_int_equal(sample(tree, 1)->mem_oom_kills, 1);
        assert_int_equal(tree->event_count, 1);
        assert_int_equal(tree->events[0].type, EVENT_OOM_KILLED);
    }
}

static void a_reset_neither_falls_nor_jumps(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_put(tree, SERVICE, .cpu_us = 16405214);
    sample(tree, 0);
    tree_put(tree, SERVICE, .cpu_us = 781274);
    assert_int_equal(sample(tree, 1)->cpu_time_us, 16405214);
    assert_int_equal(only(tree, TABLE_ALLOC)->cpu_millicores, 0);
    tree_put(tree, SERVICE, .cpu_us = 781274 + S);
    assert_int_equal(sample(tree, 1)->cpu_time_us, 16405214 + S);
}

static void a_recreated_cgroup_adds_its_whole_reading(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        tree_begin(tree, layout, 2, 2000);
        tree_put(tree, SERVICE, .cpu_us = 10 * S);
        sample(tree, 0);
        int64_t since_ns = tree_row(tree, TABLE_ALLOC, "web.service")->discontinuity_ns;
        tree_remove(tree, SERVICE);
        tree_put(tree, SERVICE, .cpu_us = 12 * S);
        assert_int_equal(sample(tree, 1)->cpu_time_us, 22 * S);
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_millicores, 2000);
        assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, 12 * S);
        assert_int_equal(tree_row(tree, TABLE_ALLOC, "web.service")->discontinuity_ns, since_ns);
    }
}

static void a_renamed_cgroup_brings_no_new_time(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, "/system.slice/web@1.service", .cpu_us = 500 * S);
    sample(tree, 0);
    tree_move(tree, "/system.slice/web@1.service", "/system.slice/web@2.service");
    assert_int_equal(sample(tree, 1)->cpu_time_us, 500 * S);
    assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, 0);
}

static void the_rate_is_that_of_the_last_interval(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 16, 2500);
    tree_put(tree, SERVICE, .cpu_us = 0);
    sample(tree, 0);
    sample(tree, 3600);
    tree_put(tree, SERVICE, .cpu_us = 10 * S);
    assert_int_equal(sample(tree, 10)->cpu_percent, 100);
    tree_put(tree, SERVICE, .cpu_us = 10 * S + 9600000);
    assert_int_equal(sample(tree, 1)->cpu_percent, 960);
    assert_int_equal(only(tree, TABLE_ALLOC)->cpu_node_percent, 60);
}

static void five_minutes_miss_no_burst(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 3000);
    for (uint64_t second = 0; second < 700; second++) {
        if (second % 30 == 7 || second == 0)
            tree_put(tree, SERVICE, .cpu_us = (second + 23) / 30 * S);
        const struct usage *usage = sample(tree, 1);

        if (second < 310)
            continue;
        assert_int_equal(usage->cpu_mhz_5min, 100);
        assert_int_equal(usage->cpu_mhz_peak, 3000);
        assert_int_equal(only(tree, TABLE_JOB)->cpu_mhz_5min, 100);
    }
    assert_int_equal(sample(tree, 310)->cpu_mhz_peak, 0);
}

static void work_done_does_not_depend_on_the_interval(void **state)
{
    struct tree *tree = *state;

    for (uint64_t step_us = S; step_us <= 2500000; step_us += 1500000) {
        tree_begin(tree, LAYOUT_V2, 2, 2500);
        for (uint64_t used_us = 0; used_us <= 10 * S; used_us += step_us) {
            tree_put(tree, SERVICE, .cpu_us = 77 * S + used_us);
            sample(tree, (double)step_us / 1e6);
        }
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_mhz_seconds, 25000);
    }
}

static void the_clock_is_that_of_its_own_cpus(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 3000);
    scratch_write(tree->scratch, "/sys/devices/system/cpu/cpu1/cpufreq/base_frequency",
                  "1000000\n");
    tree_put(tree, "/system.slice", .cpus = "1");
    tree_put(tree, SERVICE, .cpu_us = 0);
    sample(tree, 0);
    tree_put(tree, SERVICE, .cpu_us = S);
    assert_int_equal(sample(tree, 1)->cpu_mhz, 1000);
    tree_put(tree, "/system.slice", .cpus = "0-1");
    tree_put(tree, SERVICE, .cpu_us = 2 * S);
    assert_int_equal(sample(tree, 1)->cpu_mhz, 2000);
}

static void limits_come_from_ancestors_and_from_cruns_child(void **state)
{
    struct tree *tree = *state;
    const char *scope = "/machine.slice/libpod-" HEX_A ".scope";

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, scope, .cpu_us = S);
    tree_put(tree, fmt("%s/container", scope), .quota_us = 25000, .periods = 8, .throttled = 5,
             .limit_mib = 64);
    const struct usage *usage = sample(tree, 0);
    assert_int_equal(usage->cpu_limit_millicores, 250);
    assert_int_equal(usage->cpu_throttled_periods, 5);
    assert_int_equal(usage->mem_limit_mib, 64);
    tree_put(tree, "/machine.slice", .quota_us = 10000, .limit_mib = 32);
    usage = sample(tree, 1);
    assert_int_equal(usage->cpu_limit_millicores, 100);
    assert_int_equal(usage->mem_limit_mib, 32);
}

static void a_limit_that_tasks_share_counts_once(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        const char *home = layout == LAYOUT_V2 ? "/nomad.slice" : "/nomad";
        const char *names[] = {"main", "proxy"};

        tree_begin(tree, layout, 8, 2000);
        tree_put(tree, home, .quota_us = 150000, .limit_mib = 1000);
        for (size_t i = 0; i < LENGTH(names); i++)
            tree_put(tree,
                     fmt(layout == LAYOUT_V2 ? "%s/share.slice/%s.%s.scope" : "%s/%s.%s", home,
                         "0a1b2c3d-0000-4000-8000-0123456789ab", names[i]),
                     .limit_mib = 300, .procs = "10\n");
        assert_int_equal(sample(tree, 0)->cpu_limit_millicores, 1500);
        assert_int_equal(only(tree, TABLE_ALLOC)->mem_limit_mib, 600);
        tree_put(tree, home, .limit_mib = 400);
        assert_int_equal(sample(tree, 1)->cpu_limit_millicores, 0);
        assert_int_equal(only(tree, TABLE_ALLOC)->mem_limit_mib, 400);
    }
}

static void period_counts_outlast_a_signed_int(void **state)
{
    struct tree *tree = *state;
    const char *file = "/sys/fs/cgroup/cpu" SERVICE "/cpu.stat";

    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_put(tree, SERVICE, .quota_us = 1000, .periods = INT32_MAX);
    sample(tree, 0);
    scratch_write(tree->scratch, file,
                  "nr_periods -2147483639\nnr_throttled 5\nthrottled_time 0\n");
    assert_int_equal(sample(tree, 1)->cpu_periods, INT32_MAX + UINT64_C(10));
    assert_int_equal(only(tree, TABLE_ALLOC)->cpu_throttled_percent, 50);
}

static void a_file_that_stays_broken_is_absent(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, SERVICE, .cpu_us = S, .memory_mib = 5);
    sample(tree, 0);
    scratch_remove(tree->scratch, "/sys/fs/cgroup" SERVICE "/memory.current");
    scratch_write(tree->scratch, "/sys/fs/cgroup" SERVICE "/cpu.max", "junk\n");
    sample(tree, 1);
    const struct usage *usage = sample(tree, 1);
    assert_int_equal(usage->mem_usage_mib, GAUGE_ABSENT);
    assert_int_equal(usage->cpu_limit_millicores, GAUGE_ABSENT);
    assert_int_equal(usage->cpu_time_us, S);
    tree_put(tree, SERVICE, .cpu_us = S, .memory_mib = 6);
    assert_int_equal(sample(tree, 1)->mem_usage_mib, 6);
}

static void a_cgroup_caught_half_made_loses_nothing(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_put(tree, "/system.slice/web@1.service", .memory_mib = 5);
    sample(tree, 0);
    tree_put(tree, "/system.slice/web@2.service", .only = "cpu");
    tree_sample(tree, 1);
    assert_int_equal(only(tree, TABLE_JOB)->mem_working_set_mib, 5);
    tree_put(tree, "/system.slice/web@2.service", .cpu_us = S, .memory_mib = 2);
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "web@2.service")->usage.cpu_time_us, S);
    assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, S);
    assert_int_equal(only(tree, TABLE_JOB)->mem_working_set_mib, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(every_file_is_read_in_its_unit),
        tree_test(the_first_sample_has_no_rates_and_no_limit_is_zero),
        tree_test(without_a_clock_only_the_mhz_are_absent),
        tree_test(a_new_clock_leaves_the_past_at_the_old_one),
        tree_test(a_pod_is_read_and_not_summed),
        tree_test(quiet_sidecars_do_not_hide_throttling),
        tree_test(a_kill_in_a_container_counts_once_for_its_pod),
        tree_test(a_reset_neither_falls_nor_jumps),
        tree_test(a_recreated_cgroup_adds_its_whole_reading),
        tree_test(a_renamed_cgroup_brings_no_new_time),
        tree_test(the_rate_is_that_of_the_last_interval),
        tree_test(five_minutes_miss_no_burst),
        tree_test(work_done_does_not_depend_on_the_interval),
        tree_test(the_clock_is_that_of_its_own_cpus),
        tree_test(limits_come_from_ancestors_and_from_cruns_child),
        tree_test(a_limit_that_tasks_share_counts_once),
        tree_test(period_counts_outlast_a_signed_int),
        tree_test(a_file_that_stays_broken_is_absent),
        tree_test(a_cgroup_caught_half_made_loses_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
