#include "config/config.h"

#include <fnmatch.h>
#include <string.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/text.h"

const struct oid_root default_oid_root = {{1, 3, 6, 1, 4, 1, 8072, 9999, 9999, 23194}, 10};

bool oid_root_equal(const struct oid_root *a, const struct oid_root *b)
{
    return a->length == b->length && memcmp(a->arcs, b->arcs, a->length * sizeof *a->arcs) == 0;
}

void oid_root_format(char out[static OID_TEXT_SIZE], const struct oid_root *root, size_t length)
{
    out[0] = '\0';
    for (size_t i = 0, used = 0; i < length; i++, used = strlen(out))
        text_format(out + used, OID_TEXT_SIZE - used, "%s%u", i ? "." : "", root->arcs[i]);
}

void config_defaults(struct config *config)
{
    *config = (struct config){
        .agentx.oid_root = default_oid_root,
        .sampling = {.interval_ns = 5 * NS_PER_S, .kinds = UINT32_MAX, .max_allocations = 10000},
        .node = {.total_mhz = UNKNOWN,
                 .reserved_mhz = UNKNOWN,
                 .total_memory_mib = UNKNOWN,
                 .reserved_memory_mib = UNKNOWN,
                 .disk_path = "/",
                 .total_disk_mib = UNKNOWN,
                 .reserved_disk_mib = UNKNOWN},
        .alarms = {.hold_ns = 60 * NS_PER_S,
                   .throttled_percent = 25,
                   .wait_percent = UNKNOWN,
                   .of_reserved_percent = UNKNOWN,
                   .memory_percent = 95,
                   .allocated_percent = 95},
    };
}

bool globs_add(struct globs *globs, const char *pattern)
{
    size_t size = strlen(pattern) + 1;
    size_t used = 0;

    while (globs->patterns[used])
        used += strlen(globs->patterns + used) + 1;
    if (used + size >= sizeof globs->patterns)
        return false;
    memcpy(globs->patterns + used, pattern, size);
    return true;
}

static bool matches_with_plain_brackets(const char *pattern, const char *text, int flags)
{
    char escaped[2 * sizeof(struct globs)];
    char *end = escaped;

    for (; *pattern; pattern++) {
        if (*pattern == '[' || *pattern == '\\')
            *end++ = '\\';
        *end++ = *pattern;
    }
    *end = '\0';
    return fnmatch(escaped, text, flags & ~FNM_NOESCAPE) == 0;
}

/*
 * Names hold glob characters. A backslash, as in systemd's "a\x2db.service", is only itself, and
 * the brackets of "*.web[0]" may be.
 */
bool globs_match(const struct globs *globs, const char *text, int flags)
{
    for (const char *pattern = globs->patterns; *pattern; pattern += strlen(pattern) + 1)
        if (fnmatch(pattern, text, flags | FNM_NOESCAPE) == 0 ||
            (strchr(pattern, '[') && matches_with_plain_brackets(pattern, text, flags)))
            return true;
    return false;
}
