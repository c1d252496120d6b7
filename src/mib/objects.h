/*
 * The MIB's readable objects as data: name, OID, type, and where the value is kept. The lookup, the
 * JSON output and the managers' templates all read these. OIDs are relative to the MIB's root.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mib/mib.h"

#define MIB_NAME_SIZE 33
#define MIB_MAX_OBJECTS 256
#define MIB_MAX_INDEXES 2

/* The arcs below the root. */
enum mib_branch {
    BRANCH_NOTIFICATIONS,
    BRANCH_NODE,
    BRANCH_TOPOLOGY,
    BRANCH_CAPACITY,
    BRANCH_ALLOCS,
    BRANCH_TASKS,
    BRANCH_JOBS,
    BRANCH_ALARMS,
    BRANCH_AGENT,
};

/* What a row holds for a column. */
enum mib_storage {
    STORED_GAUGE,     /* gauge_t */
    STORED_TEXT,      /* const char * */
    STORED_COUNT,     /* count_t */
    STORED_COUNT32,   /* count_t, served modulo 2^32 */
    STORED_US_AS_MS,  /* count_t of microseconds, served as milliseconds modulo 2^32 */
    STORED_TIMESTAMP, /* an instant, served as the master's sysUpTime then */
    STORED_BITS,      /* gauge_t, with bit n of the BITS at 1 << n */
};

struct mib_syntax {
    enum mib_type type;
    enum mib_storage storage;
    const char *const *labels; /* of an enumeration or BITS, by number; some are NULL */
    size_t label_count;
};

struct mib_column {
    uint32_t number;
    const char *name; /* less the table's prefix */
    const struct mib_syntax *syntax;
    size_t offset;
    bool in_summary; /* a usage column that jobs and namespaces have too */
};

/* Rows that are not one of the snapshot's tables, numbered on from enum table_id. */
enum {
    ROWS_NODE = TABLE_COUNT, /* struct node_row */
    ROWS_AGENT,              /* struct agent_row */
    ROWS_SOURCES,            /* struct source_row */
};

/* A table, or a group of scalars, which has no index and one row. */
struct mib_table {
    const char *name;
    enum mib_branch branch;
    uint32_t number; /* in its branch; 0 for scalars */
    int rows;        /* an enum table_id, or one of the above */
    const char *prefix;
    const struct mib_column *columns; /* up to one with no name */
    const char *indexes[MIB_MAX_INDEXES];
    bool with_summary; /* the usage columns that are in_summary follow its own */
};

struct mib_object {
    char name[MIB_NAME_SIZE];
    struct mib_oid oid; /* without an instance */
    const struct mib_syntax *syntax;
    const struct mib_table *table;
    size_t offset;
    size_t index_count;
};

/* In OID order, so a table's objects are side by side. */
struct mib_catalog {
    size_t count;
    struct mib_object objects[MIB_MAX_OBJECTS];
    uint64_t keys[MIB_MAX_OBJECTS]; /* mib_key() of each, close together for the search */
};

/* Numbered as ncAgentHealth. */
enum health {
    HEALTH_OK = 1,
    HEALTH_DEGRADED,
    HEALTH_STALLED,
};

/* These two are made when they are asked for, so that they are true while sampling is stalled. */
struct agent_row {
    const char *version;
    gauge_t health, interval_ms, sample_age_ms, sample_cpu_us, allocs, allocs_dropped, alarms;
    count_t samples, notifications_dropped;
    int64_t allocs_changed_ns;
};

struct source_row {
    const char *name, *detail;
    gauge_t state, age_seconds;
};

const struct mib_catalog *mib_catalog(void);

/* NULL if no readable object has that name. */
const struct mib_object *mib_find(const char *name);

/* The word for a value of an enumeration, or for a bit's number. NULL if there is none. */
const char *mib_label(const struct mib_syntax *syntax, uint64_t number);

/*
 * An OID's first four arcs, which no object's exceeds, as a number that sorts against an object's
 * as the OIDs do. Each takes 16 bits: 0 if it is missing, else the arc plus 1, or all ones.
 */
static inline uint64_t mib_key(const uint32_t *arcs, size_t length)
{
    uint64_t key = 0;

    for (size_t i = 0; i < 4; i++) {
        key <<= 16;
        if (i < length)
            key |= arcs[i] < UINT16_MAX ? arcs[i] + 1 : UINT16_MAX;
    }
    return key;
}
