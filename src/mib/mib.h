/*
 * NODE-COMPUTE-MIB over a snapshot: the lookup of an OID, and what a notification carries. OIDs
 * here are relative to the MIB's root. Nothing here allocates, does I/O or waits for a sample.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/source.h"
#include "sampler/snapshot.h"

#define MIB_OID_LENGTH 8
#define MIB_MAX_BINDINGS 6

struct mib_oid {
    uint32_t arcs[MIB_OID_LENGTH];
    size_t length;
};

enum mib_type {
    MIB_INTEGER,
    MIB_OCTETS,
    MIB_GAUGE,
    MIB_COUNTER32,
    MIB_COUNTER64,
    MIB_TIMETICKS,
};

struct mib_value {
    enum mib_type type;
    uint64_t number;
    const char *octets; /* in the snapshot, the event or the buffer below */
    size_t length;
    char buffer[NAME_SIZE];
};

/* What a request is answered from. */
struct mib_view {
    const struct snapshot *snapshot; /* NULL before the first sample, which is served as stalled */
    struct sources *sources;
    int64_t now_ns;
    int64_t master_started_ns; /* when the master's sysUpTime was 0 */
    count_t notifications_dropped;
};

enum mib_result {
    MIB_FOUND,
    MIB_NO_SUCH_OBJECT,
    MIB_NO_SUCH_INSTANCE,
};

/* True once the snapshot is too old to serve; then only the ncAgent group is. */
bool mib_stalled(const struct snapshot *snapshot, int64_t now_ns);

enum mib_result mib_get(const struct mib_view *view, const uint32_t *arcs, size_t length,
                        struct mib_value *value);

/* Finds the first instance after the OID, which may be empty. False at the end of the MIB. */
bool mib_next(const struct mib_view *view, const uint32_t *arcs, size_t length,
              struct mib_oid *found, struct mib_value *value);

struct mib_notification {
    struct mib_oid oid;
    struct mib_binding {
        struct mib_oid oid;
        struct mib_value value;
    } bindings[MIB_MAX_BINDINGS];
    size_t binding_count;
};

void mib_notification(const struct event *event, struct mib_notification *notification);
