/* A snapshot in the making, and what the files that fill it have to work with. */
#pragma once

#include "sampler/alarms.h"
#include "sampler/ledger.h"
#include "sampler/placement.h"

struct draft {
    struct snapshot *snapshot;
    const struct node_state *node;
    struct placements *placements;
    struct period period;
    struct alarms *alarms;
    event_fn *on_event;
    void *event_context;
};

/* Makes room for a table's rows, which the caller fills. */
static inline void *draft_table(struct draft *draft, enum table_id table, size_t count, size_t size)
{
    void *rows = arena_alloc(&draft->snapshot->arena, count, size);

    draft->snapshot->tables[table] = (struct rows){rows, count, size};
    return rows;
}

/* Copies a text into the snapshot; an empty one is absent. */
static inline const char *draft_text(struct draft *draft, const char *text)
{
    return text && text[0] ? arena_text(&draft->snapshot->arena, text) : NULL;
}

/* rollup.c: measures every account, and fills the task, allocation, job and namespace tables. */
void draft_workloads(struct draft *draft, struct ledger *ledger);

/* top.c: from the job table. */
void draft_top(struct draft *draft);

/* node_rows.c: the node's scalars, and the CPU and NUMA tables. */
void draft_node(struct draft *draft);

/* resources.c */
struct resource_history {
    struct series sums[RESOURCE_COUNT], peaks[RESOURCE_COUNT];
};

void draft_resources(struct draft *draft, const struct inventory *inventory,
                     struct resource_history *history);
void resource_history_free(struct resource_history *history);
