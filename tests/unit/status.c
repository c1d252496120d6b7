/* The status screen and its JSON, from a snapshot with long names, large figures and holes. */
#include "../lib/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/kind.h"
#include "cli/status_json.h"
#include "cli/status_text.h"

#define ALLOCS 40

static struct workload_row allocs[ALLOCS];
static char names[ALLOCS][NAME_SIZE];
static struct snapshot snapshot;
static struct sources sources;
static char drawn[1 << 16];

static const struct resource_row resources[] = {
    {{1, 0}, "cpus", "millicores", 8000, 8000, 2000, 25, 6000, 4000, 50, 0, 0},
    {{2, 0}, "compute", "MHz", 20000, 19000, 28500, 150, 0, 10000, 50, 0, 0},
    {{3, 0}, "mem", "MiB", 16384, 15360, GAUGE_ABSENT, GAUGE_ABSENT, GAUGE_ABSENT, 512, 3, 0, 0},
    {{4, 0}, "disk", "MiB", GAUGE_MAX, GAUGE_MAX, 0, 0, GAUGE_MAX, GAUGE_MAX, 100, 0, 0},
};

static const struct cpu_row cpu = {{1, 0}, .grade = 3, .reservable = TRUTH_FALSE};
static const struct alarm_row alarm_row = {{ALARM_MEMORY, 2}, "web", ALARM_MEMORY, 97, 95, 0};

static int setup(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < ALLOCS; i++) {
        text_format(names[i], NAME_SIZE, "default/%0*d.web[%u]", i == 5 ? 200 : 4, 0, (unsigned)i);
        allocs[i] = (struct workload_row){{i + 1, 0}, names[i], .kind = KIND_NOMAD};
        allocs[i].usage.cpu_millicores = i;
    }
    allocs[0].usage.cpu_millicores = GAUGE_ABSENT;
    allocs[0].usage.cpu_time_us = COUNT_ABSENT;
    allocs[5].usage = (struct usage){.cpu_millicores = 900, .cpu_mhz = GAUGE_MAX};
    allocs[7].name = "a \"b\" \\ %s";
    allocs[7].measured = MEASURED_CPU | MEASURED_MEMORY;
    allocs[7].usage = (struct usage){
        .cpu_millicores = 1500,
        .cpu_limit_millicores = 2000,
        .cpu_throttled_percent = 40,
        .cpu_wait_percent = GAUGE_ABSENT,
        .cpu_mhz = 3750,
        .cpu_reserved_mhz = 500,
        .mem_working_set_mib = 1536,
        .mem_reserved_mib = 256,
        .cpu_time_us = (UINT64_C(1) << 53) + 1,
    };
    snapshot = (struct snapshot){
        .node = {.model = "A processor", .cpus = 8, .total_mhz = 20000},
        .tables[TABLE_CPU] = {&cpu, 1, sizeof cpu},
        .tables[TABLE_RESOURCE] = {resources, LENGTH(resources), sizeof resources[0]},
        .tables[TABLE_ALLOC] = {allocs, ALLOCS, sizeof allocs[0]},
        .tables[TABLE_ALARM] = {&alarm_row, 1, sizeof alarm_row},
    };
    sources_init(&sources);
    source_report(&sources, SOURCE_NOMAD, SOURCE_UNAVAILABLE,
                  "the API wants a token; set token-file, as /a/very/long/path/to/a/page explains");
    return 0;
}

static void draw(struct screen screen)
{
    screen.out = fmemopen(drawn, sizeof drawn, "w");
    status_text(&screen, &snapshot, &sources);
    fclose(screen.out);
}

/* What a pipe gets, with runs of spaces made one. */
static void draw_piped(void)
{
    char *to = drawn;

    draw((struct screen){.width = SCREEN_UNLIMITED, .height = SCREEN_UNLIMITED});
    for (const char *from = drawn; *from; from++)
        if (from[0] != ' ' || from[1] != ' ')
            *to++ = *from;
    *to = '\0';
}

static const char *shown(const char *text)
{
    const char *at = strstr(drawn, text);

    if (!at)
        fail_msg("no '%s' in:\n%s", text, drawn);
    return at;
}

static void a_pipe_gets_everything_busiest_first(void **state)
{
    (void)state;
    draw_piped();
    shown("compute allocated ######################################## 150% 28500 MHz of 19000 MHz");
    shown("used ####################.................... 50% 10000 MHz of 20000 MHz");
    shown("memory allocated ........................................ ? ? of 15.0 GiB");
    shown("alarm: web, memory at 97% (threshold 95%)");
    shown("nomad: the API wants a token");
    shown("MEM-LIMIT\na \"b\" \\ %s nomad 1.50 2.00 40% ? 3750 500 1.5 GiB 256 MiB -\n");
    assert_true(shown(names[5]) < shown(names[39]));
    assert_true(shown(names[39]) < shown(names[1]));
    assert_true(shown(names[1]) < shown("web[0] nomad ? "));
}

static void without_a_clock_the_bars_count_cpus(void **state)
{
    (void)state;
    snapshot.node.total_mhz = GAUGE_ABSENT;
    draw_piped();
    shown("total-mhz");
    shown("25% 2.00 of 8.00\n");
}

static void it_fits_every_size_of_terminal(void **state)
{
    (void)state;
    for (int width = 1; width <= 300; width++) {
        const struct screen screen = {
            .width = width, .height = 1 + width % 50, .unicode = width % 2, .in_place = true};
        int column = 0, lines = 0;

        draw(screen);
        for (const char *at = drawn; *at; at++) {
            if (strncmp(at, "\033[K", 3) == 0)
                at += 2;
            else if (*at == '\n')
                column = 0, lines++;
            else if ((*at & 0xc0) != 0x80)
                assert_true(++column <= width);
        }
        assert_true(lines <= screen.height);
    }
}

static void a_small_screen_keeps_what_matters(void **state)
{
    (void)state;
    draw((struct screen){.width = 80, .height = 23});
    shown("LIMIT  THROTTLED");
    shown("RESERVED");
    shown("0~0");
    shown(".web[5]  0.90");
    shown("\nand 34 more");
    shown("explains");
}

static void json_has_the_mibs_names_and_no_absent_figure(void **state)
{
    json_t *json = status_json(&(struct mib_view){.snapshot = &snapshot, .sources = &sources});
    json_t *cpu_table = json_object_get(json, "ncAllocCpuTable");
    const char *name, *kind, *first, *second, *grade, *health;
    json_int_t time_us, index, subject;
    int reservable;

    (void)state;
    assert_int_equal(json_array_size(cpu_table), ALLOCS);
    assert_null(json_object_get(json, "ncNodeVendor"));
    assert_null(json_object_get(json_array_get(cpu_table, 0), "ncAllocCpuMillicores"));
    assert_null(json_object_get(json_array_get(cpu_table, 0), "ncAllocCpuTime32"));
    assert_false(json_unpack(json_array_get(cpu_table, 7), "{s:I,s:I}", "ncAllocIndex", &index,
                             "ncAllocCpuTime", &time_us));
    assert_false(json_unpack(json_array_get(json_object_get(json, "ncAllocTable"), 7),
                             "{s:s,s:s,s:[ss!]}", "ncAllocName", &name, "ncAllocKind", &kind,
                             "ncAllocMeasured", &first, &second));
    assert_false(json_unpack(json, "{s:[{s:s,s:b}!],s:[!],s:[{s:I}],s:s}", "ncCpuTable",
                             "ncCpuGrade", &grade, "ncCpuReservable", &reservable, "ncTaskTable",
                             "ncAlarmTable", "ncAlarmSubjectIndex", &subject, "ncAgentHealth",
                             &health));
    assert_int_equal(time_us, allocs[7].usage.cpu_time_us);
    assert_string_equal(name, allocs[7].name);
    assert_string_equal(fmt("%d %s %s %s %s %d %d %s", (int)index, kind, first, second, grade,
                            reservable, (int)subject, health),
                        "8 nomad cpu memory efficiency 0 2 ok");
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_pipe_gets_everything_busiest_first, setup),
        cmocka_unit_test_setup(without_a_clock_the_bars_count_cpus, setup),
        cmocka_unit_test_setup(it_fits_every_size_of_terminal, setup),
        cmocka_unit_test_setup(a_small_screen_keeps_what_matters, setup),
        cmocka_unit_test_setup(json_has_the_mibs_names_and_no_absent_figure, setup),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
