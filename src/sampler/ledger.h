/* Decides which allocations have an account and a row: the filters, the cap and the least age. */
#pragma once

#include "sampler/alarms.h"
#include "sampler/groups.h"

struct ledger {
    struct alarms *alarms;
    struct groups groups;
    struct roster allocs, tasks;
    size_t dropped; /* by the cap */
    unsigned config_revision;
    int64_t now_ns; /* of the sample under way */
};

void ledger_init(struct ledger *ledger, struct alarms *alarms);
/* After the inventory. */
void ledger_free(struct ledger *ledger);

/* The inventory's callbacks; the context is the ledger. */
void ledger_forget_task(void *ledger, struct task *task);
void ledger_forget_alloc(void *ledger, struct alloc *alloc);
void ledger_part_with_cgroup(struct alloc *alloc, struct task *task);

/* Follows the inventory. Increase config_revision first if the settings have changed. */
void ledger_update(struct ledger *ledger, const struct alloc_list *allocs,
                   const struct sampling_config *config);
