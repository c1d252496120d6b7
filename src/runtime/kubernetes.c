/*
 * Kubernetes: a pod is "kubepods/[QOS/]podUID" or "kubepods-[QOS-]podUID.slice", and its tasks are
 * the containers in it, whichever engine made them.
 */
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"
#include "runtime/kubernetes_names.h"
#include "runtime/pattern.h"
#include "runtime/runtimes.h"

#define UID_LENGTH 36
#define STATIC_UID_LENGTH 32 /* a hash of the manifest */
#define MIN_SHARES 2
#define SHARES_PER_WEIGHT ((262144.0 - MIN_SHARES) / 9999)

struct kubernetes {
    struct lookup *lookup;
    struct log_listing listings[LOG_DIRECTORIES];
    int errors[LOG_DIRECTORIES];
    char host[NAME_SIZE];
};

/* Returns where the UID at the start of the text ends, or NULL. systemd has "_" for its dashes. */
static const char *take_uid(const char *text, char uid[static NAME_SIZE])
{
    size_t length = text ? strspn(text, HEX_DIGITS "-_") : 0;

    if (length != UID_LENGTH && length != STATIC_UID_LENGTH)
        return NULL;
    for (size_t i = 0; i < length; i++)
        uid[i] = (char)(text[i] == '_' ? '-' : text[i]);
    uid[length] = '\0';
    return text + length;
}

/* What follows a pod's slice at the start of the name, or NULL. */
static const char *after_pod_slice(const char *name, char uid[static NAME_SIZE])
{
    const char *kubepods = strstr(name, "kubepods-");
    const char *pod = kubepods ? strstr(kubepods, "-pod") : NULL;
    const char *end = pod ? take_uid(pod + strlen("-pod"), uid) : NULL;

    return end ? text_after(end, ".slice") : NULL;
}

/* What follows a cgroupfs pod's UID, or NULL. */
static const char *after_pod_directory(const struct cgroup *cgroup, char uid[static NAME_SIZE])
{
    const char *parent = pattern_parent(cgroup);

    if (strcmp(parent, "burstable") == 0 || strcmp(parent, "besteffort") == 0)
        parent = pattern_parent(cgroup->parent);
    return strcmp(parent, "kubepods") == 0 ? take_uid(text_after(cgroup->name, "pod"), uid) : NULL;
}

static void claim_in_pod(const struct cgroup *cgroup, const char *uid, struct claim *claim)
{
    static const char *const engines[] = {"", "cri-containerd-", "crio-", "docker-"};

    claim->role = CLAIM_IGNORE;
    for (size_t i = 0; i < LENGTH(engines); i++) {
        if (pattern_container(cgroup->name, engines[i], claim->task_id))
            claim->role = CLAIM_TASK;
    }
    text_format(claim->alloc_id, NAME_SIZE, "%s", uid);
}

static void claim_pod(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    char uid[NAME_SIZE];

    if (alloc_id) {
        claim_in_pod(cgroup, alloc_id, claim);
        return;
    }
    const char *rest = after_pod_slice(cgroup->name, uid);
    if (!rest)
        rest = after_pod_directory(cgroup, uid);
    if (!rest)
        return;
    /* An engine on cgroupfs takes the kubelet's "SLICE:ENGINE:ID" for a directory's name. */
    if (*rest == ':' && pattern_container(strrchr(rest, ':'), ":", claim->task_id))
        claim->role = CLAIM_TASK;
    else if (!*rest)
        claim->role = CLAIM_ALLOC;
    else
        return;
    memcpy(claim->alloc_id, uid, strlen(uid) + 1);
}

static double requested_by_shares(double shares)
{
    return shares <= MIN_SHARES ? 0 : millicores_of_shares(shares);
}

/* The kubelet maps shares to a weight linearly, so each weight stands for 26 millicores or so. */
static double requested_by_pod(struct cgroup *pod)
{
    const struct cgroup_settings *settings = cgroup_settings(pod);

    if (!isnan(settings->shares))
        return requested_by_shares(settings->shares);
    if (settings->weight <= 1)
        return 0;
    return round((MIN_SHARES + (settings->weight - 0.5) * SHARES_PER_WEIGHT) * 1000 / 1024);
}

/* A container's weight is no use: engines differ in how they convert to it, and it doesn't show. */
static void describe_requests(struct description *description)
{
    struct cgroup *pod = description->alloc.own_cgroup;
    double sum = 0;

    for (size_t i = 0; i < description->task_count; i++) {
        struct subject *task = &description->tasks[i];

        task->reserved.millicores = requested_by_shares(cgroup_settings(task->cgroup)->shares);
        sum += task->reserved.millicores;
    }
    description->alloc.reserved.millicores = pod ? requested_by_pod(pod) : sum;
}

static void describe(const struct runtime_context *context, struct description *description)
{
    const struct kubernetes *kubernetes = context->state;
    const char *name = catalog_find(&kubernetes->listings[POD_LOGS].names, description->alloc.id);

    describe_requests(description);
    for (size_t i = 0; i < description->task_count; i++) {
        struct subject *task = &description->tasks[i];
        const char *container = catalog_find(&kubernetes->listings[CONTAINER_LOGS].names, task->id);

        if (container)
            text_format(task->name, NAME_SIZE, "%s", container);
    }
    if (!name)
        return;
    size_t slash = strcspn(name, "/");
    text_format(description->alloc.name, NAME_SIZE, "%s", name);
    text_format(description->namespace, NAME_SIZE, "%.*s", (int)slash, name);
    text_format(description->job, NAME_SIZE, "%s", name);
    if (strlen(description->alloc.id) == STATIC_UID_LENGTH)
        kubernetes_strip_host(description->job + slash + 1, kubernetes->host);
    else
        kubernetes_strip_generated(description->job + slash + 1);
}

/* True if the directory had changed. */
static bool relist(struct kubernetes *kubernetes, enum log_directory directory)
{
    struct log_listing *known = &kubernetes->listings[directory], fresh;

    memset(&fresh, 0, sizeof fresh);
    fresh.directory = directory;
    fresh.version = known->version;
    int error = lookup_ask(kubernetes->lookup, 0, &kubernetes_listing_question, &fresh);
    if (!lookup_was_short(error))
        kubernetes->errors[directory] = error;
    if (!fresh.listed)
        return false;
    catalog_clear(&known->names);
    *known = fresh;
    if (error)
        known->version = 0;
    return true;
}

static void report(const struct runtime_context *context, const struct kubernetes *kubernetes)
{
    enum log_directory worst = POD_LOGS;

    if (!kubernetes->errors[POD_LOGS] && kubernetes->errors[CONTAINER_LOGS])
        worst = CONTAINER_LOGS;
    lookup_report(context, SOURCE_KUBERNETES, kubernetes->errors[worst],
                  kubernetes_log_paths[worst], "link it to where the kubelet keeps these logs");
}

static bool refresh(const struct runtime_context *context, size_t allocs, size_t homes)
{
    struct kubernetes *kubernetes = context->state;

    (void)homes;
    if (!allocs) {
        source_report(context->sources, SOURCE_KUBERNETES, SOURCE_UNUSED, "no pods");
        return false;
    }
    lookup_renew(kubernetes->lookup);
    bool news = relist(kubernetes, POD_LOGS);
    news |= relist(kubernetes, CONTAINER_LOGS);
    if (!kubernetes->host[0] && news)
        file_read(context->root, kubernetes->host, NAME_SIZE, "/proc/sys/kernel/hostname");
    report(context, kubernetes);
    return news;
}

static void *open_kubernetes(const struct runtime_context *context)
{
    struct kubernetes *kubernetes = mem_alloc(1, sizeof *kubernetes);

    kubernetes->lookup = lookup_new(context->root);
    return kubernetes;
}

static void close_kubernetes(void *state)
{
    struct kubernetes *kubernetes = state;

    for (int directory = 0; directory < LOG_DIRECTORIES; directory++)
        catalog_clear(&kubernetes->listings[directory].names);
    lookup_free(kubernetes->lookup);
    free(kubernetes);
}

const struct runtime kubernetes_runtime = {
    .kind = KIND_KUBERNETES,
    .container = true,
    .claim = claim_pod,
    .describe = describe,
    .open = open_kubernetes,
    .close = close_kubernetes,
    .refresh = refresh,
};
