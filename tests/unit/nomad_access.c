/* Nomad's address and token as people give them, and the pace of the calls. */
#include "../lib/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/figure.h"
#include "runtime/nomad_pace.h"

#define SECRET "0f1e2d3c-aaaa-bbbb-cccc-0123456789ab"

static struct nomad_access nomad;

static void tokens_are_found_as_people_save_them(void **state)
{
    static const char *const good[] = {
        SECRET,
        SECRET "\n",
        "\xEF\xBB\xBF" SECRET "\r\n\r\n",
        "\n  \"" SECRET "\"  \n",
        "# NOMAD_TOKEN=old\n" SECRET " # the monitor's\n",
        "NOMAD_ADDR=http://x\nexport NOMAD_TOKEN='" SECRET "'\n",
        "Accessor ID  = 1234\nSecret ID    = " SECRET "\nName         = monitor\n",
        "{\n    \"AccessorID\": \"1234\",\n    \"SecretID\": \"" SECRET "\",\n}\n",
        "{\"AccessorID\":\"1234\",\"SecretID\":\"" SECRET "\"}",
    };
    static const char *const bad[] = {
        "", "\n", "# nothing\n", "two words", "one\ntwo\n", "NOMAD_TOKEN=\nx", "a\rX-Other: b",
    };
    char token[NOMAD_TOKEN_SIZE];

    (void)state;
    for (size_t i = 0; i < LENGTH(good); i++) {
        assert_true(nomad_token_parse(good[i], token));
        assert_string_equal(token, SECRET);
    }
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(nomad_token_parse(bad[i], token));
}

static void addresses_are_read_as_nomad_reads_them(void **state)
{
    static const struct {
        struct nomad_config config;
        const char *url, *shown, *socket, *connect_to;
    } cases[] = {
        {{.address = ""}, "http://127.0.0.1:4646", "http://127.0.0.1:4646", "", ""},
        {{.ca_file = "/ca"}, "https://127.0.0.1:4646", "https://127.0.0.1:4646", "", ""},
        {{.address = "n1:1/"}, "http://n1:1", "http://n1:1/", "", ""},
        {{.address = "https://u:pw@n1/x/"}, "https://u:pw@n1/x", "https://n1/x/", "", ""},
        {{.address = "unix:///run/a.sock"},
         "http://localhost",
         "unix:///run/a.sock",
         "/run/a.sock",
         ""},
        {{.address = "https://[::1]:5", .tls_server_name = "client.global.nomad"},
         "https://client.global.nomad:5",
         "https://[::1]:5",
         "",
         "::[::1]:5"},
        {{.address = "file:///x"}, "", "file:///x", "", ""},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        nomad_access_init(&nomad, &cases[i].config);
        assert_string_equal(nomad.url, cases[i].url);
        assert_string_equal(nomad.shown, cases[i].shown);
        assert_string_equal(nomad.socket, cases[i].socket);
        assert_string_equal(nomad.connect_to, cases[i].connect_to);
        assert_int_equal(nomad.configured, i != 0);
    }
}

static void settings_come_before_variables(void **state)
{
    struct scratch *scratch = *state;
    struct nomad_config *config = &scratch->config.nomad;
    char token[NOMAD_TOKEN_SIZE], problem[NAME_SIZE];

    setenv("NOMAD_ADDR", "https://n1:1", 1);
    setenv("NOMAD_TOKEN", "from-the-variable", 1);
    setenv("NOMAD_CACERT", "/ca", 1);
    nomad_access_init(&nomad, config);
    assert_string_equal(nomad.url, "https://n1:1");
    assert_string_equal(nomad.settings.ca_file, "/ca");
    assert_false(nomad.skip_verify);
    assert_true(nomad_access_token(&nomad, token, problem));
    assert_string_equal(token, "from-the-variable");

    text_format(config->address, sizeof config->address, "http://n2:2");
    text_format(config->token_file, sizeof config->token_file, "%s/token", scratch->root.path);
    nomad_access_init(&nomad, config);
    assert_string_equal(nomad.url, "http://n2:2");
    assert_false(nomad_access_token(&nomad, token, problem));
    assert_non_null(strstr(problem, "No such file"));

    uint32_t stamp = nomad_access_stamp(&nomad);
    scratch_write(scratch, "/token", SECRET "\n");
    assert_int_not_equal(nomad_access_stamp(&nomad), stamp);
    assert_true(nomad_access_token(&nomad, token, problem));
    assert_string_equal(token, SECRET);
    unsetenv("NOMAD_ADDR");
    unsetenv("NOMAD_TOKEN");
    unsetenv("NOMAD_CACERT");
}

static void a_busy_node_asks_less_often(void **state)
{
    static const double gaps_s[] = {1, 2, 4, 8, 8, 8};
    struct nomad_pace pace = {0};

    (void)state;
    for (size_t i = 0; i < LENGTH(gaps_s); i++)
        assert_near(nomad_pace_answered(&pace, 0, 0.5), gaps_s[i] * 1e9, 0);
    assert_int_equal(pace.wait_s, NOMAD_LONGEST_WAIT_S);
    assert_near(nomad_pace_answered(&pace, 0, 0), 6e9, 0);
    assert_near(nomad_pace_answered(&pace, 0, 1), 10e9, 0);
    assert_near(nomad_pace_answered(&pace, 60 * NS_PER_S, 0.5), 1e9, 0);
}

static void failures_back_off_by_what_they_cost_the_servers(void **state)
{
    static const struct {
        enum nomad_outcome outcome;
        bool has_token;
        double longest_s;
    } cases[] = {{NOMAD_UNREACHABLE, true, 8},
                 {NOMAD_FAILED, false, 60},
                 {NOMAD_DENIED, true, 60},
                 {NOMAD_DENIED, false, 300}};
    struct nomad_pace pace = {0};

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        for (int failures = 0; failures < 12; failures++)
            assert_near(nomad_pace_failed(&pace, cases[i].outcome, cases[i].has_token, 0.5),
                        fmin(1 << failures, cases[i].longest_s) * 1e9, 0);
        assert_near(nomad_pace_answered(&pace, 0, 0.5), 1e9, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_are_found_as_people_save_them),
        cmocka_unit_test(addresses_are_read_as_nomad_reads_them),
        scratch_test(settings_come_before_variables),
        cmocka_unit_test(a_busy_node_asks_less_often),
        cmocka_unit_test(failures_back_off_by_what_they_cost_the_servers),
    };

    unsetenv("NOMAD_ADDR");
    unsetenv("NOMAD_TOKEN");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
