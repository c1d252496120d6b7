/* A stand-in for Nomad's agent on a loopback port or a unix socket, which can be made to fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum mock_fault {
    MOCK_SOUND,
    MOCK_DOWN,    /* hangs up at once */
    MOCK_SLOW,    /* never answers */
    MOCK_ENDLESS, /* sends a body with no end */
};

struct mock_plan {
    enum mock_fault fault;
    const char *raw;                          /* if not NULL, the whole reply to every request */
    const char *token;                        /* if not NULL, all but the metrics need it */
    const char *node, *allocations, *metrics; /* bodies; NULL is 404 */
    unsigned index;                           /* a read that gives this one blocks */
    unsigned last_contact_ms;
    bool wiped; /* the agent has a new id; the servers still know the old one, as an idle node */
};

struct mock;

/* On loopback if the socket's path is NULL. */
struct mock *mock_start(const char *socket_path, struct mock_plan plan);
void mock_stop(struct mock *mock);

const char *mock_address(const struct mock *mock);

/* Its texts must outlive the mock. Blocked reads look at it afresh. */
void mock_set(struct mock *mock, struct mock_plan plan);

/* How many requests so far had this text in their line or headers. */
size_t mock_count(struct mock *mock, const char *text);
