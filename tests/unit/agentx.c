/*
 * The subagent against a scripted master, for what RFC 2741 allows and snmpd seldom sends. Reads
 * are tried on both the fast path and the ordinary handler.
 */
#include "../lib/support.h"

#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/daemon.h"
#include "base/clock.h"
#include "base/figure.h"

enum pdu_type {
    OPEN = 1,
    CLOSE,
    REGISTER,
    GET = 5,
    GET_NEXT,
    PING = 13,
    RESPONSE = 18,
};

#define FLAG_CONTEXT 0x08
#define FLAG_NETWORK_ORDER 0x10
#define HEADER_WORDS 5
#define PATIENCE_MS 30000

/* The binding types, as they show in an answer's text. */
#define STRING "4"
#define GAUGE "66"
#define NO_OBJECT "128"
#define NO_INSTANCE "129"
#define END_OF_VIEW "130"

/* The root, and the agent's own scalars below it: health, version, interval and so on. */
#define ROOT "1.9"
#define AGENT ROOT ".8"

struct pdu {
    uint32_t words[512];
    size_t count;
};

static struct {
    int listener, fd;
    pid_t subagent;
} master;

static void add(struct pdu *pdu, uint32_t word)
{
    pdu->words[pdu->count++] = htonl(word);
}

static struct pdu begin(enum pdu_type type, unsigned flags, uint32_t packet)
{
    struct pdu pdu = {.count = 0};

    add(&pdu, 1U << 24 | (uint32_t)type << 16 | (flags | FLAG_NETWORK_ORDER) << 8);
    add(&pdu, 7);
    add(&pdu, 0);
    add(&pdu, packet);
    add(&pdu, 0);
    return pdu;
}

static void add_oid(struct pdu *pdu, const char *text, bool include)
{
    size_t head = pdu->count++;

    for (char *end; *text; text = end + (*end == '.'))
        add(pdu, (uint32_t)strtoul(text, &end, 10));
    pdu->words[head] = htonl((uint32_t)(pdu->count - head - 1) << 24 | (uint32_t)include << 8);
}

static void transmit(struct pdu *pdu)
{
    pdu->words[HEADER_WORDS - 1] = htonl((uint32_t)(pdu->count - HEADER_WORDS) * 4);
    assert_int_equal(write(master.fd, pdu->words, pdu->count * 4), pdu->count * 4);
}

static bool readable(int fd, int patience_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, patience_ms) == 1;
}

static const uint8_t *bytes_at(const struct pdu *pdu, size_t position)
{
    return (const uint8_t *)&pdu->words[position];
}

static uint32_t word_at(const struct pdu *pdu, size_t position)
{
    return bytes_at(pdu, 0)[2] & FLAG_NETWORK_ORDER ? ntohl(pdu->words[position])
                                                    : pdu->words[position];
}

static struct pdu receive(enum pdu_type type)
{
    struct pdu pdu = {.count = 0};

    assert_true(readable(master.fd, PATIENCE_MS));
    assert_int_equal(recv(master.fd, pdu.words, (size_t)HEADER_WORDS * 4, MSG_WAITALL), 20);
    size_t size = word_at(&pdu, HEADER_WORDS - 1);
    assert_true(size <= sizeof pdu.words - 20);
    if (size)
        assert_int_equal(recv(master.fd, pdu.words + HEADER_WORDS, size, MSG_WAITALL), size);
    assert_int_equal(bytes_at(&pdu, 0)[1], type);
    return pdu;
}

static void respond_to(enum pdu_type type, uint32_t error)
{
    struct pdu request = receive(type);
    struct pdu response = begin(RESPONSE, 0, word_at(&request, 3));

    add(&response, 100);
    add(&response, error << 16);
    transmit(&response);
}

static void accept_session(void)
{
    /* The subagent first tries the socket, and hangs up. */
    for (char byte; master.fd < 0 || recv(master.fd, &byte, 1, MSG_PEEK) <= 0;) {
        if (master.fd >= 0)
            close(master.fd);
        assert_true(readable(master.listener, PATIENCE_MS));
        master.fd = accept(master.listener, NULL, NULL);
    }
    respond_to(OPEN, 0);
}

static void start(struct scratch *scratch, bool fast_path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    text_format(address.sun_path, sizeof address.sun_path, "%s/master", scratch->root.path);
    text_format(scratch->config.agentx.socket, CONFIG_TEXT_SIZE, "%s", address.sun_path);
    scratch->config.agentx.oid_root = (struct oid_root){{1, 9}, 2};
    master.fd = -1;
    master.listener = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(master.listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(master.listener, 5), 0);

    master.subagent = fork();
    if (master.subagent == 0) {
        if (!fast_path)
            setenv("COMPUTE_AGENTX_NO_FAST_PATH", "1", 1);
        _exit(daemon_run(&scratch->config, &(struct config_origin){.path = "/dev/null"},
                         &scratch->root));
    }
    assert_true(master.subagent > 0);
    accept_session();
    respond_to(REGISTER, 0);
}

static int stop(void **state)
{
    int status = -1;

    if (master.subagent > 0 && kill(master.subagent, SIGTERM) == 0)
        waitpid(master.subagent, &status, 0);
    master.subagent = 0;
    close(master.fd);
    close(master.listener);
    return scratch_teardown(state) || status;
}

/* The first binding of the response, as "OID TYPE". */
static const char *answer_to(struct pdu *request)
{
    const char *name = "";

    transmit(request);
    struct pdu response = receive(RESPONSE);
    assert_int_equal(word_at(&response, 3), word_at(request, 3));
    /* The library repeats a request's context, here two words, in its response. */
    size_t binding = HEADER_WORDS + (bytes_at(&response, 0)[2] & FLAG_CONTEXT ? 4 : 2);
    assert_int_equal(word_at(&response, binding - 1), 0);
    for (size_t i = 0; i < bytes_at(&response, binding + 1)[0]; i++)
        name = fmt("%s%s%u", name, i ? "." : "", word_at(&response, binding + 2 + i));
    return fmt("%s %u", name, word_at(&response, binding) >> 16);
}

static const char *ask(enum pdu_type type, const char *from, bool include, const char *to)
{
    static uint32_t packet;
    struct pdu request = begin(type, 0, ++packet);

    add_oid(&request, from, include);
    add_oid(&request, to, false);
    return answer_to(&request);
}

static void assert_reads(void)
{
    static const struct {
        enum pdu_type type;
        bool include;
        const char *from, *to, *answer;
    } cases[] = {
        {GET, false, AGENT ".3.0", "", AGENT ".3.0 " GAUGE},
        {GET, false, AGENT ".3.1", "", AGENT ".3.1 " NO_INSTANCE},
        {GET, false, AGENT ".3.2147483648", "", AGENT ".3.2147483648 " NO_INSTANCE},
        {GET, false, AGENT ".99.0", "", AGENT ".99.0 " NO_OBJECT},
        {GET, false, ROOT, "", ROOT " " NO_OBJECT},
        {GET, false, "1.8.8.3.0", "", "1.8.8.3.0 " NO_OBJECT},
        {GET_NEXT, false, AGENT ".2.0", "", AGENT ".3.0 " GAUGE},
        {GET_NEXT, true, AGENT ".2.0", "", AGENT ".2.0 " STRING},
        {GET_NEXT, true, AGENT ".2.0.1", "1.10", AGENT ".3.0 " GAUGE},
        {GET_NEXT, false, AGENT ".2.4294967295", "1.10", AGENT ".3.0 " GAUGE},
        {GET_NEXT, false, AGENT ".2.0", AGENT ".3.0", AGENT ".2.0 " END_OF_VIEW},
        {GET_NEXT, false, AGENT ".2.0", AGENT ".3.0.0", AGENT ".3.0 " GAUGE},
        {GET_NEXT, false, "1.8", ROOT, "1.8 " END_OF_VIEW},
        {GET_NEXT, false, ROOT ".9", "1.10", ROOT ".9 " END_OF_VIEW},
    };

    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(ask(cases[i].type, cases[i].from, cases[i].include, cases[i].to),
                            cases[i].answer);

    char first[NAME_SIZE];
    text_format(first, sizeof first, "%s", ask(GET_NEXT, ROOT, true, "1.10"));
    assert_string_equal(ask(GET_NEXT, "1.8.5", false, ""), first);
}

/* The subtree is registered in the default context alone. */
static void assert_other_contexts_are_empty(void)
{
    struct pdu request = begin(GET, FLAG_CONTEXT, 1000);

    add(&request, 4);
    add(&request, 0x61626364);
    add_oid(&request, AGENT ".3.0", false);
    add_oid(&request, "", false);
    assert_string_equal(answer_to(&request), AGENT ".3.0 " NO_OBJECT);
}

static void the_fast_path_keeps_to_ranges_and_contexts(void **state)
{
    start(*state, true);
    assert_reads();
    assert_other_contexts_are_empty();
}

static void the_ordinary_handler_answers_the_same(void **state)
{
    start(*state, false);
    assert_reads();
    assert_other_contexts_are_empty();
}

static void a_quiet_master_is_pinged_and_a_lost_session_reopened(void **state)
{
    struct pdu goodbye = begin(CLOSE, 0, 1);

    start(*state, true);
    assert_false(readable(master.fd, 1000));
    int64_t asked_ns = clock_now_ns();
    ask(GET, AGENT ".3.0", false, "");
    respond_to(PING, 257); /* notOpen */
    assert_true(clock_now_ns() - asked_ns >= 5 * NS_PER_S);

    accept_session();
    respond_to(REGISTER, 267); /* requestDenied */
    respond_to(REGISTER, 0);
    add(&goodbye, 5U << 24);
    transmit(&goodbye);
    accept_session();
    respond_to(REGISTER, 0);
    assert_string_equal(ask(GET, AGENT ".3.0", false, ""), AGENT ".3.0 " GAUGE);
}

#define master_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        master_test(the_fast_path_keeps_to_ranges_and_contexts),
        master_test(the_ordinary_handler_answers_the_same),
        master_test(a_quiet_master_is_pinged_and_a_lost_session_reopened),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
