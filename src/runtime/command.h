/* A process's command line, which is where conmon, QEMU and slurmstepd say what they run. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "base/file.h"

/* Arguments, each terminated, as in /proc/PID/cmdline. A terminator follows the last byte. */
struct command {
    char *text;
    size_t length;
};

struct process_status {
    pid_t parent;
    uid_t user;
};

/* These two may hang, so they belong in a lookup. They return 0 or an errno. Free the text. */
int command_read(const struct sysroot *root, pid_t pid, struct command *command);
int command_status(const struct sysroot *root, pid_t pid, struct process_status *status);

/* The first argument, less its directory. */
const char *command_program(const struct command *command);

/* What follows the next such option after an earlier result, or after NULL; NULL if none does. */
const char *command_option(const struct command *command, const char *option, const char *after);
