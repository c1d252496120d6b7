/* The rows of the MIB's tables by position, and the value that an object has in one of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "mib/mib.h"
#include "mib/objects.h"

/*
 * Sorted by index, and each starts with its struct row_index. Scalars have one row, of index 0.
 * While sampling is stalled there are none outside ncAgent.
 */
const struct rows *mib_rows(const struct mib_view *view, const struct mib_table *table);

/* False if the object is absent from that row of mib_rows(). */
bool mib_read(const struct mib_view *view, const struct mib_object *object,
              const struct row_index *row, struct mib_value *value);

/* The same from a row of the object's own type, wherever it is kept. */
bool mib_read_field(const struct mib_object *object, const void *row, int64_t master_started_ns,
                    struct mib_value *value);

/* The object's OID with the instance for that row. */
static inline void mib_instance(const struct mib_object *object, const struct row_index *row,
                                struct mib_oid *oid)
{
    *oid = object->oid;
    oid->arcs[oid->length++] = row->first;
    if (object->index_count == 2)
        oid->arcs[oid->length++] = row->second;
}

enum health mib_health(const struct mib_view *view);
