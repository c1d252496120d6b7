/*
 * Five minutes of one figure, in buckets of 10 s whatever the interval. A sum covers the last 30
 * closed buckets, so that it is exact and two polls 5 minutes apart meet without gap or overlap;
 * until there are that many it covers all that was observed. A series of zeros takes no memory.
 */
#pragma once

#include <stdint.h>

struct series {
    float *buckets;
    int64_t since_ns, until_ns; /* equal while nothing is observed */
};

/* Spreads an amount over the time up to until_ns. NAN, for an unknown one, starts afresh. */
void series_add(struct series *series, int64_t from_ns, int64_t until_ns, double amount);
/* Records an interval's value for series_peak(). NAN records nothing. */
void series_raise(struct series *series, int64_t from_ns, int64_t until_ns, double value);
/* Makes an empty series a multiple of another. */
void series_copy(struct series *series, const struct series *model, double factor);
void series_free(struct series *series);

/* Each is NAN while nothing is observed. */
double series_sum(const struct series *series);
double series_per_second(const struct series *series);
double series_peak(const struct series *series);
