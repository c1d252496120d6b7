#include "config/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/kind.h"
#include "base/memory.h"
#include "base/text.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

/* Its spellings stand between spaces. A table's first unit is also that of a bare number. */
struct unit {
    const char *spellings;
    double scale;
};

static const struct unit time_units[] = {
    {"s sec secs second seconds", 1},
    {"ms msec millisecond milliseconds", 0.001},
    {"m min mins minute minutes", 60},
    {"h hr hrs hour hours", 3600},
    {"d day days", 86400},
    {0},
};
/* Not MB or GB: to Nomad and Docker they are powers of 1024, and to others powers of 1000. */
static const struct unit size_units[] = {
    {"mib mi m", 1},    {"b", 1 / BYTES_PER_MIB}, {"kib ki k", 1.0 / 1024},
    {"gib gi g", 1024}, {"tib ti t", 1048576},    {0},
};
static const struct unit clock_units[] = {{"mhz", 1}, {"ghz", 1000}, {0}};
static const struct unit percent_units[] = {{"%", 1}, {0}};

/* Whether the first `length` bytes of the text are one of the words, in any letter case. */
static bool is_one_of(const char *text, size_t length, const char *words)
{
    while (*words) {
        size_t word_length = strcspn(words, " ");

        if (word_length == length && strncasecmp(text, words, length) == 0)
            return true;
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

/* Reads "2.5 GiB" and moves past it; NAN if it is not that. strtod() alone would take "0x1p3". */
static double take_quantity(const char **text, const struct unit *units, bool may_be_bare)
{
    char *end;
    double number = strtod(*text, &end);

    if (end == *text || end != *text + strspn(*text, DIGITS "."))
        return UNKNOWN;
    const char *word = end + strspn(end, BLANKS);
    size_t length = strcspn(word, DIGITS BLANKS);

    *text = word + length + strspn(word + length, BLANKS);
    if (!*word && may_be_bare)
        return number;
    for (; units->spellings; units++)
        if (is_one_of(word, length, units->spellings))
            return number * units->scale;
    return UNKNOWN;
}

static bool in_bounds(double value, const struct value_type *type)
{
    return value >= type->min && value <= type->max;
}

static const char *read_quantity(double *field, const char *text, const struct value_type *type,
                                 const struct unit *units)
{
    *field = take_quantity(&text, units, true);
    return !*text && in_bounds(*field, type) ? NULL : type->expected;
}

/* Nobody means 8 MHz by "8.4" or "8.400", but one means GHz and another thousands. */
static const char *read_amount(double *field, const char *text, const struct value_type *type,
                               const struct unit *units)
{
    const char *expected = read_quantity(field, text, type, units);
    const char *point = strchr(text, '.');
    bool bare = !text[strspn(text, DIGITS ".")];

    if (!expected && bare && point && *field < 1000 && strcmp(point, ".0") != 0)
        return "a unit after a decimal point, and no separator between thousands";
    return expected;
}

const char *read_mhz(void *field, const char *text, const struct value_type *type)
{
    return read_amount(field, text, type, clock_units);
}

const char *read_size(void *field, const char *text, const struct value_type *type)
{
    return read_amount(field, text, type, size_units);
}

const char *read_threshold(void *field, const char *text, const struct value_type *type)
{
    if (!is_one_of(text, strlen(text), "off no false none"))
        return read_quantity(field, text, type, percent_units);
    *(double *)field = UNKNOWN;
    return NULL;
}

/* Parts add up, as in "1m30s". */
const char *read_duration(void *field, const char *text, const struct value_type *type)
{
    double seconds = take_quantity(&text, time_units, true);

    while (*text && !isnan(seconds))
        seconds += take_quantity(&text, time_units, false);
    if (!in_bounds(seconds, type))
        return type->expected;
    *(int64_t *)field = llround(seconds * (double)NS_PER_S);
    return NULL;
}

const char *read_count(void *field, const char *text, const struct value_type *type)
{
    uint64_t count;
    const char *end = text_u64(text, &count);

    if (!end || *end || !in_bounds((double)count, type))
        return type->expected;
    *(uint32_t *)field = (uint32_t)count;
    return NULL;
}

const char *read_switch(void *field, const char *text, const struct value_type *type)
{
    bool yes = is_one_of(text, strlen(text), "yes true on 1");

    *(bool *)field = yes;
    return yes || is_one_of(text, strlen(text), "no false off 0") ? NULL : type->expected;
}

const char *read_text(void *field, const char *text, const struct value_type *type)
{
    return text_format(field, CONFIG_TEXT_SIZE, "%s", text) ? NULL : type->expected;
}

/* A relative path would mean one thing to the service and another to "check". */
const char *read_path(void *field, const char *text, const struct value_type *type)
{
    return *text == '/' ? read_text(field, text, type) : type->expected;
}

const char *read_url(void *field, const char *text, const struct value_type *type)
{
    const char *rest = strstr(text, "://");

    if (!rest || !rest[3] || !is_one_of(text, (size_t)(rest - text), "http https unix") ||
        read_text(field, text, type))
        return type->expected;
    for (char *letter = field; *letter != ':'; letter++)
        *letter = (char)tolower(*letter);
    return NULL;
}

/* net-snmp's AgentX code sign-extends an arc from 2^31 up. */
const char *read_oid(void *field, const char *text, const struct value_type *type)
{
    struct oid_root *oid = field;

    memset(oid, 0, sizeof *oid);
    for (text += *text == '.';; text++) {
        uint64_t arc;

        if (!(text = text_u64(text, &arc)) || arc > INT32_MAX || oid->length == LENGTH(oid->arcs))
            return type->expected;
        oid->arcs[oid->length++] = (uint32_t)arc;
        if (*text != '.')
            break;
    }
    /* BER packs the first two arcs into one number. */
    bool encodable = oid->arcs[0] == 2 || (oid->arcs[0] < 2 && oid->arcs[1] < 40);
    return !*text && encodable && in_bounds((double)oid->length, type) ? NULL : type->expected;
}

/* Calls back for each item of a list whose items hold no separator, quote or blank. */
static bool each_word(void *field, const char *text, const char *separators,
                      bool (*add)(void *field, const char *word))
{
    char *copy = mem_strdup(text);
    char *rest;
    bool valid = false;

    for (char *word = strtok_r(copy, separators, &rest); word && (valid = add(field, word));)
        word = strtok_r(NULL, separators, &rest);
    free(copy);
    return valid;
}

static bool add_cpus(void *field, const char *range)
{
    struct optional_cpuset *set = field;
    struct cpuset more;

    if (cpuset_parse(&more, range) != CPUSET_VALID)
        return false;
    cpuset_unite(&set->cpus, &more);
    set->given |= cpuset_count(&more) > 0;
    return true;
}

const char *read_cpus(void *field, const char *text, const struct value_type *type)
{
    return each_word(field, text, ",\n\"'", add_cpus) ? NULL : type->expected;
}

static bool add_kind(void *field, const char *word)
{
    uint32_t named = is_one_of(word, strlen(word), "all *") ? UINT32_MAX : 0;

    if (strcasecmp(word, "k8s") == 0)
        word = kind_names[KIND_KUBERNETES];
    for (unsigned kind = KIND_OTHER; kind < KIND_END; kind++)
        if (strcasecmp(word, kind_names[kind]) == 0)
            named = 1U << kind;
    *(uint32_t *)field |= named;
    return named != 0;
}

const char *read_kinds(void *field, const char *text, const struct value_type *type)
{
    return each_word(field, text, ",;\n\"'" BLANKS, add_kind) ? NULL : type->expected;
}

/* Where a pattern ends: at one of the stops, outside any bracket expression such as "[0,1]". */
static const char *pattern_end(const char *text, const char *stops)
{
    for (; *text && !strchr(stops, *text); text++) {
        if (*text != '[' || !text[1] || strchr("\"'\n", text[1]))
            continue;
        const char *close = text + 2 + strcspn(text + 2, "]\"\n" BLANKS);

        if (*close == ']')
            text = close;
    }
    return text;
}

static const char *add_pattern(struct globs *globs, const char *start, const char *end)
{
    char pattern[sizeof globs->patterns];

    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    if (!text_format(pattern, sizeof pattern, "%.*s", (int)(end - start), start) ||
        !globs_add(globs, pattern))
        return "at most 8190 bytes of patterns";
    return NULL;
}

/*
 * A comma separates even inside quotes, as people quote whole lists too. What may be meant as a
 * separator or as part of a name ("a b", "a;b", "{a,b}") is refused.
 */
const char *read_globs(void *field, const char *text, const struct value_type *type)
{
    char quote = '\0';

    while (*(text += strspn(text, ",\n" BLANKS))) {
        if (!quote && (*text == '"' || *text == '\'')) {
            quote = *text++;
            continue;
        }
        const char stops_in_quotes[] = {',', '\n', '{', quote, '\0'};
        const char *end = pattern_end(text, quote ? stops_in_quotes : ",\n{;\"" BLANKS);
        const char *expected = add_pattern(field, text, end);

        if (expected)
            return expected;
        if (*end == '{')
            return "patterns without {a,b}: write each one out, and a brace itself as [{]";
        if (quote && *end == quote) {
            quote = '\0';
            end++;
        } else if (text[0] == '[' && text[1] == '\'') {
            return type->expected;
        }
        text = end + strspn(end, BLANKS);
        if (*text && *text != ',' && *text != '\n')
            return type->expected;
    }
    return quote ? "a closing quote" : NULL;
}

/* These would never match, and nothing would say why. */
const char *read_cgroup_globs(void *field, const char *text, const struct value_type *type)
{
    const struct globs *globs = field;
    const char *expected = read_globs(field, text, type);

    for (const char *path = globs->patterns; *path && !expected; path += strlen(path) + 1)
        if (text_after(path, "/sys/fs/cgroup") || text_ends_with(path, "/"))
            expected = "paths such as /batch/*, without /sys/fs/cgroup or a slash at the end";
    return expected;
}
