/* GET and GETNEXT: one binary search for the object, and one for the row. */
#include "mib/mib.h"
#include "mib/objects.h"
#include "mib/values.h"

/* Where a requested OID falls among the objects. */
struct place {
    const struct mib_object *object; /* the one that it lies in, or else the next */
    bool inside;
    size_t instance_length;
    uint64_t index; /* the instance's first two arcs, as index_key() has them */
};

static uint64_t index_key(const struct row_index *index)
{
    return (uint64_t)index->first << 32 | index->second;
}

/*
 * In both searches the steps depend on the count alone and the choice is a conditional move, so
 * that there is no branch to mispredict.
 */
static struct place locate(const struct mib_catalog *catalog, const uint32_t *arcs, size_t length)
{
    const uint64_t key = mib_key(arcs, length);
    size_t at = 0;

    for (size_t left = catalog->count; left > 1; left -= left / 2)
        at += catalog->keys[at + left / 2] <= key ? left / 2 : 0;

    const struct mib_object *object = &catalog->objects[at];
    const size_t used = object->oid.length;
    if (length < used || (key ^ catalog->keys[at]) >> 16 * (4 - used))
        return (struct place){.object = object + (catalog->keys[at] < key)};

    const struct row_index index = {length > used ? arcs[used] : 0,
                                    length > used + 1 ? arcs[used + 1] : 0};
    return (struct place){object, true, length - used, index_key(&index)};
}

/* How many rows have an index up to this one. */
static size_t rows_up_to(const struct rows *rows, uint64_t index)
{
    size_t at = 0;

    for (size_t left = rows->count; left > 1; left -= left / 2)
        at += index_key(rows_at(rows, at + left / 2)) <= index ? left / 2 : 0;
    return at + (rows->count && index_key(rows_at(rows, at)) <= index);
}

enum mib_result mib_get(const struct mib_view *view, const uint32_t *arcs, size_t length,
                        struct mib_value *value)
{
    const struct place place = locate(mib_catalog(), arcs, length);

    if (!place.inside)
        return MIB_NO_SUCH_OBJECT;
    if (place.instance_length != (place.object->index_count == 2 ? 2U : 1U))
        return MIB_NO_SUCH_INSTANCE;

    const struct rows *rows = mib_rows(view, place.object->table);
    const size_t count = rows_up_to(rows, place.index);
    if (count == 0)
        return MIB_NO_SUCH_INSTANCE;

    const struct row_index *row = rows_at(rows, count - 1);
    return index_key(row) == place.index && mib_read(view, place.object, row, value)
               ? MIB_FOUND
               : MIB_NO_SUCH_INSTANCE;
}

/*
 * An instance that is too short or too long needs no care: no row has 0 as its second index, so
 * "5" comes before every row of 5, and what follows "5.7" also follows "5.7.1". A walk passes over
 * each absent value once, so a sparse column costs no more than a full one.
 */
bool mib_next(const struct mib_view *view, const uint32_t *arcs, size_t length,
              struct mib_oid *found, struct mib_value *value)
{
    const struct mib_catalog *catalog = mib_catalog();
    const struct place place = locate(catalog, arcs, length);
    const struct mib_object *end = catalog->objects + catalog->count;

    for (const struct mib_object *object = place.object; object < end; object++) {
        const struct rows *rows = mib_rows(view, object->table);
        const bool resuming = object == place.object && place.instance_length > 0;

        for (size_t at = resuming ? rows_up_to(rows, place.index) : 0; at < rows->count; at++) {
            const struct row_index *row = rows_at(rows, at);

            if (mib_read(view, object, row, value)) {
                mib_instance(object, row, found);
                return true;
            }
        }
    }
    return false;
}
