#include "cli/status_json.h"

#include <string.h>

#include "mib/objects.h"
#include "mib/values.h"

/* jansson's setters take over their value, and fail if it or its container is NULL. */
static json_t *unless_failed(json_t *json, int failures)
{
    if (!failures)
        return json;
    json_decref(json);
    return NULL;
}

static json_t *bits_json(const struct mib_syntax *syntax, uint64_t bits)
{
    json_t *words = json_array();
    int failures = 0;

    for (size_t bit = 0; bit < syntax->label_count; bit++)
        if (bits >> bit & 1)
            failures |= json_array_append_new(words, json_string(mib_label(syntax, bit)));
    return unless_failed(words, failures);
}

static json_t *value_json(const struct mib_syntax *syntax, const struct mib_value *value)
{
    if (syntax->storage == STORED_BITS)
        return bits_json(syntax, value->number);
    if (syntax->storage == STORED_TEXT)
        return json_stringn(value->octets, value->length);

    const char *label = mib_label(syntax, value->number);
    if (!label)
        return json_integer((json_int_t)value->number);
    if (strcmp(mib_label(syntax, TRUTH_TRUE), "true") == 0)
        return json_boolean(value->number == TRUTH_TRUE);
    return json_string(label);
}

/* The objects of one table. */
struct span {
    const struct mib_object *first, *end;
};

static int add_row(json_t *json, const struct mib_view *view, struct span span,
                   const struct row_index *row)
{
    const uint32_t index[MIB_MAX_INDEXES] = {row->first, row->second};
    const struct mib_table *table = span.first->table;
    struct mib_value value;
    int failures = 0;

    for (size_t i = 0; i < MIB_MAX_INDEXES && table->indexes[i]; i++)
        failures |= json_object_set_new(json, table->indexes[i], json_integer(index[i]));
    for (const struct mib_object *object = span.first; object < span.end; object++)
        if (mib_read(view, object, row, &value))
            failures |= json_object_set_new(json, object->name, value_json(object->syntax, &value));
    return failures;
}

static int add_table(json_t *json, const struct mib_view *view, struct span span)
{
    const struct rows *rows = mib_rows(view, span.first->table);

    if (span.first->index_count == 0)
        return rows->count ? add_row(json, view, span, rows->first) : 0;

    json_t *list = json_array();
    int failures = 0;
    for (size_t at = 0; at < rows->count; at++) {
        json_t *row = json_object();

        failures |= add_row(row, view, span, rows_at(rows, at));
        failures |= json_array_append_new(list, row);
    }
    return failures | json_object_set_new(json, span.first->table->name, list);
}

json_t *status_json(const struct mib_view *view)
{
    const struct mib_catalog *catalog = mib_catalog();
    const struct mib_object *end = catalog->objects + catalog->count;
    json_t *json = json_object();
    int failures = 0;

    for (struct span span = {catalog->objects, catalog->objects}; span.first < end;
         span.first = span.end) {
        while (span.end < end && span.end->table == span.first->table)
            span.end++;
        failures |= add_table(json, view, span);
    }
    return unless_failed(json, failures);
}
