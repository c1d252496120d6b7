#include "runtime/nomad_client.h"

#include <curl/curl.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "runtime/nomad_json.h"
#include "runtime/nomad_pace.h"

#define TICK_MS 1000
#define CLOSING_NS (200 * NS_PER_MS)
#define PROBE_GAP_NS (15 * NS_PER_S)
#define DISTRUSTED_WAIT_S 30
#define STALEST_MS 30000

/* Nomad publishes a change within 20 s: the metrics are read more often for a while after one. */
#define METRICS_GAP_NS (30 * NS_PER_S)
#define EAGER_METRICS_GAP_NS (3 * NS_PER_S)
#define EAGER_NS (25 * NS_PER_S)

struct nomad_client {
    struct nomad_access access;
    pthread_t thread;
    int wake_fd;
    atomic_bool closing, hurried, distrusted;

    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended, abandoned; /* an abandoned client is freed by its thread */
    bool has_news;
    struct nomad_news news;
    int64_t eager_until_ns;

    /* The rest is the thread's own. */
    struct nomad_news next;
    struct nomad_pace pace;
    char node_id[NOMAD_ID_LENGTH + 1];
    uint64_t index;   /* of the last list; 0 starts afresh */
    bool ask_leader;  /* as the last server's index went backwards */
    bool agent_hangs; /* found by a probe during a blocking read */
    uint32_t stamp;
    int64_t api_due_ns, node_asked_ns, metrics_asked_ns, probed_ns;
};

static double chance(void)
{
    uint16_t bits = (uint16_t)clock_now_ns();

    return getrandom(&bits, sizeof bits, GRND_NONBLOCK) < 0 ? 0.5 : bits / 65536.0;
}

static void hand_over(struct nomad_report **to, struct nomad_report **from)
{
    if (*from) {
        nomad_report_free(*to);
        *to = *from;
        *from = NULL;
    }
}

static void publish(struct nomad_client *client)
{
    pthread_mutex_lock(&client->lock);
    client->news.status = client->next.status;
    client->news.status.settled = client->has_news = true;
    hand_over(&client->news.allocations, &client->next.allocations);
    hand_over(&client->news.metrics, &client->next.metrics);
    pthread_mutex_unlock(&client->lock);
}

static bool is_open(void *context)
{
    struct nomad_client *client = context;
    eventfd_t wakes;

    eventfd_read(client->wake_fd, &wakes);
    return !client->closing;
}

static struct nomad_request request_for(struct nomad_client *client)
{
    return (struct nomad_request){.go_on = is_open, .context = client, .wake_fd = client->wake_fd};
}

/* Leaves the reader without a report unless it was answered. */
static enum nomad_outcome fetch(struct nomad_client *client, struct nomad_request *request,
                                enum nomad_document document, struct nomad_reader *reader)
{
    nomad_reader_begin(reader, document);
    request->sieve = &reader->sieve;
    enum nomad_outcome outcome = nomad_get(&client->access, request);

    if (outcome != NOMAD_ANSWERED)
        reader->sieve.problem = request->problem;
    else if (request->last_contact_ms > STALEST_MS)
        reader->sieve.problem = "the answer is stale: its server has lost touch with the leader";
    const char *problem = nomad_reader_end(reader);
    if (outcome != NOMAD_ANSWERED || !problem)
        return outcome;
    text_format(request->problem, sizeof request->problem, "%s", problem);
    return NOMAD_FAILED;
}

/* They need no token, and a bad one would have them refused. True if there is news. */
static bool tend_metrics(struct nomad_client *client)
{
    struct nomad_status *status = &client->next.status;
    struct nomad_request request = request_for(client);
    struct nomad_reader reader;
    int64_t now_ns = clock_now_ns();

    if (status->api == NOMAD_ANSWERED && !client->distrusted) {
        client->metrics_asked_ns = 0;
        status->metrics_work = false;
        return false;
    }
    pthread_mutex_lock(&client->lock);
    int64_t gap_ns = now_ns < client->eager_until_ns ? EAGER_METRICS_GAP_NS : METRICS_GAP_NS;
    pthread_mutex_unlock(&client->lock);
    if (client->metrics_asked_ns && now_ns - client->metrics_asked_ns < gap_ns)
        return false;
    request.anonymous = true;
    text_format(request.path, sizeof request.path, "/v1/metrics");
    status->metrics_work = fetch(client, &request, NOMAD_METRICS, &reader) == NOMAD_ANSWERED;
    hand_over(&client->next.metrics, &reader.report);
    client->metrics_asked_ns = clock_now_ns();
    return true;
}

/* New credentials may see more or less, so they are tried at once and from the start. */
static bool credentials_changed(struct nomad_client *client)
{
    uint32_t before = client->stamp;

    client->stamp = nomad_access_stamp(&client->access);
    if (client->stamp == before)
        return false;
    client->index = 0;
    client->api_due_ns = client->metrics_asked_ns = 0;
    client->pace = (struct nomad_pace){0};
    return true;
}

/* A frozen agent looks like a quiet node for minutes. Its health is local, and any reply will do.
 */
static bool agent_hangs(struct nomad_client *client)
{
    struct nomad_request request = request_for(client);

    if (clock_now_ns() - client->probed_ns < PROBE_GAP_NS)
        return false;
    request.anonymous = true;
    text_format(request.path, sizeof request.path, "/v1/agent/health?type=client");
    client->agent_hangs = nomad_get(&client->access, &request) == NOMAD_FAILED && !request.status;
    client->probed_ns = clock_now_ns();
    return client->agent_hangs;
}

static bool keep_blocking(void *context)
{
    struct nomad_client *client = context;

    if (tend_metrics(client))
        publish(client);
    return !agent_hangs(client) && !credentials_changed(client) && is_open(client) &&
           !client->hurried;
}

static enum nomad_outcome ask(struct nomad_client *client, struct nomad_request *request,
                              enum nomad_document document, struct nomad_reader *reader)
{
    static const char *const needs[] = {
        [NOMAD_SELF] = "agent:read", [NOMAD_NODE] = "node:read", [NOMAD_ALLOCATIONS] = "node:read"};
    enum nomad_outcome outcome = fetch(client, request, document, reader);
    char *problem = client->next.status.problem;

    if (outcome == NOMAD_DENIED && client->access.has_token)
        text_format(problem, NAME_SIZE, "%s; give a token with %s, as in nomad-policy.hcl",
                    request->problem, needs[document]);
    else if (outcome != NOMAD_ANSWERED && outcome != NOMAD_ABANDONED)
        text_format(problem, NAME_SIZE, "%s", request->problem);
    return outcome;
}

/*
 * The id is asked for every time: an agent can return as a new node between two calls, and the
 * servers go on answering for the old one.
 */
static enum nomad_outcome ask_node(struct nomad_client *client)
{
    struct nomad_request request = request_for(client);
    struct nomad_reader reader;

    text_format(request.path, sizeof request.path, "/v1/agent/self");
    enum nomad_outcome outcome = ask(client, &request, NOMAD_SELF, &reader);
    if (outcome != NOMAD_ANSWERED)
        return outcome;
    if (strcmp(client->node_id, reader.node_id) != 0) {
        memcpy(client->node_id, reader.node_id, sizeof client->node_id);
        client->index = 0;
        client->pace.wait_s = 0;
    } else if (clock_now_ns() - client->node_asked_ns < client->pace.wait_s * NS_PER_S / 3) {
        return NOMAD_ANSWERED;
    }
    request = request_for(client);
    text_format(request.path, sizeof request.path, "/v1/node/%s?stale=true", client->node_id);
    if ((outcome = ask(client, &request, NOMAD_NODE, &reader)) == NOMAD_ANSWERED) {
        client->next.status.totals = reader.totals;
        client->next.status.has_totals = true;
        client->node_asked_ns = clock_now_ns();
    }
    return outcome;
}

static enum nomad_outcome ask_allocations(struct nomad_client *client, int64_t asked_ns)
{
    struct nomad_request request = request_for(client);
    struct nomad_reader reader;
    char query[64] = "";
    bool hurried = atomic_exchange(&client->hurried, false);

    if (client->index && !hurried) {
        request.go_on = keep_blocking;
        request.wait_s =
            client->distrusted ? MIN(client->pace.wait_s, DISTRUSTED_WAIT_S) : client->pace.wait_s;
        text_format(query, sizeof query, "&index=%" PRIu64 "&wait=%ds", client->index,
                    request.wait_s);
        client->probed_ns = asked_ns;
    }
    text_format(request.path, sizeof request.path, "/v1/node/%s/allocations%s%s", client->node_id,
                client->ask_leader ? "" : "?stale=true", query);
    enum nomad_outcome outcome = ask(client, &request, NOMAD_ALLOCATIONS, &reader);
    if (outcome != NOMAD_ANSWERED)
        return outcome;

    /* A server that lags, a restored snapshot, or collected garbage: only the leader can tell. */
    client->ask_leader = request.index < client->index;
    client->index = client->ask_leader ? 0 : request.index;
    if (client->ask_leader) {
        nomad_report_free(reader.report);
        return NOMAD_ABANDONED;
    }
    hand_over(&client->next.allocations, &reader.report);
    client->next.status.asked_ns = asked_ns;
    return NOMAD_ANSWERED;
}

/* True if there is news. */
static bool ask_api(struct nomad_client *client)
{
    struct nomad_status *status = &client->next.status;
    enum nomad_outcome outcome = ask_node(client);
    int64_t asked_ns = clock_now_ns(), gap_ns;

    if (outcome == NOMAD_ANSWERED)
        outcome = ask_allocations(client, asked_ns);
    if (client->agent_hangs) {
        outcome = NOMAD_FAILED;
        text_format(status->problem, NAME_SIZE, "timed out: the agent has stopped answering");
    }
    if (outcome == NOMAD_ABANDONED)
        return false;
    if (outcome == NOMAD_ANSWERED) {
        gap_ns = nomad_pace_answered(&client->pace, clock_now_ns() - asked_ns, chance());
    } else {
        gap_ns = nomad_pace_failed(&client->pace, outcome, client->access.has_token, chance());
        client->node_id[0] = '\0';
        client->index = 0;
        client->ask_leader = client->agent_hangs = false;
    }
    client->api_due_ns = clock_now_ns() + gap_ns;
    status->api = outcome;
    return true;
}

static void destroy(struct nomad_client *client)
{
    nomad_report_free(client->news.allocations);
    nomad_report_free(client->news.metrics);
    pthread_cond_destroy(&client->ended);
    pthread_mutex_destroy(&client->lock);
    close(client->wake_fd);
    free(client);
}

static void take_turn(struct nomad_client *client)
{
    struct pollfd wake = {.fd = client->wake_fd, .events = POLLIN};
    int64_t started_ns = clock_now_ns();

    credentials_changed(client);
    bool news = started_ns >= client->api_due_ns && ask_api(client);
    /* An agent that was slow once would delay the bad news again. */
    if (news && clock_now_ns() - started_ns > NS_PER_S) {
        publish(client);
        news = false;
    }
    if (tend_metrics(client) || news)
        publish(client);
    int rest_ms = clock_ms_until(client->api_due_ns);
    if (is_open(client))
        poll(&wake, 1, MIN(rest_ms, TICK_MS));
}

static void *serve(void *argument)
{
    struct nomad_client *client = argument;
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    while (is_open(client))
        take_turn(client);
    curl_global_cleanup();

    pthread_mutex_lock(&client->lock);
    bool abandoned = client->abandoned;
    client->has_ended = true;
    pthread_cond_signal(&client->ended);
    pthread_mutex_unlock(&client->lock);
    if (abandoned)
        destroy(client);
    return NULL;
}

struct nomad_client *nomad_client_open(const struct nomad_config *config)
{
    struct nomad_client *client = mem_alloc(1, sizeof *client);
    struct nomad_status *status = &client->next.status;

    nomad_access_init(&client->access, config);
    status->api = NOMAD_UNREACHABLE;
    status->configured = client->access.configured;
    status->has_token = client->access.has_token;
    memcpy(status->address, client->access.shown, sizeof status->address);
    pthread_mutex_init(&client->lock, NULL);
    clock_condition_init(&client->ended);
    client->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int error = client->wake_fd < 0 ? errno : pthread_create(&client->thread, NULL, serve, client);
    if (!error)
        return client;
    destroy(client);
    errno = error;
    return NULL;
}

/* A name lookup or a file on a dead mount can't be interrupted, so the thread may be left behind.
 */
void nomad_client_close(struct nomad_client *client)
{
    int64_t deadline_ns = clock_now_ns() + CLOSING_NS;

    if (!client)
        return;
    pthread_t thread = client->thread;
    client->closing = true;
    eventfd_write(client->wake_fd, 1);
    pthread_mutex_lock(&client->lock);
    while (!client->has_ended && clock_wait(&client->ended, &client->lock, deadline_ns))
        continue;
    bool abandoned = client->abandoned = !client->has_ended;
    pthread_mutex_unlock(&client->lock);
    if (abandoned) {
        pthread_detach(thread);
        return;
    }
    pthread_join(thread, NULL);
    destroy(client);
}

bool nomad_client_take(struct nomad_client *client, struct nomad_news *news)
{
    pthread_mutex_lock(&client->lock);
    bool has_news = client->has_news;
    if (has_news)
        *news = client->news;
    client->news.allocations = client->news.metrics = NULL;
    client->has_news = false;
    pthread_mutex_unlock(&client->lock);
    return has_news;
}

bool nomad_client_starting(struct nomad_client *client)
{
    pthread_mutex_lock(&client->lock);
    bool settled = client->news.status.settled;
    pthread_mutex_unlock(&client->lock);
    return !settled;
}

void nomad_client_hurry(struct nomad_client *client)
{
    pthread_mutex_lock(&client->lock);
    client->eager_until_ns = clock_now_ns() + EAGER_NS;
    pthread_mutex_unlock(&client->lock);
    client->hurried = true;
    eventfd_write(client->wake_fd, 1);
}

void nomad_client_distrust(struct nomad_client *client, bool distrusted)
{
    if (atomic_exchange(&client->distrusted, distrusted) != distrusted)
        eventfd_write(client->wake_fd, 1);
}
