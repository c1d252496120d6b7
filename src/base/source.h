/*
 * The state of each source of data: ncSourceTable, and through it ncAgentHealth and "check".
 * Any thread may report. A change of state is logged here, once.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

/* The advice for a source that only root may read. */
#define READ_NAMES_FIX "install the systemd drop-in " PKGDATADIR "/read-names.conf"

/* Numbered as ncSourceTable's index. */
enum source_id {
    SOURCE_CONFIG = 1,
    SOURCE_CPU,
    SOURCE_CLOCK,
    SOURCE_SMBIOS,
    SOURCE_DISK,
    SOURCE_CGROUPS,
    SOURCE_LIMITS,
    SOURCE_NOMAD,
    SOURCE_DOCKER,
    SOURCE_PODMAN,
    SOURCE_KUBERNETES,
    SOURCE_END,
};

/* Numbered as ncSourceState. */
enum source_state {
    SOURCE_OK = 2,
    SOURCE_UNUSED,      /* nothing on this node needs it */
    SOURCE_UNAVAILABLE, /* it would help, but was never configured and has never worked */
    SOURCE_FAILED,      /* it was configured or has worked; health is degraded */
};

struct source {
    enum source_state state;
    bool has_worked;
    int64_t worked_ns;      /* when it was last reported as SOURCE_OK */
    char detail[NAME_SIZE]; /* printable: what is wrong and how to fix it, or what is in use */
};

struct sources {
    pthread_mutex_t lock;
    struct source all[SOURCE_END];
};

/* Entry 0 is NULL. */
extern const char *const source_names[SOURCE_END];

/* Every source starts as SOURCE_UNUSED. */
void sources_init(struct sources *sources);

/* SOURCE_UNAVAILABLE becomes SOURCE_FAILED if the source has worked since it was last unused. */
PRINTF_LIKE(4)
void source_report(struct sources *sources, enum source_id id, enum source_state state,
                   const char *format, ...);

struct source source_get(struct sources *sources, enum source_id id);
