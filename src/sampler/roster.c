#include "sampler/roster.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* net-snmp mangles a sub-identifier from 2^31 up. */
#define INDEX_MAX UINT32_C(0x7fffffff)
#define SUFFIX_SIZE 64

static int compare_indexes(const void *a, const void *b)
{
    return row_index_compare(&((const struct listing *)a)->index,
                             &((const struct listing *)b)->index);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct listing *)a)->name, ((const struct listing *)b)->name);
}

static void drop_name(struct roster *roster, struct listing *listing)
{
    tdelete(listing, &roster->by_name, compare_names);
    mem_assign(&listing->name, NULL);
    mem_assign(&listing->wanted, NULL);
}

void roster_withdraw(struct roster *roster, struct listing *listing)
{
    if (!is_listed(listing))
        return;
    drop_name(roster, listing);
    tdelete(listing, &roster->by_index, compare_indexes);
    roster->count--;
    roster->changes++;
    roster->unsorted = true;
}

/* True if nobody holds the place, or its holder had to give way. */
static bool clear_place(struct roster *roster, const struct listing *newcomer,
                        struct listing *holder)
{
    if (holder && (!holder->rootless || newcomer->rootless))
        return false;
    if (holder)
        roster_withdraw(roster, holder);
    return true;
}

static void take_index(struct roster *roster, struct listing *listing, uint32_t parent,
                       const char *key)
{
    uint32_t *own = parent ? &listing->index.second : &listing->index.first;

    listing->index = (struct row_index){.first = parent};
    *own = text_fnv1a(key) % INDEX_MAX + 1;
    while (!clear_place(roster, listing, mem_find(listing, &roster->by_index, compare_indexes)))
        *own = *own % INDEX_MAX + 1;
    mem_insert(listing, &roster->by_index, compare_indexes);
    roster->count++;
    roster->changes++;
    roster->unsorted = true;
}

static void take_name(struct roster *roster, struct listing *listing, const char *wanted,
                      const char *mark)
{
    char name[NAME_SIZE];
    struct listing key = {.name = name};

    text_format(name, sizeof name, "%s", wanted);
    for (unsigned attempt = 0;
         !clear_place(roster, listing, mem_find(&key, &roster->by_name, compare_names));
         attempt++) {
        char suffix[SUFFIX_SIZE];

        /* Marks can be equal too, where ids share their start; indexes can't. */
        if (attempt == 0)
            text_format(suffix, sizeof suffix, "#%s", mark);
        else
            text_format(suffix, sizeof suffix, "#%.36s-%u", mark,
                        listing->index.first + listing->index.second + attempt - 1);
        text_format(name, sizeof name, "%.*s%s", (int)(NAME_SIZE - 1 - strlen(suffix)), wanted,
                    suffix);
    }
    listing->name = mem_strdup(name);
    listing->wanted = strcmp(name, wanted) == 0 ? NULL : mem_strdup(wanted);
    mem_insert(listing, &roster->by_name, compare_names);
}

void roster_enter(struct roster *roster, struct listing *listing, uint32_t parent, const char *key,
                  const char *name, const char *mark)
{
    if (!is_listed(listing))
        take_index(roster, listing, parent, key);
    else if (strcmp(listing->wanted ? listing->wanted : listing->name, name) != 0)
        drop_name(roster, listing);
    else
        return;
    take_name(roster, listing, name, mark);
}

/* twalk() passes no context, and twalk_r() needs glibc 2.30. */
static _Thread_local uint32_t next_position;

static void number(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit == postorder || visit == leaf)
        (*(struct listing *const *)node)->position = next_position++;
}

void roster_sort(struct roster *roster)
{
    next_position = 0;
    if (roster->unsorted)
        twalk(roster->by_index, number);
    roster->unsorted = false;
}
