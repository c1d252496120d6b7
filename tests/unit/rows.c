/* Which rows there are, under what names and indexes, and what jobs and namespaces make of them. */
#include "../lib/tree.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cgroup/tree.h"
#include "node/node.h"
#include "sampler/groups.h"

#define S UINT64_C(1000000)
#define NOMAD_ID "0a1b2c3d-0000-4000-8000-0123456789ab"
#define USER_DIR "/user.slice/user-1000.slice/user@1000.service"

static uint32_t index_of(const char *key)
{
    return text_fnv1a(key) % 0x7fffffff + 1;
}

static const char *unit(const char *name)
{
    return fmt("/system.slice/%s.service", name);
}

static void put_container(struct tree *tree, unsigned number, const char *name)
{
    scratch_write(tree->scratch,
                  fmt("/var/lib/docker/containers/%012x%052x/config.v2.json", number, 0),
                  "{\"Name\":\"/%s\"}", name);
    tree_put(tree, fmt("/docker/%012x%052x", number, 0), .cpu_us = 0);
}

static void put_pod(struct tree *tree, unsigned number, const char *name, uint64_t cpu_us)
{
    scratch_mkdir(tree->scratch,
                  fmt("/var/log/pods/%s_%08x-411f-48cf-a603-04bd71a03c1e", name, number));
    tree_put(tree, fmt("/kubepods/pod%08x-411f-48cf-a603-04bd71a03c1e", number), .cpu_us = cpu_us,
             .shares = 512, .memory_mib = 10);
}

static enum source_state limits_state(struct tree *tree)
{
    return source_get(&tree->scratch->sources, SOURCE_LIMITS).state;
}

static void indexes_come_from_keys_and_step_past_collisions(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, unit("web@1"), .cpu_us = 0);
    tree_put(tree, unit("ovedks"), .cpu_us = 0);
    tree_sample(tree, 0);
    const struct workload_row *web = tree_row(tree, TABLE_ALLOC, "web@1.service");
    assert_int_equal(web->index.first, index_of("systemd:web@1.service"));
    assert_int_equal(web->job_index, index_of("systemd:web@.service"));

    uint32_t shared = index_of("systemd:ovedks.service");
    assert_int_equal(index_of("systemd:tbhekt.service"), shared);
    tree_put(tree, unit("tbhekt"), .cpu_us = 0);
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "ovedks.service")->index.first, shared);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "tbhekt.service")->index.first, shared + 1);
    tree_remove(tree, unit("ovedks"));
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "tbhekt.service")->index.first, shared + 1);
}

static void of_equal_names_the_later_is_marked_for_life(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    put_container(tree, 3, "web");
    put_container(tree, 2, "web");
    tree_sample(tree, 0);
    put_container(tree, 1, "web");
    tree_sample(tree, 1);
    assert_memory_equal(tree_row(tree, TABLE_ALLOC, "web")->id, "000000000002", 12);
    assert_int_equal(tree_row(tree, TABLE_JOB, "web")->parts, 3);
    tree_remove(tree, fmt("/docker/%012x%052x", 2, 0));
    tree_sample(tree, 1);
    tree_row(tree, TABLE_ALLOC, "web#000000000001");
    tree_row(tree, TABLE_ALLOC, "web#000000000003");
}

static void long_names_are_cut_and_stay_unique(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    globs_add(&tree->scratch->config.sampling.cgroups, "/batch/*/*");
    for (unsigned i = 0; i < 3; i++)
        tree_put(tree, fmt("/batch/%0250d/\n%u", 0, i), .cpu_us = 0);
    tree_sample(tree, 0);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 3);
    for (size_t i = 0; i < 3; i++) {
        const struct workload_row *row = rows_at(&tree->snapshot->tables[TABLE_ALLOC], i);

        assert_int_equal(strlen(row->name), 255);
        assert_int_equal(row->kind, KIND_OTHER);
        assert_non_null(strstr(row->cgroup, "/%0A"));
        assert_ptr_equal(tree_row(tree, TABLE_ALLOC, row->name), row);
    }
}

static void a_job_outlives_its_allocations(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V1, 4, 2000);
    put_pod(tree, 1, "shop_db-0", 50 * S);
    tree_sample(tree, 0);
    put_pod(tree, 1, "shop_db-0", 51 * S);
    put_pod(tree, 2, "shop_db-1", 2 * S);
    tree_sample(tree, 1);
    const struct workload_row *job = tree_row(tree, TABLE_JOB, "shop/db");
    assert_int_equal(job->index.first, index_of("kubernetes:shop/db"));
    assert_int_equal(job->usage.cpu_time_us, 3 * S);
    assert_int_equal(job->usage.cpu_millicores, 3000);
    assert_int_equal(job->usage.cpu_reserved_millicores, 1000);
    assert_int_equal(job->usage.cpu_reserved_mhz, 2000);
    assert_int_equal(job->usage.mem_reserved_mib, GAUGE_ABSENT);
    assert_int_equal(tree_row(tree, TABLE_NAMESPACE, "shop")->parts, 2);
    assert_int_equal(tree_resource(tree, RESOURCE_CPUS)->allocated_percent, 25);
    assert_int_equal(tree_resource(tree, RESOURCE_COMPUTE)->available, 6000);
    assert_int_equal(tree_resource(tree, RESOURCE_MEM)->allocated, GAUGE_ABSENT);

    tree_remove(tree, "/kubepods");
    tree_sample(tree, 1);
    job = tree_row(tree, TABLE_JOB, "shop/db");
    assert_int_equal(job->parts, 0);
    assert_int_equal(job->usage.cpu_time_us, 3 * S);
    assert_int_equal(job->usage.cpu_millicores, 0);
    assert_int_equal(job->usage.cpu_millicores_5min, 1500);
    assert_int_equal(job->usage.mem_working_set_mib, 0);
    tree_sample(tree, 899);
    assert_int_equal(tree_count(tree, TABLE_JOB), 1);
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_JOB), 0);
    assert_int_equal(tree_row(tree, TABLE_NAMESPACE, "shop")->usage.cpu_time_us, 3 * S);
}

static void a_late_name_keeps_the_index_and_leaves_no_stray_job(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, fmt("/docker/%012x%052x", 1, 0), .cpu_us = 0);
    tree_sample(tree, 0);
    uint32_t index = tree_row(tree, TABLE_ALLOC, "000000000001")->index.first;
    put_container(tree, 1, "web");
    tree_sample(tree, 1);
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "web")->index.first, index);
    assert_int_equal(tree_count(tree, TABLE_JOB), 1);
}

static void empty_jobs_are_bounded(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    for (unsigned i = 0; i < GROUPS_MAX_EMPTY_JOBS + 50; i++)
        scratch_mkdir(tree->scratch, fmt("/sys/fs/cgroup/system.slice/run-%u.service", i));
    tree_sample(tree, 0);
    assert_int_equal(tree_count(tree, TABLE_JOB), GROUPS_MAX_EMPTY_JOBS + 50);
    tree_remove(tree, "/system.slice");
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_JOB), GROUPS_MAX_EMPTY_JOBS);
}

static void the_top_ten_are_in_order(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    for (uint64_t round = 0; round < 2; round++) {
        for (unsigned i = 1; i <= 15; i++)
            tree_put(tree, unit(fmt("s%u", i)), .cpu_us = round * i * 1000);
        tree_sample(tree, 1);
        assert_int_equal(tree_count(tree, TABLE_TOP), round * 10);
    }
    for (unsigned rank = 0; rank < 10; rank++) {
        const struct top_row *top = rows_at(&tree->snapshot->tables[TABLE_TOP], rank);

        assert_int_equal(top->index.first, rank + 1);
        assert_string_equal(top->name, fmt("s%u.service", 15 - rank));
        assert_int_equal(top->cpu_mhz_5min, 2 * (15 - rank));
    }
}

static void filters_hide_rows_but_not_reservations(void **state)
{
    struct tree *tree = *state;
    struct sampling_config *config = &tree->scratch->config.sampling;

    tree_begin(tree, LAYOUT_V1, 4, 2000);
    put_pod(tree, 1, "shop_db-0", 50 * S);
    put_pod(tree, 2, "shop_web-0", 50 * S);
    tree_put(tree, unit("cron"), .cpu_us = 0);
    globs_add(&config->exclude, "*/web*");
    tree_sample(tree, 0);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 2);
    globs_add(&config->include, "shop/*");
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
    assert_int_equal(tree_count(tree, TABLE_JOB), 1);
    config->kinds = 1U << KIND_DOCKER;
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 0);
    assert_int_equal(tree_resource(tree, RESOURCE_CPUS)->allocated, 1000);

    put_pod(tree, 1, "shop_db-0", 52 * S);
    config_defaults(&tree->scratch->config);
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "shop/db-0")->usage.cpu_time_us, 52 * S);
    assert_int_equal(tree_row(tree, TABLE_NAMESPACE, "shop")->usage.cpu_time_us, 0);
}

static void a_reload_of_the_cgroups_globs_keeps_other_counters(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree_put(tree, unit("web"), .cpu_us = S);
    tree_put(tree, "/batch/one", .cpu_us = 9 * S);
    tree_sample(tree, 0);
    tree_put(tree, unit("web"), .cpu_us = 2 * S);
    globs_add(&tree->scratch->config.sampling.cgroups, "/batch/*");
    tree_sample(tree, 1);
    assert_int_equal(tree_row(tree, TABLE_JOB, "web.service")->usage.cpu_time_us, S);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "/batch/one")->usage.cpu_time_us, 9 * S);
    assert_int_equal(tree_row(tree, TABLE_JOB, "/batch/one")->usage.cpu_time_us, 0);
}

static void young_allocations_count_for_their_jobs(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree->scratch->config.sampling.min_age_ns = 30 * NS_PER_S;
    tree_sample(tree, 0);
    tree_put(tree, "/nomad.slice/share.slice/" NOMAD_ID ".main.scope", .cpu_us = S);
    tree_sample(tree, 5);
    assert_int_equal(tree_count(tree, TABLE_ALLOC) + tree_count(tree, TABLE_TASK), 0);
    assert_int_equal(tree_row(tree, TABLE_JOB, "0a1b2c3d-000")->usage.cpu_time_us, S);
    tree_sample(tree, 30);
    assert_in_range(tree_row(tree, TABLE_ALLOC, "0a1b2c3d-000")->age_seconds, 30, 35);
    const struct workload_row *task = tree_row(tree, TABLE_TASK, "0a1b2c3d-000/main");
    assert_int_equal(task->index.first, index_of("nomad:" NOMAD_ID));
    assert_int_equal(task->index.second, index_of("main"));
}

static void the_cap_drops_the_newest(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree->scratch->config.sampling.max_allocations = 2;
    for (unsigned i = 3; i > 0; i--) {
        tree_put(tree, unit(fmt("s%u", i)), .cpu_us = 0);
        tree_sample(tree, 1);
    }
    assert_null(tree_find(tree, TABLE_ALLOC, "s1.service"));
    assert_int_equal(tree->snapshot->allocs_dropped, 1);
    assert_int_equal(limits_state(tree), SOURCE_FAILED);
    tree_remove(tree, unit("s3"));
    tree_sample(tree, 1);
    tree_row(tree, TABLE_ALLOC, "s1.service");
    assert_int_equal(limits_state(tree), SOURCE_OK);
}

static void a_users_cgroups_displace_nothing(void **state)
{
    struct tree *tree = *state;

    if (geteuid() != 0)
        skip();
    tree_begin(tree, LAYOUT_V2, 2, 2000);
    tree->scratch->config.sampling.max_allocations = 5;
    tree_put(tree, USER_DIR, .cpu_us = 0);
    tree_sample(tree, 0);
    assert_int_equal(fchownat(tree->scratch->root.fd, "sys/fs/cgroup" USER_DIR, 1000, 1000, 0), 0);
    tree_put(tree, USER_DIR "/nomad.slice/share.slice/" NOMAD_ID ".main.scope", .weight = 9999);
    tree_put(tree, USER_DIR "/kubepods/pod" NOMAD_ID, .weight = 9999);
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 0);
    for (unsigned i = 0; i < CGROUP_MAX_FENCED + 100; i++)
        scratch_mkdir(tree->scratch,
                      fmt("/sys/fs/cgroup" USER_DIR "/docker-%012x%052x.scope", i, 0));
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 5);

    for (unsigned i = 0; i < 5; i++)
        tree_put(tree, fmt("/docker/%012x%052x", i, 0), .cpu_us = 0);
    tree_sample(tree, 1);
    for (unsigned i = 0; i < 5; i++) {
        const struct workload_row *row = tree_row(tree, TABLE_ALLOC, fmt("%012x", i));

        assert_string_equal(row->cgroup, fmt("/docker/%012x%052x", i, 0));
        assert_int_equal(row->index.first, index_of(fmt("docker:%012x%052x", i, 0)));
        assert_int_equal(row->job_index, index_of(fmt("docker:%012x", i)));
    }
    assert_int_equal(tree->snapshot->allocs_dropped, CGROUP_MAX_FENCED - 5);
    assert_int_equal(tree_resource(tree, RESOURCE_COMPUTE)->allocated, 0);
    assert_int_equal(tree->snapshot->node.total_source, TOTAL_HARDWARE);
}

static void a_tree_that_is_too_deep_is_counted_and_the_rest_served(void **state)
{
    struct tree *tree = *state;
    char path[PATH_MAX] = "/sys/fs/cgroup";

    tree_begin(tree, LAYOUT_V2, 2, 2000);
    for (unsigned depth = 0; depth < CGROUP_MAX_DEPTH + 5; depth++)
        text_format(path + strlen(path), 3, "/d");
    scratch_mkdir(tree->scratch, path);
    tree_put(tree, unit("web"), .cpu_us = 0);
    tree_sample(tree, 0);
    tree_row(tree, TABLE_ALLOC, "web.service");
    assert_non_null(strstr(source_get(&tree->scratch->sources, SOURCE_LIMITS).detail, "1 cgroups"));
    tree_remove(tree, "/d");
    tree_sample(tree, 1);
    assert_int_equal(limits_state(tree), SOURCE_OK);
}

static void a_service_that_has_held_a_workload_has_no_row(void **state)
{
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_HYBRID, 2, 2000);
    tree_put(tree, unit("quad"), .cpu_us = 0);
    tree_put(tree, unit("nomad"), .only = "memory unified");
    tree_sample(tree, 0);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 2);
    tree_put(tree, fmt("%s/libpod-payload-%064x", unit("quad"), 1), .cpu_us = 0);
    tree_put(tree, "/nomad/" NOMAD_ID ".main", .only = "cpu memory", .procs = "70\n");
    scratch_write(tree->scratch, "/proc/70/cgroup",
                  "2:cpuacct:/\n1:cpu:/nomad/" NOMAD_ID ".main\n0::%s\n", unit("nomad"));
    tree_sample(tree, 1);
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 2);
    assert_null(tree_find(tree, TABLE_JOB, "nomad.service"));
    assert_null(tree_find(tree, TABLE_JOB, "quad.service"));
    tree_remove(tree, fmt("%s/libpod-payload-%064x", unit("quad"), 1));
    tree_remove(tree, "/nomad");
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(indexes_come_from_keys_and_step_past_collisions),
        tree_test(of_equal_names_the_later_is_marked_for_life),
        tree_test(long_names_are_cut_and_stay_unique),
        tree_test(a_job_outlives_its_allocations),
        tree_test(a_late_name_keeps_the_index_and_leaves_no_stray_job),
        tree_test(empty_jobs_are_bounded),
        tree_test(the_top_ten_are_in_order),
        tree_test(filters_hide_rows_but_not_reservations),
        tree_test(a_reload_of_the_cgroups_globs_keeps_other_counters),
        tree_test(young_allocations_count_for_their_jobs),
        tree_test(the_cap_drops_the_newest),
        tree_test(a_users_cgroups_displace_nothing),
        tree_test(a_tree_that_is_too_deep_is_counted_and_the_rest_served),
        tree_test(a_service_that_has_held_a_workload_has_no_row),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
