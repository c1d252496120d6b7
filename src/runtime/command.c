#include "runtime/command.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"

#define MAX_COMMAND_BYTES ((size_t)1 << 20)

int command_read(const struct sysroot *root, pid_t pid, struct command *command)
{
    command->text = file_slurp(root, MAX_COMMAND_BYTES, &command->length, "/proc/%d/cmdline", pid);
    return command->text ? 0 : errno;
}

int command_status(const struct sysroot *root, pid_t pid, struct process_status *status)
{
    uint64_t parent, user;
    char text[1024];

    if (file_read(root, text, sizeof text, "/proc/%d/status", pid) < 0)
        return errno;
    if (!text_field(text, "PPid:", &parent) || !text_field(text, "Uid:", &user))
        return EBADMSG;
    *status = (struct process_status){.parent = (pid_t)parent, .user = (uid_t)user};
    return 0;
}

const char *command_program(const struct command *command)
{
    const char *slash = strrchr(command->text, '/');

    return slash ? slash + 1 : command->text;
}

static const char *next_argument(const struct command *command, const char *argument)
{
    size_t next = (size_t)(argument - command->text) + strlen(argument) + 1;

    return next < command->length ? command->text + next : NULL;
}

const char *command_option(const struct command *command, const char *option, const char *after)
{
    const char *argument = after ? after : command->text;

    while ((argument = next_argument(command, argument))) {
        if (strcmp(argument, option) == 0)
            return next_argument(command, argument);
    }
    return NULL;
}
