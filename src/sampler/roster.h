/* The rows of one table: gives each a lasting index, a name of its own, and its place in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "sampler/snapshot.h"

struct listing {
    struct row_index index;
    char *name;   /* as served; NULL while it has no row */
    char *wanted; /* what it asked to be called, if that is not its name */
    uint32_t position;
    bool rootless; /* a user could have made it up, so it gives way to any that is not */
};

struct roster {
    void *by_index, *by_name;
    size_t count;
    bool unsorted;
    unsigned long changes; /* grows when a row comes or goes */
};

static inline bool is_listed(const struct listing *listing)
{
    return listing->name != NULL;
}

/*
 * Gives it a row, or if it has one renames it. The key decides the index: the second one under a
 * parent that is not 0. If the name is taken, "#" and the mark are added. A rootless row that is
 * in the way loses its row, and has to be entered again.
 */
void roster_enter(struct roster *roster, struct listing *listing, uint32_t parent, const char *key,
                  const char *name, const char *mark);
/* Does nothing if it has no row. */
void roster_withdraw(struct roster *roster, struct listing *listing);

/* Brings the positions up to date. */
void roster_sort(struct roster *roster);
