/*
 * The two types of published figure. Either may be absent, which is how the unknown is served.
 * Before publication a figure is a double, and NAN is unknown: it spreads through sums and ratios.
 */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t gauge_t;
typedef uint64_t count_t;

#define GAUGE_ABSENT UINT32_MAX
#define GAUGE_MAX (UINT32_MAX - 1)
#define COUNT_ABSENT UINT64_MAX

#define UNKNOWN ((double)NAN)
#define BYTES_PER_MIB 1048576.0

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Rounds to nearest and clamps. */
static inline gauge_t gauge_of(double value)
{
    if (isnan(value))
        return GAUGE_ABSENT;
    if (value >= GAUGE_MAX)
        return GAUGE_MAX;
    return value > 0 ? (gauge_t)(value + 0.5) : 0;
}

static inline count_t rounded_count(double value)
{
    return isnan(value) ? COUNT_ABSENT : (count_t)(fmin(value, 0x1p63) + 0.5);
}

static inline double gauge_value(gauge_t gauge)
{
    return gauge == GAUGE_ABSENT ? UNKNOWN : gauge;
}

/* A number from another program that no 64 bits hold is nonsense, and a sum of such is infinite. */
static inline double plausible_amount(double value)
{
    return value >= 0 && value <= 0x1p64 ? value : UNKNOWN;
}

/* A ratio to 0 is unknown. */
static inline double ratio_of(double part, double whole)
{
    return whole > 0 ? part / whole : UNKNOWN;
}

static inline double percent_of(double part, double whole)
{
    return 100 * ratio_of(part, whole);
}

/* Unlike fmin(), leaves an unknown value unknown. */
static inline double at_most(double value, double ceiling)
{
    return value > ceiling ? ceiling : value;
}

/* Unlike fmax(), leaves an unknown value unknown. */
static inline double at_least(double value, double minimum)
{
    return value < minimum ? minimum : value;
}

/* Counters stop short of the value that means absent. */
static inline count_t count_add(count_t a, count_t b)
{
    if (a == COUNT_ABSENT || b == COUNT_ABSENT)
        return a == COUNT_ABSENT ? b : a;
    return b < COUNT_ABSENT - a ? a + b : COUNT_ABSENT - 1;
}
