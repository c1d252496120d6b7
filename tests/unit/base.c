#include "../lib/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/errand.h"
#include "base/figure.h"

static void gauges_round_and_clamp(void **state)
{
    (void)state;
    assert_int_equal(gauge_of(2.5), 3);
    assert_int_equal(gauge_of(2.49), 2);
    assert_int_equal(gauge_of(-7), 0);
    assert_int_equal(gauge_of(1e30), GAUGE_MAX);
    assert_int_equal(gauge_of(percent_of(1, 0)), GAUGE_ABSENT);
    assert_int_equal(gauge_of(at_most(UNKNOWN, 100)), GAUGE_ABSENT);
}

static void cpu_lists_survive_a_round_trip(void **state)
{
    static char text[CPUSET_TEXT_SIZE];
    struct cpuset parsed;

    (void)state;
    random_seed(1);
    for (unsigned round = 0; round < 100; round++) {
        struct cpuset set = {0};
        uint64_t density = random_below(101);

        for (unsigned cpu = 0; cpu < MAX_CPUS; cpu++)
            if (round ? random_below(100) < density : cpu % 3 != 0)
                cpuset_add(&set, cpu);
        cpuset_format(&set, text);
        assert_true(strlen(text) < sizeof text);
        assert_int_equal(cpuset_parse(&parsed, text), CPUSET_VALID);
        assert_true(cpuset_equal(&set, &parsed));
    }
}

static void bad_cpu_lists_are_refused(void **state)
{
    static const char *const bad[] = {"a", "1,", ",1", "3-1", "1-", "-1", "1 2", "1-2-3"};
    struct cpuset set;

    (void)state;
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_int_equal(cpuset_parse(&set, bad[i]), CPUSET_MALFORMED);
    assert_int_equal(cpuset_parse(&set, " 0 - 3, 8\n"), CPUSET_VALID);
    assert_int_equal(cpuset_count(&set), 5);
    assert_int_equal(cpuset_parse(&set, "8190-99999999999"), CPUSET_TOO_HIGH);
    assert_int_equal(cpuset_count(&set), 2);
}

static void fields_match_whole_keys(void **state)
{
    const char *text = "total_rss 7\nrss_huge 8\nrss 9\nbig 18446744073709551616\nlow -1";
    uint64_t value;

    (void)state;
    assert_true(text_field(text, "rss", &value));
    assert_int_equal(value, 9);
    assert_false(text_field(text, "huge", &value));
    assert_false(text_field(text, "big", &value));
    assert_false(text_field(text, "low", &value));
}

static void names_become_printable(void **state)
{
    char name[11];

    (void)state;
    text_printable(name, sizeof name, "a\n\xc3\xa9z");
    assert_string_equal(name, "a%0A%C3%A9");
    text_printable(name, 10, "a\n\xc3\xa9z");
    assert_string_equal(name, "a%0A%C3");
    assert_int_equal(text_fnv1a("foobar"), 0xbf9cf968);
}

static void files_are_read_within_bounds(void **state)
{
    struct scratch *scratch = *state;
    size_t length;
    char text[8];

    scratch_write(scratch, "/a/long", "%10000d", 1);
    assert_null(file_slurp(&scratch->root, 9999, NULL, "/a/long"));
    assert_int_equal(errno, EFBIG);
    char *whole = file_slurp(&scratch->root, 10000, &length, "/a/%s", "long");
    assert_int_equal(length, 10000);
    assert_int_equal(strlen(whole), 10000);
    free(whole);
    assert_int_equal(file_read(&scratch->root, text, sizeof text, "/a/long"), 7);
    assert_int_equal(mkfifo(fmt("%s/fifo", scratch->root.path), 0600), 0);
    assert_int_equal(file_read(&scratch->root, text, sizeof text, "/fifo"), 0);
}

static void a_source_fails_only_if_it_has_worked(void **state)
{
    struct sources *sources = &((struct scratch *)*state)->sources;

    source_report(sources, SOURCE_DOCKER, SOURCE_UNAVAILABLE, "no");
    assert_int_equal(source_get(sources, SOURCE_DOCKER).state, SOURCE_UNAVAILABLE);
    source_report(sources, SOURCE_DOCKER, SOURCE_OK, "yes");
    source_report(sources, SOURCE_DOCKER, SOURCE_UNAVAILABLE, "no\nmore");
    assert_int_equal(source_get(sources, SOURCE_DOCKER).state, SOURCE_FAILED);
    assert_string_equal(source_get(sources, SOURCE_DOCKER).detail, "no%0Amore");
}

static void sleep_then_double(void *data)
{
    int64_t *ms = data;

    clock_sleep(*ms * NS_PER_MS);
    *ms *= 2;
}

static void a_slow_errand_is_left_to_finish(void **state)
{
    struct errand *errand = errand_new();
    int64_t ms = 300;

    (void)state;
    assert_true(errand_start(errand, sleep_then_double, &ms, sizeof ms));
    assert_false(errand_collect(errand, &ms, NS_PER_MS));
    assert_false(errand_start(errand, sleep_then_double, &ms, sizeof ms));
    assert_true(errand_collect(errand, &ms, 10 * NS_PER_S));
    assert_int_equal(ms, 600);
    assert_false(errand_collect(errand, &ms, 0));
    errand_free(errand);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gauges_round_and_clamp),
        cmocka_unit_test(cpu_lists_survive_a_round_trip),
        cmocka_unit_test(bad_cpu_lists_are_refused),
        cmocka_unit_test(fields_match_whole_keys),
        cmocka_unit_test(names_become_printable),
        scratch_test(files_are_read_within_bounds),
        scratch_test(a_source_fails_only_if_it_has_worked),
        cmocka_unit_test(a_slow_errand_is_left_to_finish),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
