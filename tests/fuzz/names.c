/*
 * Where workloads' names come from: cgroup paths, the kubelet's logs, Docker's JSON, Podman's
 * store, and command lines, which have an argument on each line here.
 */
#include "fuzz.h"

#include <search.h>

#include "cgroup/tree.h"
#include "runtime/docker_files.h"
#include "runtime/kubernetes_names.h"
#include "runtime/pattern.h"
#include "runtime/podman_names.h"
#include "runtime/qemu.h"

/* Asks the runtime about each cgroup down the path, as the inventory would. */
static void check_claims(const struct runtime *runtime, const struct cgroup *path, size_t depth)
{
    char alloc_id[NAME_SIZE] = "";

    for (size_t i = 1; i < depth; i++) {
        struct claim claim = {0};

        runtime->claim(&path[i], *alloc_id ? alloc_id : NULL, &claim);
        if (claim.role != CLAIM_ALLOC && claim.role != CLAIM_TASK)
            continue;
        REQUIRE(claim.alloc_id[0]);
        REQUIRE(!*alloc_id || (claim.role == CLAIM_TASK && strcmp(claim.alloc_id, alloc_id) == 0));
        if (claim.role == CLAIM_TASK) {
            REQUIRE(claim.task_id[0]);
            return;
        }
        memcpy(alloc_id, claim.alloc_id, sizeof alloc_id);
    }
}

static void check_path(char *text)
{
    struct cgroup path[CGROUP_MAX_DEPTH] = {{.name = ""}};
    size_t depth = 1;

    for (char *name; depth < LENGTH(path) && (name = strsep(&text, "/"));) {
        if (*name && strlen(name) <= NAME_MAX) {
            path[depth] = (struct cgroup){.parent = &path[depth - 1], .name = mem_strdup(name)};
            depth++;
        }
    }
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        check_claims(*runtime, path, depth);
    while (--depth)
        free((char *)path[depth].name);
}

static void check_printable(const char *text)
{
    char served[NAME_SIZE];

    text_printable(served, sizeof served, text);
    REQUIRE(is_printable(served) && !*served == !*text);
    REQUIRE(!is_printable(text) || strcmp(served, text) == 0);
}

/* A pod's job is the start of its name. */
static void check_pod_name(const char *text)
{
    char *job = mem_strdup(text), *static_job = mem_strdup(text);

    kubernetes_strip_generated(job);
    kubernetes_strip_host(static_job, "node1.example");
    REQUIRE(text_after(text, job) && text_after(text, static_job));
    REQUIRE(!*job == !*text && !*static_job == !*text);
    free(job);
    free(static_job);
}

static void check_log_entry(const char *text)
{
    struct catalog pods = {0}, containers = {0};
    const char *uid = strrchr(text, '_');

    kubernetes_parse_entry(POD_LOGS, text, &pods);
    kubernetes_parse_entry(CONTAINER_LOGS, text, &containers);
    if (pods.tree) {
        const char *name = catalog_find(&pods, uid + 1);

        REQUIRE(name && strchr(name, '/') && strlen(name) == (size_t)(uid - text));
    }
    REQUIRE(!containers.tree || text_ends_with(text, ".log"));
    catalog_clear(&pods);
    catalog_clear(&containers);
}

static void check_docker(const char *bytes, size_t size)
{
    struct docker_names names;

    if (!docker_parse_container(bytes, size, &names))
        return;
    REQUIRE(names.name[0]);
    REQUIRE(memchr(bytes, '\\', size) || memmem(bytes, size, names.name, strlen(names.name)));
    REQUIRE(!names.job[0] || strchr(names.job, '/') || strlen(names.job) == NAME_SIZE - 1);
}

struct store {
    const char *bytes;
    size_t size;
    struct catalog names;
};

static void check_record(const void *node, VISIT visit, void *context)
{
    const struct store *store = context;
    const char *id = *(const char *const *)node;
    char record[1024];

    (void)visit;
    text_format(record, sizeof record, "{\"id\":\"%s\",\"name\":\"%s\"", id,
                catalog_find(&store->names, id));
    REQUIRE(strlen(id) == CONTAINER_ID_LENGTH && pattern_only(id, HEX_DIGITS));
    REQUIRE(memmem(store->bytes, store->size, record, strlen(record)));
}

static void check_podman_store(const char *bytes, size_t size)
{
    struct store store = {bytes, size, {0}};

    podman_parse_store(bytes, size, &store.names);
    twalk_r(store.names.tree, check_record, &store);
    catalog_clear(&store.names);
}

static void check_command(const uint8_t *data, size_t size)
{
    struct command command = {text_copy(data, size), size};
    struct podman_container container = {.id = "1d"};
    struct qemu_guest guest;

    for (size_t i = 0; i < size; i++)
        if (command.text[i] == '\n')
            command.text[i] = '\0';
    if (qemu_parse(&command, &guest)) {
        REQUIRE(is_amount(guest.cpus) && is_amount(guest.memory_mib));
        REQUIRE(!guest.name[0] || command_option(&command, "-name", NULL));
    }
    if (podman_parse_conmon(&command, &container)) {
        REQUIRE(text_after(command_option(&command, "-n", NULL), container.name));
        REQUIRE(!container.store[0] ||
                text_after(command_option(&command, "-b", NULL), container.store));
    }
    free(command.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size);

    check_printable(text);
    check_pod_name(text);
    check_log_entry(text);
    check_docker((const char *)data, size);
    check_podman_store((const char *)data, size);
    check_command(data, size);
    check_path(text);
    free(text);
    return 0;
}
