#include "mib/values.h"

#include <string.h>

#include "base/clock.h"

#define STALL_INTERVALS 3
#define STALL_LEAST_NS (10 * NS_PER_S)
#define NS_PER_TICK (10 * NS_PER_MS)

bool mib_stalled(const struct snapshot *snapshot, int64_t now_ns)
{
    if (!snapshot)
        return true;
    int64_t age_ns = now_ns - snapshot->taken_ns;
    return age_ns > STALL_LEAST_NS && age_ns > STALL_INTERVALS * snapshot->interval_ns;
}

enum health mib_health(const struct mib_view *view)
{
    if (mib_stalled(view->snapshot, view->now_ns))
        return HEALTH_STALLED;
    for (enum source_id id = SOURCE_CONFIG; id < SOURCE_END; id++)
        if (source_get(view->sources, id).state == SOURCE_FAILED)
            return HEALTH_DEGRADED;
    return gauge_value(view->snapshot->allocs_dropped) > 0 ? HEALTH_DEGRADED : HEALTH_OK;
}

const struct rows *mib_rows(const struct mib_view *view, const struct mib_table *table)
{
    static const struct row_index numbers[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0},  {5, 0},
                                               {6, 0}, {7, 0}, {8, 0}, {9, 0}, {10, 0}, {11, 0}};
    _Static_assert(LENGTH(numbers) == SOURCE_END, "each source needs its index here");
    static const struct rows none = {numbers, 0, sizeof numbers[0]};
    static const struct rows scalar = {numbers, 1, sizeof numbers[0]};
    static const struct rows sources = {numbers + 1, SOURCE_END - 1, sizeof numbers[0]};

    if (table->branch == BRANCH_AGENT)
        return table->rows == ROWS_SOURCES ? &sources : &scalar;
    if (mib_stalled(view->snapshot, view->now_ns))
        return &none;
    return table->rows == ROWS_NODE ? &scalar : &view->snapshot->tables[table->rows];
}

static bool set_text(struct mib_value *value, const char *text)
{
    value->octets = text;
    value->length = text ? strlen(text) : 0;
    return text != NULL;
}

/* BITS start at the first octet's top bit (RFC 3417, section 8). */
static bool set_bits(struct mib_value *value, gauge_t bits, size_t count)
{
    unsigned char *octets = (unsigned char *)value->buffer;

    value->number = bits;
    value->octets = value->buffer;
    value->length = (count + 7) / 8;
    memset(octets, 0, value->length);
    for (size_t bit = 0; bit < count; bit++)
        if (bits >> bit & 1)
            octets[bit / 8] |= (unsigned char)(0x80 >> bit % 8);
    return bits != GAUGE_ABSENT;
}

/* What happened before the master started has the TimeStamp 0 (RFC 2579). */
static bool set_timestamp(struct mib_value *value, int64_t instant_ns, int64_t started_ns)
{
    value->number =
        instant_ns > started_ns ? (uint32_t)((instant_ns - started_ns) / NS_PER_TICK) : 0;
    return instant_ns != INSTANT_ABSENT;
}

bool mib_read_field(const struct mib_object *object, const void *row, int64_t master_started_ns,
                    struct mib_value *value)
{
    const void *field = (const char *)row + object->offset;
    const gauge_t *gauge = field;
    const count_t *count = field;

    value->type = object->syntax->type;
    switch (object->syntax->storage) {
    case STORED_GAUGE:
        value->number = *gauge;
        return *gauge != GAUGE_ABSENT;
    case STORED_TEXT:
        return set_text(value, *(const char *const *)field);
    case STORED_COUNT:
        value->number = *count;
        return *count != COUNT_ABSENT;
    case STORED_COUNT32:
        value->number = (uint32_t)*count;
        return *count != COUNT_ABSENT;
    case STORED_US_AS_MS:
        value->number = (uint32_t)(*count / 1000);
        return *count != COUNT_ABSENT;
    case STORED_TIMESTAMP:
        return set_timestamp(value, *(const int64_t *)field, master_started_ns);
    case STORED_BITS:
        return set_bits(value, *gauge, object->syntax->label_count);
    }
    return false;
}

static gauge_t whole_units(int64_t duration_ns, int64_t unit_ns)
{
    return gauge_of((double)duration_ns / (double)unit_ns);
}

static bool read_agent(const struct mib_view *view, const struct mib_object *object,
                       struct mib_value *value)
{
    const struct snapshot *last = view->snapshot;
    const bool fresh = !mib_stalled(last, view->now_ns);
    const struct agent_row row = {
        .version = PACKAGE_VERSION,
        .health = mib_health(view),
        .interval_ms = last ? whole_units(last->interval_ns, NS_PER_MS) : GAUGE_ABSENT,
        .sample_age_ms =
            last ? whole_units(view->now_ns - last->taken_ns, NS_PER_MS) : GAUGE_ABSENT,
        .sample_cpu_us = last ? last->sample_cpu_us : GAUGE_ABSENT,
        .allocs = fresh ? (gauge_t)last->tables[TABLE_ALLOC].count : GAUGE_ABSENT,
        .allocs_dropped = fresh ? last->allocs_dropped : GAUGE_ABSENT,
        .alarms = fresh ? (gauge_t)last->tables[TABLE_ALARM].count : GAUGE_ABSENT,
        .samples = last ? last->samples : 0,
        .notifications_dropped = view->notifications_dropped,
        .allocs_changed_ns = last ? last->allocs_changed_ns : INSTANT_ABSENT,
    };

    return mib_read_field(object, &row, view->master_started_ns, value);
}

static bool read_source(const struct mib_view *view, const struct mib_object *object,
                        enum source_id id, struct mib_value *value)
{
    const struct source source = source_get(view->sources, id);
    const struct source_row row = {
        .name = source_names[id],
        .detail = memcpy(value->buffer, source.detail, sizeof value->buffer),
        .state = source.state,
        .age_seconds = source.has_worked ? whole_units(view->now_ns - source.worked_ns, NS_PER_S)
                                         : GAUGE_ABSENT,
    };

    return mib_read_field(object, &row, view->master_started_ns, value);
}

bool mib_read(const struct mib_view *view, const struct mib_object *object,
              const struct row_index *row, struct mib_value *value)
{
    switch (object->table->rows) {
    case ROWS_NODE:
        return mib_read_field(object, &view->snapshot->node, view->master_started_ns, value);
    case ROWS_AGENT:
        return read_agent(view, object, value);
    case ROWS_SOURCES:
        return read_source(view, object, (enum source_id)row->first, value);
    default:
        return mib_read_field(object, row, view->master_started_ns, value);
    }
}
