#include "base/cpuset.h"

#include <stdio.h>
#include <string.h>

#include "base/figure.h"
#include "base/text.h"

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

enum cpuset_syntax cpuset_parse(struct cpuset *set, const char *text)
{
    enum cpuset_syntax syntax = CPUSET_VALID;

    memset(set, 0, sizeof *set);
    if (!*skip_blanks(text))
        return syntax;
    for (;; text++) {
        uint64_t first;

        if (!(text = text_u64(text, &first)))
            return CPUSET_MALFORMED;
        uint64_t last = first;
        text = skip_blanks(text);
        if (*text == '-' && (!(text = text_u64(text + 1, &last)) || last < first))
            return CPUSET_MALFORMED;
        if (last >= MAX_CPUS)
            syntax = CPUSET_TOO_HIGH;
        for (uint64_t cpu = first; cpu <= last && cpu < MAX_CPUS; cpu++)
            cpuset_add(set, (unsigned)cpu);
        text = skip_blanks(text);
        if (*text != ',')
            return *text ? CPUSET_MALFORMED : syntax;
    }
}

void cpuset_format(const struct cpuset *set, char text[static CPUSET_TEXT_SIZE])
{
    char *end = text;

    *end = '\0';
    CPUSET_FOREACH (cpu, set) {
        unsigned first = cpu;

        while (cpuset_has(set, cpu + 1))
            cpu++;
        end += sprintf(end, end == text ? "%u" : ",%u", first);
        if (cpu > first)
            end += sprintf(end, "-%u", cpu);
    }
}

void cpuset_add(struct cpuset *set, unsigned cpu)
{
    if (cpu < MAX_CPUS)
        set->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

bool cpuset_has(const struct cpuset *set, unsigned cpu)
{
    return cpu < MAX_CPUS && set->words[cpu / 64] >> cpu % 64 & 1;
}

unsigned cpuset_next(const struct cpuset *set, unsigned from)
{
    for (; from < MAX_CPUS; from = (from / 64 + 1) * 64) {
        uint64_t rest = set->words[from / 64] >> from % 64;

        if (rest)
            return from + (unsigned)__builtin_ctzll(rest);
    }
    return MAX_CPUS;
}

unsigned cpuset_count(const struct cpuset *set)
{
    unsigned count = 0;

    for (size_t i = 0; i < LENGTH(set->words); i++)
        count += (unsigned)__builtin_popcountll(set->words[i]);
    return count;
}

bool cpuset_equal(const struct cpuset *a, const struct cpuset *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

void cpuset_unite(struct cpuset *set, const struct cpuset *other)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        set->words[i] |= other->words[i];
}

void cpuset_intersect(struct cpuset *set, const struct cpuset *other)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        set->words[i] &= other->words[i];
}

void cpuset_subtract(struct cpuset *set, const struct cpuset *other)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        set->words[i] &= ~other->words[i];
}
