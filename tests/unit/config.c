#include "../lib/support.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/kind.h"
#include "config/keys.h"
#include "config/load.h"

static char error[CONFIG_ERROR_SIZE];
static struct config config;

static bool parse(const char *text)
{
    config_defaults(&config);
    return config_parse(&config, "f", text, strlen(text), error);
}

static void must_parse(const char *text)
{
    if (!parse(text))
        fail_msg("%s was refused: %s", text, error);
}

static void assert_same(const struct config *a, const struct config *b, const char *text)
{
    for (const struct config_key *key = config_keys; key < config_keys + CONFIG_KEY_COUNT; key++)
        if (memcmp((const char *)a + key->offset, (const char *)b + key->offset, key->size) != 0)
            fail_msg("%s differs after: %s", key->name, text);
}

static const char *joined(const struct globs *globs)
{
    const char *all = "";

    for (const char *pattern = globs->patterns; *pattern; pattern += strlen(pattern) + 1)
        all = fmt("%s<%s>", all, pattern);
    return all;
}

/* In the order of the key table; none is the default. */
static const char *const samples[CONFIG_KEY_COUNT] = {
    "tcp:localhost:705",
    ".1.3.6.1.4.1.99",
    "250ms",
    "nomad, lxc",
    "prod/*, a[0,1]",
    "x#1",
    "/a\\x2db/*",
    "1m30s",
    "7",
    "8.4GHz",
    "500",
    "0-3,8",
    "1",
    "2GiB",
    "512",
    "/srv/my disk",
    "1 TiB",
    "1536KiB",
    "https://n:4646",
    "/t",
    "/ca",
    "/cert",
    "/key",
    "client.global.nomad",
    "/d",
    "yes",
    "2",
    "off",
    "12.5%",
    "150",
    "80",
    "101",
};

static const char *clean_file(void)
{
    static char text[8192];
    char *end = text;

    for (size_t i = 0; i < CONFIG_KEY_COUNT; i++)
        end += sprintf(end, "[%s]\n%s = %s\n", config_keys[i].section, config_keys[i].name,
                       samples[i]);
    return text;
}

static void every_key_reaches_its_field(void **state)
{
    (void)state;
    must_parse(clean_file());
    assert_string_equal(config.agentx.socket, "tcp:localhost:705");
    assert_int_equal(config.agentx.oid_root.length, 7);
    assert_int_equal(config.agentx.oid_root.arcs[6], 99);
    assert_int_equal(config.sampling.interval_ns, 250 * NS_PER_MS);
    assert_int_equal(config.sampling.kinds, 1 << KIND_NOMAD | 1 << KIND_LXC);
    assert_string_equal(joined(&config.sampling.include), "<prod/*><a[0,1]>");
    assert_string_equal(joined(&config.sampling.exclude), "<x#1>");
    assert_string_equal(joined(&config.sampling.cgroups), "</a\\x2db/*>");
    assert_int_equal(config.sampling.min_age_ns, 90 * NS_PER_S);
    assert_int_equal(config.sampling.max_allocations, 7);
    assert_near(config.node.total_mhz, 8400, 1e-9);
    assert_near(config.node.reserved_mhz, 500, 0);
    assert_true(config.node.reservable_cpus.given);
    assert_int_equal(config.node.reservable_cpus.cpus.words[0], 0x10f);
    assert_int_equal(config.node.reserved_cpus.cpus.words[0], 2);
    assert_near(config.node.total_memory_mib, 2048, 0);
    assert_near(config.node.reserved_memory_mib, 512, 0);
    assert_string_equal(config.node.disk_path, "/srv/my disk");
    assert_near(config.node.total_disk_mib, 1048576, 0);
    assert_near(config.node.reserved_disk_mib, 1.5, 0);
    assert_string_equal(config.nomad.address, "https://n:4646");
    assert_string_equal(config.nomad.token_file, "/t");
    assert_string_equal(config.nomad.ca_file, "/ca");
    assert_string_equal(config.nomad.cert_file, "/cert");
    assert_string_equal(config.nomad.key_file, "/key");
    assert_string_equal(config.nomad.tls_server_name, "client.global.nomad");
    assert_string_equal(config.docker.data_root, "/d");
    assert_true(config.alarms.notify);
    assert_int_equal(config.alarms.hold_ns, 2 * NS_PER_S);
    assert_true(isnan(config.alarms.throttled_percent));
    assert_near(config.alarms.wait_percent, 12.5, 0);
    assert_near(config.alarms.of_reserved_percent, 150, 0);
    assert_near(config.alarms.memory_percent, 80, 0);
    assert_near(config.alarms.allocated_percent, 101, 0);
}

#define ANY(...)                                                                                   \
    ((const char *[]){__VA_ARGS__})[random_below(LENGTH(((const char *[]){__VA_ARGS__})))]

static const char *respelled(const char *word)
{
    char *copy = (char *)fmt("%s", word);

    for (char *letter = copy; *letter; letter++)
        if (random_below(4) == 0)
            *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    return copy;
}

static void the_way_a_file_is_saved_changes_nothing(void **state)
{
    static char text[65536];

    (void)state;
    must_parse(clean_file());
    struct config clean = config;

    random_seed(1);
    for (unsigned round = 0; round < 200; round++) {
        const char *newline = ANY("\n", "\r\n", "\r");
        size_t first = (size_t)random_below(CONFIG_KEY_COUNT);
        char *end = stpcpy(text, ANY("", "\xEF\xBB\xBF"));

        for (size_t n = 0; n < CONFIG_KEY_COUNT; n++) {
            size_t i = (first + n) % CONFIG_KEY_COUNT;
            const char *quote = ANY("", "\"", "'");

            end += sprintf(end, "%s%s[%s%s]%s%s", n ? newline : "", ANY("", " "), ANY("", " "),
                           respelled(config_keys[i].section), ANY("", " # [x]", ";y"), newline);
            end += sprintf(end, "%*s%s", (int)random_below(400), ANY("", "# it's = \"", "; z"),
                           newline);
            end += sprintf(end, "%s%s%s%s%s%s%*s", ANY("", "\t", "    "),
                           respelled(config_keys[i].name), ANY("=", " = ", ": ", "\t=\xC2\xA0"),
                           quote, samples[i], quote, (int)random_below(400),
                           ANY("", " # don't", "\t; a = b"));
        }
        stpcpy(end, ANY("", newline));
        must_parse(text);
        assert_same(&config, &clean, text);
    }
}

static void lists_are_read_whole(void **state)
{
    static const char *const cases[][2] = {
        {"a,b , c,", "<a><b><c>"},
        {"\"my vm*\", 'it # is', o'neil", "<my vm*><it # is><o'neil>"},
        {"\"a b, c\"", "<a b><c>"},
        {"a\ninclude = b", "<a><b>"},
        {"\n  a, # one\n\n  # two\n  'b c'\nexclude = d", "<a><b c>"},
        {"a[,]b, [{]c, d[, e]", "<a[,]b><[{]c><d[><e]>"},
        {u8"\u201Ca b\u201D", "<a b>"},
        {u8"\u2018a b\u2019", "<a b>"},
        {"\"\"", ""},
        {"[web*, db*]", "<web*><db*>"},
        {"[web*]", "<web*>"},
        {"[\"a b\", '*.web[0]']", "<a b><*.web[0]>"},
        {"[]", ""},
        {"[ab]*[0]", "<[ab]*[0]>"},
        {"a, \\\n  b \\\n  c", "<a><b><c>"},
    };
    char text[8192] = "[sampling]\ninclude = ";

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        must_parse(fmt("[sampling]\ninclude = %s", cases[i][0]));
        assert_string_equal(joined(&config.sampling.include), cases[i][1]);
    }
    for (unsigned i = 0; i < 700; i++)
        sprintf(text + strlen(text), "name-%u, ", i);
    must_parse(text);
    for (unsigned i = 0; i <= 700; i++)
        assert_int_equal(globs_match(&config.sampling.include, fmt("name-%u", i), 0), i < 700);
}

static void kinds_and_cpus_are_read_as_people_write_them(void **state)
{
    static const char *const both[] = {
        "docker kubernetes",     "Docker;Kubernetes",     "docker; k8s",
        "[docker, k8s]",         "[\"docker\", \"k8s\"]", "docker, \\\n  k8s",
        "\nkinds = docker, k8s", "docker, k8s\nkinds =",
    };
    static const char *const all[] = {"", "\"\"", "*", "All"};
    static const char *const cpus[] = {"[0, 1]", "['0-1']", u8"0\u20131"};

    (void)state;
    for (size_t i = 0; i < LENGTH(both); i++) {
        must_parse(fmt("[sampling]\nkinds = %s", both[i]));
        assert_int_equal(config.sampling.kinds, 1 << KIND_DOCKER | 1 << KIND_KUBERNETES);
    }
    for (size_t i = 0; i < LENGTH(all); i++) {
        must_parse(fmt("[sampling]\nkinds = %s", all[i]));
        assert_int_equal(config.sampling.kinds, UINT32_MAX);
    }
    for (size_t i = 0; i < LENGTH(cpus); i++) {
        must_parse(fmt("[node]\nreserved-cpus = %s", cpus[i]));
        assert_int_equal(config.node.reserved_cpus.cpus.words[0], 3);
    }
}

static void a_computed_amount_may_have_a_point(void **state)
{
    (void)state;
    must_parse("[node]\ntotal-mhz = 10399.5\nreserved-memory = 512.0");
    assert_near(config.node.total_mhz, 10399.5, 0);
    assert_near(config.node.reserved_memory_mib, 512, 0);
}

static void names_may_hold_glob_characters(void **state)
{
    const struct globs *globs = &config.sampling.include;

    (void)state;
    must_parse("[sampling]\ninclude = *.web[0], /a\\x2db/*");
    assert_true(globs_match(globs, "default/shop.web[0]", 0));
    assert_true(globs_match(globs, "shop.web0", 0));
    assert_false(globs_match(globs, "shop.web[1]", 0));
    assert_true(globs_match(globs, "/a\\x2db/c", FNM_PATHNAME));
    assert_false(globs_match(globs, "/a\\x2db/c/d", FNM_PATHNAME));
    assert_false(globs_match(globs, "/ax2db/c", 0));
}

static void errors_name_the_line_and_what_was_expected(void **state)
{
    static const char *const cases[][2] = {
        {"\r\n\r\n[sampling]\r\n\r\nintervall = 5",
         "f:5: unknown key \"intervall\" in [sampling]: expected one of interval, kinds,"},
        {"interval = 5", "f:1: interval: expected in the section [sampling]"},
        {"[node]\nhold = 5", "f:2: hold: expected in the section [alarms]"},
        {"speed = 5", "f:1: unknown key \"speed\": expected a [section] first"},
        {"#\n[nomads]", "f:2: unknown section [nomads]: expected one of agentx, sampling,"},
        {"[node] total-mhz = 5", "f:1: expected [SECTION] on a line of its own"},
        {"[node", "f:1: expected [SECTION]"},
        {"[node]\ntotal-mhz 5", "f:2: expected KEY = VALUE"},
        {"[sampling]\n  include = a\n  interval 5", "f:3: expected KEY = VALUE"},
        {"[node]\ntotal-mhz = 5\n\ntotal-mhz = 6",
         "f:4: node.total-mhz has another value on line 2"},
        {"[node]\ndisk-path = /a\n  b", "f:2: node.disk-path: expected one line"},
        {"[node]\ndisk-path = \"/a", "f:2: node.disk-path: expected a closing quote"},
        {"[alarms]\nhold = soon\nx = 1", "f:2: alarms.hold is \"soon\": expected a duration"},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (parse(cases[i][0]) || !text_after(error, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], error);
    assert_false(config_parse(&config, "f", "#\0", 2, error));
    assert_non_null(strstr(error, "expected UTF-8"));
    assert_false(parse("[nomad]\ntoken-file = s3cret"));
    assert_null(strstr(error, "s3cret"));
}

static void doubtful_values_are_refused(void **state)
{
    static const char *const cases[][12] = {
        {"interval", "", "99ms", "2h", "-1", "5 5", "1m30", "1,5", "5x", "1e3", "0x10", "nan"},
        {"total-mhz", "0", "8,400", "8 400", "inf", "5MiB", "1.2.3", ".", "8.4", "8.400"},
        {"total-memory", "2GB", "1KiB", "99999999999999999999", "2GiB 1", "16.384", "128.000"},
        {"max-allocations", "0", "50001", "1.5", "10,000", "10k"},
        {"reserved-cpus", "3-1", "8192", "0 1", "a", "0-"},
        {"oid-root", "1", "3.1", "1.40", "1..3", "1.3.", "iso.3", "1.3.2147483648"},
        {"kinds", "[]", ",", "nomad, dokcer"},
        {"include", "a b", "a;b", "{a,b}", "\"a", "\"a\" b", "[\"a\",\"b\"", "['a'"},
        {"cgroups", "/a, /sys/fs/cgroup/b", "/a/"},
        {"notify", "", "maybe"},
        {"memory-percent", "0", "0.95", "101", "on"},
        {"address", "localhost:4646", "ftp://a", "http://"},
        {"disk-path", "srv", "~/a"},
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const char *section = config_key_find(NULL, cases[i][0])->section;

        for (size_t j = 1; j < LENGTH(cases[i]) && cases[i][j]; j++)
            if (parse(fmt("[%s]\n%s = %s", section, cases[i][0], cases[i][j])) ||
                !strstr(error, "f:2: "))
                fail_msg("%s = %s gave: %s", cases[i][0], cases[i][j], error);
    }
}

static void what_does_not_fit_is_refused(void **state)
{
    static char text[CONFIG_FILE_LIMIT + 2];

    (void)state;
    sprintf(text, "[docker]\ndata-root = /%0*d", CONFIG_TEXT_SIZE - 2, 0);
    must_parse(text);
    assert_int_equal(strlen(config.docker.data_root), CONFIG_TEXT_SIZE - 1);
    sprintf(text, "[docker]\ndata-root = /%0*d", CONFIG_TEXT_SIZE - 1, 0);
    assert_false(parse(text));
    sprintf(text, "[sampling]\ninclude = %05000d\ninclude = %05000d", 1, 2);
    assert_false(parse(text));
    memset(text, '#', CONFIG_FILE_LIMIT + 1);
    assert_false(parse(text));
}

static void damage_is_accepted_or_explained(void **state)
{
    (void)state;
    random_seed(2);
    for (unsigned round = 0; round < 2000; round++) {
        char *text = (char *)clean_file();
        size_t length = strlen(text);

        for (unsigned i = 0; i < 3; i++)
            text[random_below(length)] = "[]\"'#;=:, \n\r\\{\xff"[random_below(15)];
        if (!parse(text))
            assert_true(text_after(error, "f:") && isdigit(error[2]) && strstr(error, "expected"));
    }
}

static void the_command_line_overrides_the_file(void **state)
{
    struct scratch *scratch = *state;
    const char *overrides[] = {"sampling.include=c", "sampling.include=d", "alarms.hold=1",
                               "alarms.hold=2",      "node.total-mhz=",    "hold=3"};
    struct config_origin origin = {fmt("%s/f", scratch->root.path), true, overrides, 0};

    assert_true(config_load(&config, &origin, error));
    origin.may_be_missing = false;
    assert_false(config_load(&config, &origin, error));
    assert_non_null(strstr(error, "No such file"));

    scratch_write(scratch, "/f", "[sampling]\ninclude=a\nexclude=b\n[node]\ntotal-mhz=5\n");
    origin.path = fmt("%s/f", scratch->root.path);
    origin.override_count = LENGTH(overrides) - 1;
    assert_true(config_load(&config, &origin, error));
    assert_string_equal(joined(&config.sampling.include), "<c><d>");
    assert_string_equal(joined(&config.sampling.exclude), "<b>");
    assert_int_equal(config.alarms.hold_ns, 2 * NS_PER_S);
    assert_true(isnan(config.node.total_mhz));

    config = scratch->config;
    origin.override_count++;
    assert_false(config_load(&config, &origin, error));
    assert_non_null(text_after(error, "--set: expected SECTION.KEY=VALUE"));
    assert_same(&config, &scratch->config, "a refusal");
}

static char *project_file(const char *path)
{
    struct sysroot top;

    assert_true(sysroot_open(&top, getenv("TOP") ? getenv("TOP") : "."));
    char *text = file_slurp(&top, CONFIG_FILE_LIMIT, NULL, "%s", path);

    sysroot_close(&top);
    assert_non_null(text);
    return text;
}

static void the_shipped_file_shows_every_key_with_its_default(void **state)
{
    struct scratch *scratch = *state;
    char *text = project_file("conf/compute-agentx.conf");

    must_parse(text);
    assert_same(&config, &scratch->config, "the shipped file");
    for (size_t i = 0; i < CONFIG_KEY_COUNT; i++) {
        char *line = strstr(text, fmt("\n#%s =", config_keys[i].name));

        assert_non_null(line);
        line[1] = '\n';
    }
    for (const char *line = text; (line = strstr(line, "\n#")); line++)
        assert_false(isalpha(line[2]));
    must_parse(text);
    assert_same(&config, &scratch->config, "the shipped file without its #");
    free(text);
}

static void every_kind_can_be_named_and_is_offered(void **state)
{
    (void)state;
    for (unsigned kind = KIND_OTHER; kind < KIND_END; kind++) {
        must_parse(fmt("[sampling]\nkinds = %s", kind_names[kind]));
        assert_int_equal(config.sampling.kinds, 1U << kind);
        assert_non_null(strstr(config_key_find(NULL, "kinds")->type->expected, kind_names[kind]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_reaches_its_field),
        cmocka_unit_test(the_way_a_file_is_saved_changes_nothing),
        cmocka_unit_test(lists_are_read_whole),
        cmocka_unit_test(kinds_and_cpus_are_read_as_people_write_them),
        cmocka_unit_test(a_computed_amount_may_have_a_point),
        cmocka_unit_test(names_may_hold_glob_characters),
        cmocka_unit_test(errors_name_the_line_and_what_was_expected),
        cmocka_unit_test(doubtful_values_are_refused),
        cmocka_unit_test(what_does_not_fit_is_refused),
        cmocka_unit_test(damage_is_accepted_or_explained),
        scratch_test(the_command_line_overrides_the_file),
        scratch_test(the_shipped_file_shows_every_key_with_its_default),
        cmocka_unit_test(every_kind_can_be_named_and_is_offered),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
