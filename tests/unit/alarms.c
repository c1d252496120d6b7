#include "../lib/tree.h"

#include "node/node.h"

#define SERVICE "/system.slice/web.service"

static struct fake files;

static void begin(struct tree *tree)
{
    tree_begin(tree, LAYOUT_V2, 2, 2000);
    files = (struct fake){.quota_us = 50000};
    tree_write(tree, SERVICE, &files);
    tree_sample(tree, 0);
}

/* Samples every 10 s, with that share of the periods throttled and of the time spent waiting. */
static void run(struct tree *tree, unsigned seconds, uint64_t throttled_percent,
                uint64_t wait_percent)
{
    for (unsigned done = 0; done < seconds; done += 10) {
        files.periods += 100;
        files.throttled += throttled_percent;
        files.wait_us += wait_percent * 100000;
        tree_write(tree, SERVICE, &files);
        tree_sample(tree, 10);
    }
}

static const struct alarm_row *only_alarm(const struct tree *tree)
{
    assert_int_equal(tree_count(tree, TABLE_ALARM), 1);
    return tree->snapshot->tables[TABLE_ALARM].first;
}

static void an_alarm_is_held_before_it_is_raised_or_cleared(void **state)
{
    struct tree *tree = *state;

    begin(tree);
    run(tree, 60, 80, 0);
    assert_int_equal(tree->event_count, 0);
    run(tree, 10, 80, 0);
    assert_int_equal(only_alarm(tree)->type, ALARM_THROTTLED);
    assert_int_equal(only_alarm(tree)->index.second,
                     tree_row(tree, TABLE_ALLOC, "web.service")->index.first);
    assert_int_equal(only_alarm(tree)->value, 80);
    assert_int_equal(only_alarm(tree)->threshold, 25);
    run(tree, 200, 23, 0);
    run(tree, 60, 22, 0);
    assert_int_equal(only_alarm(tree)->value, 22);
    run(tree, 10, 22, 0);
    assert_int_equal(tree_count(tree, TABLE_ALARM), 0);
    assert_int_equal(tree->event_count, 2);
    assert_int_equal(tree->events[0].type, EVENT_ALARM_RAISED);
    assert_int_equal(tree->events[1].type, EVENT_ALARM_CLEARED);
    assert_string_equal(tree->events[1].subject, "web.service");
}

static void hovering_raises_nothing(void **state)
{
    struct tree *tree = *state;

    begin(tree);
    for (unsigned round = 0; round < 10; round++) {
        run(tree, 50, 26, 0);
        run(tree, 10, 24, 0);
    }
    assert_int_equal(tree->event_count, 0);
}

static void an_alarm_goes_with_its_limit_or_subject(void **state)
{
    struct tree *tree = *state;

    begin(tree);
    files.limit_mib = files.memory_mib = 100;
    run(tree, 70, 80, 0);
    assert_int_equal(tree_count(tree, TABLE_ALARM), 2);
    files.quota_us = 0;
    run(tree, 10, 0, 0);
    assert_int_equal(only_alarm(tree)->type, ALARM_MEMORY);
    tree_remove(tree, SERVICE);
    tree_sample(tree, 1);
    assert_int_equal(tree_count(tree, TABLE_ALARM), 0);
    assert_int_equal(tree->event_count, 4);
}

static void an_unknown_input_changes_nothing(void **state)
{
    struct tree *tree = *state;

    begin(tree);
    run(tree, 70, 80, 0);
    scratch_write(tree->scratch, "/sys/fs/cgroup" SERVICE "/cpu.stat", "usage_usec 0\n");
    for (unsigned i = 0; i < 20; i++)
        tree_sample(tree, 10);
    assert_int_equal(only_alarm(tree)->value, 80);
    assert_int_equal(tree->event_count, 1);
}

static void waiting_counts_only_while_not_throttled(void **state)
{
    struct tree *tree = *state;

    tree->scratch->config.alarms.wait_percent = 30;
    begin(tree);
    run(tree, 100, 10, 60);
    assert_int_equal(tree_count(tree, TABLE_ALARM), 0);
    run(tree, 70, 0, 60);
    assert_int_equal(only_alarm(tree)->type, ALARM_WAITING);
}

static void reservations_raise_alarms_of_their_own(void **state)
{
    struct tree *tree = *state;
    const char *pod = "/kubepods/pod80ea171a-411f-48cf-a603-04bd71a03c1e";

    tree->scratch->config.alarms.hold_ns = 0;
    tree->scratch->config.alarms.of_reserved_percent = 150;
    tree_begin(tree, LAYOUT_V1, 2, 2000);
    tree_put(tree, pod, .shares = 2048);
    tree_sample(tree, 0);
    assert_int_equal(tree_count(tree, TABLE_ALARM), 2);
    assert_string_equal(tree->events[1].subject, "compute");
    assert_int_equal(tree->events[1].index.second, RESOURCE_COMPUTE + 1);
    tree_put(tree, pod, .shares = 512, .cpu_us = 1000000);
    tree_sample(tree, 1);
    assert_int_equal(only_alarm(tree)->type, ALARM_OVER_RESERVATION);
    assert_int_equal(only_alarm(tree)->value, 200);
}

static void hotplug_is_an_event(void **state)
{
    struct tree *tree = *state;

    begin(tree);
    scratch_write(tree->scratch, "/sys/devices/system/cpu/online", "0\n");
    tree_sample(tree, 1);
    tree_sample(tree, 1);
    assert_int_equal(tree->event_count, 1);
    assert_int_equal(tree->events[0].type, EVENT_TOPOLOGY_CHANGED);
    assert_int_equal(tree->events[0].topology.cpus, 1);
    assert_string_equal(tree_row(tree, TABLE_ALLOC, "web.service")->usage.cpu_list, "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(an_alarm_is_held_before_it_is_raised_or_cleared),
        tree_test(hovering_raises_nothing),
        tree_test(an_alarm_goes_with_its_limit_or_subject),
        tree_test(an_unknown_input_changes_nothing),
        tree_test(waiting_counts_only_while_not_throttled),
        tree_test(reservations_raise_alarms_of_their_own),
        tree_test(hotplug_is_an_event),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
