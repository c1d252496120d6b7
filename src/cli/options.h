/* The command line. */
#pragma once

#include <stdbool.h>

#include "config/load.h"

#define EXIT_USAGE 2 /* or a bad configuration */

enum command {
    COMMAND_RUN,
    COMMAND_STATUS,
    COMMAND_CHECK,
    COMMAND_PRINT,
    COMMAND_HELP,
    COMMAND_VERSION,
};

/* The texts are the command line's own. What was not given is NULL. */
struct options {
    enum command command;
    struct config_origin origin;
    const char *sysroot;
    bool verbose;

    bool json, watch; /* status */
    const char *what; /* print */
    bool config_only; /* check, as are the rest */
    const char *user;
    char **snmp_arguments;
    int snmp_argument_count;

    char **settings; /* owns the origin's overrides */
};

extern const char options_help[];

/* False after saying on stderr what is wrong. Free the options either way. */
bool options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);
