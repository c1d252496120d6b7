/* Names from other programs' files: late, changed, broken, many, and written by users. */
#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../lib/layouts.h"

#define DOCKER "/var/lib/docker"
#define CONFIG(root, id) root "/containers/" id "/config.v2.json"
#define ROOTLESS "/home/ann/.local/share/docker"

static struct tree *begin(void **state)
{
    tree_begin(*state, LAYOUT_V2, 2, 2000);
    return *state;
}

static uint32_t index_of(const struct tree *tree, const char *name)
{
    return tree_row(tree, TABLE_ALLOC, name)->index.first;
}

static void docker_names_come_late_and_change(void **state)
{
    struct tree *tree = begin(state);

    tree_sample(tree, 1);
    assert_source(tree, SOURCE_DOCKER, SOURCE_UNUSED, "");
    layout_path(tree, "/docker/" ID("11"));
    tree_sample(tree, 1);
    uint32_t index = index_of(tree, "111111111111");
    assert_int_equal(index, text_fnv1a("docker:" ID("11")) % INT32_MAX + 1);
    assert_source(tree, SOURCE_DOCKER, SOURCE_UNAVAILABLE, "set data-root");

    layout_docker(tree, DOCKER, ID("11"), "web");
    tree_sample(tree, 5);
    assert_int_equal(index_of(tree, "web"), index);
    assert_source(tree, SOURCE_DOCKER, SOURCE_OK, DOCKER);

    layout_docker(tree, DOCKER, ID("11"), "front");
    tree_sample(tree, 5);
    assert_int_equal(index_of(tree, "front"), index);
    assert_string_equal(layout_job(tree, "front"), "front");

    tree_remove(tree, "/docker/" ID("11"));
    tree_sample(tree, 5);
    assert_source(tree, SOURCE_DOCKER, SOURCE_UNUSED, "");
}

static void a_successor_takes_the_name_that_was_given_up(void **state)
{
    struct tree *tree = begin(state);

    for (int i = 0; i < 40; i++) {
        layout_path(tree, fmt("/docker/%064x", i));
        layout_docker(tree, DOCKER, fmt("%064x", i), fmt("web-%d", i));
    }
    tree_sample(tree, 1);
    uint32_t index = index_of(tree, "web-39");

    tree_remove(tree, fmt("/docker/%064x", 0));
    scratch_remove(tree->scratch, fmt(DOCKER "/containers/%064x", 0));
    layout_docker(tree, DOCKER, fmt("%064x", 39), "retired");
    layout_path(tree, "/docker/" ID("11"));
    layout_docker(tree, DOCKER, ID("11"), "web-39");
    tree_sample(tree, 5);
    assert_int_equal(index_of(tree, "retired"), index);
    assert_string_equal(tree_row(tree, TABLE_ALLOC, "web-39")->cgroup, "/docker/" ID("11"));
    assert_source(tree, SOURCE_DOCKER, SOURCE_OK, "");
}

static void the_configured_data_root_comes_before_the_daemons(void **state)
{
    struct tree *tree = begin(state);

    layout_path(tree, "/docker/" ID("11"));
    layout_docker(tree, DOCKER, ID("11"), "default");
    layout_docker(tree, "/srv/configured", ID("11"), "configured");
    scratch_write(tree->scratch, "/etc/docker/daemon.json", "{\"data-root\": \"/srv/docker\"}");
    scratch_write(
        tree->scratch, CONFIG("/srv/docker", ID("11")),
        "{\"Name\":\"/shop-db-1\",\"Config\":{\"Labels\":{"
        "\"com.docker.compose.project\":\"shop\",\"com.docker.compose.service\":\"db\"}}}");
    tree_sample(tree, 1);
    assert_string_equal(layout_job(tree, "shop-db-1"), "shop/db");

    text_format(tree->scratch->config.docker.data_root, CONFIG_TEXT_SIZE, "/srv/configured");
    tree_sample(tree, 1);
    assert_string_equal(layout_job(tree, "configured"), "configured");
}

static void broken_files_cost_only_their_own_names(void **state)
{
    static const char *const ids[] = {ID("11"), ID("12"), ID("13"), ID("14"), ID("15")};
    struct tree *tree = begin(state);

    for (size_t i = 0; i < LENGTH(ids); i++)
        layout_path(tree, fmt("/docker/%s", ids[i]));
    scratch_write(tree->scratch, CONFIG(DOCKER, ID("11")), "{\"Name\":\"/cut");
    scratch_write(tree->scratch, CONFIG(DOCKER, ID("12")), "{\"Name\":\"/huge\"}%5000000s", "");
    layout_docker(tree, DOCKER, ID("13"), "two\\nlines");
    scratch_mkdir(tree->scratch, DOCKER "/containers/" ID("14"));
    assert_int_equal(mkfifoat(tree->scratch->root.fd, "." CONFIG(DOCKER, ID("14")), 0600), 0);
    tree_sample(tree, 1);
    for (size_t i = 0; i < LENGTH(ids); i++)
        index_of(tree, i == 2 ? "two%0Alines" : fmt("%.12s", ids[i]));
    assert_source(tree, SOURCE_DOCKER, SOURCE_OK, "");
}

static void a_thousand_are_named_at_once_and_not_read_again(void **state)
{
    struct tree *tree = begin(state);
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    char id[NAME_SIZE], event[4096];

    for (int i = 0; i < 1000; i++) {
        text_format(id, sizeof id, "%064x", i);
        scratch_write(tree->scratch, fmt("/sys/fs/cgroup/docker/%s/cpu.stat", id),
                      "usage_usec 1\n");
        layout_docker(tree, DOCKER, id, fmt("web-%d", i));
    }
    tree_sample(tree, 1);
    for (int i = 0; i < 1000; i++)
        index_of(tree, fmt("web-%d", i));

    const char *directory = fmt("%s" DOCKER "/containers/%s", tree->scratch->root.path, id);
    assert_true(inotify_add_watch(watcher, directory, IN_ACCESS) >= 0);
    layout_docker(tree, DOCKER, fmt("%064x", 998), "renamed");
    for (int sample = 0; sample < 8; sample++)
        tree_sample(tree, 5);
    index_of(tree, "renamed");
    assert_int_equal(read(watcher, event, sizeof event), -1);
    close(watcher);
}

static void a_pods_names_come_late_and_outlast_its_logs(void **state)
{
    struct tree *tree = begin(state);

    layout_path(tree, "/kubepods/pod" UID("01") "/" ID("01"));
    tree_sample(tree, 1);
    uint32_t index = index_of(tree, "01010101-411");
    assert_source(tree, SOURCE_KUBERNETES, SOURCE_UNAVAILABLE, "/var/log/pods");

    scratch_mkdir(tree->scratch, "/var/log/pods/shop_db-0_" UID("01"));
    scratch_mkdir(tree->scratch, "/var/log/containers");
    tree_sample(tree, 1);
    assert_int_equal(index_of(tree, "shop/db-0"), index);
    assert_source(tree, SOURCE_KUBERNETES, SOURCE_OK, "");

    scratch_write(tree->scratch, "/var/log/containers/db-0_shop_my-sql-" ID("01") ".log", "\n");
    scratch_remove(tree->scratch, "/var/log/pods");
    tree_sample(tree, 1);
    tree_row(tree, TABLE_TASK, "shop/db-0/my-sql");
    assert_source(tree, SOURCE_KUBERNETES, SOURCE_FAILED, "/var/log/pods");
}

static void only_the_real_conmon_names_a_container(void **state)
{
    static const char inside[] = "/machine.slice/libpod-" ID("21") ".scope";
    static const char other[] = "/machine.slice/libpod-" ID("22") ".scope";
    struct tree *tree = begin(state);

    layout_conmon(tree, inside, 20, 0, ID("21"), "real");
    layout_process(tree, 11, 20, 0, inside, "conmon|-c|" ID("21") "|-n|impostor");
    layout_process(tree, 10, 11, 0, inside, "sleep");
    tree_put(tree, inside, .procs = "10\n11\n20\n");
    layout_conmon(tree, other, 30, 1000, ID("22"), "a-users");
    tree_put(tree, other, .procs = "30\n");
    tree_sample(tree, 1);
    index_of(tree, "real");
    index_of(tree, "222222222222");
}

static void restart_podman(struct tree *tree, const char *cgroup, const char *id, int pid,
                           const char *name)
{
    tree_remove(tree, cgroup);
    layout_path(tree, cgroup);
    tree_sample(tree, 5);
    layout_conmon(tree, cgroup, pid, 0, id, name);
    tree_put(tree, cgroup, .procs = fmt("%d\n", pid));
    tree_sample(tree, 5);
}

static void a_podman_container_is_named_again_when_it_restarts(void **state)
{
    static const char lone[] = "/machine.slice/libpod-" ID("21") ".scope";
    static const char member[] = "/libpod_parent/" ID("31") "/libpod-" ID("22");
    struct tree *tree = begin(state);

    scratch_write(tree->scratch, "/store/db.sql", "{\"id\":\"" ID("31") "\",\"name\":\"store\"}");
    layout_path(tree, lone);
    layout_path(tree, member);
    restart_podman(tree, lone, ID("21"), 10, "web");
    restart_podman(tree, member, ID("22"), 20, "till");
    uint32_t index = index_of(tree, "web");
    tree_row(tree, TABLE_TASK, "store/till");

    restart_podman(tree, lone, ID("21"), 30, "front");
    restart_podman(tree, member, ID("22"), 40, "counter");
    assert_int_equal(index_of(tree, "front"), index);
    tree_row(tree, TABLE_TASK, "store/counter");
}

static void only_roots_slurmstepd_numbers_a_job(void **state)
{
    static const char step[] = "/system.slice/slurmstepd.scope/sEKNKTV3WPV500/step_0/slurm";
    struct tree *tree = begin(state);

    layout_path(tree, step);
    layout_process(tree, 10, 1, 1000, step, "slurmstepd: [1.0]");
    tree_put(tree, step, .procs = "10\n");
    tree_sample(tree, 1);
    index_of(tree, "sEKNKTV3WPV500");
}

static void rootless_names_come_from_the_users_own_files(void **state)
{
    static const char pod[] = USER_MANAGER "/user.slice/user-libpod_pod_" ID("31") ".slice";
    struct tree *tree = begin(state);
    char member[PATH_MAX];

    scratch_write(tree->scratch, "/etc/passwd",
                  "root:x:0:0::/root:/bin/sh\nann:x:1000:1000::/home/ann:/bin/sh\n");
    layout_path(tree, USER_MANAGER "/user.slice/docker-" ID("11") ".scope");
    layout_docker(tree, ROOTLESS, ID("11"), "anns");
    layout_give(tree, CONFIG(ROOTLESS, ID("11")));

    /* Root's container's id, and a file of root's where the user's would be. */
    layout_path(tree, "/docker/" ID("12"));
    layout_docker(tree, DOCKER, ID("12"), "roots");
    layout_path(tree, USER_MANAGER "/user.slice/docker-" ID("12") ".scope");
    layout_docker(tree, ROOTLESS, ID("12"), "secret");
    layout_path(tree, USER_MANAGER "/kubepods/pod" UID("01"));
    layout_path(tree, USER_MANAGER "/user.slice/docker-" ID("13") ".scope");
    scratch_write(tree->scratch, CONFIG(ROOTLESS, ID("13")), "{\"Name\":\"/huge\"}%300000s", "");
    layout_give(tree, CONFIG(ROOTLESS, ID("13")));

    text_format(member, sizeof member, "%s/libpod-" ID("21") ".scope", pod);
    layout_path(tree, member);
    tree_put(tree, member, .procs = "10\n");
    layout_conmon(tree, member, 10, 1000, ID("21"), "till");
    scratch_write(tree->scratch, "/store/db.sql", "{\"id\":\"" ID("31") "\",\"name\":\"store\"}");
    layout_give(tree, "/store/db.sql");
    layout_give(tree, "/sys/fs/cgroup" USER_MANAGER);

    tree_sample(tree, 1);
    index_of(tree, "anns");
    index_of(tree, "121212121212");
    index_of(tree, "131313131313");
    tree_row(tree, TABLE_TASK, "store/till");
    assert_string_equal(tree_row(tree, TABLE_ALLOC, "roots")->cgroup, "/docker/" ID("12"));
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(docker_names_come_late_and_change),
        tree_test(a_successor_takes_the_name_that_was_given_up),
        tree_test(the_configured_data_root_comes_before_the_daemons),
        tree_test(broken_files_cost_only_their_own_names),
        tree_test(a_thousand_are_named_at_once_and_not_read_again),
        tree_test(a_pods_names_come_late_and_outlast_its_logs),
        tree_test(only_the_real_conmon_names_a_container),
        tree_test(a_podman_container_is_named_again_when_it_restarts),
        tree_test(only_roots_slurmstepd_numbers_a_job),
        tree_test(rootless_names_come_from_the_users_own_files),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
