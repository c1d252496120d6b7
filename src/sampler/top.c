/* The ten busiest jobs. */
#include "sampler/draft.h"

#define RANKS 10

/* Where the clock is unknown, it is so for every job. Of equals, the lower index stays ahead. */
static bool is_busier(const struct workload_row *job, const struct top_row *than)
{
    if (job->usage.cpu_mhz_5min != than->cpu_mhz_5min && job->usage.cpu_mhz_5min != GAUGE_ABSENT &&
        than->cpu_mhz_5min != GAUGE_ABSENT)
        return job->usage.cpu_mhz_5min > than->cpu_mhz_5min;
    return job->usage.cpu_millicores_5min > than->cpu_millicores_5min;
}

void draft_top(struct draft *draft)
{
    const struct rows *jobs = &draft->snapshot->tables[TABLE_JOB];
    struct top_row *top = draft_table(draft, TABLE_TOP, RANKS + 1, sizeof *top);
    size_t count = 0;

    for (size_t i = 0; i < jobs->count; i++) {
        const struct workload_row *job = rows_at(jobs, i);
        size_t rank = count;

        if (job->usage.cpu_millicores_5min == GAUGE_ABSENT)
            continue;
        for (; rank > 0 && is_busier(job, &top[rank - 1]); rank--)
            top[rank] = top[rank - 1];
        top[rank] = (struct top_row){
            .name = job->name,
            .job_index = job->index.first,
            .cpu_mhz_5min = job->usage.cpu_mhz_5min,
            .cpu_millicores_5min = job->usage.cpu_millicores_5min,
        };
        count += count < RANKS;
    }
    for (size_t rank = 0; rank < count; rank++)
        top[rank].index.first = (uint32_t)rank + 1;
    draft->snapshot->tables[TABLE_TOP].count = count;
}
