/*
 * Reads JSON of any length in bounded memory. The objects at one depth are its items: each is
 * stripped of unwanted members as it arrives, parsed, handed over and forgotten.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#define NOMAD_REPLY_LIMIT ((size_t)128 << 20)
/* Of an item once it is stripped, and of the text around the items. */
#define NOMAD_ITEM_LIMIT ((size_t)256 << 10)
#define NOMAD_OUTLINE_LIMIT ((size_t)2 << 20)

struct nomad_sieve_rules {
    size_t depth;            /* how many arrays and objects surround an item */
    const char *const *keys; /* the members kept on an item's first two levels; ends with NULL */
    const char *mark;        /* if not NULL, an item without this text is not even parsed */
    const char *(*take)(void *context, json_t *item); /* returns what is wrong, or NULL */
};

/* Set the first two fields, and zero the rest. */
struct nomad_sieve {
    const struct nomad_sieve_rules *rules;
    void *context;
    const char *problem;
    size_t items, received;
    char *text; /* the outline so far, and then the current item */
    size_t length, capacity;
    size_t depth, dropping_depth; /* the latter is 0 while members are kept */
    size_t item_start, string_start, string_end;
    bool in_item, in_string, escaped;
};

/* False once there is a problem. */
bool nomad_sieve_feed(struct nomad_sieve *sieve, const char *bytes, size_t size);

/* Frees the sieve's memory. Returns the document with null for each item, or sets the problem. */
json_t *nomad_sieve_end(struct nomad_sieve *sieve);
