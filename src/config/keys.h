/* The one table of keys, and the reading of each type of value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "config/config.h"

#define CONFIG_KEY_COUNT 32

struct value_type {
    /* Stores the value in the field. Returns NULL, or else what was expected. */
    const char *(*read)(void *field, const char *text, const struct value_type *type);
    const char *expected;
    double min, max;
    bool list;          /* it adds to the field, so the key may be repeated */
    bool may_be_empty;  /* and an empty value leaves the default */
    bool may_be_secret; /* a token may have been put there by mistake: never quote it */
};

struct config_key {
    const char *section, *name;
    size_t offset, size; /* of its field in struct config */
    const struct value_type *type;
};

extern const struct config_key config_keys[CONFIG_KEY_COUNT];

/* Letter case does not matter, and "_" is "-". A NULL section or name matches any. */
const struct config_key *config_key_find(const char *section, const char *name);
