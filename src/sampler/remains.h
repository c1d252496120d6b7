/*
 * What cgroups used between the last sample and their removal. It waits for the next sample in the
 * nearest account that is left: the task's, the allocation's or the job's.
 */
#pragma once

#include "sampler/account.h"

/* Before a task or an allocation loses its cgroup. */
void remains_collect(struct account *account);

/* Before its account closes. Returns the OOM kills that no row will now show. */
count_t remains_hand_up(struct account *account);

/* Moves them into the account's tally for this interval. */
void remains_settle(struct account *account, const struct period *period, struct tally *tally);
