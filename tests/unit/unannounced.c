/*
 * The kernel's figures change with no inotify event, and a file is read only if it can have
 * changed. Each test changes files in that way, and sees that no figure is late.
 */
#include "../lib/tree.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define SERVICE "/system.slice/web.service"
#define MIB UINT64_C(1048576)

/* Through a second name, of which the watch on the cgroup's directory hears nothing. */
static void change(struct tree *tree, const char *hierarchy, const char *file, const char *text)
{
    int root = tree->scratch->root.fd;

    assert_int_equal(
        linkat(root, fmt("sys/fs/cgroup/%s" SERVICE "/%s", hierarchy, file), root, "alias", 0), 0);
    int fd = openat(root, "alias", O_WRONLY | O_TRUNC | O_CLOEXEC);
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
    close(fd);
    unlinkat(root, "alias", 0);
}

static void set_cpu(struct tree *tree, uint64_t cpu_us)
{
    change(tree, "cpuacct", "cpuacct.usage", fmt("%" PRIu64 "\n", cpu_us * 1000));
}

static void set_pages(struct tree *tree, uint64_t rss_mib, uint64_t inactive_mib)
{
    change(tree, "memory", "memory.stat",
           fmt("total_rss %" PRIu64 "\ntotal_inactive_file %" PRIu64 "\n", rss_mib * MIB,
               inactive_mib * MIB));
}

static void set_node(struct tree *tree, unsigned activated, unsigned lazily_freed, unsigned kills)
{
    scratch_write(tree->scratch, "/proc/vmstat",
                  "pgactivate %u\npgdeactivate 7\npglazyfree %u\noom_kill %u\n", activated,
                  lazily_freed, kills);
}

static const struct usage *sample(struct tree *tree)
{
    tree_sample(tree, 5);
    return &tree_row(tree, TABLE_ALLOC, "web.service")->usage;
}

/* 100 MiB in use, and asleep for long enough that its other files are left alone. */
static void begin(struct tree *tree, uint64_t rss_mib)
{
    tree_begin(tree, LAYOUT_HYBRID, 2, 2000);
    set_node(tree, 0, 0, 0);
    tree_put(tree, SERVICE, .memory_mib = 100, .rss_mib = rss_mib, .inactive_mib = 100 - rss_mib,
             .peak_mib = 100, .procs = "7\n");
    for (int i = 0; i < 4; i++)
        assert_int_equal(sample(tree)->mem_working_set_mib, rss_mib);
}

static void an_idle_cgroups_cache_that_others_use_shows_at_once(void **state)
{
    struct tree *tree = *state;

    begin(tree, 40);
    set_pages(tree, 40, 10);
    assert_int_equal(sample(tree)->mem_working_set_mib, 40); /* the file was not read */
    set_node(tree, 12800, 0, 0);
    assert_int_equal(sample(tree)->mem_working_set_mib, 90);

    /* The file lags behind the node's count. */
    set_pages(tree, 40, 0);
    assert_int_equal(sample(tree)->mem_working_set_mib, 100);
}

static void memory_that_a_brief_run_moves_shows_at_once(void **state)
{
    struct tree *tree = *state;

    begin(tree, 100);
    set_cpu(tree, 10);
    change(tree, "memory", "memory.max_usage_in_bytes", fmt("%" PRIu64 "\n", 150 * MIB));
    assert_int_equal(sample(tree)->mem_peak_mib, 150);

    set_cpu(tree, 20);
    set_pages(tree, 100, 30);
    set_node(tree, 0, 7680, 0);
    assert_int_equal(sample(tree)->mem_working_set_mib, 70);

    begin(tree, 100);
    set_cpu(tree, 10);
    set_pages(tree, 120, 0);
    change(tree, "memory", "memory.usage_in_bytes", fmt("%" PRIu64 "\n", 120 * MIB));
    assert_int_equal(sample(tree)->mem_rss_mib, 120);
}

static void work_at_a_constant_size_shows_at_once(void **state)
{
    struct tree *tree = *state;

    begin(tree, 40);
    set_cpu(tree, 5000);
    set_pages(tree, 99, 1);
    assert_int_equal(sample(tree)->mem_working_set_mib, 99);
}

static void user_time_is_never_a_tick_behind_and_ends_exact(void **state)
{
    struct tree *tree = *state;
    uint64_t cpu_us = 0;

    random_seed(6);
    begin(tree, 100);
    for (int i = 0; i < 200; i++) {
        uint64_t step_us = random_below(8) ? random_below(3000) : 0;

        set_cpu(tree, cpu_us += step_us);
        change(tree, "cpuacct", "cpuacct.stat",
               fmt("user %" PRIu64 "\nsystem 0\n", cpu_us / 10000));
        const struct usage *usage = sample(tree);
        assert_int_equal(usage->cpu_time_us, cpu_us);
        assert_in_range(cpu_us - usage->cpu_user_time_us, 0, step_us ? 14999 : 9999);
    }
}

static void a_kill_in_an_idle_cgroup_shows_at_once(void **state)
{
    struct tree *tree = *state;

    begin(tree, 100);
    change(tree, "memory", "memory.oom_control", "oom_kill 1\n");
    set_node(tree, 0, 0, 1);
    assert_int_equal(sample(tree)->mem_oom_kills, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(an_idle_cgroups_cache_that_others_use_shows_at_once),
        tree_test(memory_that_a_brief_run_moves_shows_at_once),
        tree_test(work_at_a_constant_size_shows_at_once),
        tree_test(user_time_is_never_a_tick_behind_and_ends_exact),
        tree_test(a_kill_in_an_idle_cgroup_shows_at_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
