/* Counters and means against simple models, on seeded random histories. */
#include "../lib/tree.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sampler/series.h"

#define TICK_NS (100 * NS_PER_MS)
#define TICKS 20000
#define WINDOW_TICKS 3000
#define BUCKET_TICKS 100

/* The model keeps the rate of every tenth of a second. */
static void means_and_peaks_match_a_full_record(void **state)
{
    static double rates[TICKS];

    (void)state;
    random_seed(7);
    for (unsigned round = 0; round < 30; round++) {
        struct series sums = {0};
        struct series peaks = {0};
        int64_t start = (int64_t)random_below(1000);
        uint64_t longest = round % 3 == 0 ? 10 : round % 3 == 1 ? 200 : 4000;

        for (int64_t from = start, until;
             (until = from + 1 + (int64_t)random_below(longest)) < TICKS; from = until) {
            double rate = random_below(4) ? 0 : (double)random_below(64000);
            int64_t closed = until / BUCKET_TICKS * BUCKET_TICKS;
            bool full = closed - WINDOW_TICKS >= start;
            int64_t first = full ? closed - WINDOW_TICKS : start;
            int64_t last = full ? closed : until;
            double sum = 0;
            double peak = 0;

            for (int64_t tick = from; tick < until; tick++)
                rates[tick] = rate;
            series_add(&sums, from * TICK_NS, until * TICK_NS, rate * (double)(until - from) / 10);
            series_raise(&peaks, from * TICK_NS, until * TICK_NS, rate);
            for (int64_t tick = first; tick < last; tick++)
                sum += rates[tick];
            for (int64_t tick = first > start ? first - 1 : first; tick < until; tick++)
                peak = fmax(peak, rates[tick]);
            assert_near(series_per_second(&sums), sum / (double)(last - first), 0.1);
            assert_near(series_peak(&peaks), peak, 0);
        }
        series_free(&sums);
        series_free(&peaks);
    }
}

struct instance {
    bool exists;
    uint64_t reading_us, expected_us;
};

/* One random event in an instance's life. Returns the CPU time that a sample can see it add. */
static uint64_t disturb(struct tree *tree, const char *path, struct instance *instance)
{
    uint64_t event = random_below(10);
    uint64_t used_us = random_below(3) ? random_below(500000) : 0;

    if (instance->exists && event <= 1) {
        tree_remove(tree, path);
        instance->reading_us = 0;
        if (event == 0) {
            *instance = (struct instance){0};
            return 0;
        }
    } else if (instance->exists && event == 2) {
        instance->reading_us /= 2;
        used_us = 0;
    }
    instance->exists = true;
    instance->reading_us += used_us;
    instance->expected_us += used_us;
    tree_put(tree, path, .cpu_us = instance->reading_us);
    return used_us;
}

static void counters_match_a_model_through_churn_and_resets(void **state)
{
    struct tree *tree = *state;

    random_seed(11);
    EACH_LAYOUT (layout) {
        struct instance instances[4] = {0};
        uint64_t job_us = 0;

        tree_begin(tree, layout, 2, 2000);
        tree_put(tree, "/system.slice/web@idle.service", .cpu_us = 12345);
        tree_sample(tree, 0);
        for (unsigned step = 0; step < 80; step++) {
            uint64_t step_us = 0;
            char path[64];

            for (size_t i = 0; i < LENGTH(instances); i++) {
                text_format(path, sizeof path, "/system.slice/web@%zu.service", i);
                step_us += disturb(tree, path, &instances[i]);
            }
            tree_sample(tree, 1);
            const struct usage *job = &tree_row(tree, TABLE_JOB, "web@.service")->usage;
            assert_int_equal(job->cpu_time_us, job_us += step_us);
            assert_near(job->cpu_millicores, (double)step_us / 1000, 0.51);
            assert_near(job->cpu_millicores_5min, (double)job_us / 1000 / (step + 1), 0.51);
            assert_near(job->cpu_mhz_seconds, (double)job_us / 500, 0.51);
            for (size_t i = 0; i < LENGTH(instances); i++) {
                const struct workload_row *row =
                    tree_find(tree, TABLE_ALLOC, fmt("web@%zu.service", i));

                assert_int_equal(row != NULL, instances[i].exists);
                assert_true(!row || row->usage.cpu_time_us == instances[i].expected_us);
            }
        }
    }
}

#define REPLACED "/sys/fs/cgroup/system.slice/web@1.service/memory.current"

static void changes_that_inotify_lost_are_found(void **state)
{
    struct tree *tree = *state;
    uint64_t queue_length = 0;
    struct sysroot machine;

    assert_true(sysroot_open(&machine, NULL));
    assert_true(file_read_u64(&machine, &queue_length, "/proc/sys/fs/inotify/max_queued_events"));
    sysroot_close(&machine);
    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, "/system.slice/web@1.service", .cpu_us = 7);
    tree_put(tree, "/system.slice/web@2.service", .cpu_us = 7);
    tree_sample(tree, 0);
    /* Equal events in a row are merged, so take turns. */
    int files[2];
    for (int i = 0; i < 2; i++)
        files[i] = openat(tree->scratch->root.fd, fmt("sys/fs/cgroup/noise%d", i),
                          O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    for (uint64_t i = 0; i < queue_length; i++)
        assert_int_equal(pwrite(files[i % 2], "x", 1, 0), 1);
    close(files[0]);
    close(files[1]);

    tree_put(tree, "/system.slice/web@1.service", .cpu_us = 7, .quota_us = 50000);
    tree_put(tree, "/system.slice/web@3.service", .cpu_us = 900);
    tree_remove(tree, "/system.slice/web@2.service");
    scratch_remove(tree->scratch, REPLACED);
    scratch_write(tree->scratch, REPLACED, "1048576\n");
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "web@1.service")->usage.mem_usage_mib, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 2);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "web@1.service")->usage.cpu_limit_millicores, 500);
    assert_int_equal(tree_row(tree, TABLE_JOB, "web@.service")->usage.cpu_time_us, 900);
}

#define RAW_EXEC "/nomad/0a1b2c3d-0000-4000-8000-0123456789ab.main"

static void put_process(struct tree *tree, int pid, int parent, int own, int reaped, int started)
{
    scratch_write(tree->scratch, fmt("/proc/%d/stat", pid),
                  "%d (a) 1 (b) S %d 1 1 0 -1 0 0 0 0 0 %d 0 %d 0 20 0 1 0 %d 0 0\n", pid, parent,
                  own, reaped, started);
}

static count_t sample_processes(struct tree *tree, const char *procs)
{
    tree_put(tree, RAW_EXEC, .only = "cpu memory", .procs = procs);
    tree_sample(tree, 1);
    const struct workload_row *row = tree_row(tree, TABLE_ALLOC, "0a1b2c3d-000");
    assert_true(row->measured & MEASURED_FROM_PROCESSES);
    return row->usage.cpu_time_us / 10000;
}

static void processes_are_counted_once_whoever_reaps_them(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 16, 2000);
    scratch_write(tree->scratch, "/proc/uptime", "100.00 1.00\n");
    put_process(tree, 10, 1, 0, 0, 5000);
    assert_int_equal(sample_processes(tree, "10\n"), 0);
    /* Sixteen children of 0.5 s that no sample saw. */
    put_process(tree, 10, 1, 0, 800, 5000);
    assert_int_equal(sample_processes(tree, "10\n"), 800);
    /* A child and a grandchild that are seen, are zombies for a while, and are then reaped. */
    put_process(tree, 11, 10, 30, 0, 10050);
    put_process(tree, 12, 11, 20, 0, 10050);
    assert_int_equal(sample_processes(tree, "12\n10\n11\n"), 850);
    assert_int_equal(sample_processes(tree, "10\n"), 850);
    put_process(tree, 10, 1, 0, 860, 5000);
    assert_int_equal(sample_processes(tree, "10\n"), 860);
    /* One that is moved in brings no history, and one that init reaps takes none away. */
    put_process(tree, 5, 1, 90000, 0, 7);
    assert_int_equal(sample_processes(tree, "5\n10\n"), 860);
    put_process(tree, 10, 1, 40, 860, 5000);
    assert_int_equal(sample_processes(tree, "10\n"), 900);
    assert_int_equal(sample_processes(tree, ""), 900);
}

static void a_sample_without_descriptors_is_made_up_for(void **state)
{
    struct tree *tree = *state;
    struct rlimit limit;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, "/system.slice/web@1.service", .cpu_us = 0, .quota_us = 50000);
    tree_sample(tree, 0);
    tree_put(tree, "/system.slice/web@1.service", .cpu_us = 1000000, .quota_us = 60000);
    tree_put(tree, "/system.slice/web@2.service", .cpu_us = 500000);
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, limit.rlim_max}), 0);
    const struct snapshot *skipped = tree_sample(tree, 1);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
    assert_null(skipped);
    tree_sample(tree, 1);
    const struct usage *usage = &tree_row(tree, TABLE_ALLOC, "web@1.service")->usage;
    assert_int_equal(usage->cpu_millicores, 500);
    assert_int_equal(usage->cpu_limit_millicores, 600);
    assert_int_equal(tree_row(tree, TABLE_JOB, "web@.service")->usage.cpu_time_us, 1500000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_and_peaks_match_a_full_record),
        tree_test(counters_match_a_model_through_churn_and_resets),
        tree_test(changes_that_inotify_lost_are_found),
        tree_test(processes_are_counted_once_whoever_reaps_them),
        tree_test(a_sample_without_descriptors_is_made_up_for),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
