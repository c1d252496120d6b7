/* The lookup against a plain sorted list of every instance, on random snapshots and requests. */
#include "../lib/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "mib/objects.h"

#define MAX_ROWS 9
#define MAX_REQUEST 12

static const size_t row_sizes[TABLE_COUNT] = {
    [TABLE_CPU] = sizeof(struct cpu_row),           [TABLE_NUMA] = sizeof(struct numa_row),
    [TABLE_DISTANCE] = sizeof(struct distance_row), [TABLE_RESOURCE] = sizeof(struct resource_row),
    [TABLE_ALLOC] = sizeof(struct workload_row),    [TABLE_TASK] = sizeof(struct workload_row),
    [TABLE_JOB] = sizeof(struct workload_row),      [TABLE_NAMESPACE] = sizeof(struct workload_row),
    [TABLE_TOP] = sizeof(struct top_row),           [TABLE_ALARM] = sizeof(struct alarm_row),
};

struct instance {
    struct mib_oid oid;
    const struct mib_object *object;
    const void *field; /* NULL for the subagent's own figures */
};

struct model {
    struct snapshot snapshot;
    char *rows[TABLE_COUNT];
    struct sources sources;
    struct mib_view view;
    struct instance list[MIB_MAX_OBJECTS * SOURCE_END];
    size_t count;
};

static int compare_arcs(const uint32_t *a, size_t a_length, const uint32_t *b, size_t b_length)
{
    for (size_t i = 0; i < a_length && i < b_length; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return (a_length > b_length) - (a_length < b_length);
}

static int compare_instances(const void *left, const void *right)
{
    const struct instance *a = left, *b = right;

    return compare_arcs(a->oid.arcs, a->oid.length, b->oid.arcs, b->oid.length);
}

static void set_field(const struct mib_object *object, char *row, bool present)
{
    static const char *const texts[] = {"", "web", "default/shop.web[0]"};
    void *field = row + object->offset;

    switch (object->syntax->storage) {
    case STORED_GAUGE:
    case STORED_BITS:
        *(gauge_t *)field = present ? (gauge_t)random_below(GAUGE_ABSENT) : GAUGE_ABSENT;
        break;
    case STORED_TEXT:
        *(const char **)field = present ? texts[random_below(LENGTH(texts))] : NULL;
        break;
    case STORED_TIMESTAMP:
        *(int64_t *)field = present ? (int64_t)random_below(NS_PER_S) : INSTANT_ABSENT;
        break;
    default:
        *(count_t *)field = present ? random_below(COUNT_ABSENT) : COUNT_ABSENT;
    }
}

static bool is_present(const struct mib_object *object, const void *field)
{
    switch (object->syntax->storage) {
    case STORED_GAUGE:
    case STORED_BITS:
        return *(const gauge_t *)field != GAUGE_ABSENT;
    case STORED_TEXT:
        return *(const char *const *)field != NULL;
    case STORED_TIMESTAMP:
        return *(const int64_t *)field != INSTANT_ABSENT;
    default:
        return *(const count_t *)field != COUNT_ABSENT;
    }
}

/* Neighbours, gaps and the highest index all come up. */
static void make_rows(struct model *model, enum table_id id, size_t count)
{
    const bool pairs = id == TABLE_DISTANCE || id == TABLE_TASK || id == TABLE_ALARM;
    struct row_index index = {0, 0};

    model->rows[id] = mem_alloc(count + 1, row_sizes[id]);
    model->snapshot.tables[id] = (struct rows){model->rows[id], count, row_sizes[id]};
    for (size_t at = 0; at < count; at++) {
        const uint32_t step = 1 + (uint32_t)random_below(random_below(2) ? 2 : 40000);

        if (at == count - 1 && random_below(2))
            index = (struct row_index){INT32_MAX, pairs ? INT32_MAX : 0};
        else if (pairs && at > 0 && random_below(2))
            index.second += step;
        else
            index = (struct row_index){index.first + step, pairs ? step : 0};
        memcpy(model->rows[id] + at * row_sizes[id], &index, sizeof index);
    }
}

static size_t row_count(const struct model *model, int rows)
{
    if (rows < TABLE_COUNT)
        return model->snapshot.tables[rows].count;
    return rows == ROWS_SOURCES ? SOURCE_END - 1 : 1;
}

static char *row_of(struct model *model, int rows, size_t at)
{
    if (rows < TABLE_COUNT)
        return model->rows[rows] + at * row_sizes[rows];
    return rows == ROWS_NODE ? (char *)&model->snapshot.node : NULL;
}

static void list_instance(struct model *model, const struct mib_object *object, size_t at)
{
    const int rows = object->table->rows;
    const char *row = row_of(model, rows, at);
    struct instance instance = {object->oid, object, row ? row + object->offset : NULL};
    struct row_index index = {rows == ROWS_SOURCES ? (uint32_t)at + 1 : 0, 0};

    if (row && rows < TABLE_COUNT)
        memcpy(&index, row, sizeof index);
    instance.oid.arcs[instance.oid.length++] = index.first;
    if (index.second)
        instance.oid.arcs[instance.oid.length++] = index.second;
    if (!row || is_present(object, instance.field))
        model->list[model->count++] = instance;
}

/* Each column has up to that many quarters of its values. */
static struct model *model_new(size_t allocs, uint64_t quarters)
{
    const struct mib_catalog *catalog = mib_catalog();
    struct model *model = mem_alloc(1, sizeof *model);

    sources_init(&model->sources);
    for (enum source_id id = SOURCE_CONFIG; id < SOURCE_END; id++)
        source_report(&model->sources, id, SOURCE_OK, "fine");
    model->view = (struct mib_view){.snapshot = &model->snapshot, .sources = &model->sources};
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        make_rows(model, id, id == TABLE_ALLOC ? allocs : (size_t)random_below(MAX_ROWS));

    for (size_t i = 0; i < catalog->count; i++) {
        const struct mib_object *object = &catalog->objects[i];
        const uint64_t density = random_below(quarters + 1);

        for (size_t at = 0; at < row_count(model, object->table->rows); at++) {
            char *row = row_of(model, object->table->rows, at);

            if (row)
                set_field(object, row, random_below(4) < density);
        }
    }
    return model;
}

static bool outlasts_a_stall(const struct mib_object *object)
{
    return object->oid.arcs[0] == BRANCH_AGENT && object != mib_find("ncAgentAllocs") &&
           object != mib_find("ncAgentAllocsDropped") && object != mib_find("ncAgentAlarms");
}

static void model_list(struct model *model, bool stalled)
{
    const struct mib_catalog *catalog = mib_catalog();

    model->view.now_ns = stalled ? 11 * NS_PER_S : 0;
    for (size_t i = 0; i < catalog->count; i++)
        if (!stalled || outlasts_a_stall(&catalog->objects[i]))
            for (size_t at = 0; at < row_count(model, catalog->objects[i].table->rows); at++)
                list_instance(model, &catalog->objects[i], at);
    qsort(model->list, model->count, sizeof model->list[0], compare_instances);
}

static void model_free(struct model *model)
{
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        free(model->rows[id]);
    free(model);
}

static void check_value(const struct instance *instance, const struct mib_value *value)
{
    const enum mib_storage storage = instance->object->syntax->storage;

    assert_int_equal(value->type, instance->object->syntax->type);
    if (!instance->field)
        return;
    if (storage == STORED_GAUGE)
        assert_int_equal(value->number, *(const gauge_t *)instance->field);
    if (storage == STORED_COUNT)
        assert_int_equal(value->number, *(const count_t *)instance->field);
    if (storage == STORED_TEXT) {
        assert_ptr_equal(value->octets, *(const char *const *)instance->field);
        assert_int_equal(value->length, strlen(value->octets));
    }
}

static bool below_an_object(const uint32_t *arcs, size_t length)
{
    const struct mib_catalog *catalog = mib_catalog();

    for (size_t i = 0; i < catalog->count; i++) {
        const struct mib_oid *oid = &catalog->objects[i].oid;

        if (length >= oid->length && memcmp(arcs, oid->arcs, oid->length * sizeof *arcs) == 0)
            return true;
    }
    return false;
}

/* The request is copied to memory of its own size, so that a sanitizer sees a read past its end. */
static void check_request(const struct model *model, const uint32_t *request, size_t length)
{
    uint32_t *arcs = length ? memcpy(mem_alloc(length, sizeof *arcs), request, length * 4) : NULL;
    const struct instance *at = model->list, *end = model->list + model->count;
    struct mib_value value;
    struct mib_oid found;

    while (at < end && compare_arcs(at->oid.arcs, at->oid.length, arcs, length) < 0)
        at++;
    const enum mib_result result = mib_get(&model->view, arcs, length, &value);
    if (at < end && compare_arcs(at->oid.arcs, at->oid.length, arcs, length) == 0) {
        assert_int_equal(result, MIB_FOUND);
        check_value(at++, &value);
    } else {
        assert_int_equal(result, below_an_object(request, length) ? MIB_NO_SUCH_INSTANCE
                                                                  : MIB_NO_SUCH_OBJECT);
    }

    assert_int_equal(mib_next(&model->view, arcs, length, &found, &value), at < end);
    if (at < end) {
        assert_int_equal(compare_arcs(found.arcs, found.length, at->oid.arcs, at->oid.length), 0);
        check_value(at, &value);
    }
    free(arcs);
}

static uint32_t random_arc(uint32_t near)
{
    const uint32_t arcs[] = {
        0,         1,           near - 1,       near + 1,       (uint32_t)random_below(12),
        0xfffe,    0xffff,      0x10000,        0x10000 + near, 0x80000000 + near,
        INT32_MAX, 0x80000000U, UINT32_MAX - 1, UINT32_MAX,
    };

    return arcs[random_below(LENGTH(arcs))];
}

/* An instance or an object, cut short or made longer, with some arcs changed. */
static void check_random_request(const struct model *model)
{
    const struct mib_catalog *catalog = mib_catalog();
    const struct mib_oid *near = random_below(2)
                                     ? &model->list[random_below(model->count)].oid
                                     : &catalog->objects[random_below(catalog->count)].oid;
    const size_t length = (size_t)random_below(random_below(4) ? near->length + 3 : MAX_REQUEST);
    uint32_t arcs[MAX_REQUEST] = {0};

    memcpy(arcs, near->arcs, near->length * sizeof *arcs);
    for (size_t i = 0; i < length; i++)
        if (i >= near->length || random_below(6) == 0)
            arcs[i] = random_arc(arcs[i]);
    check_request(model, arcs, length);
}

static void every_request_agrees_with_a_sorted_list(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        random_seed(seed);
        struct model *model = model_new((size_t)random_below(MAX_ROWS), 4);

        model_list(model, seed % 8 == 0);
        for (size_t i = 0; i < model->count; i++)
            check_request(model, model->list[i].oid.arcs, model->list[i].oid.length);
        for (int i = 0; i < 2000; i++)
            check_random_request(model);
        model_free(model);
    }
}

/* The least CPU time of some walks, for each allocation. */
static double walk_cost_ns(size_t allocs, uint64_t quarters)
{
    random_seed(1);
    struct model *model = model_new(allocs, quarters);
    double least = INFINITY;

    for (int run = 0; run < 3; run++) {
        const int64_t started_ns = clock_thread_cpu_ns();
        struct mib_oid oid = {{BRANCH_ALLOCS}, 1}, next;
        struct mib_value value;

        while (mib_next(&model->view, oid.arcs, oid.length, &next, &value) &&
               next.arcs[0] == BRANCH_ALLOCS)
            oid = next;
        least = fmin(least, (double)(clock_thread_cpu_ns() - started_ns) / (double)allocs);
    }
    model_free(model);
    return least;
}

/* A scan for each request would cost 32 times as much for each row. */
static void a_walk_of_sparse_columns_is_linear(void **state)
{
    (void)state;
    assert_true(walk_cost_ns(8000, 1) < 8 * walk_cost_ns(250, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_request_agrees_with_a_sorted_list),
        cmocka_unit_test(a_walk_of_sparse_columns_is_linear),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
