/* The readers of Nomad's replies, and its lifecycle rule. */
#include "../lib/support.h"

#include <stdlib.h>
#include <string.h>

#include "../lib/nomad_replies.h"
#include "base/figure.h"
#include "base/memory.h"
#include "runtime/nomad_json.h"

static struct nomad_reader reader;

static int forget(void **state)
{
    (void)state;
    nomad_report_free(reader.report);
    reader.report = NULL;
    return 0;
}

static const char *problem_of(enum nomad_document document, const char *text)
{
    forget(NULL);
    const char *problem = nomad_read(&reader, document, text, strlen(text));
    return problem ? problem : "";
}

#define assert_reads(document, text) assert_string_equal(problem_of(document, text), "")
#define assert_refuses(document, text, words)                                                      \
    assert_non_null(strstr(problem_of(document, text), words))
#define assert_reserves(reservation, cpu, memory, disk)                                            \
    do {                                                                                           \
        assert_near((reservation).mhz, cpu, 0);                                                    \
        assert_near((reservation).memory_mib, memory, 0);                                          \
        assert_near((reservation).disk_mib, disk, 0);                                              \
    } while (0)

static const struct nomad_alloc *found(const char *id)
{
    const struct nomad_alloc *alloc = nomad_report_find(reader.report, id);

    assert_non_null(alloc);
    return alloc;
}

static void only_a_client_with_a_sound_id_is_accepted(void **state)
{
    (void)state;
    assert_reads(NOMAD_SELF, SELF_REPLY(NODE_ID));
    assert_string_equal(reader.node_id, NODE_ID);
    assert_refuses(NOMAD_SELF, "{\"stats\":{\"raft\":{}}}", "only a server");
    assert_refuses(NOMAD_SELF, "{\"stats\":{\"client\":{\"node_id\":\"" NODE_ID "/../x\"}}}",
                   "form");
}

static void the_node_gives_its_totals(void **state)
{
    (void)state;
    assert_reads(NOMAD_NODE, NODE_REPLY(8400, 5800));
    assert_near(reader.totals.total_mhz, 8400, 0);
    assert_near(reader.totals.usable_mhz, 5800, 0);
    assert_near(reader.totals.total_memory_mib, 8000, 0);
    assert_near(reader.totals.usable_memory_mib, 7744, 0);
    assert_near(reader.totals.total_disk_mib, 50000, 0);
    assert_near(reader.totals.usable_disk_mib, 49000, 0);
    assert_true(reader.totals.reservable_cpus.given);
    assert_int_equal(reader.totals.reservable_cpus.cpus.words[0], 5);

    assert_reads(NOMAD_NODE, NODE_REPLY(8400, 18446744073709551016));
    assert_near(reader.totals.usable_mhz, 0, 0);

    assert_reads(NOMAD_NODE, "{\"NodeResources\":{\"Disk\":{\"DiskMB\":1e308}}}");
    assert_true(isnan(reader.totals.total_disk_mib));

    assert_reads(NOMAD_NODE, "{\"NodeResources\":{\"Memory\":{\"MemoryMB\":-1}}}");
    assert_true(isnan(reader.totals.total_mhz) && isnan(reader.totals.usable_memory_mib));
    assert_false(reader.totals.reservable_cpus.given);
}

static void a_finished_prestart_task_still_sets_the_size(void **state)
{
    (void)state;
    assert_reads(NOMAD_ALLOCATIONS, "[" SHOP_ENTRY "]\n");
    assert_string_equal(found(ID_1)->name, "default/shop.web[0]");
    assert_string_equal(found(ID_1)->job, "default/shop");
    assert_string_equal(found(ID_1)->namespace, "default");
    assert_reserves(found(ID_1)->reserved, 500, 96, 300);
    assert_near(nomad_alloc_find(found(ID_1), "side car")->mhz, 123, 0);
}

#define BESIDE_MAIN(task, lifecycle)                                                               \
    "[" ENTRY(ID_1, "j", "", "run", "running", TASK("main", 100, 50) "," task, lifecycle) "]"
#define PINNED                                                                                     \
    "\"t\":{\"Cpu\":{\"CpuShares\":2445,\"ReservedCores\":[0]},\"Memory\":{\"MemoryMB\":10}}"

static void each_phase_counts_as_nomad_counts_it(void **state)
{
    static const struct {
        const char *reply;
        double mhz, memory_mib;
    } cases[] = {
        {BESIDE_MAIN(TASK("t", 30, 70), LIFECYCLE("t", "prestart", false)), 100, 70},
        {BESIDE_MAIN(TASK("t", 30, 70), LIFECYCLE("t", "prestart", true)), 130, 120},
        {BESIDE_MAIN(TASK("t", 30, 70), LIFECYCLE("t", "poststart", false)), 130, 120},
        {BESIDE_MAIN(TASK("t", 300, 7), LIFECYCLE("t", "poststop", false)), 300, 50},
        {BESIDE_MAIN(TASK("s", 10, 10) "," TASK("t", 200, 5),
                     LIFECYCLE("s", "prestart", true) "," LIFECYCLE("t", "prestart", false)),
         210, 60},
        {BESIDE_MAIN(PINNED, LIFECYCLE("t", "prestart", false)), 2545, 50},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_reads(NOMAD_ALLOCATIONS, cases[i].reply);
        assert_reserves(reader.report->total, cases[i].mhz, cases[i].memory_mib, 300);
    }
}

static void pending_allocations_count_and_terminal_ones_do_not(void **state)
{
    static const struct {
        const char *desired, *status;
        double count;
    } cases[] = {{"run", "pending", 1},  {"run", "unknown", 1}, {"run", "complete", 0},
                 {"run", "failed", 0},   {"run", "lost", 0},    {"stop", "running", 0},
                 {"evict", "running", 0}};

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_reads(NOMAD_ALLOCATIONS,
                     fmt("[" ENTRY(ID_1, "j", "", "%s", "%s", TASK("t", 1, 2), "") "]",
                         cases[i].desired, cases[i].status));
        assert_reserves(reader.report->total, cases[i].count, 2 * cases[i].count,
                        300 * cases[i].count);
    }
}

static void a_missing_figure_makes_the_total_unknown(void **state)
{
    (void)state;
    assert_reads(NOMAD_ALLOCATIONS,
                 "[" SHOP_ENTRY "," PLAIN_ENTRY(ID_2, "j", "running", null, 4) "]");
    assert_true(isnan(reader.report->total.mhz));
    assert_near(reader.report->total.memory_mib, 100, 0);
}

static void children_belong_to_their_parent(void **state)
{
    (void)state;
    assert_reads(NOMAD_ALLOCATIONS,
                 "[" ENTRY(ID_1, "a/periodic-1", "a", "run", "running", TASK("t", 1, 1), "") "]");
    assert_string_equal(found(ID_1)->name, "default/a/periodic-1.web[0]");
    assert_string_equal(found(ID_1)->job, "default/a");
    assert_reads(NOMAD_METRICS,
                 METRICS_REPLY(TASK_GAUGES(
                     TASK_LABELS(ID_1, "a/dispatch-1", "t") ",\"parent_id\":\"a\"", 1, 1)));
    assert_string_equal(found(ID_1)->job, "default/a");
}

static void metrics_give_whole_numbers_back(void **state)
{
    (void)state;
    /* 12345 MiB is 12944670720 bytes, and this is how Go prints it as a float32. */
    assert_reads(NOMAD_METRICS,
                 METRICS_REPLY(TASK_GAUGES(TASK_LABELS(ID_1, "shop", "t"), 250,
                                           12944671000) "," NODE_GAUGES(500, 96, 300)));
    assert_string_equal(found(ID_1)->name, "default/shop.web");
    assert_near(found(ID_1)->tasks->mhz, 250, 0);
    assert_near(found(ID_1)->tasks->memory_mib, 12345, 0);
    assert_reserves(reader.report->total, 500, 96, 300);

    assert_reads(NOMAD_METRICS, METRICS_REPLY(NODE_GAUGES(500, 96, 300) "," NODE_GAUGES(0, 0, 0)));
    assert_true(isnan(reader.report->total.mhz));
}

static void what_is_not_nomads_is_refused(void **state)
{
    static const char *const replies[][2] = {
        {"", "truncated"},
        {"[{\"ID\":\"", "truncated"},
        {"<html>", "malformed"},
        {"[]]", "malformed"},
        {"[] []", "malformed"},
        {"[{]}", "malformed"},
        {"[,]", "malformed"},
        {"{}", "form"},
        {"null", "form"},
        {"[1]", "form"},
        {"[{}]", "form"},
        {"[" SHOP_ENTRY ",null]", "form"},
        {"[" SHOP_ENTRY "," SHOP_ENTRY "]", "form"},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(replies); i++) {
        assert_refuses(NOMAD_ALLOCATIONS, replies[i][0], replies[i][1]);
        assert_null(reader.report);
    }
    assert_refuses(NOMAD_NODE, "[]", "form");
    assert_refuses(NOMAD_METRICS, "[]", "form");
}

static void no_prefix_passes_and_any_split_reads_alike(void **state)
{
    static const char reply[] = "[" SHOP_ENTRY "," PLAIN_ENTRY(ID_2, "b\\\\", "pending", 7, 4) "]";

    for (size_t cut = 0; cut < sizeof reply - 1; cut++) {
        assert_non_null(nomad_read(&reader, NOMAD_ALLOCATIONS, reply, cut));
        nomad_reader_begin(&reader, NOMAD_ALLOCATIONS);
        nomad_sieve_feed(&reader.sieve, reply, cut);
        nomad_sieve_feed(&reader.sieve, reply + cut, sizeof reply - 1 - cut);
        assert_null(nomad_reader_end(&reader));
        assert_reserves(reader.report->total, 507, 100, 600);
        forget(state);
    }
}

static void damaged_replies_give_a_report_or_a_problem(void **state)
{
    static const char *const replies[NOMAD_DOCUMENTS] = {
        SELF_REPLY(NODE_ID), NODE_REPLY(1, 1), "[" SHOP_ENTRY "]",
        METRICS_REPLY(TASK_GAUGES(TASK_LABELS(ID_1, "a", "t"), 1, 1) "," NODE_GAUGES(1, 1, 1))};
    static const char bytes[] = "{}[]\",:\\ 0n";

    (void)state;
    random_seed(3);
    for (int round = 0; round < 8000; round++) {
        enum nomad_document document = (enum nomad_document)random_below(NOMAD_DOCUMENTS);
        char *text = mem_strdup(replies[document]);

        for (uint64_t edits = 1 + random_below(3); edits; edits--)
            text[random_below(strlen(text))] = bytes[random_below(sizeof bytes - 1)];
        bool sound = !*problem_of(document, text);
        assert_int_equal(reader.report != NULL, sound && document >= NOMAD_ALLOCATIONS);
        free(text);
    }
}

static void feed(const char *text, size_t times)
{
    while (times-- && nomad_sieve_feed(&reader.sieve, text, strlen(text)))
        continue;
}

static void memory_does_not_grow_with_the_jobs(void **state)
{
    const char *entry = "[" SHOP_ENTRY "]", *groups = strstr(entry, "{\"Name\":\"web\"");

    (void)state;
    nomad_reader_begin(&reader, NOMAD_ALLOCATIONS);
    nomad_sieve_feed(&reader.sieve, entry, (size_t)(groups - entry));
    feed("{\"EmbeddedTmpl\":\"a template of some length\"},", 100000);
    feed(groups, 1);
    assert_in_range(reader.sieve.capacity, 1, 8192);
    assert_null(nomad_reader_end(&reader));
    assert_reserves(reader.report->total, 500, 96, 300);
}

static void endless_replies_are_refused(void **state)
{
    static const char *const parts[][2] = {{"[{\"Name\":\"", "x"}, {"[", " "}, {"", "["}};

    (void)state;
    for (size_t i = 0; i < LENGTH(parts); i++) {
        nomad_reader_begin(&reader, NOMAD_ALLOCATIONS);
        feed(parts[i][0], 1);
        feed(parts[i][1], SIZE_MAX);
        assert_non_null(strstr(nomad_reader_end(&reader), "too large"));
    }
    nomad_reader_begin(&reader, NOMAD_ALLOCATIONS);
    feed("[", 1);
    for (unsigned i = 0; !reader.sieve.problem; i++)
        feed(fmt("{\"ID\":\"%08x%s\",\"Name\":\"%0200d\",\"JobID\":\"j\"},", i, &ID_1[8], 0), 1);
    assert_true(reader.sieve.items > 20000);
    assert_non_null(strstr(nomad_reader_end(&reader), "too many"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_client_with_a_sound_id_is_accepted),
        cmocka_unit_test(the_node_gives_its_totals),
        cmocka_unit_test(a_finished_prestart_task_still_sets_the_size),
        cmocka_unit_test(each_phase_counts_as_nomad_counts_it),
        cmocka_unit_test(pending_allocations_count_and_terminal_ones_do_not),
        cmocka_unit_test(a_missing_figure_makes_the_total_unknown),
        cmocka_unit_test(children_belong_to_their_parent),
        cmocka_unit_test(metrics_give_whole_numbers_back),
        cmocka_unit_test(what_is_not_nomads_is_refused),
        cmocka_unit_test(no_prefix_passes_and_any_split_reads_alike),
        cmocka_unit_test(damaged_replies_give_a_report_or_a_problem),
        cmocka_unit_test_setup(memory_does_not_grow_with_the_jobs, forget),
        cmocka_unit_test_setup(endless_replies_are_refused, forget),
    };

    return cmocka_run_group_tests(tests, NULL, forget);
}
