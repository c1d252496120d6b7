/*
 * Nomad as a runtime. Holds the client's latest answers against the cgroups, to decide how far
 * they still speak for the node, and reports the source.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/memory.h"
#include "runtime/nomad_client.h"
#include "runtime/nomad_describe.h"
#include "runtime/runtimes.h"

/* The most shares that the kernel takes. On a node of as many MHz, some drivers scale them. */
#define MAX_SHARES 262144
/* How long into an outage an allocation that has no cgroup is still taken to be starting. */
#define PENDING_NS (300 * NS_PER_S)

/* What the node's allocated figures come from. */
enum basis {
    BASIS_CGROUPS,  /* the allocations found, each with what is known of it */
    BASIS_OLD_LIST, /* the same, and those of the API's last list that have yet to be found */
    BASIS_METRICS,  /* the agent's own gauges */
    BASIS_LIST,     /* the API's current list, and whatever runs here that it lacks */
};

/* What the descriptions of one sample showed. */
struct findings {
    bool whole; /* every allocation was described */
    bool any;
    size_t live; /* found, and counted by the list */
    char unlisted[NOMAD_ID_LENGTH + 1];
    bool suspect_unlisted;
};

struct nomad {
    struct lookup *lookup;
    struct nomad_client *client;
    struct nomad_config config;
    struct nomad_status status;
    struct nomad_report *list, *metrics;
    bool has_totals;
    struct scheduler_totals totals;
    bool moved; /* these answers are from an earlier address, and serve until this one is tried */

    enum basis basis;
    int64_t sample_ns, trusted_ns; /* the latter is when the list was last current */
    size_t allocs, live;
    bool new_status, new_list, new_metrics, recounted;
    bool metrics_have_told; /* an idle node's metrics are empty even when they are published */
    struct findings findings;

    /* An allocation that runs here unlisted. A list asked for after it was found must have it. */
    char suspect[NOMAD_ID_LENGTH + 1];
    int64_t suspected_ns;
    bool list_has_gaps, gaps_changed;
};

static void *open_nomad(const struct runtime_context *context)
{
    struct nomad *nomad = mem_alloc(1, sizeof *nomad);

    nomad->lookup = lookup_new(context->root);
    lookup_renew(nomad->lookup);
    return nomad;
}

static void stop_client(struct nomad *nomad)
{
    nomad_client_close(nomad->client);
    nomad->client = NULL;
    nomad->status = (struct nomad_status){0};
    nomad->list_has_gaps = nomad->metrics_have_told = false;
}

static void forget_answers(struct nomad *nomad)
{
    nomad_report_free(nomad->list);
    nomad_report_free(nomad->metrics);
    nomad->list = nomad->metrics = NULL;
    nomad->has_totals = nomad->moved = false;
}

static void close_nomad(void *state)
{
    struct nomad *nomad = state;

    stop_client(nomad);
    forget_answers(nomad);
    lookup_free(nomad->lookup);
    free(nomad);
}

static bool api_works(const struct nomad *nomad)
{
    return nomad->status.settled && nomad->status.api == NOMAD_ANSWERED;
}

static void follow_config(const struct runtime_context *context, bool has_cgroups)
{
    struct nomad *nomad = context->state;
    const struct nomad_config *config = &context->config->nomad;
    const char *variable = getenv("NOMAD_ADDR");
    bool may_ask = context->root->live || (variable && *variable);

    if (nomad->client && memcmp(config, &nomad->config, sizeof *config) != 0) {
        nomad->moved |= strcmp(config->address, nomad->config.address) != 0;
        stop_client(nomad);
    }
    if (!*config->address && !(has_cgroups && may_ask) && !api_works(nomad)) {
        stop_client(nomad);
        forget_answers(nomad);
        source_report(context->sources, SOURCE_NOMAD, SOURCE_UNUSED, "%s",
                      has_cgroups ? "a captured machine's API is asked only if nomad.address is set"
                                  : "this node has no Nomad cgroups");
    } else if (!nomad->client) {
        nomad->config = *config;
        if (!(nomad->client = nomad_client_open(config)))
            source_report(context->sources, SOURCE_NOMAD, SOURCE_FAILED,
                          "can't start the API client: %s", strerror(errno));
    }
}

static bool replace(struct nomad_report **held, struct nomad_report *newer)
{
    if (newer) {
        nomad_report_free(*held);
        *held = newer;
    }
    return newer;
}

static bool has_total(const struct nomad_report *report)
{
    return report && !isnan(report->total.mhz);
}

static bool tells_nothing(const struct nomad_report *metrics)
{
    return !has_total(metrics) && SLIST_EMPTY(&metrics->allocs);
}

static void take_news(struct nomad *nomad)
{
    struct nomad_news news = {0};

    nomad->new_status = nomad->client && nomad_client_take(nomad->client, &news);
    if (nomad->new_status && nomad->moved)
        forget_answers(nomad);
    nomad->new_list = replace(&nomad->list, news.allocations);
    nomad->new_metrics = replace(&nomad->metrics, news.metrics);
    if (nomad->new_status)
        nomad->status = news.status;
    if (news.status.has_totals) {
        nomad->totals = news.status.totals;
        nomad->has_totals = true;
    }
    if (news.metrics && !tells_nothing(news.metrics))
        nomad->metrics_have_told = true;
}

static enum basis choose_basis(const struct nomad *nomad)
{
    if (nomad->status.metrics_work && has_total(nomad->metrics) &&
        (nomad->list_has_gaps || !api_works(nomad)))
        return BASIS_METRICS;
    if (api_works(nomad))
        return BASIS_LIST;
    return nomad->list ? BASIS_OLD_LIST : BASIS_CGROUPS;
}

static bool refresh(const struct runtime_context *context, size_t allocs, size_t homes)
{
    struct nomad *nomad = context->state;
    enum basis before = nomad->basis;

    nomad->sample_ns = clock_now_ns();
    lookup_renew(nomad->lookup);
    follow_config(context, allocs || homes);
    take_news(nomad);
    nomad->basis = choose_basis(nomad);
    if (api_works(nomad) || nomad->new_list)
        nomad->trusted_ns = nomad->sample_ns;
    nomad->recounted = allocs != nomad->allocs;
    nomad->allocs = allocs;
    nomad->findings = (struct findings){.whole = nomad->new_list || nomad->new_metrics ||
                                                 nomad->basis != before || nomad->gaps_changed ||
                                                 (nomad->recounted && nomad->client)};
    return nomad->findings.whole;
}

/* An idle allocation that a sound list lacks is only the empty cgroups of one that is long gone. */
static bool in_own_total(const struct nomad *nomad, const struct nomad_alloc *listed, bool running,
                         bool before)
{
    switch (nomad->basis) {
    case BASIS_METRICS:
        return true;
    case BASIS_LIST:
        return listed || (!running && !nomad->list_has_gaps);
    case BASIS_OLD_LIST:
        return listed ? listed->terminal : !running && before;
    default:
        return false;
    }
}

static void describe(const struct runtime_context *context, struct description *description)
{
    struct nomad *nomad = context->state;
    struct findings *findings = &nomad->findings;
    const char *id = description->alloc.id;
    struct nomad_alloc *listed = nomad_report_find(nomad->list, id);
    bool running = false;

    for (size_t i = 0; i < description->task_count; i++)
        running |= description->tasks[i].running;
    if (listed) {
        nomad_describe_from_api(description, listed);
        listed->seen = true;
        findings->live += !listed->terminal;
    } else {
        nomad_describe_locally(description, nomad_report_find(nomad->metrics, id),
                               isnan(context->total_mhz) || context->total_mhz < MAX_SHARES);
    }
    if (running && !listed) {
        text_format(findings->unlisted, sizeof findings->unlisted, "%s", id);
        findings->suspect_unlisted |= strcmp(id, nomad->suspect) == 0;
    }
    /* Nomad told of this one before, so it is not just late: it has stopped publishing. */
    if (running && !isnan(description->alloc.reserved.memory_mib) && nomad->new_metrics &&
        tells_nothing(nomad->metrics))
        nomad->metrics_have_told = false;
    findings->any = true;
    description->in_own_total = in_own_total(nomad, listed, running, description->in_own_total);
}

/* Nomad leaves out of the list, without a word, what the token may not read. */
static void judge_list(struct nomad *nomad)
{
    const struct findings *findings = &nomad->findings;
    bool had_gaps = nomad->list_has_gaps;

    if (findings->whole && !*findings->unlisted)
        nomad->list_has_gaps = false;
    if (findings->suspect_unlisted && nomad->status.asked_ns > nomad->suspected_ns)
        nomad->list_has_gaps = true;
    if (!*nomad->suspect || (findings->whole && !findings->suspect_unlisted)) {
        memcpy(nomad->suspect, findings->unlisted, sizeof nomad->suspect);
        nomad->suspected_ns = nomad->sample_ns;
    }
    nomad->gaps_changed = nomad->list_has_gaps != had_gaps;
    nomad_client_distrust(nomad->client, nomad->list_has_gaps);
}

/* Has something come or gone that no answer has told of? */
static bool is_behind(const struct nomad *nomad)
{
    const struct findings *findings = &nomad->findings;

    if (!api_works(nomad) || nomad->list_has_gaps)
        return nomad->recounted || (findings->any && !findings->whole);
    return (*nomad->suspect && *findings->unlisted) ||
           (findings->whole && !nomad->new_list && findings->live < nomad->live);
}

static void report_source(const struct nomad *nomad, struct sources *sources)
{
    const struct nomad_status *status = &nomad->status;
    enum source_state trouble = status->configured ? SOURCE_FAILED : SOURCE_UNAVAILABLE;

    if (!api_works(nomad) && (status->api != NOMAD_DENIED || status->has_token))
        source_report(sources, SOURCE_NOMAD, trouble, "%s: %s", status->address, status->problem);
    else if (api_works(nomad) && nomad->list_has_gaps && !status->has_token)
        source_report(sources, SOURCE_NOMAD, trouble,
                      "%s: allocation %.8s runs here but is not listed; if this agent is another "
                      "node's, correct address in [nomad] or NOMAD_ADDR, else set token-file",
                      status->address, nomad->suspect);
    else if (api_works(nomad) && nomad->list_has_gaps)
        source_report(sources, SOURCE_NOMAD, trouble,
                      "%s: the token is too weak: allocation %.8s runs here but is not listed; it "
                      "needs read-job in every namespace, as in nomad-policy.hcl",
                      status->address, nomad->suspect);
    else if (api_works(nomad) && (nomad->new_list || nomad->gaps_changed))
        source_report(sources, SOURCE_NOMAD, SOURCE_OK, "%s: the API", status->address);
    else if (!api_works(nomad) && !(status->metrics_work && nomad->metrics_have_told))
        source_report(sources, SOURCE_NOMAD, trouble,
                      "%s: %s; set token-file in [nomad], or publish_allocation_metrics in Nomad",
                      status->address, status->problem);
    else if (!api_works(nomad) && nomad->new_metrics)
        source_report(sources, SOURCE_NOMAD, SOURCE_OK,
                      "%s: the agent's metrics; a token would add Nomad's own totals",
                      status->address);
}

static void finish(const struct runtime_context *context)
{
    struct nomad *nomad = context->state;

    nomad->gaps_changed = false;
    if (!nomad->client)
        return;
    judge_list(nomad);
    if (is_behind(nomad))
        nomad_client_hurry(nomad->client);
    if (nomad->findings.whole)
        nomad->live = nomad->findings.live;
    if (nomad->new_status || nomad->gaps_changed)
        report_source(nomad, context->sources);
}

static struct reservation sum_of_unseen(const struct nomad *nomad)
{
    struct reservation sum = NOMAD_EMPTY_SUM;
    const struct nomad_alloc *alloc;

    SLIST_FOREACH(alloc, &nomad->list->allocs, link)
    {
        if (alloc->terminal || alloc->seen)
            continue;
        if (nomad->sample_ns - nomad->trusted_ns > PENDING_NS)
            return RESERVES_UNKNOWN;
        nomad_sum_add(&sum, &alloc->reserved);
    }
    return sum;
}

static bool reserved_total(void *state, struct reservation *total)
{
    const struct nomad *nomad = state;

    if (nomad->basis == BASIS_OLD_LIST)
        *total = sum_of_unseen(nomad);
    else if (nomad->basis != BASIS_CGROUPS)
        *total = (nomad->basis == BASIS_LIST ? nomad->list : nomad->metrics)->total;
    return nomad->basis != BASIS_CGROUPS;
}

static const struct scheduler_totals *node_totals(void *state)
{
    const struct nomad *nomad = state;

    return nomad->has_totals ? &nomad->totals : NULL;
}

static bool starting(void *state)
{
    struct nomad *nomad = state;

    return nomad->client && nomad_client_starting(nomad->client);
}

static enum adoption adopt(const struct runtime_context *context, struct cgroup *container,
                           struct claim *claim)
{
    const struct nomad *nomad = context->state;

    return nomad_adopt(nomad->lookup, container, claim);
}

const struct runtime nomad_runtime = {
    .kind = KIND_NOMAD,
    .claim = nomad_claim,
    .describe = describe,
    .open = open_nomad,
    .close = close_nomad,
    .refresh = refresh,
    .finish = finish,
    .starting = starting,
    .adopt = adopt,
    .cpuset_of = nomad_cpuset_of,
    .reserved_total = reserved_total,
    .node_totals = node_totals,
};
