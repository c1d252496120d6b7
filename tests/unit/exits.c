/* What a workload uses between its last sample and its end. */
#include "../lib/tree.h"

#define S UINT64_C(1000000)
#define WEB "/system.slice/web@1.service"
#define POD "/kubepods/pod80ea171a-411f-48cf-a603-04bd71a03c1e"
#define CONTAINER POD "/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define NOMAD_TASK(name)                                                                           \
    "/nomad.slice/share.slice/11111111-b9cd-4ec3-1041-ce594a31b272." name ".scope"

#define EACH_WITH_V2(each) for (enum layout each = LAYOUT_HYBRID; (each) <= LAYOUT_V2; (each)++)

static void begin(struct tree *tree, enum layout layout)
{
    tree->watch_exits = true;
    tree_begin(tree, layout, 4, 2000);
}

static const struct usage *only(const struct tree *tree, enum table_id table)
{
    assert_int_equal(tree_count(tree, table), 1);
    return &((const struct workload_row *)tree->snapshot->tables[table].first)->usage;
}

static void a_job_keeps_the_last_use_and_the_kill_is_told(void **state)
{
    struct tree *tree = *state;

    EACH_WITH_V2 (layout) {
        begin(tree, layout);
        tree_put(tree, WEB, .cpu_us = 10 * S, .oom_kills = 2, .procs = "7\n");
        tree_sample(tree, 0);
        uint32_t index = tree_row(tree, TABLE_ALLOC, "web@1.service")->index.first;
        tree_put(tree, WEB, .cpu_us = 13 * S, .oom_kills = 3);
        sampler_read_exits(tree->sampler);
        tree_remove(tree, WEB);
        tree_sample(tree, 5);

        const struct usage *job = only(tree, TABLE_JOB);
        assert_int_equal(tree_count(tree, TABLE_ALLOC), 0);
        assert_int_equal(job->cpu_time_us, 3 * S);
        assert_int_equal(job->cpu_mhz_seconds, 6000);
        assert_int_equal(job->cpu_millicores, 600);
        assert_int_equal(job->cpu_mhz_5min, 1200);
        assert_int_equal(job->mem_oom_kills, 1);
        assert_int_equal(tree->event_count, 1);
        assert_int_equal(tree->events[0].type, EVENT_OOM_KILLED);
        assert_int_equal(tree->events[0].index.first, index);
        assert_int_equal(tree->events[0].oom.kills, 3);
        assert_string_equal(tree->events[0].subject, "web@1.service");

        tree_sample(tree, 5);
        assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, 3 * S);
        assert_int_equal(only(tree, TABLE_JOB)->cpu_millicores, 0);
    }
}

static void a_task_that_ends_counts_for_its_allocation(void **state)
{
    struct tree *tree = *state;

    begin(tree, LAYOUT_V2);
    tree_put(tree, NOMAD_TASK("main"), .procs = "7\n");
    tree_put(tree, NOMAD_TASK("side"), .procs = "8\n");
    tree_sample(tree, 0);
    tree_put(tree, NOMAD_TASK("side"), .cpu_us = S, .oom_kills = 1);
    sampler_read_exits(tree->sampler);
    tree_remove(tree, NOMAD_TASK("side"));
    tree_put(tree, NOMAD_TASK("main"), .cpu_us = 2 * S, .procs = "7\n");
    tree_sample(tree, 5);
    assert_int_equal(only(tree, TABLE_ALLOC)->cpu_time_us, 3 * S);
    assert_int_equal(only(tree, TABLE_ALLOC)->mem_oom_kills, 1);
    assert_int_equal(only(tree, TABLE_JOB)->cpu_millicores, 600);
    assert_int_equal(tree->event_count, 1);
}

static void a_pod_counts_its_ended_container_once(void **state)
{
    struct tree *tree = *state;

    EACH_WITH_V2 (layout) {
        begin(tree, layout);
        tree_put(tree, POD, .procs = "6\n");
        tree_put(tree, CONTAINER, .quota_us = 50000, .procs = "7\n");
        tree_sample(tree, 0);
        tree_put(tree, CONTAINER, .cpu_us = S, .quota_us = 50000, .periods = 20, .oom_kills = 1);
        sampler_read_exits(tree->sampler);
        tree_remove(tree, CONTAINER);
        /* Only v2 sums the kills upward. */
        tree_put(tree, POD, .cpu_us = S, .oom_kills = layout == LAYOUT_V2, .procs = "6\n");
        tree_sample(tree, 5);
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_time_us, S);
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_mhz_seconds, 2000);
        assert_int_equal(only(tree, TABLE_ALLOC)->cpu_periods, 20);
        assert_int_equal(only(tree, TABLE_ALLOC)->mem_oom_kills, 1);
    }
}

static void a_reading_that_comes_too_late_counts_nothing_twice(void **state)
{
    struct tree *tree = *state;

    EACH_WITH_V2 (layout) {
        begin(tree, layout);
        tree_put(tree, WEB, .procs = "7\n");
        tree_sample(tree, 0);
        tree_put(tree, WEB, .cpu_us = S);
        /* Made first, so that it can't get the old one's inodes. */
        tree_put(tree, "/next", .cpu_us = 2 * S, .oom_kills = 1, .procs = "8\n");
        tree_remove(tree, WEB);
        tree_move(tree, "/next", WEB);
        sampler_read_exits(tree->sampler);
        tree_sample(tree, 5);
        assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, 2 * S);
        assert_int_equal(only(tree, TABLE_JOB)->mem_oom_kills, 1);
    }
}

/* In each interval the cgroup goes on, empties and stays, or ends and perhaps returns. */
static void a_job_has_all_the_time_whatever_becomes_of_its_cgroup(void **state)
{
    struct tree *tree = *state;

    random_seed(7);
    EACH_WITH_V2 (layout) {
        uint64_t total_us = 0, cpu_us = 0;
        bool exists = true;

        begin(tree, layout);
        tree_put(tree, WEB, .procs = "7\n");
        tree_sample(tree, 0);
        for (int round = 0; round < 80; round++) {
            uint64_t before_us = random_below(S), after_us = random_below(S);

            if (exists && random_below(3)) {
                total_us += before_us;
                tree_put(tree, WEB, .cpu_us = cpu_us += before_us);
                sampler_read_exits(tree->sampler);
                if (random_below(2)) {
                    tree_remove(tree, WEB);
                    exists = false;
                    cpu_us = 0;
                }
            }
            if (random_below(2)) {
                total_us += after_us;
                tree_put(tree, WEB, .cpu_us = cpu_us += after_us, .procs = "7\n");
                exists = true;
            }
            tree_sample(tree, 1);
            assert_int_equal(only(tree, TABLE_JOB)->cpu_time_us, total_us);
            assert_near(only(tree, TABLE_JOB)->cpu_mhz_seconds, (double)total_us / 500, 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(a_job_keeps_the_last_use_and_the_kill_is_told),
        tree_test(a_task_that_ends_counts_for_its_allocation),
        tree_test(a_pod_counts_its_ended_container_once),
        tree_test(a_reading_that_comes_too_late_counts_nothing_twice),
        tree_test(a_job_has_all_the_time_whatever_becomes_of_its_cgroup),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
