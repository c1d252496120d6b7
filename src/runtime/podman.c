/* Podman: "libpod-ID[.scope]" or "libpod-payload-ID", alone or as the tasks of a pod's cgroup. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"
#include "runtime/pattern.h"
#include "runtime/podman_names.h"
#include "runtime/runtimes.h"

#define DEFAULT_STORE "/var/lib/containers/storage"

/* A database, read at most once in a sample. */
struct reading {
    bool made;
    struct podman_store store;
};

struct podman {
    struct lookup *lookup;
    struct reading readings[2]; /* root's, and the last user's */
    bool has_named;
    int conmon_error, store_error; /* of root's containers and pods */
};

static bool is_container(const struct cgroup *cgroup, char id[static NAME_SIZE])
{
    return pattern_container(cgroup->name, "libpod-", id) ||
           pattern_container(cgroup->name, "libpod-payload-", id);
}

static bool is_pod(const struct cgroup *cgroup, char id[static NAME_SIZE])
{
    const char *slice = strstr(cgroup->name, "libpod_pod_");
    char middle[NAME_SIZE];

    if (slice && pattern_between(slice, "libpod_pod_", ".slice", middle))
        return pattern_container(middle, "", id);
    return strcmp(pattern_parent(cgroup), "libpod_parent") == 0 &&
           pattern_container(cgroup->name, "", id);
}

static void claim_libpod(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    char id[NAME_SIZE];

    if (!alloc_id && !text_after(cgroup->name, "libpod-conmon-")) {
        if (is_container(cgroup, claim->alloc_id) || is_pod(cgroup, claim->alloc_id))
            claim->role = CLAIM_ALLOC;
    } else if (alloc_id && is_pod(cgroup->parent, id) && strcmp(id, alloc_id) == 0 &&
               is_container(cgroup, claim->task_id)) {
        claim->role = CLAIM_TASK;
        text_format(claim->alloc_id, NAME_SIZE, "%s", alloc_id);
    } else {
        claim->role = CLAIM_IGNORE;
    }
}

/*
 * True if the container's conmon is found; it fills in the store too. One that has a name is asked
 * as well: it may have been renamed and restarted since the last sample.
 */
static bool name_container(struct podman *podman, struct subject *subject, char *store)
{
    struct podman_container container = {.user = lookup_user(subject->cgroup)};

    if (!cgroup_processes(subject->cgroup, &container.pid, 1))
        return false;
    text_format(container.id, sizeof container.id, "%s", subject->id);
    int error = lookup_ask(podman->lookup, container.user, &podman_container_question, &container);
    podman->has_named |= !error;
    /* A container that is just starting or ending says nothing of a source that has named one. */
    if (!container.user && !lookup_was_short(error) && error != ESRCH)
        podman->conmon_error = podman->has_named && error != ETIMEDOUT ? 0 : error;
    if (error)
        return false;
    text_format(subject->name, NAME_SIZE, "%s", container.name);
    if (store)
        text_format(store, CONFIG_TEXT_SIZE, "%s", container.store);
    return true;
}

static void forget_store(struct reading *reading)
{
    catalog_clear(&reading->store.names);
    memset(reading, 0, sizeof *reading);
}

static void name_pod(struct podman *podman, struct subject *pod, const char *store)
{
    uid_t user = lookup_user(pod->cgroup);
    struct reading *reading = &podman->readings[user != 0];

    if (!reading->made || reading->store.user != user || strcmp(reading->store.path, store) != 0) {
        forget_store(reading);
        reading->made = true;
        reading->store.user = user;
        text_format(reading->store.path, sizeof reading->store.path, "%s", store);
        int error = lookup_ask(podman->lookup, user, &podman_store_question, &reading->store);
        if (!user && !lookup_was_short(error))
            podman->store_error = error;
    }
    const char *name = catalog_find(&reading->store.names, pod->id);
    if (name)
        text_format(pod->name, NAME_SIZE, "%s", name);
}

static void describe_pod(struct podman *podman, struct description *description)
{
    struct subject *pod = &description->alloc;
    char store[CONFIG_TEXT_SIZE] = "";

    for (size_t i = 0; i < description->task_count; i++) {
        struct subject *task = &description->tasks[i];

        task->reserved = RESERVES_NOTHING;
        description->incomplete |= !name_container(podman, task, store);
    }
    if (!pod->name[0] && (store[0] || !lookup_user(pod->cgroup)))
        name_pod(podman, pod, store[0] ? store : DEFAULT_STORE);
}

static void describe(const struct runtime_context *context, struct description *description)
{
    struct subject *alloc = &description->alloc;
    char id[NAME_SIZE];

    alloc->reserved = RESERVES_NOTHING;
    description->incomplete = false;
    if (!alloc->cgroup)
        return;
    if (is_pod(alloc->cgroup, id))
        describe_pod(context->state, description);
    else
        description->incomplete = !name_container(context->state, alloc, NULL);
    description->incomplete |= !alloc->name[0];
}

static bool refresh(const struct runtime_context *context, size_t allocs, size_t homes)
{
    struct podman *podman = context->state;

    (void)homes;
    lookup_renew(podman->lookup);
    if (!allocs)
        *podman = (struct podman){.lookup = podman->lookup};
    /* A hang is shown afresh in each sample, as the container that met it may have gone. */
    if (podman->conmon_error != ETIMEDOUT)
        return false;
    podman->conmon_error = 0;
    return true;
}

/* Pods' names alone need privilege, and their lack must not count as a source that has failed. */
static void finish(const struct runtime_context *context)
{
    struct podman *podman = context->state;
    int error = podman->store_error;

    for (size_t i = 0; i < LENGTH(podman->readings); i++)
        forget_store(&podman->readings[i]);
    if (!podman->has_named && !podman->conmon_error)
        source_report(context->sources, SOURCE_PODMAN, SOURCE_UNUSED, "no running containers");
    else if (error && !podman->conmon_error)
        source_report(context->sources, SOURCE_PODMAN, SOURCE_OK,
                      "names from conmon, but no pod's from Podman's database: %s%s",
                      strerror(error), error == EACCES ? "; " READ_NAMES_FIX : "");
    else
        lookup_report(context, SOURCE_PODMAN, podman->conmon_error, "conmon's command line",
                      "let the subagent see all processes: no hidepid, no ProtectProc");
}

static void *open_podman(const struct runtime_context *context)
{
    struct podman *podman = mem_alloc(1, sizeof *podman);

    podman->lookup = lookup_new(context->root);
    return podman;
}

static void close_podman(void *state)
{
    struct podman *podman = state;

    lookup_free(podman->lookup);
    free(podman);
}

const struct runtime podman_runtime = {
    .kind = KIND_PODMAN,
    .rootless = true,
    .container = true,
    .claim = claim_libpod,
    .describe = describe,
    .open = open_podman,
    .close = close_podman,
    .refresh = refresh,
    .finish = finish,
};
