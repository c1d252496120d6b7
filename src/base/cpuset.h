/* Sets of CPU or NUMA node numbers, and the kernel's list form of them: "0-3,8". */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_CPUS 8192U
/* Room for any set as a list: the longest has two CPUs of every three. */
#define CPUSET_TEXT_SIZE 28672

struct cpuset {
    uint64_t words[MAX_CPUS / 64];
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the variable. */
#define CPUSET_FOREACH(cpu, set)                                                                   \
    for (unsigned cpu = cpuset_next((set), 0); (cpu) < MAX_CPUS;                                   \
         (cpu) = cpuset_next((set), (cpu) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

enum cpuset_syntax {
    CPUSET_VALID,
    CPUSET_TOO_HIGH, /* well formed; the set holds the members below MAX_CPUS */
    CPUSET_MALFORMED,
};

/* An empty text is the empty set. Blanks around numbers are allowed. */
enum cpuset_syntax cpuset_parse(struct cpuset *set, const char *text);
void cpuset_format(const struct cpuset *set, char text[static CPUSET_TEXT_SIZE]);

/* Ignores a number from MAX_CPUS up. */
void cpuset_add(struct cpuset *set, unsigned cpu);
bool cpuset_has(const struct cpuset *set, unsigned cpu);
/* The lowest member from this number up, or MAX_CPUS. */
unsigned cpuset_next(const struct cpuset *set, unsigned from);
unsigned cpuset_count(const struct cpuset *set);
bool cpuset_equal(const struct cpuset *a, const struct cpuset *b);
void cpuset_unite(struct cpuset *set, const struct cpuset *other);
void cpuset_intersect(struct cpuset *set, const struct cpuset *other);
void cpuset_subtract(struct cpuset *set, const struct cpuset *other);
