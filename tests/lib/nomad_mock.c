#include "nomad_mock.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/figure.h"
#include "base/memory.h"
#include "nomad_replies.h"
#include "support.h"

struct call {
    struct mock *mock;
    pthread_t thread;
    int fd;
    char request[1024];
};

struct mock {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    struct mock_plan plan;
    bool stopping;
    int listener;
    char address[NAME_SIZE];
    struct call calls[256];
    size_t call_count;
};

static bool send_text(int fd, const char *text)
{
    return send(fd, text, strlen(text), MSG_NOSIGNAL) >= 0;
}

static bool has(const char *request, const char *before, const char *middle, const char *after)
{
    char text[NAME_SIZE];

    text_format(text, sizeof text, "%s%s%s", before, middle, after);
    return strstr(request, text);
}

static bool is_held(const struct mock_plan *plan, const char *request)
{
    const char *index = strstr(request, "index=");

    return plan->fault == MOCK_SLOW || (plan->fault == MOCK_SOUND && !plan->raw && index &&
                                        strtoul(index + 6, NULL, 10) == plan->index);
}

static const char *body_for(const struct mock_plan *plan, const char *request)
{
    const char *id = plan->wiped ? NEW_NODE_ID : NODE_ID;

    if (text_after(request, "GET /v1/metrics "))
        return plan->metrics;
    if (text_after(request, "GET /v1/agent/self "))
        return plan->wiped ? SELF_REPLY(NEW_NODE_ID) : SELF_REPLY(NODE_ID);
    if (has(request, "GET /v1/node/", id, ""))
        return strstr(request, "/allocations") ? plan->allocations : plan->node;
    if (has(request, "GET /v1/node/", NODE_ID, ""))
        return strstr(request, "/allocations") ? "[]" : NODE_REPLY(1, 1);
    return NULL;
}

static void answer(int fd, const struct mock_plan *plan, const char *request)
{
    bool metrics = text_after(request, "GET /v1/metrics ");
    const char *body = body_for(plan, request);
    char text[4096];

    if (plan->token && !metrics && !has(request, "X-Nomad-Token: ", plan->token, "\r\n")) {
        /* It echoes the request, as a careless proxy might. */
        text_format(text, sizeof text, "HTTP/1.1 403 Forbidden\r\n\r\nPermission denied: %s",
                    strstr(request, "X-Nomad") ? strstr(request, "X-Nomad") : "");
        send_text(fd, text);
        return;
    }
    text_format(text, sizeof text,
                "HTTP/1.1 %d -\r\nX-Nomad-Index: %u\r\nX-Nomad-Lastcontact: %u\r\n\r\n",
                body ? 200 : 404, plan->index, plan->last_contact_ms);
    send_text(fd, text);
    if (plan->fault == MOCK_ENDLESS) {
        memset(text, ' ', sizeof text - 1);
        text[sizeof text - 1] = '\0';
        while (send_text(fd, text))
            continue;
    }
    send_text(fd, body ? body : "");
}

static void *serve_call(void *argument)
{
    struct call *call = argument;
    struct mock *mock = call->mock;
    char request[sizeof call->request] = "";
    ssize_t got = 1;

    for (size_t used = 0; got > 0 && !strstr(request, "\r\n\r\n"); used += (size_t)got)
        got = read(call->fd, request + used, sizeof request - 1 - used);
    pthread_mutex_lock(&mock->lock);
    memcpy(call->request, request, sizeof request);
    while (!mock->stopping && is_held(&mock->plan, request))
        pthread_cond_wait(&mock->changed, &mock->lock);
    struct mock_plan plan = mock->plan;
    pthread_mutex_unlock(&mock->lock);

    if (plan.raw)
        send_text(call->fd, plan.raw);
    else if (plan.fault != MOCK_DOWN)
        answer(call->fd, &plan, request);
    shutdown(call->fd, SHUT_RDWR);
    return NULL;
}

static void *accept_calls(void *argument)
{
    struct mock *mock = argument;
    int fd;

    while (mock->call_count < LENGTH(mock->calls) &&
           (fd = accept4(mock->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0) {
        pthread_mutex_lock(&mock->lock);
        struct call *call = &mock->calls[mock->call_count++];
        *call = (struct call){.mock = mock, .fd = fd};
        pthread_create(&call->thread, NULL, serve_call, call);
        pthread_mutex_unlock(&mock->lock);
    }
    return NULL;
}

struct mock *mock_start(const char *socket_path, struct mock_plan plan)
{
    struct mock *mock = mem_alloc(1, sizeof *mock);
    struct sockaddr_in port = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr_un path = {.sun_family = AF_UNIX};
    struct sockaddr *address = socket_path ? (struct sockaddr *)&path : (struct sockaddr *)&port;
    socklen_t size = socket_path ? sizeof path : sizeof port;

    text_format(path.sun_path, sizeof path.sun_path, "%s", socket_path ? socket_path : "");
    mock->plan = plan;
    mock->listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(mock->listener, address, size), 0);
    assert_int_equal(listen(mock->listener, 16), 0);
    assert_int_equal(getsockname(mock->listener, address, &size), 0);
    if (socket_path)
        text_format(mock->address, sizeof mock->address, "unix://%s", socket_path);
    else
        text_format(mock->address, sizeof mock->address, "http://127.0.0.1:%u",
                    ntohs(port.sin_port));
    pthread_mutex_init(&mock->lock, NULL);
    pthread_cond_init(&mock->changed, NULL);
    assert_int_equal(pthread_create(&mock->thread, NULL, accept_calls, mock), 0);
    return mock;
}

void mock_stop(struct mock *mock)
{
    shutdown(mock->listener, SHUT_RDWR);
    pthread_join(mock->thread, NULL);
    pthread_mutex_lock(&mock->lock);
    mock->stopping = true;
    pthread_mutex_unlock(&mock->lock);
    mock_set(mock, (struct mock_plan){.fault = MOCK_DOWN});
    for (struct call *call = mock->calls; call < mock->calls + mock->call_count; call++) {
        shutdown(call->fd, SHUT_RDWR);
        pthread_join(call->thread, NULL);
        close(call->fd);
    }
    close(mock->listener);
    free(mock);
}

const char *mock_address(const struct mock *mock)
{
    return mock->address;
}

void mock_set(struct mock *mock, struct mock_plan plan)
{
    pthread_mutex_lock(&mock->lock);
    mock->plan = plan;
    pthread_cond_broadcast(&mock->changed);
    pthread_mutex_unlock(&mock->lock);
}

size_t mock_count(struct mock *mock, const char *text)
{
    size_t count = 0;

    pthread_mutex_lock(&mock->lock);
    for (size_t i = 0; i < mock->call_count; i++)
        count += strstr(mock->calls[i].request, text) != NULL;
    pthread_mutex_unlock(&mock->lock);
    return count;
}
