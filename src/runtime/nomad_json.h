/* Reads the replies of Nomad's API, piece by piece or from a buffer. */
#pragma once

#include "runtime/nomad_report.h"
#include "runtime/nomad_sieve.h"

enum nomad_document {
    NOMAD_SELF,        /* /v1/agent/self gives node_id */
    NOMAD_NODE,        /* /v1/node/ID gives totals */
    NOMAD_ALLOCATIONS, /* /v1/node/ID/allocations gives a report */
    NOMAD_METRICS,     /* /v1/metrics gives a report with no figures for whole allocations */
    NOMAD_DOCUMENTS,
};

struct nomad_reader {
    enum nomad_document document;
    struct nomad_sieve sieve; /* feed the reply to this */
    bool totals_conflict;

    char node_id[NOMAD_ID_LENGTH + 1];
    struct scheduler_totals totals;
    struct nomad_report *report; /* the caller's to free; NULL after a problem */
};

void nomad_reader_begin(struct nomad_reader *reader, enum nomad_document document);

/* Returns what is wrong with the reply, in words that quote none of it, or NULL. */
const char *nomad_reader_end(struct nomad_reader *reader);

/* Begins, feeds and ends. */
const char *nomad_read(struct nomad_reader *reader, enum nomad_document document, const char *bytes,
                       size_t size);
