#include "sampler/remains.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cgroup/usage.h"

struct remains {
    struct last_use use;
    double mhz_seconds;
};

static void add(struct account *account, const struct remains *more)
{
    if (!account->remains)
        account->remains = mem_alloc(1, sizeof *account->remains);
    counters_add(account->remains->use.growth, more->use.growth);
    account->remains->use.own_oom_kills_only = more->use.own_oom_kills_only;
    account->remains->mhz_seconds += more->mhz_seconds;
}

void remains_collect(struct account *account)
{
    struct cgroup *cgroup = account->workload->cgroup;
    struct remains remains;

    if (!cgroup || !cgroup_take_last_use(cgroup, &remains.use))
        return;
    remains.mhz_seconds =
        account->mhz_per_millicore * (double)remains.use.growth[METRIC_CPU_US] / 1000;
    add(account, &remains);
}

count_t remains_hand_up(struct account *account)
{
    remains_collect(account);
    if (!account->remains || !account->parent)
        return 0;
    struct remains remains = *account->remains;

    /* A pod's own cgroup has counted most of what its container did. */
    if (account->table == TABLE_TASK && !((const struct task *)account->workload)->alloc->is_sum) {
        remains.mhz_seconds = 0;
        for (enum metric counter = 0; counter < METRIC_COUNTERS; counter++)
            if (!tally_stays_inner(counter, remains.use.own_oom_kills_only))
                remains.use.growth[counter] = 0;
    }
    add(account->parent, &remains);
    return remains.use.growth[METRIC_OOM_KILLS];
}

void remains_settle(struct account *account, const struct period *period, struct tally *tally)
{
    const struct remains *remains = account->remains;
    double seconds = (double)(period->until_ns - period->from_ns) / (double)NS_PER_S;
    double *figures = tally->figures;

    if (!remains)
        return;
    counters_add(tally->growth, remains->use.growth);
    figures[FIGURE_MILLICORES] +=
        ratio_of((double)remains->use.growth[METRIC_CPU_US] / 1000, seconds);
    figures[FIGURE_MHZ] += ratio_of(remains->mhz_seconds, seconds);
    figures[FIGURE_MHZ_SECONDS] += remains->mhz_seconds;
    free(account->remains);
    account->remains = NULL;
}
