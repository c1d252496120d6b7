/*
 * Docker: "docker-ID.scope" or a bare "ID", under any parent. Names come from each container's
 * config.v2.json; those are looked at again in turns, for "docker rename".
 */
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "runtime/docker_files.h"
#include "runtime/pattern.h"
#include "runtime/runtimes.h"

#define MAX_SURVEYS 16 /* in a sample; each is of one data root */

/* A container whose file has been read. */
struct known {
    char id[CONTAINER_ID_LENGTH + 1];
    uid_t user;
    uint64_t version;
    char *root, *name, *job;
    STAILQ_ENTRY(known) turn;
};

/* A data root, and whether it could be entered in this sample. */
struct visit {
    bool made;
    int error;
    struct docker_root root;
};

struct docker {
    struct lookup *lookup;
    char configured_root[CONFIG_TEXT_SIZE];
    struct visit visits[2]; /* root's, and the last user's */

    void *by_id;
    STAILQ_HEAD(, known) turns;
    size_t known_count;

    size_t allocs;
    bool has_named; /* one of root's containers */
    int error;
    char place[CONFIG_TEXT_SIZE]; /* that the error is about; "" before the first */
};

static void claim_container(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    if (!alloc_id && (pattern_container(cgroup->name, "docker-", claim->alloc_id) ||
                      pattern_container(cgroup->name, "", claim->alloc_id)))
        claim->role = CLAIM_ALLOC;
}

static int compare_known(const void *a, const void *b)
{
    const struct known *one = a, *other = b;

    if (one->user != other->user)
        return one->user < other->user ? -1 : 1;
    return strcmp(one->id, other->id);
}

static void free_known(void *item)
{
    struct known *known = item;

    free(known->root);
    free(known->name);
    free(known->job);
    free(known);
}

static void forget_all(struct docker *docker)
{
    tdestroy(docker->by_id, free_known);
    docker->by_id = NULL;
    docker->known_count = 0;
    STAILQ_INIT(&docker->turns);
}

static const struct visit *visit_root(struct docker *docker, uid_t user)
{
    struct visit *visit = &docker->visits[user != 0];

    if (!visit->made || visit->root.user != user) {
        *visit = (struct visit){.made = true, .root.user = user};
        if (!user)
            memcpy(visit->root.path, docker->configured_root, sizeof visit->root.path);
        visit->error = lookup_ask(docker->lookup, user, &docker_root_question, &visit->root);
    }
    return visit;
}

/* One container's missing or broken file says nothing of a source that has named another. */
static void note_outcome(struct docker *docker, const struct docker_root *root, int error)
{
    if (root->user || lookup_was_short(error))
        return;
    if (error && error != EACCES && error != ETIMEDOUT && docker->has_named)
        return;
    docker->has_named |= !error;
    docker->error = error;
    text_format(docker->place, sizeof docker->place, "%s",
                root->path[0] ? root->path : "Docker's data root");
}

/* Reads a container's file if it has changed; true if so. */
static bool update(struct docker *docker, struct known *known, const char *root)
{
    struct docker_container container = {.root.user = known->user, .version = known->version};

    text_format(container.root.path, sizeof container.root.path, "%s", root);
    text_format(container.id, sizeof container.id, "%s", known->id);
    int error = lookup_ask(docker->lookup, known->user, &docker_container_question, &container);
    note_outcome(docker, &container.root, error);
    if (error || container.version == known->version)
        return false;
    known->version = container.version;
    if (known->name && strcmp(known->name, container.names.name) == 0)
        return false;
    mem_assign(&known->name, container.names.name);
    mem_assign(&known->job, container.names.job);
    return true;
}

static const struct known *learn(struct docker *docker, struct known *wanted)
{
    const struct visit *visit = visit_root(docker, wanted->user);

    if (visit->error) {
        note_outcome(docker, &visit->root, visit->error);
        return NULL;
    }
    if (!update(docker, wanted, visit->root.path))
        return NULL;
    struct known *known = mem_alloc(1, sizeof *known);
    *known = *wanted;
    known->root = mem_strdup(visit->root.path);
    mem_insert(known, &docker->by_id, compare_known);
    STAILQ_INSERT_TAIL(&docker->turns, known, turn);
    docker->known_count++;
    return known;
}

static void describe(const struct runtime_context *context, struct description *description)
{
    struct docker *docker = context->state;
    struct known wanted = {.user = lookup_user(description->alloc.cgroup)};

    text_format(wanted.id, sizeof wanted.id, "%s", description->alloc.id);
    const struct known *known = mem_find(&wanted, &docker->by_id, compare_known);
    if (!known)
        known = learn(docker, &wanted);
    description->alloc.reserved = RESERVES_NOTHING;
    description->incomplete = !known;
    if (known) {
        text_format(description->alloc.name, NAME_SIZE, "%s", known->name);
        text_format(description->job, NAME_SIZE, "%s", known->job);
    }
}

/* Looks at the next containers that share a data root, and returns how many they were. */
static size_t recheck_run(struct docker *docker, size_t most, bool *renamed)
{
    const struct known *first = STAILQ_FIRST(&docker->turns);
    struct docker_survey survey = {.root.user = first->user};
    struct known *run[DOCKER_SURVEY_SIZE];
    size_t count = 0;

    text_format(survey.root.path, sizeof survey.root.path, "%s", first->root);
    for (; count < most; count++) {
        struct known *known = run[count] = STAILQ_FIRST(&docker->turns);

        if (known->user != first->user || strcmp(known->root, first->root) != 0)
            break;
        STAILQ_REMOVE_HEAD(&docker->turns, turn);
        STAILQ_INSERT_TAIL(&docker->turns, known, turn);
        memcpy(survey.ids[count], known->id, sizeof known->id);
    }
    survey.count = count;
    note_outcome(docker, &survey.root,
                 lookup_ask(docker->lookup, first->user, &docker_survey_question, &survey));
    for (size_t i = 0; i < count; i++)
        if (survey.versions[i] && survey.versions[i] != run[i]->version)
            *renamed |= update(docker, run[i], run[i]->root);
    return count;
}

static bool recheck_some(struct docker *docker)
{
    size_t left = MIN(docker->known_count, DOCKER_SURVEY_SIZE);
    bool renamed = false;

    for (int surveys = 0; left && surveys < MAX_SURVEYS; surveys++)
        left -= recheck_run(docker, left, &renamed);
    return renamed;
}

static bool refresh(const struct runtime_context *context, size_t allocs, size_t homes)
{
    struct docker *docker = context->state;
    const char *configured = context->config->docker.data_root;
    bool moved = strcmp(configured, docker->configured_root) != 0;

    (void)homes;
    lookup_renew(docker->lookup);
    docker->allocs = allocs;
    docker->visits[0].made = docker->visits[1].made = false;
    if (moved || !allocs) {
        text_format(docker->configured_root, sizeof docker->configured_root, "%s", configured);
        docker->has_named = false;
        docker->place[0] = '\0';
    }
    /* Nobody says which containers have gone: once most have, the others are read afresh. */
    if (moved || docker->known_count > 2 * allocs) {
        forget_all(docker);
        return true;
    }
    return recheck_some(docker);
}

static void finish(const struct runtime_context *context)
{
    const struct docker *docker = context->state;

    if (docker->place[0])
        lookup_report(context, SOURCE_DOCKER, docker->error, docker->place,
                      "set data-root in [docker] to what \"docker info\" calls Docker Root Dir");
    else
        source_report(context->sources, SOURCE_DOCKER, SOURCE_UNUSED, "no containers%s",
                      docker->allocs ? " of root's" : "");
}

static void *open_docker(const struct runtime_context *context)
{
    struct docker *docker = mem_alloc(1, sizeof *docker);

    docker->lookup = lookup_new(context->root);
    STAILQ_INIT(&docker->turns);
    return docker;
}

static void close_docker(void *state)
{
    struct docker *docker = state;

    forget_all(docker);
    lookup_free(docker->lookup);
    free(docker);
}

const struct runtime docker_runtime = {
    .kind = KIND_DOCKER,
    .rootless = true,
    .container = true,
    .claim = claim_container,
    .describe = describe,
    .open = open_docker,
    .close = close_docker,
    .refresh = refresh,
    .finish = finish,
};
