#include "sampler/account.h"

#include <stdlib.h>

#include "base/memory.h"

void account_open(struct account *account, enum table_id table, enum kind kind, int64_t born_ns)
{
    account->table = table;
    account->kind = kind;
    account->born_ns = born_ns;
    account->peak_mib = UNKNOWN;
    for (size_t counter = 0; counter < METRIC_COUNTERS; counter++)
        account->totals[counter] = COUNT_ABSENT;
}

static void forget_use(struct use_history *history)
{
    series_free(&history->sums);
    series_free(&history->peaks);
}

void account_close(struct account *account)
{
    account_move(account, NULL);
    forget_use(&account->millicores);
    if (account->mhz)
        forget_use(account->mhz);
    free(account->mhz);
    free(account->remains);
    series_free(&account->periods);
    series_free(&account->throttled_periods);
    series_free(&account->wait_percent_seconds);
}

void account_move(struct account *account, struct account *parent)
{
    if (account->parent)
        LIST_REMOVE(account, siblings);
    account->parent = parent;
    if (parent)
        LIST_INSERT_HEAD(&parent->parts, account, siblings);
}

static double grown(const struct tally *tally, enum metric counter)
{
    return tally->growth[counter] == COUNT_ABSENT ? UNKNOWN : (double)tally->growth[counter];
}

/* A newcomer has been observed since its birth, and at least for as long as its use has taken. */
static int64_t observed_from(const struct account *account, const struct period *period,
                             const struct tally *tally)
{
    if (account->has_sample)
        return period->from_ns;
    double busy_ns = 1e6 * ratio_of(grown(tally, METRIC_CPU_US), period->node_millicores);
    double age_ns = fmax(fmax((double)(period->until_ns - account->born_ns), busy_ns), 1);
    return period->until_ns -
           (int64_t)at_most(age_ns, (double)(period->until_ns - period->from_ns));
}

/* What a part lacks while it comes or goes is no reason to forget five minutes. */
static void remember(struct series *series, int64_t from_ns, const struct period *period,
                     const struct tally *tally, double amount)
{
    if (isnan(amount) && tally->settling && !isnan(series_sum(series)))
        amount = 0;
    series_add(series, from_ns, period->until_ns, amount);
}

void account_record_delays(struct account *account, const struct period *period,
                           const struct tally *tally, double *throttled_5min, double *wait_5min)
{
    int64_t from_ns = observed_from(account, period, tally);
    double seconds = (double)(period->until_ns - period->from_ns) / (double)NS_PER_S;

    remember(&account->periods, from_ns, period, tally, tally->worst_periods);
    remember(&account->throttled_periods, from_ns, period, tally, tally->worst_throttled);
    remember(&account->wait_percent_seconds, from_ns, period, tally,
             tally->figures[FIGURE_WAIT_PERCENT] * seconds);

    double throttled = series_sum(&account->throttled_periods);
    *throttled_5min =
        throttled == 0 ? 0 : at_most(percent_of(throttled, series_sum(&account->periods)), 100);
    *wait_5min = at_most(series_per_second(&account->wait_percent_seconds), 100);
}

static void record_counters(struct account *account, const struct tally *tally, struct usage *usage)
{
    count_t *const columns[METRIC_COUNTERS] = {
        [METRIC_CPU_US] = &usage->cpu_time_us,
        [METRIC_USER_US] = &usage->cpu_user_time_us,
        [METRIC_SYSTEM_US] = &usage->cpu_system_time_us,
        [METRIC_PERIODS] = &usage->cpu_periods,
        [METRIC_THROTTLED_PERIODS] = &usage->cpu_throttled_periods,
        [METRIC_THROTTLED_US] = &usage->cpu_throttled_time_us,
        [METRIC_WAIT_US] = &usage->cpu_wait_time_us,
        [METRIC_OOM_KILLS] = &usage->mem_oom_kills,
    };

    for (size_t counter = 0; counter < METRIC_COUNTERS; counter++) {
        count_t *total = &account->totals[counter];
        bool known = tally->counters[counter] != COUNT_ABSENT;

        if (*total == COUNT_ABSENT && account->workload)
            *total = tally->counters[counter];
        else
            *total = count_add(count_add(*total, known ? 0 : COUNT_ABSENT), tally->growth[counter]);
        bool excused = tally->settling && !(tally->spoiled_counters & 1U << counter);
        *columns[counter] = known || excused ? *total : COUNT_ABSENT;
    }
    if (tally->figures[FIGURE_MHZ_SECONDS] > 0)
        account->mhz_seconds += tally->figures[FIGURE_MHZ_SECONDS];
}

struct rate {
    double now, mean, peak;
};

/* One interval's CPU, in millicores or in MHz. */
struct use {
    double amount, rate, ceiling;
};

static struct rate record_rate(struct account *account, const struct period *period,
                               const struct tally *tally, const struct use *use,
                               struct use_history *history)
{
    struct series *sums = &history->sums, *peaks = &history->peaks;
    struct rate rate = {at_most(use->rate, use->ceiling), 0, 0};
    int64_t from_ns = observed_from(account, period, tally);

    remember(sums, from_ns, period, tally,
             tally->spoiled_counters & 1U << METRIC_CPU_US ? UNKNOWN : use->amount);
    series_raise(peaks, from_ns, period->until_ns, rate.now);
    if (!account->has_sample)
        return (struct rate){UNKNOWN, UNKNOWN, UNKNOWN};
    rate.mean = at_most(series_per_second(sums), use->ceiling);
    rate.peak =
        isnan(rate.mean) ? UNKNOWN : at_most(fmax(series_peak(peaks), rate.mean), use->ceiling);
    return rate;
}

static bool is_multiple(double mhz, double millicores, double factor)
{
    return isnan(mhz) ? isnan(millicores) : fabs(mhz - millicores * factor) <= mhz * 1e-9;
}

/* Most accounts see one clock all their life, and one history then serves for both units. */
static void follow_clock(struct account *account, const struct use *millicores,
                         const struct use *mhz)
{
    if (!account->has_sample)
        account->mhz_per_millicore = mhz->ceiling / millicores->ceiling;
    double factor = account->mhz_per_millicore;
    if (millicores->amount > 0)
        account->mhz_per_millicore = mhz->amount / millicores->amount;
    if (account->mhz || (!isnan(factor) && is_multiple(mhz->amount, millicores->amount, factor) &&
                         is_multiple(mhz->rate, millicores->rate, factor) &&
                         is_multiple(mhz->ceiling, millicores->ceiling, factor)))
        return;
    account->mhz = mem_alloc(1, sizeof *account->mhz);
    series_copy(&account->mhz->sums, &account->millicores.sums, factor);
    series_copy(&account->mhz->peaks, &account->millicores.peaks, factor);
}

static void record_rates(struct account *account, const struct period *period,
                         const struct tally *tally, struct rate *millicores, struct rate *mhz)
{
    const struct use in_millicores = {grown(tally, METRIC_CPU_US) / 1000,
                                      tally->figures[FIGURE_MILLICORES], period->node_millicores};
    const struct use in_mhz = {tally->figures[FIGURE_MHZ_SECONDS], tally->figures[FIGURE_MHZ],
                               period->node_mhz};

    follow_clock(account, &in_millicores, &in_mhz);
    double factor = account->mhz_per_millicore;
    *millicores = record_rate(account, period, tally, &in_millicores, &account->millicores);
    *mhz = account->mhz ? record_rate(account, period, tally, &in_mhz, account->mhz)
                        : (struct rate){millicores->now * factor, millicores->mean * factor,
                                        millicores->peak * factor};
}

/* A limit too small to count must not read as none. */
static gauge_t limit_gauge(double limit)
{
    return gauge_of(limit > 0 ? at_least(limit, 1) : limit);
}

static void record_cpu(struct account *account, const struct period *period, struct tally *tally,
                       struct usage *usage)
{
    double *figures = tally->figures;
    struct rate millicores, mhz;

    record_rates(account, period, tally, &millicores, &mhz);
    double of_reserved = percent_of(mhz.mean, figures[FIGURE_RESERVED_MHZ]);
    figures[FIGURE_MILLICORES] = at_most(figures[FIGURE_MILLICORES], period->node_millicores);
    figures[FIGURE_MHZ] = at_most(figures[FIGURE_MHZ], period->node_mhz);
    usage->cpu_millicores = gauge_of(millicores.now);
    usage->cpu_millicores_5min = gauge_of(millicores.mean);
    usage->cpu_millicores_peak = gauge_of(millicores.peak);
    usage->cpu_percent = gauge_of(millicores.now / 10);
    usage->cpu_node_percent = gauge_of(percent_of(millicores.now, period->node_millicores));
    usage->cpu_mhz = gauge_of(mhz.now);
    usage->cpu_mhz_5min = gauge_of(mhz.mean);
    usage->cpu_mhz_peak = gauge_of(mhz.peak);
    usage->cpu_mhz_seconds = isnan(period->node_mhz) || usage->cpu_time_us == COUNT_ABSENT
                                 ? COUNT_ABSENT
                                 : rounded_count(account->mhz_seconds);
    usage->cpu_reserved_mhz = gauge_of(figures[FIGURE_RESERVED_MHZ]);
    usage->cpu_reserved_millicores = gauge_of(figures[FIGURE_RESERVED_MILLICORES]);
    usage->cpu_of_reserved_percent = gauge_of(
        isnan(of_reserved) ? percent_of(millicores.mean, figures[FIGURE_RESERVED_MILLICORES])
                           : of_reserved);
    usage->cpu_limit_millicores = limit_gauge(figures[FIGURE_LIMIT_MILLICORES]);
    usage->cpu_of_limit_percent =
        gauge_of(percent_of(millicores.mean, figures[FIGURE_LIMIT_MILLICORES]));
}

static gauge_t rate_gauge(const struct account *account, double rate)
{
    return account->has_sample ? gauge_of(rate) : GAUGE_ABSENT;
}

void account_record(struct account *account, const struct period *period, struct tally *tally,
                    struct usage *usage)
{
    double *figures = tally->figures;

    record_counters(account, tally, usage);
    record_cpu(account, period, tally, usage);
    usage->cpu_throttled_percent = rate_gauge(account, figures[FIGURE_THROTTLED_PERCENT]);
    usage->cpu_throttled_5min = rate_gauge(account, figures[FIGURE_THROTTLED_5MIN]);
    usage->cpu_wait_percent = rate_gauge(account, figures[FIGURE_WAIT_PERCENT]);
    usage->cpu_wait_5min = rate_gauge(account, figures[FIGURE_WAIT_5MIN]);

    /* The peak of a sum is the highest that was seen, and no less than any one part's. */
    bool has_peak = !isnan(figures[FIGURE_PEAK_MIB]) && !isnan(figures[FIGURE_USAGE_MIB]);
    account->peak_mib =
        fmax(account->peak_mib, fmax(figures[FIGURE_PEAK_MIB], figures[FIGURE_USAGE_MIB]));
    usage->mem_peak_mib = has_peak ? gauge_of(ceil(account->peak_mib)) : GAUGE_ABSENT;
    usage->mem_usage_mib = gauge_of(ceil(figures[FIGURE_USAGE_MIB]));
    usage->mem_working_set_mib = gauge_of(ceil(figures[FIGURE_WORKING_SET_MIB]));
    usage->mem_rss_mib = gauge_of(ceil(figures[FIGURE_RSS_MIB]));
    usage->mem_reserved_mib = gauge_of(figures[FIGURE_RESERVED_MIB]);
    usage->mem_limit_mib = limit_gauge(figures[FIGURE_LIMIT_MIB]);
    account->has_sample = true;
}
