/* Nomad's layouts and containers on generated trees, with no API. */
#include "../lib/tree.h"

#include <stdlib.h>

#include "../lib/nomad_replies.h"
#include "runtime/nomad_layout.h"

#define SHORT_1 "11111111-b9c"
#define SHORT_2 "22222222-b9c"
#define CONTAINER "c0ffee0000000000000000000000000000000000000000000000000000000001"
#define HOST_MOUNTS "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
#define OWN_ROOT "90 80 0:50 / / rw - overlay overlay rw\n"
#define LOCAL(root) "91 90 8:1 " root " /local rw - ext4 /dev/sda1 rw\n"

static const struct usage *alloc_usage(const struct tree *tree, const char *name)
{
    return &tree_row(tree, TABLE_ALLOC, name)->usage;
}

static const struct usage *task_usage(const struct tree *tree, const char *name)
{
    return &tree_row(tree, TABLE_TASK, name)->usage;
}

static void put_process(struct tree *tree, const char *command, const char *mounts)
{
    scratch_write(tree->scratch, "/proc/1/mountinfo", HOST_MOUNTS);
    scratch_write(tree->scratch, "/proc/40/comm", "%s\n", command);
    scratch_write(tree->scratch, "/proc/40/mountinfo", "%s", mounts);
}

static void v1_has_decoys_and_shares_that_are_mhz(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_HYBRID, 4, 2000);
    scratch_write(tree->scratch, "/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq",
                  "2000000\n");
    tree_put(tree, "/nomad/share", .cpus = "1-3", .only = "cpuset");
    tree_put(tree, "/nomad/reserve/" ID_2 ".main", .cpus = "0", .procs = "9\n", .only = "cpuset");
    tree_put(tree, "/nomad/" ID_2 ".main", .cpus = "0-3", .shares = 2000, .procs = "9\n");
    tree_put(tree, "/nomad/" ID_1 ".a.scope", .cpus = "0-3", .shares = 250, .procs = "7\n",
             .cpu_us = 5);
    tree_put(tree, "/nomad/" ID_1 ".side car", .shares = 123, .procs = "8\n", .cpu_us = 6);
    tree_put(tree, "/nomad/" ID_1 ".done", .shares = 1024);
    tree_put(tree, "/nomad/not-an-allocation.main", .procs = "10\n");
    tree_sample(tree, 5);

    assert_int_equal(tree_count(tree, TABLE_ALLOC), 2);
    assert_int_equal(tree_count(tree, TABLE_TASK), 4);
    assert_string_equal(alloc_usage(tree, SHORT_2)->cpu_list, "0");
    assert_string_equal(task_usage(tree, SHORT_1 "/a.scope")->cpu_list, "1-3");
    assert_int_equal(task_usage(tree, SHORT_1 "/side car")->cpu_reserved_mhz, 123);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_time_us, 11);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, 373);
    assert_int_equal(alloc_usage(tree, SHORT_1)->mem_reserved_mib, GAUGE_ABSENT);
    assert_int_equal(tree_resource(tree, RESOURCE_COMPUTE)->allocated, 2373);
    assert_int_equal(tree_resource(tree, RESOURCE_MEM)->allocated, GAUGE_ABSENT);
    assert_int_equal(tree->snapshot->node.total_source, TOTAL_NOMAD_RULE);
    assert_int_equal(source_get(&tree->scratch->sources, SOURCE_NOMAD).state, SOURCE_UNUSED);
}

static void a_reservation_outlasts_its_tasks(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 4, 2000);
    tree_put(tree, "/nomad/" ID_1 ".init", .procs = "7\n");
    tree_sample(tree, 5);
    tree_put(tree, "/nomad/" ID_1 ".init", .shares = 500, .procs = "7\n");
    tree_sample(tree, 5);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, 500);

    tree_put(tree, "/nomad/" ID_1 ".init", .shares = 500);
    tree_put(tree, "/nomad/" ID_1 ".main", .shares = 250, .procs = "8\n");
    tree_sample(tree, 5);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, 500);

    tree_put(tree, "/nomad/" ID_1 ".other", .shares = 300, .procs = "9\n");
    tree_sample(tree, 5);
    tree_remove(tree, "/nomad/" ID_1 ".other");
    tree_sample(tree, 5);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, 550);
}

static void shares_are_not_mhz_on_a_huge_node(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 64, 4096);
    tree_put(tree, "/nomad/" ID_1 ".main", .shares = 250, .procs = "7\n");
    tree_sample(tree, 5);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, GAUGE_ABSENT);
}

static void on_v2_an_allocation_spans_both_slices(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, "/nomad.slice/share.slice/" ID_1 ".a.scope.scope", .cpu_us = 5, .weight = 58,
             .procs = "7\n");
    tree_put(tree, "/nomad.slice/reserve.slice/" ID_1 ".b.scope", .cpu_us = 6, .cpus = "0",
             .procs = "8\n");
    tree_sample(tree, 5);

    assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_time_us, 11);
    assert_int_equal(task_usage(tree, SHORT_1 "/a.scope")->cpu_reserved_mhz, GAUGE_ABSENT);
    assert_string_equal(task_usage(tree, SHORT_1 "/b")->cpu_list, "0");
    assert_int_equal(tree_resource(tree, RESOURCE_COMPUTE)->allocated, GAUGE_ABSENT);
}

static void a_guest_named_nomad_is_no_sign_of_nomad(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 4, 2000);
    scratch_write(tree->scratch, "/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq",
                  "2000000\n");
    tree_put(tree, "/lxc/nomad", .procs = "7\n");
    tree_sample(tree, 5);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "nomad")->kind, KIND_LXC);
    assert_int_equal(tree->snapshot->node.total_source, TOTAL_HARDWARE);
}

static void a_container_is_its_task_once_it_has_its_root(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 4, 2000);
    tree_put(tree, "/nomad/" ID_1 ".my app", .shares = 1024);
    tree_sample(tree, 5);
    tree_put(tree, "/docker/" CONTAINER, .shares = 321, .cpu_us = 70, .procs = "40\n");
    put_process(tree, "crun", HOST_MOUNTS);
    tree_sample(tree, 5);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, GAUGE_ABSENT);

    put_process(tree, "app", OWN_ROOT LOCAL("/opt/alloc/" ID_1 "/my\\040app/local"));
    tree_sample(tree, 5);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
    assert_string_equal(tree_row(tree, TABLE_TASK, SHORT_1 "/my app")->cgroup,
                        "/docker/" CONTAINER);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_time_us, 70);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_reserved_mhz, 321);
}

static void podmans_container_is_a_task_too(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, "/nomad.slice/share.slice/" ID_1 ".app.scope", .weight = 100);
    tree_put(tree, "/nomad.slice/libpod-" CONTAINER ".scope", .cpu_us = 70);
    tree_put(tree, "/nomad.slice/libpod-" CONTAINER ".scope/container", .cpu_us = 70,
             .limit_mib = 64, .procs = "40\n");
    put_process(tree, "app", OWN_ROOT LOCAL("/" ID_1 "/app/local"));
    tree_sample(tree, 5);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
    assert_int_equal(alloc_usage(tree, SHORT_1)->cpu_time_us, 70);
    assert_int_equal(alloc_usage(tree, SHORT_1)->mem_limit_mib, 64);
}

static void only_the_pause_container_loses_its_row(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, "/nomad.slice", .weight = 100);
    tree_put(tree, "/system.slice/docker-" CONTAINER ".scope", .procs = "40\n");
    put_process(tree, "pause", OWN_ROOT);
    tree_sample(tree, 5);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 0);

    tree_restart(tree);
    put_process(tree, "nginx", OWN_ROOT LOCAL("/srv/local"));
    tree_sample(tree, 5);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "c0ffee000000")->kind, KIND_DOCKER);
}

static void only_a_tasks_directory_at_local_counts(void **state)
{
    static const char *const others[] = {
        "",
        "91 90 8:1 /" ID_1 "/app/local /local/x rw",
        "91 90 8:1 /" ID_1 "/app/local /var/lib/docker/overlay2/1/merged/local rw",
        LOCAL("/" ID_1 "/app/secrets"),
        LOCAL("/" ID_1 "//local"),
        LOCAL("/" ID_1 "/app/x/local"),
        LOCAL("/x" ID_1 "/app/local"),
    };
    struct claim claim = {0};

    (void)state;
    for (size_t i = 0; i < LENGTH(others); i++)
        assert_false(nomad_claim_from_mounts(others[i], &claim));
    assert_true(nomad_claim_from_mounts(LOCAL("/" ID_2 "/" ID_1 "/local/local"), &claim));
    assert_string_equal(claim.alloc_id, ID_1);
    assert_string_equal(claim.task_id, "local");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(v1_has_decoys_and_shares_that_are_mhz),
        tree_test(a_reservation_outlasts_its_tasks),
        tree_test(shares_are_not_mhz_on_a_huge_node),
        tree_test(on_v2_an_allocation_spans_both_slices),
        tree_test(a_guest_named_nomad_is_no_sign_of_nomad),
        tree_test(a_container_is_its_task_once_it_has_its_root),
        tree_test(podmans_container_is_a_task_too),
        tree_test(only_the_pause_container_loses_its_row),
        cmocka_unit_test(only_a_tasks_directory_at_local_counts),
    };

    unsetenv("NOMAD_ADDR");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
