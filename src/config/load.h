/* Reads the configuration: the defaults, then the file, then the command line's overrides. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "config/config.h"

#define CONFIG_ERROR_SIZE 1024
#define CONFIG_FILE_LIMIT 1048576U

struct config_origin {
    const char *path;
    bool may_be_missing;          /* the path is the default one */
    const char *const *overrides; /* each "SECTION.KEY=VALUE" */
    size_t override_count;
};

/* On failure the config is untouched, and the error has the file, line and what was expected. */
bool config_load(struct config *config, const struct config_origin *origin,
                 char error[static CONFIG_ERROR_SIZE]);

/* Applies a file's text, which need not be terminated. On failure some of it may be applied. */
bool config_parse(struct config *config, const char *name, const char *text, size_t length,
                  char error[static CONFIG_ERROR_SIZE]);
