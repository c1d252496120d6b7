/* Generated trees beside a stand-in for Nomad's API, sound and broken. */
#include "../lib/tree.h"

#include <stdlib.h>
#include <string.h>

#include "../lib/nomad_mock.h"
#include "../lib/nomad_replies.h"
#include "node/node.h"

#define SHOP "default/shop.web[0]"
#define MAIN_OF(id) "/nomad.slice/share.slice/" id ".main.scope"
#define SECRET "5ec2e700-aaaa-bbbb-cccc-0123456789ab"

/* Samples until the condition holds. No sample may wait for the API, which is given 8 s. */
#define await(tree, condition)                                                                     \
    for (int64_t deadline_ns = clock_now_ns() + 30 * NS_PER_S; sample(tree), !(condition);)        \
        if (clock_sleep(20 * NS_PER_MS), clock_now_ns() > deadline_ns)                             \
    fail_msg("never %s; the source says: %s", #condition, source_of(tree).detail)

static const struct mock_plan sound = {
    .node = NODE_REPLY(9000, 8500),
    .allocations = "[" SHOP_ENTRY "]",
    .index = 10,
};

static void sample(struct tree *tree)
{
    int64_t started_ns = clock_now_ns();

    assert_non_null(tree_sample(tree, 1));
    assert_in_range(clock_now_ns() - started_ns, 0, 3 * NS_PER_S);
}

static struct source source_of(struct tree *tree)
{
    return source_get(&tree->scratch->sources, SOURCE_NOMAD);
}

static bool source_says(struct tree *tree, enum source_state state, const char *words)
{
    struct source source = source_of(tree);

    assert_null(strstr(source.detail, SECRET));
    return source.state == state && strstr(source.detail, words);
}

static bool allocated(const struct tree *tree, gauge_t mhz, gauge_t memory_mib, gauge_t disk_mib)
{
    return tree_resource(tree, RESOURCE_COMPUTE)->allocated == mhz &&
           tree_resource(tree, RESOURCE_MEM)->allocated == memory_mib &&
           tree_resource(tree, RESOURCE_DISK)->allocated == disk_mib;
}

static void point_at(struct tree *tree, const struct mock *mock)
{
    text_format(tree->scratch->config.nomad.address, CONFIG_TEXT_SIZE, "%s", mock_address(mock));
}

static void give_token(struct tree *tree, const char *token)
{
    text_format(tree->scratch->config.nomad.token_file, CONFIG_TEXT_SIZE, "%s/token",
                tree->scratch->root.path);
    scratch_write(tree->scratch, "/token", "%s\n", token);
}

static struct mock *begin(struct tree *tree, struct mock_plan plan)
{
    struct mock *mock = mock_start(NULL, plan);

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    tree_put(tree, MAIN_OF(ID_1), .procs = "7\n");
    point_at(tree, mock);
    return mock;
}

/* The client goes first, so that it never calls a port that has been given up. */
static void end(struct tree *tree, struct mock *mock)
{
    int64_t started_ns = clock_now_ns();

    tree_restart(tree);
    assert_in_range(clock_now_ns() - started_ns, 0, NS_PER_S);
    mock_stop(mock);
}

static void an_outage_keeps_what_is_known_and_follows_the_cgroups(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = sound;

    plan.allocations = "[" SHOP_ENTRY "," PLAIN_ENTRY(ID_2, "new", "pending", 40, 4) "]";
    struct mock *mock = begin(tree, plan);
    tree_put(tree, MAIN_OF(ID_3), .weight = 100);
    await(tree, source_says(tree, SOURCE_OK, "the API"));
    assert_false(sampler_starting(tree->sampler));
    assert_int_equal(tree->snapshot->node.total_source, TOTAL_NOMAD_API);
    assert_int_equal(tree->snapshot->node.usable_mhz, 8500);
    assert_string_equal(tree->snapshot->node.reservable_list, "0,2");
    assert_int_equal(tree_row(tree, TABLE_TASK, SHOP "/main")->usage.cpu_reserved_mhz, 250);
    assert_int_equal(tree_row(tree, TABLE_JOB, "default/shop")->usage.mem_reserved_mib, 96);
    assert_true(allocated(tree, 540, 100, 600));

    mock_set(mock, (struct mock_plan){.fault = MOCK_DOWN});
    await(tree, source_of(tree).state == SOURCE_FAILED);
    int64_t worked_ns = source_of(tree).worked_ns;
    assert_int_equal(tree->snapshot->node.total_mhz, 9000);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, SHOP)->usage.cpu_reserved_mhz, 500);
    assert_true(allocated(tree, 540, 100, 600));

    tree_put(tree, MAIN_OF(ID_2), .procs = "8\n");
    tree_remove(tree, MAIN_OF(ID_1));
    sample(tree);
    assert_non_null(tree_find(tree, TABLE_ALLOC, "default/new.web[0]"));
    assert_true(allocated(tree, 40, 4, 300));
    tree_put(tree, MAIN_OF(ID_3), .procs = "9\n");
    sample(tree);
    assert_true(allocated(tree, GAUGE_ABSENT, GAUGE_ABSENT, GAUGE_ABSENT));
    assert_true(source_of(tree).worked_ns == worked_ns);

    plan.allocations = "[" PLAIN_ENTRY(ID_2, "new", "complete", 40,
                                       4) "," PLAIN_ENTRY(ID_3, "c", "running", 7, 8) "]";
    mock_set(mock, plan);
    await(tree, source_of(tree).state == SOURCE_OK);
    assert_true(allocated(tree, 7, 8, 300));
    end(tree, mock);
}

static void reads_are_stale_and_block_until_a_change(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = sound;
    struct mock *mock = begin(tree, plan);

    await(tree, mock_count(mock, "/allocations?stale=true&index=10&wait="));
    sample(tree);
    int64_t worked_ns = source_of(tree).worked_ns;
    sample(tree);
    assert_true(source_of(tree).worked_ns == worked_ns);
    assert_in_range(mock_count(mock, "/allocations"), 2, 3);
    assert_int_equal(mock_count(mock, "/v1/metrics"), 0);

    plan.index = 5;
    plan.allocations = "[" SHOP_ENTRY "," PLAIN_ENTRY(ID_2, "new", "pending", 40, 4) "]";
    mock_set(mock, plan);
    await(tree, allocated(tree, 540, 100, 600));
    assert_int_equal(mock_count(mock, "/allocations HTTP"), 1);
    end(tree, mock);
}

static void an_agent_that_returns_as_a_new_node_is_followed(void **state)
{
    struct tree *tree = *state;
    struct mock *mock = begin(tree, sound);

    await(tree, source_says(tree, SOURCE_OK, "the API"));
    mock_set(mock, (struct mock_plan){
                       .wiped = true,
                       .node = NODE_REPLY(7000, 6000),
                       .allocations = "[" PLAIN_ENTRY(ID_2, "new", "running", 40, 4) "]",
                       .index = sound.index + 1,
                   });
    tree_remove(tree, MAIN_OF(ID_1));
    tree_put(tree, MAIN_OF(ID_2), .procs = "8\n");
    await(tree, tree_find(tree, TABLE_ALLOC, "default/new.web[0]"));
    assert_int_equal(tree->snapshot->node.total_mhz, 7000);
    assert_true(allocated(tree, 40, 4, 300));
    end(tree, mock);
}

static void an_empty_list_is_not_an_idle_node(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = sound;

    plan.allocations = "[]";
    plan.index = sound.index - 1;
    struct mock *mock = begin(tree, plan);
    give_token(tree, SECRET);
    await(tree, !sampler_starting(tree->sampler));
    sample(tree);
    assert_true(source_says(tree, SOURCE_FAILED, "token is too weak"));
    assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
    assert_true(allocated(tree, GAUGE_ABSENT, GAUGE_ABSENT, GAUGE_ABSENT));

    mock_set(mock, sound);
    await(tree, source_of(tree).state == SOURCE_OK);
    assert_true(allocated(tree, 500, 96, 300));

    plan.index = sound.index + 1;
    mock_set(mock, plan);
    await(tree, source_says(tree, SOURCE_FAILED, "token is too weak"));
    assert_non_null(tree_find(tree, TABLE_ALLOC, SHOP));
    assert_true(allocated(tree, 500, 96, 300));
    end(tree, mock);
}

static void without_a_token_a_list_with_gaps_is_another_nodes(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = sound;

    plan.allocations = "[" PLAIN_ENTRY(ID_2, "elsewhere", "running", 40, 4) "]";
    struct mock *mock = begin(tree, plan);
    await(tree, source_says(tree, SOURCE_FAILED, "is not listed"));
    assert_true(source_says(tree, SOURCE_FAILED, "another node's"));
    assert_false(source_says(tree, SOURCE_FAILED, "too weak"));

    await(tree, mock_count(mock, "&wait="));
    tree_remove(tree, MAIN_OF(ID_1));
    sample(tree);
    assert_int_equal(source_of(tree).state, SOURCE_OK);
    end(tree, mock);
}

#define GONE_AND_SHOP                                                                              \
    TASK_GAUGES(TASK_LABELS(ID_2, "gone", "main"), 999, 1048576)                                   \
    "," TASK_GAUGES(TASK_LABELS(ID_1, "shop", "main"), 250, 67108864)

static void with_no_token_the_metrics_serve(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = {.token = SECRET, .metrics = METRICS_REPLY("")};
    struct mock *mock = begin(tree, plan);

    await(tree, source_says(tree, SOURCE_FAILED, "publish_allocation_metrics"));

    tree_restart(tree);
    plan.metrics = METRICS_REPLY(GONE_AND_SHOP);
    mock_set(mock, plan);
    await(tree, source_says(tree, SOURCE_OK, "metrics"));
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "default/shop.web")->usage.mem_reserved_mib, 64);
    assert_true(allocated(tree, 250, 64, GAUGE_ABSENT));

    tree_restart(tree);
    plan.metrics = METRICS_REPLY(GONE_AND_SHOP "," NODE_GAUGES(500, 96, 300));
    mock_set(mock, plan);
    await(tree, allocated(tree, 500, 96, 300));
    end(tree, mock);
}

static void tokens_rotate_and_a_reload_moves_the_address(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = sound;

    plan.token = "the-next-token";
    struct mock *mock = begin(tree, plan);
    give_token(tree, SECRET);
    await(tree, source_says(tree, SOURCE_FAILED, "HTTP 403"));
    give_token(tree, plan.token);
    await(tree, source_of(tree).state == SOURCE_OK);

    plan.node = NODE_REPLY(7000, 18446744073709551016);
    struct mock *other = mock_start(fmt("%s/api.sock", tree->scratch->root.path), plan);
    point_at(tree, other);
    await(tree, tree->snapshot->node.total_mhz != 9000);
    assert_int_equal(tree->snapshot->node.total_mhz, 7000);
    assert_int_equal(tree->snapshot->node.usable_mhz, 0);
    end(tree, mock);
    mock_stop(other);
}

static void a_corrected_address_leaves_nothing_of_the_wrong_one(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = sound;

    plan.allocations = "[" PLAIN_ENTRY(ID_2, "elsewhere", "running", 40, 4) "]";
    struct mock *wrong = begin(tree, plan);
    await(tree, source_says(tree, SOURCE_FAILED, "is not listed"));

    struct mock *closed = mock_start(
        NULL, (struct mock_plan){.token = SECRET, .metrics = METRICS_REPLY(GONE_AND_SHOP)});
    point_at(tree, closed);
    await(tree, source_says(tree, SOURCE_OK, "metrics"));
    assert_int_equal(tree->snapshot->node.total_mhz, 8000);
    assert_true(allocated(tree, 250, 64, GAUGE_ABSENT));
    end(tree, closed);
    mock_stop(wrong);
}

static void metrics_that_are_turned_off_are_missed(void **state)
{
    struct tree *tree = *state;
    struct mock_plan plan = {.token = SECRET, .metrics = METRICS_REPLY(GONE_AND_SHOP)};
    struct mock *mock = begin(tree, plan);

    await(tree, source_says(tree, SOURCE_OK, "metrics"));
    plan.metrics = METRICS_REPLY("");
    mock_set(mock, plan);
    tree_put(tree, MAIN_OF(ID_3), .procs = "9\n");
    await(tree, source_says(tree, SOURCE_FAILED, "publish_allocation_metrics"));
    end(tree, mock);
}

static void the_token_goes_nowhere_else(void **state)
{
    struct tree *tree = *state;
    struct mock *elsewhere = mock_start(NULL, sound);
    char redirect[NAME_SIZE];

    text_format(redirect, sizeof redirect, "HTTP/1.1 307 -\r\nLocation: %s/\r\n\r\n",
                mock_address(elsewhere));
    setenv("http_proxy", mock_address(elsewhere), 1);
    setenv("no_proxy", "", 1);
    setenv("NO_PROXY", "", 1);
    struct mock *mock = begin(tree, (struct mock_plan){.raw = redirect});
    give_token(tree, SECRET);
    await(tree, source_says(tree, SOURCE_FAILED, "redirect"));
    assert_true(mock_count(mock, SECRET) > 0);
    end(tree, mock);
    assert_int_equal(mock_count(elsewhere, ""), 0);
    mock_stop(elsewhere);
    unsetenv("http_proxy");
}

static void each_fault_is_named_and_delays_nothing(void **state)
{
    static const struct {
        struct mock_plan plan;
        const char *words;
    } cases[] = {
        {{.fault = MOCK_SLOW}, "timed out"},
        {{.fault = MOCK_DOWN}, "Empty reply"},
        {{.fault = MOCK_ENDLESS}, "too large"},
        {{.raw = "HTTP/1.1 500 -\r\n\r\nNo cluster leader"},
         "HTTP 500, the servers have no leader"},
        {{.raw = "HTTP/1.1 200 -\r\nContent-Length: 99\r\n\r\n{"}, "truncated"},
        {{.node = NODE_REPLY(1, 1), .allocations = "[" SHOP_ENTRY ","}, "truncated"},
        {{.node = NODE_REPLY(1, 1), .allocations = "[{\"ID\":" SECRET "}]"}, "malformed"},
        {{.node = NODE_REPLY(1, 1), .allocations = "{}"}, "not of the form"},
        {{.last_contact_ms = 600000}, "lost touch"},
    };
    struct tree *tree = *state;

    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct mock *mock = begin(tree, cases[i].plan);

        await(tree, source_says(tree, SOURCE_FAILED, cases[i].words));
        assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
        assert_true(allocated(tree, GAUGE_ABSENT, GAUGE_ABSENT, GAUGE_ABSENT));
        end(tree, mock);
    }
    text_format(tree->scratch->config.nomad.address, CONFIG_TEXT_SIZE, "unix://%s/none.sock",
                tree->scratch->root.path);
    await(tree, source_says(tree, SOURCE_FAILED, "can't connect"));
}

static void a_variable_is_followed_only_where_nomad_is(void **state)
{
    struct tree *tree = *state;
    struct mock *mock = mock_start(NULL, sound);

    setenv("NOMAD_ADDR", mock_address(mock), 1);
    tree_begin(tree, LAYOUT_V2, 4, 2000);
    sample(tree);
    assert_false(sampler_starting(tree->sampler));
    assert_true(source_says(tree, SOURCE_UNUSED, "no Nomad"));
    assert_int_equal(mock_count(mock, ""), 0);
    tree_put(tree, MAIN_OF(ID_1), .procs = "7\n");
    await(tree, tree_find(tree, TABLE_ALLOC, SHOP));
    end(tree, mock);
    unsetenv("NOMAD_ADDR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(an_outage_keeps_what_is_known_and_follows_the_cgroups),
        tree_test(reads_are_stale_and_block_until_a_change),
        tree_test(an_agent_that_returns_as_a_new_node_is_followed),
        tree_test(an_empty_list_is_not_an_idle_node),
        tree_test(without_a_token_a_list_with_gaps_is_another_nodes),
        tree_test(with_no_token_the_metrics_serve),
        tree_test(tokens_rotate_and_a_reload_moves_the_address),
        tree_test(a_corrected_address_leaves_nothing_of_the_wrong_one),
        tree_test(metrics_that_are_turned_off_are_missed),
        tree_test(the_token_goes_nowhere_else),
        tree_test(each_fault_is_named_and_delays_nothing),
        tree_test(a_variable_is_followed_only_where_nomad_is),
    };

    unsetenv("NOMAD_TOKEN");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
