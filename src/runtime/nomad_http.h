/* One GET from Nomad's agent, on a connection of its own, so that rotated files always count. */
#pragma once

#include "runtime/nomad_access.h"
#include "runtime/nomad_sieve.h"

/* How long an agent may take, beyond any wait that it was asked for. */
#define NOMAD_TIMEOUT_S 8

enum nomad_outcome {
    NOMAD_ANSWERED,
    NOMAD_UNREACHABLE, /* nothing got as far as the agent */
    NOMAD_DENIED,
    NOMAD_FAILED,
    NOMAD_ABANDONED,
};

struct nomad_request {
    char path[NAME_SIZE];
    bool anonymous;            /* send no token */
    int wait_s;                /* how long the path asks the server to block */
    struct nomad_sieve *sieve; /* takes the body of a good reply; may be NULL */

    /* Called at least every two seconds, and when the descriptor is readable. False abandons. */
    bool (*go_on)(void *context);
    void *context;
    int wake_fd;

    long status;
    uint64_t index, last_contact_ms; /* from the headers; 0 if missing */
    char problem[NAME_SIZE];         /* never quotes the token or the reply */
};

enum nomad_outcome nomad_get(const struct nomad_access *access, struct nomad_request *request);
