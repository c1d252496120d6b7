/*
 * GET and GETNEXT against a scan of every instance. The input is numbers: the OID that is asked
 * for, and on a second line the indexes of the rows that every table has.
 */
#include "fuzz.h"

#include "mib/values.h"

#define MAX_NUMBERS 12

/* In a row of zeros the numbers are present and the texts are absent. */
union row {
    struct row_index index;
    struct cpu_row cpu;
    struct resource_row resource;
    struct workload_row workload;
};

static size_t read_numbers(const char *text, uint32_t numbers[static MAX_NUMBERS])
{
    size_t count = 0;

    for (uint64_t number; text && count < MAX_NUMBERS && (text = text_u64(text, &number));) {
        numbers[count++] = (uint32_t)number;
        text += *text != '\0';
    }
    return count;
}

/* Skips what is out of order or out of range. */
static struct rows make_rows(union row *rows, const uint32_t *numbers, size_t count, bool pairs)
{
    struct row_index last = {0, 0};
    size_t made = 0;

    for (size_t i = 0; i + 1 < count; i += 2) {
        struct row_index index = {numbers[i], pairs ? numbers[i + 1] : 0};

        if (index.first && !index.second == !pairs && (index.first | index.second) <= INT32_MAX &&
            row_index_compare(&last, &index) < 0)
            last = rows[made++].index = index;
    }
    return (struct rows){rows, made, sizeof *rows};
}

static int compare(const struct mib_oid *oid, const uint32_t *arcs, size_t length)
{
    for (size_t i = 0; i < oid->length && i < length; i++)
        if (oid->arcs[i] != arcs[i])
            return oid->arcs[i] < arcs[i] ? -1 : 1;
    return (oid->length > length) - (oid->length < length);
}

/* Finds the least instance after the OID, and says what a GET of the OID itself must give. */
static enum mib_result scan(const struct mib_view *view, const uint32_t *arcs, size_t length,
                            struct mib_oid *next)
{
    const struct mib_catalog *catalog = mib_catalog();
    enum mib_result result = MIB_NO_SUCH_OBJECT;

    for (size_t i = 0; i < catalog->count; i++) {
        const struct mib_object *object = &catalog->objects[i];
        const struct rows *rows = mib_rows(view, object->table);

        if (length >= object->oid.length && compare(&object->oid, arcs, object->oid.length) == 0)
            result = MIB_NO_SUCH_INSTANCE;
        for (size_t at = 0; at < rows->count; at++) {
            struct mib_value value;
            struct mib_oid oid;

            mib_instance(object, rows_at(rows, at), &oid);
            int order = compare(&oid, arcs, length);
            if (order < 0 || (next->length && compare(&oid, next->arcs, next->length) > 0) ||
                !mib_read(view, object, rows_at(rows, at), &value))
                continue;
            if (order == 0)
                result = MIB_FOUND;
            else
                *next = oid;
        }
    }
    return result;
}

static void check_request(const struct mib_view *view, const uint32_t *numbers, size_t length)
{
    uint32_t *arcs = memcpy(mem_alloc(length, sizeof *arcs), numbers, length * sizeof *arcs);
    struct mib_oid expected = {0}, found;
    struct mib_value value, again;

    REQUIRE(mib_get(view, arcs, length, &value) == scan(view, arcs, length, &expected));
    REQUIRE(mib_next(view, arcs, length, &found, &value) == (expected.length > 0));
    if (expected.length) {
        REQUIRE(compare(&found, expected.arcs, expected.length) == 0);
        REQUIRE(mib_get(view, found.arcs, found.length, &again) == MIB_FOUND);
        REQUIRE(again.type == value.type);
    }
    free(arcs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size), *second_line = text;
    uint32_t arcs[MAX_NUMBERS], indexes[MAX_NUMBERS];
    size_t length = read_numbers(strsep(&second_line, "\n"), arcs);
    size_t count = read_numbers(second_line, indexes);
    union row rows[2][MAX_NUMBERS / 2];
    struct snapshot snapshot = {0};
    struct sources sources;

    memset(rows, 0, sizeof rows);
    sources_init(&sources);
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        bool pairs = id == TABLE_DISTANCE || id == TABLE_TASK || id == TABLE_ALARM;

        snapshot.tables[id] = make_rows(rows[pairs], indexes, count, pairs);
    }
    /* With no second line there is no sample, which is served as stalled. */
    check_request(
        &(struct mib_view){.snapshot = second_line ? &snapshot : NULL, .sources = &sources}, arcs,
        length);
    free(text);
    return 0;
}
