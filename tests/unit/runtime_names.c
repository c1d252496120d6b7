/* The runtimes' parsers, and the lookup through which they read. */
#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../lib/support.h"
#include "base/clock.h"
#include "base/figure.h"
#include "runtime/docker_files.h"
#include "runtime/kubernetes_names.h"
#include "runtime/pattern.h"
#include "runtime/podman_names.h"
#include "runtime/qemu.h"

#define ID "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

/* A command line from words between blanks. It lasts until the next call. */
static const struct command *command_of(const char *words)
{
    static char text[2048];
    static struct command command = {.text = text};

    text_format(text, sizeof text, "%s ", words);
    command.length = strlen(text);
    for (size_t i = 0; i < command.length; i++)
        text[i] = (char)(text[i] == ' ' ? '\0' : text[i]);
    return &command;
}

static void pods_lose_their_generated_suffixes(void **state)
{
    static const char *const cases[][2] = {
        {"web-7d4b9c8f6d-x2x9z", "web"},
        {"coredns-5dd5756b68-k8lqp", "coredns"},
        {"kube-proxy-zt7hs", "kube-proxy"},
        {"backup-28391040-mw6vj", "backup"},
        {"backup-28391040-12-mw6vj", "backup"},
        {"agent-2-mw6vj", "agent-2"},
        {"db-0", "db"},
        {"redis-7-12", "redis-7"},
        {"my-httpd-0", "my-httpd"},
        {"api-v2-b8k2p", "api-v2"},
        {"my-nginx", "my-nginx"},
        {"debug", "debug"},
        {"-0", "-0"},
        {"a-deployment-whose-name-is-so-long-that-it-is-cut-up-7d4b9x2x9z",
         "a-deployment-whose-name-is-so-long-that-it-is-cut-up"},
    };
    char name[NAME_SIZE];

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        text_format(name, sizeof name, "%s", cases[i][0]);
        kubernetes_strip_generated(name);
        assert_string_equal(name, cases[i][1]);
    }
}

static void static_pods_lose_their_node(void **state)
{
    static const char *const cases[][3] = {
        {"etcd-node-1", "node-1", "etcd"},
        {"kube-apiserver-cp1.example.org", "CP1", "kube-apiserver"},
        {"etcd-cp1", "cp1.example.org", "etcd"},
        {"etcd-node-12", "node-1", "etcd-node-12"},
        {"etcd-node-1", "", "etcd-node-1"},
        {"-cp1", "cp1", "-cp1"},
    };
    char name[NAME_SIZE];

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        text_format(name, sizeof name, "%s", cases[i][0]);
        kubernetes_strip_host(name, cases[i][1]);
        assert_string_equal(name, cases[i][2]);
    }
}

static void qemu_command_lines(void **state)
{
    static const struct {
        const char *words, *name;
        double cpus, memory_mib;
    } cases[] = {
        {"/usr/bin/qemu-system-x86_64 -name guest=a,,b,debug-threads=on -m size=4194304k,slots=2 "
         "-smp 4,sockets=4,cores=1",
         "a,b", 4, 4096},
        {"/usr/libexec/qemu-kvm -name old -m 1.5G -smp cpus=2,maxcpus=8", "old", 2, 1536},
        {"qemu-system-aarch64 -smp sockets=2,cores=3,threads=2 -m 512", "", 12, 512},
        {"qemu-system-x86_64", "", 1, 128},
        {"/usr/bin/kvm -id 100 -name mail,debug-threads=on -smp 1,sockets=1,cores=4,maxcpus=4 "
         "-device host-x86_64-cpu,id=cpu2 -m size=1024,slots=255 "
         "-object memory-backend-ram,id=ram-node0,size=1024M "
         "-object memory-backend-ram,id=mem-dimm0,size=512M -device pc-dimm,memdev=mem-dimm0",
         "mail", 2, 1536},
        {"qemu-system-x86_64 -m 1024 -object {\"id\":\"m0\",\"size\":268435456} "
         "-device {\"driver\":\"pc-dimm\",\"memdev\":\"m0\"}",
         "", 1, 1280},
    };
    struct qemu_guest guest;

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_true(qemu_parse(command_of(cases[i].words), &guest));
        assert_string_equal(guest.name, cases[i].name);
        assert_near(guest.cpus, cases[i].cpus, 0);
        assert_near(guest.memory_mib, cases[i].memory_mib, 0);
    }
    assert_true(qemu_parse(command_of("kvm -smp many -m 4X"), &guest));
    assert_true(isnan(guest.cpus) && isnan(guest.memory_mib));
    assert_true(qemu_parse(command_of("kvm -m 1e999"), &guest) && isnan(guest.memory_mib));
    assert_false(qemu_parse(command_of("/usr/bin/swtpm -name tpm -m 1"), &guest));
}

static void every_request_comes_back_from_its_shares(void **state)
{
    (void)state;
    for (unsigned millicores = 1; millicores <= 256000; millicores++) {
        unsigned shares = millicores * 1024 / 1000;

        assert_near(millicores_of_shares(shares), millicores, 0);
    }
}

static void only_whole_escapes_are_undone(void **state)
{
    char text[] = "a\\x2db\\x00\\xg1\\x5cx41\\x4";

    (void)state;
    pattern_unescape(text);
    assert_string_equal(text, "a-b\\x00\\xg1\\x41\\x4");
}

static void any_conmon_of_a_container_shows_the_store(void **state)
{
    static const char *const bundles[][2] = {
        {"/srv/store/vfs-containers/" ID "/userdata", "/srv/store"},
        {"/srv/store/vfs-containers/" ID "/userdata/an-exec-session", "/srv/store"},
        {"/some/other/kind/of/bundle", ""},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(bundles); i++) {
        struct podman_container container = {.id = ID};

        assert_true(podman_parse_conmon(
            command_of(fmt("conmon -c " ID " -n web -b %s", bundles[i][0])), &container));
        assert_string_equal(container.store, bundles[i][1]);
    }
}

static void a_record_inside_a_string_names_no_pod(void **state)
{
    static const char bytes[] = "\0{\"env\":\"{\\\"id\\\":\\\"" ID "\\\",\\\"name\\\":\\\"no\\\"\"}"
                                "\0\1{\"id\":\"" ID "\",\"name\":\"store\",\"labels\":{}}";
    struct catalog names = {0};

    (void)state;
    podman_parse_store(bytes, sizeof bytes - strlen("re\",\"labels\":{}}"), &names);
    assert_null(catalog_find(&names, ID));
    podman_parse_store(bytes, sizeof bytes, &names);
    assert_string_equal(catalog_find(&names, ID), "store");
    catalog_clear(&names);
}

/* The sanitizers see what the assertions can't. */
static void damaged_input_gives_bounded_answers(void **state)
{
    static const char *const seeds[] = {
        "{\"Name\":\"/web\",\"Config\":{\"Labels\":{\"com.docker.compose.project\":\"p\"}}}",
        "kvm -name guest=a,,b -smp 2,cores=2 -m 1G -object x,id=m,size=1M -device pc-dimm,memdev=m",
        "conmon -c " ID " -n web -b /store/vfs-containers/" ID "/userdata",
        "{\"id\":\"" ID "\",\"name\":\"store\"}",
        "web-7d4b9c8f6d-x2x9z_shop_app-" ID ".log",
    };
    static const char noise[] = " ,=\"\\_-/{}0x";

    (void)state;
    random_seed(3);
    for (int round = 0; round < 5000; round++) {
        struct podman_container container = {.id = ID};
        struct docker_names docker;
        struct qemu_guest guest = {0};
        struct catalog names = {0};
        char text[512];

        text_format(text, sizeof text, "%s", seeds[random_below(LENGTH(seeds))]);
        size_t length = strlen(text) - (size_t)random_below(20);
        text[length] = '\0';
        for (uint64_t left = random_below(4); left; left--)
            text[random_below(length)] = noise[random_below(sizeof noise - 1)];
        if (docker_parse_container(text, length, &docker))
            assert_in_range(strlen(docker.name), 1, strlen("/web"));
        qemu_parse(command_of(text), &guest);
        assert_false(guest.cpus < 0 || guest.memory_mib < 0);
        if (podman_parse_conmon(command_of(text), &container))
            assert_non_null(strstr(text, container.name));
        podman_parse_store(text, length, &names);
        kubernetes_parse_entry(POD_LOGS, text, &names);
        kubernetes_parse_entry(CONTAINER_LOGS, text, &names);
        catalog_clear(&names);
        kubernetes_strip_generated(text);
        assert_in_range(strlen(text), 1, length);
    }
}

static sem_t released;

/* Doubles a number; hangs on an odd one. */
static int double_it(const struct sysroot *root, void *data)
{
    int *number = data;

    (void)root;
    if (*number % 2)
        sem_wait(&released);
    *number *= 2;
    return 0;
}

static const struct question doubling = {.answer = double_it, .size = sizeof(int)};

static void a_hang_costs_one_wait_and_spares_root(void **state)
{
    struct scratch *scratch = *state;
    struct lookup *lookup = lookup_new(&scratch->root);
    int odd = 3, even = 4;

    sem_init(&released, 0, 0);
    assert_int_equal(lookup_ask(lookup, 1000, &doubling, &odd), ETIMEDOUT);
    int64_t start_ns = clock_now_ns();
    for (int sample = 0; sample < 100; sample++) {
        lookup_renew(lookup);
        assert_int_equal(lookup_ask(lookup, 1001, &doubling, &even), ETIMEDOUT);
    }
    assert_true(clock_now_ns() - start_ns < 5 * NS_PER_S);
    assert_int_equal(lookup_ask(lookup, 0, &doubling, &even), 0);
    assert_int_equal(even, 8);

    /* Only the late answer can serve: asking again would hang again. */
    sem_post(&released);
    for (int tries = 0; tries < 1000 && lookup_ask(lookup, 1000, &doubling, &odd) != 0; tries++)
        clock_sleep(10 * NS_PER_MS);
    assert_int_equal(odd, 6);
    lookup_free(lookup);
}

static int dawdle(const struct sysroot *root, void *data)
{
    (void)root;
    (void)data;
    clock_sleep(20 * NS_PER_MS);
    return 0;
}

static void slow_answers_end_at_the_budget(void **state)
{
    static const struct question slow = {.answer = dawdle, .size = sizeof(int)};
    struct scratch *scratch = *state;
    struct lookup *lookup = lookup_new(&scratch->root);
    int asked = 0;

    while (asked < 100 && lookup_ask(lookup, 1000, &slow, &asked) == 0)
        asked++;
    assert_in_range(asked, 0, 13);
    lookup_free(lookup);
}

static void only_a_users_own_regular_file_opens(void **state)
{
    struct scratch *scratch = *state;

    scratch_write(scratch, "/file", "text");
    assert_int_equal(mkfifoat(scratch->root.fd, "fifo", 0600), 0);
    assert_int_equal(lookup_open(&scratch->root, 0, "/fifo"), -1);
    assert_int_equal(lookup_open(&scratch->root, geteuid() + 1, "/file"), -1);
    assert_int_equal(close(lookup_open(&scratch->root, geteuid(), "/file")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pods_lose_their_generated_suffixes),
        cmocka_unit_test(static_pods_lose_their_node),
        cmocka_unit_test(qemu_command_lines),
        cmocka_unit_test(every_request_comes_back_from_its_shares),
        cmocka_unit_test(only_whole_escapes_are_undone),
        cmocka_unit_test(any_conmon_of_a_container_shows_the_store),
        cmocka_unit_test(a_record_inside_a_string_names_no_pod),
        cmocka_unit_test(damaged_input_gives_bounded_answers),
        scratch_test(a_hang_costs_one_wait_and_spares_root),
        scratch_test(slow_answers_end_at_the_budget),
        scratch_test(only_a_users_own_regular_file_opens),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
