/*
 * What is remembered about a task, an allocation, a job or a namespace: its counters and its last
 * five minutes. Accounts form a tree, with namespaces at the top and tasks at the bottom.
 */
#pragma once

#include "runtime/inventory.h"
#include "sampler/roster.h"
#include "sampler/series.h"
#include "sampler/tally.h"

/* CPU use, in millicores or in MHz. */
struct use_history {
    struct series sums, peaks;
};

struct account {
    struct listing listing;
    enum table_id table;
    enum kind kind;
    struct workload *workload; /* a task's or an allocation's; NULL for the others */

    struct account *parent;
    LIST_HEAD(, account) parts;
    LIST_ENTRY(account) siblings;

    int64_t born_ns;
    int64_t listed_ns; /* when its row appeared */
    bool has_sample;
    count_t totals[METRIC_COUNTERS];
    double mhz_seconds, peak_mib;
    struct remains *remains;  /* NULL for none */
    double mhz_per_millicore; /* the latest */
    struct use_history millicores;
    struct use_history *mhz; /* NULL while mhz_per_millicore is known, and has never varied */
    struct series periods, throttled_periods, wait_percent_seconds;
};

/* The interval that is being accounted for, and the most that the node can do in it. */
struct period {
    int64_t from_ns, until_ns;
    double node_millicores, node_mhz;
};

void account_open(struct account *account, enum table_id table, enum kind kind, int64_t born_ns);
/* Once it has no row, and no parts. */
void account_close(struct account *account);
/* The parent may be NULL. */
void account_move(struct account *account, struct account *parent);

/* Remembers the tally's throttling and waiting, and gives their 5-minute means. */
void account_record_delays(struct account *account, const struct period *period,
                           const struct tally *tally, double *throttled_5min, double *wait_5min);

/* Adds the interval to the account, and writes the columns. The tally's rates are put in bounds. */
void account_record(struct account *account, const struct period *period, struct tally *tally,
                    struct usage *usage);
