#include "sampler/tally.h"

enum rule {
    SUM,        /* unknown if a part's is, unless that part is just coming or going */
    STRICT_SUM, /* unknown if a part's is */
    KNOWN_SUM,  /* of the parts that have it */
    WORST,      /* of the parts that have it */
    LIMIT,      /* the sum, or 0 if a part has none */
};

static const enum rule figure_rules[FIGURE_COUNT] = {
    [FIGURE_MHZ_SECONDS] = KNOWN_SUM,
    [FIGURE_THROTTLED_PERCENT] = WORST,
    [FIGURE_THROTTLED_5MIN] = WORST,
    [FIGURE_WAIT_PERCENT] = WORST,
    [FIGURE_WAIT_5MIN] = WORST,
    [FIGURE_PEAK_MIB] = WORST,
    [FIGURE_OF_MEMORY_LIMIT_PERCENT] = WORST,
    [FIGURE_LIMIT_MILLICORES] = LIMIT,
    [FIGURE_LIMIT_MIB] = LIMIT,
    [FIGURE_RESERVED_MHZ] = STRICT_SUM,
    [FIGURE_RESERVED_MILLICORES] = STRICT_SUM,
    [FIGURE_RESERVED_MIB] = STRICT_SUM,
};

/* A cgroup that lacks the quota's counters holds no quota. */
static const enum rule counter_rules[METRIC_COUNTERS] = {
    [METRIC_PERIODS] = KNOWN_SUM,
    [METRIC_THROTTLED_PERIODS] = KNOWN_SUM,
    [METRIC_THROTTLED_US] = KNOWN_SUM,
};

void tally_clear(struct tally *tally)
{
    *tally = (struct tally){.worst_periods = UNKNOWN, .worst_throttled = UNKNOWN};
    for (size_t counter = 0; counter < METRIC_COUNTERS; counter++)
        tally->counters[counter] = tally->growth[counter] = COUNT_ABSENT;
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        tally->figures[figure] = UNKNOWN;
}

static bool spoils(enum rule rule, const struct tally *part)
{
    return rule == STRICT_SUM || ((rule == SUM || rule == LIMIT) && !part->settling);
}

static void add_counter(struct tally *sum, const struct tally *part, size_t counter)
{
    uint32_t bit = UINT32_C(1) << counter;

    if (part->spoiled_counters & bit ||
        (part->counters[counter] == COUNT_ABSENT && spoils(counter_rules[counter], part)))
        sum->spoiled_counters |= bit;
    sum->counters[counter] = sum->spoiled_counters & bit
                                 ? COUNT_ABSENT
                                 : count_add(sum->counters[counter], part->counters[counter]);
    sum->growth[counter] = count_add(sum->growth[counter], part->growth[counter]);
}

static void add_figure(struct tally *sum, const struct tally *part, size_t figure)
{
    enum rule rule = figure_rules[figure];
    uint32_t bit = UINT32_C(1) << figure;
    double *total = &sum->figures[figure];
    double value = part->figures[figure];

    if (part->spoiled_figures & bit || (isnan(value) && spoils(rule, part)))
        sum->spoiled_figures |= bit;
    if (sum->spoiled_figures & bit)
        *total = UNKNOWN;
    else if (isnan(*total) || isnan(value))
        *total = isnan(value) ? *total : value;
    else if (rule == WORST)
        *total = at_least(*total, value);
    else
        *total = rule == LIMIT && (*total == 0 || value == 0) ? 0 : *total + value;
}

/* Comes before the figures are added. Of equals, the one with more periods says more. */
static void add_traits(struct tally *sum, const struct tally *part)
{
    double own = sum->figures[FIGURE_THROTTLED_PERCENT];
    double other = part->figures[FIGURE_THROTTLED_PERCENT];

    if (isnan(sum->worst_periods) || other > own ||
        (other == own && part->worst_periods > sum->worst_periods)) {
        sum->worst_periods = part->worst_periods;
        sum->worst_throttled = part->worst_throttled;
    }
    sum->has_quota |= part->has_quota;
    sum->has_memory_limit |= part->has_memory_limit;
}

void tally_add(struct tally *sum, const struct tally *part, bool binds)
{
    add_traits(sum, part);
    sum->settling |= part->settling;
    sum->from_processes |= part->from_processes;
    for (size_t counter = 0; counter < METRIC_COUNTERS; counter++)
        add_counter(sum, part, counter);
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        if (binds || figure_rules[figure] != LIMIT)
            add_figure(sum, part, figure);
}

bool tally_stays_inner(enum metric counter, bool own_oom_kills_only)
{
    return counter_rules[counter] == KNOWN_SUM ||
           (counter == METRIC_OOM_KILLS && own_oom_kills_only);
}

void tally_add_inner(struct tally *outer, const struct tally *inner)
{
    add_traits(outer, inner);
    for (enum metric counter = 0; counter < METRIC_COUNTERS; counter++)
        if (tally_stays_inner(counter, outer->own_oom_kills_only &&
                                           inner->counters[counter] != COUNT_ABSENT))
            add_counter(outer, inner, counter);
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        if (figure_rules[figure] == WORST && figure != FIGURE_PEAK_MIB)
            add_figure(outer, inner, figure);
}
