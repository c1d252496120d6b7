/*
 * Keeps asking Nomad's agent, on a thread of its own, and holds the latest answers until they are
 * taken. No call here waits for the network.
 */
#pragma once

#include "runtime/nomad_http.h"
#include "runtime/nomad_report.h"

struct nomad_status {
    bool settled;               /* the first attempt is over; until then the rest is empty */
    enum nomad_outcome api;     /* of the last attempt */
    int64_t asked_ns;           /* when the last list of allocations was asked for */
    bool metrics_work;          /* they are needed, and the last attempt was answered */
    bool configured, has_token; /* as in struct nomad_access */
    char address[NAME_SIZE];
    char problem[NAME_SIZE];
    bool has_totals;
    struct scheduler_totals totals;
};

struct nomad_news {
    struct nomad_status status;
    struct nomad_report *allocations, *metrics; /* the taker's; NULL if there is none newer */
};

struct nomad_client;

/* NULL, with errno, if there is no thread or descriptor to be had. */
struct nomad_client *nomad_client_open(const struct nomad_config *config);
/* Takes NULL. */
void nomad_client_close(struct nomad_client *client);

/* False if nothing has happened since the last time. */
bool nomad_client_take(struct nomad_client *client, struct nomad_news *news);
bool nomad_client_starting(struct nomad_client *client);

/* The node has changed and no answer says so: ask as soon as the least gap allows. */
void nomad_client_hurry(struct nomad_client *client);

/* While the API's list is known to have gaps, the metrics are read as well. */
void nomad_client_distrust(struct nomad_client *client, bool distrusted);
