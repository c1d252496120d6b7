/* The one roll-up: from cgroups through tasks, allocations and jobs to namespaces. */
#include <string.h>

#include "sampler/draft.h"
#include "sampler/measure.h"
#include "sampler/remains.h"

#define PATH_SIZE 1024

struct rollup {
    struct draft *draft;
    struct workload_row *rows[TABLE_COUNT];
};

/* What an account hands to its parent. */
struct subtotal {
    struct tally tally;
    size_t allocs;
};

static void roll_up(struct rollup *rollup, struct account *account, struct subtotal *subtotal);

/* An empty job uses and reserves nothing; what was never measured for it stays unknown. */
static void tally_nothing(const struct account *account, const struct period *period,
                          struct tally *tally)
{
    for (size_t counter = 0; counter < METRIC_COUNTERS; counter++)
        if (account->totals[counter] != COUNT_ABSENT)
            tally->counters[counter] = tally->growth[counter] = 0;
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        tally->figures[figure] = 0;
    if (isnan(period->node_mhz))
        tally->figures[FIGURE_MHZ] = tally->figures[FIGURE_MHZ_SECONDS] = UNKNOWN;
    if (account->totals[METRIC_WAIT_US] == COUNT_ABSENT)
        tally->figures[FIGURE_WAIT_PERCENT] = UNKNOWN;
    if (account->totals[METRIC_PERIODS] != COUNT_ABSENT)
        tally->worst_periods = tally->worst_throttled = 0;
    /* So that what it never had does not spoil its namespace's sums. */
    tally->settling = true;
}

/* Adds the parts to a cgroup that was read, or else sums them. Returns how many there are. */
static size_t add_parts(struct rollup *rollup, struct account *account, bool has_cgroup,
                        struct subtotal *subtotal)
{
    struct account *part;
    size_t count = 0;

    LIST_FOREACH (part, &account->parts, siblings) {
        struct subtotal of_part;

        roll_up(rollup, part, &of_part);
        subtotal->allocs += of_part.allocs;
        count++;
        if (has_cgroup)
            tally_add_inner(&subtotal->tally, &of_part.tally);
        else
            tally_add(&subtotal->tally, &of_part.tally,
                      part->table != TABLE_TASK || task_binds_alloc((struct task *)part->workload));
    }
    return count;
}

/* NULL for a sum. */
static struct cgroup *measured_cgroup(const struct account *account)
{
    const struct workload *workload = account->workload;

    if (!workload || (account->table == TABLE_ALLOC && ((const struct alloc *)workload)->is_sum))
        return NULL;
    return workload->cgroup;
}

static size_t take_tally(struct rollup *rollup, struct account *account,
                         const struct placement *placement, struct subtotal *subtotal)
{
    const struct period *period = &rollup->draft->period;
    struct tally *tally = &subtotal->tally;
    double *figures = tally->figures;
    double throttled_5min;
    double wait_5min;

    if (measured_cgroup(account)) {
        measure_workload(account->workload, placement->clock_mhz, tally);
        account_record_delays(account, period, tally, &figures[FIGURE_THROTTLED_5MIN],
                              &figures[FIGURE_WAIT_5MIN]);
        return add_parts(rollup, account, true, subtotal);
    }
    tally_clear(tally);
    size_t parts = add_parts(rollup, account, false, subtotal);
    if (parts == 0)
        tally_nothing(account, period, tally);
    if (account->table == TABLE_ALLOC)
        measure_shared_limits((const struct alloc *)account->workload, tally);
    /* A sum shows its worst part's five minutes; its own are for a job that has none left. */
    if (!account->workload || parts == 0)
        account_record_delays(account, period, tally, &throttled_5min, &wait_5min);
    if (parts == 0) {
        figures[FIGURE_THROTTLED_5MIN] = throttled_5min;
        figures[FIGURE_WAIT_5MIN] = wait_5min;
    }
    return parts;
}

static gauge_t measured_groups(const struct usage *usage, const struct tally *tally)
{
    const struct {
        enum measured bit;
        bool present;
    } groups[] = {
        {MEASURED_CPU, usage->cpu_time_us != COUNT_ABSENT},
        {MEASURED_CPU_MODES, usage->cpu_user_time_us != COUNT_ABSENT},
        {MEASURED_MHZ, usage->cpu_mhz_seconds != COUNT_ABSENT},
        {MEASURED_THROTTLING, usage->cpu_periods != COUNT_ABSENT},
        {MEASURED_PRESSURE, usage->cpu_wait_time_us != COUNT_ABSENT},
        {MEASURED_MEMORY, usage->mem_usage_mib != GAUGE_ABSENT},
        {MEASURED_CPU_RESERVATION,
         usage->cpu_reserved_mhz != GAUGE_ABSENT || usage->cpu_reserved_millicores != GAUGE_ABSENT},
        {MEASURED_MEM_RESERVATION, usage->mem_reserved_mib != GAUGE_ABSENT},
        {MEASURED_FROM_PROCESSES, tally->from_processes && usage->cpu_time_us != COUNT_ABSENT},
    };
    gauge_t bits = 0;

    for (size_t i = 0; i < LENGTH(groups); i++)
        if (groups[i].present)
            bits |= (gauge_t)groups[i].bit;
    return bits;
}

static void watch_alloc(struct draft *draft, const struct workload_row *row,
                        const struct tally *tally)
{
    const double *figures = tally->figures;
    double throttled = figures[FIGURE_THROTTLED_PERCENT];
    double reserved = figures[FIGURE_RESERVED_MILLICORES];
    const struct {
        enum alarm_type type;
        bool applies;
        double value;
    } checks[] = {
        {ALARM_THROTTLED, tally->has_quota, throttled},
        {ALARM_WAITING, true, figures[FIGURE_WAIT_PERCENT]},
        {ALARM_OVER_RESERVATION, reserved != 0, percent_of(figures[FIGURE_MILLICORES], reserved)},
        {ALARM_MEMORY, tally->has_memory_limit, figures[FIGURE_OF_MEMORY_LIMIT_PERCENT]},
    };

    for (size_t i = 0; i < LENGTH(checks); i++)
        if (checks[i].applies)
            alarms_observe(
                draft->alarms,
                &(struct alarm_input){checks[i].type, row->index.first, row->name, checks[i].value,
                                      checks[i].type == ALARM_WAITING && throttled >= 0.5});

    count_t kills = tally->growth[METRIC_OOM_KILLS];
    if (kills != COUNT_ABSENT && kills > 0 && row->usage.mem_oom_kills != COUNT_ABSENT)
        alarms_tell_of_kills(draft->alarms, row->index, row->name, row->usage.mem_oom_kills);
}

/* A cgroup's path often ends in its id or its name, and then holds that text too. */
static const char *tail_or_copy(struct draft *draft, const char *path, const char *text)
{
    if (path && text[0] && text_ends_with(path, text))
        return path + strlen(path) - strlen(text);
    return draft_text(draft, text);
}

static void write_texts(struct draft *draft, const struct account *account,
                        struct workload_row *row)
{
    const struct cgroup *cgroup = measured_cgroup(account);
    char raw[PATH_MAX];
    char text[PATH_SIZE];

    row->id = row->cgroup = NULL;
    if (cgroup && cgroup_path(cgroup, raw, sizeof raw)) {
        text_printable(text, sizeof text, raw);
        row->cgroup = draft_text(draft, text);
    }
    if (account->workload && account->table == TABLE_ALLOC) {
        text_printable(text, NAME_SIZE, account->workload->id);
        row->id = tail_or_copy(draft, row->cgroup, text);
    }
    row->name = tail_or_copy(draft, row->cgroup, account->listing.name);
}

static void write_row(struct draft *draft, const struct account *account, const struct tally *tally,
                      size_t parts, struct workload_row *row)
{
    bool is_alloc = account->table == TABLE_ALLOC;
    const struct cgroup *cgroup = account->workload ? account->workload->cgroup : NULL;
    /* A row outlives a cgroup that is made anew between two samples. */
    int64_t born_ns = cgroup ? cgroup_born_ns(cgroup) : account->born_ns;

    row->index = account->listing.index;
    write_texts(draft, account, row);
    row->kind = account->kind;
    row->job_index = is_alloc ? account->parent->listing.index.first : GAUGE_ABSENT;
    row->parts = account->table == TABLE_TASK ? GAUGE_ABSENT : (gauge_t)parts;
    row->disk_reserved_mib = is_alloc && account->workload
                                 ? gauge_of(account->workload->reserved.disk_mib)
                                 : GAUGE_ABSENT;
    row->age_seconds =
        gauge_of(floor((double)(draft->period.until_ns - born_ns) / (double)NS_PER_S));
    row->measured = measured_groups(&row->usage, tally);
    row->discontinuity_ns = account->listed_ns;
    if (is_alloc)
        watch_alloc(draft, row, tally);
}

static const struct placement *place(struct draft *draft, const struct account *account)
{
    if (account->table == TABLE_TASK)
        return placement_of_task(draft->placements, (const struct task *)account->workload);
    if (account->table == TABLE_ALLOC)
        return placement_of_alloc(draft->placements, (const struct alloc *)account->workload);
    return placement_of_node(draft->placements);
}

/* A scheduler's reservation for an allocation need not be the sum of its tasks'. */
static void take_reservation(struct tally *tally, struct reservation reserved)
{
    tally->figures[FIGURE_RESERVED_MHZ] = reserved.mhz;
    tally->figures[FIGURE_RESERVED_MILLICORES] = reserved.millicores;
    tally->figures[FIGURE_RESERVED_MIB] = reserved.memory_mib;
    tally->spoiled_figures &=
        ~(1U << FIGURE_RESERVED_MHZ | 1U << FIGURE_RESERVED_MILLICORES | 1U << FIGURE_RESERVED_MIB);
}

static void roll_up(struct rollup *rollup, struct account *account, struct subtotal *subtotal)
{
    const struct placement *placement = place(rollup->draft, account);
    bool listed = is_listed(&account->listing);
    struct workload_row unlisted;
    struct workload_row *row =
        listed ? &rollup->rows[account->table][account->listing.position] : &unlisted;

    subtotal->allocs = account->table == TABLE_ALLOC;
    size_t parts = take_tally(rollup, account, placement, subtotal);
    remains_settle(account, &rollup->draft->period, &subtotal->tally);
    if (account->workload)
        take_reservation(&subtotal->tally, reservation_at(account->workload->reserved, placement));
    account_record(account, &rollup->draft->period, &subtotal->tally, &row->usage);
    row->usage.cpu_list = account->workload ? placement->cpu_list : NULL;
    if (listed)
        write_row(rollup->draft, account, &subtotal->tally,
                  account->workload ? parts : subtotal->allocs, row);
}

void draft_workloads(struct draft *draft, struct ledger *ledger)
{
    const struct roster *const rosters[TABLE_COUNT] = {
        [TABLE_TASK] = &ledger->tasks,
        [TABLE_ALLOC] = &ledger->allocs,
        [TABLE_JOB] = &ledger->groups.jobs,
        [TABLE_NAMESPACE] = &ledger->groups.namespaces,
    };
    struct rollup rollup = {.draft = draft};
    struct subtotal subtotal;
    struct account *account;

    for (enum table_id table = 0; table < TABLE_COUNT; table++)
        if (rosters[table])
            rollup.rows[table] =
                draft_table(draft, table, rosters[table]->count, sizeof(struct workload_row));
    LIST_FOREACH (account, &ledger->groups.top.parts, siblings)
        roll_up(&rollup, account, &subtotal);
}
