/* What one answer from Nomad says of this node's allocations, and Nomad's rule for their size. */
#pragma once

#include "runtime/nomad_layout.h"

#define NOMAD_MAX_TASKS 1024
#define NOMAD_REPORT_LIMIT ((size_t)16 << 20)

/* When a task runs; a sidecar that starts early runs in two phases. */
enum nomad_phase {
    PHASE_PRESTART = 1 << 0,
    PHASE_MAIN = 1 << 1,
    PHASE_POSTSTOP = 1 << 2,
};

struct nomad_task {
    char *name;
    double mhz, memory_mib;
    unsigned phases;
    bool pinned; /* it has cores of its own */
};

struct nomad_alloc {
    char id[NOMAD_ID_LENGTH + 1];
    bool terminal;                /* Nomad no longer counts it */
    bool seen;                    /* for the report's owner: its cgroups have been found */
    char *name, *job, *namespace; /* as they are served */
    struct reservation reserved;
    struct nomad_task *tasks;
    size_t task_count;
    SLIST_ENTRY(nomad_alloc) link;
};

struct nomad_report {
    SLIST_HEAD(, nomad_alloc) allocs;
    void *by_id;
    size_t bytes; /* about what it takes up */
    struct reservation total;
};

struct nomad_report *nomad_report_new(void);
/* These three take NULL. */
void nomad_report_free(struct nomad_report *report);
struct nomad_alloc *nomad_report_find(const struct nomad_report *report, const char *id);
struct nomad_task *nomad_alloc_find(const struct nomad_alloc *alloc, const char *task);

/* Both find the entry, or add one that reserves the unknown; NULL past a limit. */
struct nomad_alloc *nomad_report_add(struct nomad_report *report, const char *id,
                                     const char *namespace, const char *job, const char *name);
struct nomad_task *nomad_report_add_task(struct nomad_report *report, struct nomad_alloc *alloc,
                                         const char *name);

/* An allocation reserves what its largest phase needs, and pinned cores throughout. */
struct reservation nomad_lifecycle_rule(const struct nomad_task *tasks, size_t count,
                                        double disk_mib);

/* Nomad reserves in MHz, so a sum starts with its millicores left to follow from them. */
#define NOMAD_EMPTY_SUM ((struct reservation){0, NAN, 0, 0})
void nomad_sum_add(struct reservation *sum, const struct reservation *part);
