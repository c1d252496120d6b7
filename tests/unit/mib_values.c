/* The values that are worked out when they are served: times, health, BITS and notifications. */
#include "../lib/support.h"

#include <string.h>

#include "base/clock.h"
#include "mib/values.h"

#define ABSENT UINT64_MAX
#define TAKEN_NS (1000 * NS_PER_S)

static struct workload_row alloc;
static struct snapshot snapshot;
static struct sources sources;
static struct mib_view view;
static struct mib_value value;

static int setup(void **state)
{
    (void)state;
    alloc = (struct workload_row){.index = {7, 0}, .name = "web"};
    snapshot = (struct snapshot){
        .node.cpus = 4,
        .tables[TABLE_ALLOC] = {&alloc, 1, sizeof alloc},
        .taken_ns = TAKEN_NS,
        .interval_ns = 5 * NS_PER_S,
    };
    sources_init(&sources);
    view = (struct mib_view){.snapshot = &snapshot, .sources = &sources, .now_ns = TAKEN_NS};
    log_set_level(LEVEL_ERROR);
    return 0;
}

static uint64_t get(const char *name, uint32_t index)
{
    struct mib_oid oid;

    mib_instance(mib_find(name), &(struct row_index){index, 0}, &oid);
    return mib_get(&view, oid.arcs, oid.length, &value) == MIB_FOUND ? value.number : ABSENT;
}

static void stalls_after_both_three_intervals_and_ten_seconds(void **state)
{
    (void)state;
    assert_false(mib_stalled(&snapshot, TAKEN_NS + 15 * NS_PER_S));
    assert_true(mib_stalled(&snapshot, TAKEN_NS + 15 * NS_PER_S + 1));
    snapshot.interval_ns = 100 * NS_PER_MS;
    assert_false(mib_stalled(&snapshot, TAKEN_NS + 10 * NS_PER_S));
    assert_true(mib_stalled(&snapshot, TAKEN_NS + 10 * NS_PER_S + 1));

    assert_int_equal(get("ncNodeCpus", 0), 4);
    assert_int_equal(get("ncAgentAlarms", 0), 0);
    view.now_ns += 11 * NS_PER_S;
    assert_int_equal(get("ncNodeCpus", 0), ABSENT);
    assert_int_equal(get("ncAllocCpuTime", 7), ABSENT);
    assert_int_equal(get("ncAgentAllocs", 0), ABSENT);
    assert_int_equal(get("ncAgentAllocsDropped", 0), ABSENT);
    assert_int_equal(get("ncAgentAlarms", 0), ABSENT);
    assert_int_equal(get("ncAgentHealth", 0), HEALTH_STALLED);
    assert_int_equal(get("ncAgentSampleAgeMs", 0), 11000);
    assert_int_equal(get("ncSourceState", SOURCE_NOMAD), SOURCE_UNUSED);
}

static void before_the_first_sample_only_the_agent_is_served(void **state)
{
    struct mib_oid found;

    (void)state;
    view.snapshot = NULL;
    assert_true(mib_next(&view, NULL, 0, &found, &value));
    assert_int_equal(found.arcs[0], BRANCH_AGENT);
    assert_int_equal(value.number, HEALTH_STALLED);
    assert_int_equal(get("ncAgentSamples", 0), 0);
    assert_int_equal(get("ncAgentAllocs", 0), ABSENT);
}

static void health_is_degraded_by_a_failed_source_or_dropped_rows(void **state)
{
    (void)state;
    source_report(&sources, SOURCE_SMBIOS, SOURCE_UNAVAILABLE, "not readable");
    assert_int_equal(get("ncAgentHealth", 0), HEALTH_OK);
    for (enum source_id id = SOURCE_CONFIG; id < SOURCE_END; id++) {
        source_report(&sources, id, SOURCE_FAILED, "broken");
        assert_int_equal(get("ncAgentHealth", 0), HEALTH_DEGRADED);
        source_report(&sources, id, SOURCE_OK, "mended");
        assert_int_equal(get("ncAgentHealth", 0), HEALTH_OK);
    }
    snapshot.allocs_dropped = 1;
    assert_int_equal(get("ncAgentHealth", 0), HEALTH_DEGRADED);
}

static void a_source_shows_the_age_of_its_last_success(void **state)
{
    (void)state;
    assert_int_equal(get("ncSourceAgeSeconds", SOURCE_NOMAD), ABSENT);
    source_report(&sources, SOURCE_NOMAD, SOURCE_OK, "fine");
    source_report(&sources, SOURCE_NOMAD, SOURCE_FAILED, "refused");
    view.now_ns = sources.all[SOURCE_NOMAD].worked_ns + 90 * NS_PER_S;
    assert_int_equal(get("ncSourceAgeSeconds", SOURCE_NOMAD), 90);
    view.now_ns -= 91 * NS_PER_S; /* another thread reported after the request's time was read */
    assert_int_equal(get("ncSourceAgeSeconds", SOURCE_NOMAD), 0);

    get("ncSourceDetail", SOURCE_NOMAD);
    source_report(&sources, SOURCE_NOMAD, SOURCE_OK, "changed");
    assert_int_equal(value.length, 7);
    assert_memory_equal(value.octets, "refused", 7);
}

static void timestamps_follow_the_masters_start(void **state)
{
    (void)state;
    alloc.discontinuity_ns = 900 * NS_PER_S;
    view.master_started_ns = 888 * NS_PER_S;
    assert_int_equal(get("ncAllocDiscontinuityTime", 7), 1200);
    view.master_started_ns = 950 * NS_PER_S;
    assert_int_equal(get("ncAllocDiscontinuityTime", 7), 0);

    /* sysUpTime wraps after 497 days. */
    alloc.discontinuity_ns = view.master_started_ns + ((INT64_C(1) << 32) + 5) * 10 * NS_PER_MS;
    assert_int_equal(get("ncAllocDiscontinuityTime", 7), 5);
}

static void short_counters_wrap(void **state)
{
    (void)state;
    alloc.usage.cpu_time_us = ((UINT64_C(1) << 32) + 12) * 1000 + 999;
    alloc.usage.mem_oom_kills = UINT32_MAX;
    assert_int_equal(get("ncAllocCpuTime", 7), alloc.usage.cpu_time_us);
    assert_int_equal(get("ncAllocCpuTime32", 7), 12);
    assert_int_equal(get("ncAllocMemOomKills", 7), UINT32_MAX);
    alloc.usage.mem_oom_kills += 3;
    assert_int_equal(get("ncAllocMemOomKills", 7), 2);
}

static void bits_start_at_the_top_of_the_first_octet(void **state)
{
    (void)state;
    alloc.measured = MEASURED_CPU | MEASURED_MEMORY | MEASURED_FROM_PROCESSES;
    get("ncAllocMeasured", 7);
    assert_int_equal(value.length, 2);
    assert_memory_equal(value.octets, "\x84\x80", 2);
}

static void check_binding(const struct mib_binding *binding, const char *name,
                          struct row_index index)
{
    struct mib_oid oid;

    mib_instance(mib_find(name), &index, &oid);
    assert_int_equal(binding->oid.length, oid.length);
    assert_memory_equal(binding->oid.arcs, oid.arcs, oid.length * sizeof oid.arcs[0]);
}

static void notifications_carry_the_events_figures(void **state)
{
    struct event event = {EVENT_ALARM_RAISED, {ALARM_MEMORY, 7}, "web", .alarm = {97, 95}};
    struct mib_notification sent;

    (void)state;
    mib_notification(&event, &sent);
    check_binding(&sent.bindings[3], "ncAlarmValue", event.index);
    assert_int_equal(sent.bindings[3].oid.length, 6);
    assert_int_equal(sent.bindings[0].value.number, ALARM_MEMORY);
    assert_string_equal(sent.bindings[1].value.octets, "web");
    assert_int_equal(sent.bindings[2].value.number, 95);
    assert_int_equal(sent.bindings[3].value.number, 97);

    event.type = EVENT_ALARM_CLEARED;
    event.alarm.value = GAUGE_ABSENT;
    mib_notification(&event, &sent);
    assert_int_equal(sent.binding_count, 3);

    event = (struct event){EVENT_OOM_KILLED, {7, 0}, "web", .oom = {2}};
    mib_notification(&event, &sent);
    check_binding(&sent.bindings[1], "ncAllocMemOomKills", event.index);
    assert_string_equal(sent.bindings[0].value.octets, "web");
    assert_int_equal(sent.bindings[1].value.number, 2);

    event = (struct event){EVENT_TOPOLOGY_CHANGED, {9, 9}, "", .topology = {16, 2}};
    mib_notification(&event, &sent);
    check_binding(&sent.bindings[0], "ncNodeCpus", (struct row_index){0, 0});
    assert_int_equal(sent.bindings[0].value.number, 16);
    assert_int_equal(sent.bindings[1].value.number, 2);
}

/* A line of the column tables that was copied and half edited would serve another's figure. */
static void no_two_columns_serve_one_field(void **state)
{
    const struct mib_catalog *catalog = mib_catalog();

    (void)state;
    for (const struct mib_object *a = catalog->objects; a < catalog->objects + catalog->count; a++)
        for (const struct mib_object *b = catalog->objects; b < a; b++)
            if (a->table == b->table && a->offset == b->offset && a->syntax == b->syntax)
                fail_msg("%s and %s", a->name, b->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(stalls_after_both_three_intervals_and_ten_seconds, setup),
        cmocka_unit_test_setup(before_the_first_sample_only_the_agent_is_served, setup),
        cmocka_unit_test_setup(health_is_degraded_by_a_failed_source_or_dropped_rows, setup),
        cmocka_unit_test_setup(a_source_shows_the_age_of_its_last_success, setup),
        cmocka_unit_test_setup(timestamps_follow_the_masters_start, setup),
        cmocka_unit_test_setup(short_counters_wrap, setup),
        cmocka_unit_test_setup(bits_start_at_the_top_of_the_first_octet, setup),
        cmocka_unit_test(notifications_carry_the_events_figures),
        cmocka_unit_test(no_two_columns_serve_one_field),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
