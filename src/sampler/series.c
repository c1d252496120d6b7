#include "sampler/series.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/memory.h"

#define BUCKET_NS (10 * NS_PER_S)
#define CLOSED_BUCKETS 30
#define BUCKETS (CLOSED_BUCKETS + 1)

static bool is_empty(const struct series *series)
{
    return series->until_ns == series->since_ns;
}

static float *bucket(const struct series *series, int64_t number)
{
    return &series->buckets[number % BUCKETS];
}

void series_free(struct series *series)
{
    free(series->buckets);
    *series = (struct series){0};
}

void series_copy(struct series *series, const struct series *model, double factor)
{
    *series = *model;
    if (!model->buckets)
        return;
    series->buckets = mem_alloc(BUCKETS, sizeof *series->buckets);
    for (size_t slot = 0; slot < BUCKETS; slot++)
        series->buckets[slot] = (float)(model->buckets[slot] * factor);
}

/* Empties the buckets that the time up to until_ns opens. */
static void advance(struct series *series, int64_t from_ns, int64_t until_ns, bool needs_buckets)
{
    int64_t last = series->until_ns / BUCKET_NS;
    int64_t open = until_ns / BUCKET_NS;

    if (is_empty(series))
        series->since_ns = from_ns;
    series->until_ns = until_ns;
    for (int64_t number = open; series->buckets && number > last && number > open - BUCKETS;
         number--)
        *bucket(series, number) = 0;
    if (series->buckets && open > last && !needs_buckets && series_peak(series) == 0) {
        free(series->buckets);
        series->buckets = NULL;
    }
    if (needs_buckets && !series->buckets)
        series->buckets = mem_alloc(BUCKETS, sizeof *series->buckets);
}

void series_add(struct series *series, int64_t from_ns, int64_t until_ns, double amount)
{
    if (isnan(amount))
        series_free(series);
    if (isnan(amount) || until_ns <= from_ns)
        return;
    advance(series, from_ns, until_ns, amount > 0);

    int64_t open = until_ns / BUCKET_NS;
    double per_ns = amount / (double)(until_ns - from_ns);
    for (int64_t number = open;
         amount > 0 && number >= from_ns / BUCKET_NS && number > open - BUCKETS; number--) {
        int64_t start_ns = number * BUCKET_NS > from_ns ? number * BUCKET_NS : from_ns;
        int64_t end_ns = number == open ? until_ns : (number + 1) * BUCKET_NS;

        *bucket(series, number) += (float)(per_ns * (double)(end_ns - start_ns));
    }
}

void series_raise(struct series *series, int64_t from_ns, int64_t until_ns, double value)
{
    if (until_ns <= from_ns || (isnan(value) && is_empty(series)))
        return;
    advance(series, from_ns, until_ns, value > 0);
    if (value > 0 && value > *bucket(series, until_ns / BUCKET_NS))
        *bucket(series, until_ns / BUCKET_NS) = (float)value;
}

static bool is_full(const struct series *series)
{
    return series->since_ns <= (series->until_ns / BUCKET_NS - CLOSED_BUCKETS) * BUCKET_NS;
}

double series_sum(const struct series *series)
{
    double sum = 0;

    if (is_empty(series))
        return UNKNOWN;
    if (!series->buckets)
        return 0;
    int64_t left_out = is_full(series) ? series->until_ns / BUCKET_NS % BUCKETS : -1;
    for (int64_t slot = 0; slot < BUCKETS; slot++)
        if (slot != left_out)
            sum += series->buckets[slot];
    return sum;
}

double series_per_second(const struct series *series)
{
    int64_t span_ns =
        is_full(series) ? CLOSED_BUCKETS * BUCKET_NS : series->until_ns - series->since_ns;

    return ratio_of(series_sum(series), (double)span_ns / (double)NS_PER_S);
}

double series_peak(const struct series *series)
{
    float peak = 0;

    if (is_empty(series))
        return UNKNOWN;
    for (size_t slot = 0; series->buckets && slot < BUCKETS; slot++)
        if (series->buckets[slot] > peak)
            peak = series->buckets[slot];
    return peak;
}
