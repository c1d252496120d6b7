#include "runtime/nomad_http.h"

#include <curl/curl.h>
#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

#include "base/figure.h"

#define POLL_MS 2000

struct transfer {
    struct nomad_request *request;
    CURL *easy;
    struct curl_slist *headers, *connect_to;
    char refusal[NAME_SIZE]; /* the start of the body of any reply but 200 */
    char error[CURL_ERROR_SIZE];
    bool tried_here, tried_elsewhere; /* a name may have several addresses */
};

static size_t on_header(char *bytes, size_t size, size_t count, void *data)
{
    struct nomad_request *request = data;
    char line[64];

    text_format(line, sizeof line, "%.*s", (int)(size * count), bytes);
    char *value = strchr(line, ':');
    if (value) {
        *value++ = '\0';
        if (strcasecmp(line, "X-Nomad-Index") == 0)
            text_u64(value, &request->index);
        if (strcasecmp(line, "X-Nomad-LastContact") == 0)
            text_u64(value, &request->last_contact_ms);
    }
    return size * count;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *data)
{
    struct transfer *transfer = data;
    struct nomad_request *request = transfer->request;

    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &request->status);
    if (request->status != 200) {
        text_format(transfer->refusal, sizeof transfer->refusal, "%.*s", (int)(size * count),
                    bytes);
        return 0;
    }
    return !request->sieve || nomad_sieve_feed(request->sieve, bytes, size * count) ? size * count
                                                                                    : 0;
}

/* An address is this machine's if a socket can be bound to it. */
static curl_socket_t open_if_here(void *data, curlsocktype purpose, struct curl_sockaddr *peer)
{
    struct transfer *transfer = data;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } own = {0};
    socklen_t size = peer->family == AF_INET ? sizeof own.v4 : sizeof own.v6;
    int fd = socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);

    (void)purpose;
    if (fd < 0)
        return CURL_SOCKET_BAD;
    memcpy(&own, &peer->addr, size);
    *(peer->family == AF_INET ? &own.v4.sin_port : &own.v6.sin6_port) = 0;
    if (bind(fd, &own.any, size) != 0 && errno == EADDRNOTAVAIL) {
        transfer->tried_elsewhere = true;
        close(fd);
        return CURL_SOCKET_BAD;
    }
    transfer->tried_here = true;
    return fd;
}

static void set_text(CURL *easy, CURLoption option, const char *text)
{
    if (*text)
        curl_easy_setopt(easy, option, text);
}

static void set_access(struct transfer *transfer, const struct nomad_access *access)
{
    CURL *easy = transfer->easy;

    set_text(easy, CURLOPT_UNIX_SOCKET_PATH, access->socket);
    if (access->only_here && !*access->socket) {
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_if_here);
        curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    }
    set_text(easy, CURLOPT_USERPWD, access->http_auth);
    set_text(easy, CURLOPT_SSLCERT, access->settings.cert_file);
    set_text(easy, CURLOPT_SSLKEY, access->settings.key_file);
    /* Otherwise OpenSSL asks the terminal for an encrypted key's password. */
    curl_easy_setopt(easy, CURLOPT_KEYPASSWD, "");
    /* A cluster's own authority replaces the system's. */
    if (*access->settings.ca_file || *access->ca_directory) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, (char *)NULL);
        curl_easy_setopt(easy, CURLOPT_CAPATH, (char *)NULL);
    }
    set_text(easy, CURLOPT_CAINFO, access->settings.ca_file);
    set_text(easy, CURLOPT_CAPATH, access->ca_directory);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, access->skip_verify ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, access->skip_verify ? 0L : 2L);
    curl_easy_setopt(easy, CURLOPT_CONNECT_TO, transfer->connect_to);
    /* The token goes to this address alone: no proxy, and libcurl follows no redirect unasked. */
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
}

static bool prepare(struct transfer *transfer, const struct nomad_access *access, const char *token)
{
    struct nomad_request *request = transfer->request;
    CURL *easy = transfer->easy = curl_easy_init();
    char text[NOMAD_TOKEN_SIZE + 32];

    text_format(text, sizeof text, "X-Nomad-Token: %s", token);
    if (!easy || (*token && !(transfer->headers = curl_slist_append(NULL, text))) ||
        (*access->connect_to &&
         !(transfer->connect_to = curl_slist_append(NULL, access->connect_to))))
        return false;
    set_access(transfer, access);
    text_format(text, sizeof text, "%s%s", access->url, request->path);
    curl_easy_setopt(easy, CURLOPT_URL, text);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)NOMAD_TIMEOUT_S);
    /* The server adds up to a sixteenth to a wait. */
    curl_easy_setopt(easy, CURLOPT_TIMEOUT,
                     (long)request->wait_s + request->wait_s / 16 + NOMAD_TIMEOUT_S);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->error);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, request);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    return true;
}

static CURLcode perform(struct transfer *transfer)
{
    struct nomad_request *request = transfer->request;
    CURLM *multi = curl_multi_init();
    CURLMcode state = curl_multi_add_handle(multi, transfer->easy);
    CURLcode result = CURLE_OUT_OF_MEMORY;
    int running = 0;

    while (state == CURLM_OK && curl_multi_perform(multi, &running) == CURLM_OK && running) {
        struct curl_waitfd wake = {.fd = request->wake_fd, .events = CURL_WAIT_POLLIN};

        if (!request->go_on(request->context)) {
            result = CURLE_ABORTED_BY_CALLBACK;
            break;
        }
        state = curl_multi_poll(multi, &wake, 1, POLL_MS, NULL);
    }
    const CURLMsg *done = curl_multi_info_read(multi, &running);
    if (done)
        result = done->data.result;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &request->status);
    curl_multi_remove_handle(multi, transfer->easy);
    curl_multi_cleanup(multi);
    return result;
}

/* A body could echo the token, so it only selects words of ours. */
static const char *meaning_of(const struct transfer *transfer)
{
    static const struct {
        const char *phrase, *meaning;
    } meanings[] = {
        {"token not found", "the token is unknown to Nomad"},
        {"token expired", "the token has expired"},
        {"Permission denied", "permission denied"},
        {"to an HTTPS server", "the agent speaks TLS; set an https address and ca-file"},
        {"cluster leader", "the servers have no leader"},
        {"no servers", "the agent can reach no server"},
        {"node not found", "the servers do not know this node"},
    };
    long status = transfer->request->status;

    for (size_t i = 0; i < LENGTH(meanings); i++)
        if (strcasestr(transfer->refusal, meanings[i].phrase))
            return meanings[i].meaning;
    return status / 100 == 3 ? "a redirect, which is not followed" : "the request was refused";
}

static enum nomad_outcome explain_failure(const struct transfer *transfer, CURLcode result)
{
    char *problem = transfer->request->problem;
    long error = 0;

    if (transfer->tried_elsewhere && !transfer->tried_here) {
        text_format(problem, NAME_SIZE,
                    "NOMAD_ADDR names another machine; unset it, or set address in [nomad] to this "
                    "node's agent");
        return NOMAD_UNREACHABLE;
    }
    curl_easy_getinfo(transfer->easy, CURLINFO_OS_ERRNO, &error);
    switch (result) {
    case CURLE_COULDNT_CONNECT:
        text_format(problem, NAME_SIZE, "can't connect: %s",
                    error ? strerror((int)error) : "is the agent running?");
        return NOMAD_UNREACHABLE;
    case CURLE_OPERATION_TIMEDOUT:
        text_format(problem, NAME_SIZE, "timed out: no whole answer within %d s", NOMAD_TIMEOUT_S);
        return NOMAD_FAILED;
    case CURLE_PARTIAL_FILE:
        text_format(problem, NAME_SIZE, "the reply is truncated");
        return NOMAD_FAILED;
    default:
        /* Before a reply has begun, libcurl's own words can quote none of it. */
        text_format(problem, NAME_SIZE, "%s",
                    *transfer->error && !transfer->request->status ? transfer->error
                                                                   : curl_easy_strerror(result));
        return transfer->request->status ? NOMAD_FAILED : NOMAD_UNREACHABLE;
    }
}

static enum nomad_outcome explain(const struct transfer *transfer, CURLcode result)
{
    struct nomad_request *request = transfer->request;

    if (result == CURLE_ABORTED_BY_CALLBACK)
        return NOMAD_ABANDONED;
    if (request->status && request->status != 200) {
        text_format(request->problem, NAME_SIZE, "HTTP %ld, %s", request->status,
                    meaning_of(transfer));
        return request->status == 401 || request->status == 403 ? NOMAD_DENIED : NOMAD_FAILED;
    }
    /* A write error is the sieve's doing, and the sieve says why. */
    if (result == CURLE_OK || result == CURLE_WRITE_ERROR)
        return NOMAD_ANSWERED;
    return explain_failure(transfer, result);
}

enum nomad_outcome nomad_get(const struct nomad_access *access, struct nomad_request *request)
{
    struct transfer transfer = {.request = request};
    char token[NOMAD_TOKEN_SIZE] = "";

    if (!*access->url) {
        text_format(request->problem, NAME_SIZE,
                    "bad address or tls-server-name; expected http://, https:// or unix://");
        return NOMAD_UNREACHABLE;
    }
    if (!request->anonymous && !nomad_access_token(access, token, request->problem))
        return NOMAD_UNREACHABLE;
    CURLcode result = prepare(&transfer, access, token) ? perform(&transfer) : CURLE_OUT_OF_MEMORY;
    enum nomad_outcome outcome = explain(&transfer, result);

    curl_easy_cleanup(transfer.easy);
    curl_slist_free_all(transfer.headers);
    curl_slist_free_all(transfer.connect_to);
    return outcome;
}
