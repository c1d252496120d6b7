#include "cli/check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/check_parts.h"

#define LINE_SIZE 4096
#define TEXT_COLUMN 18

void check_report(struct check *check, enum verdict verdict, const char *subject,
                  const char *format, ...)
{
    static const char *const words[VERDICT_COUNT] = {"ok", "skip", "warn", "FAIL"};
    char text[LINE_SIZE];
    char printable[LINE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_printable(printable, sizeof printable, text);
    printf("%-6s%-*s%s\n", words[verdict], TEXT_COLUMN - 6, subject, printable);
    (void)fflush(stdout);
    check->counts[verdict]++;
}

void check_fix(const char *format, ...)
{
    char text[LINE_SIZE];
    const char *label = "fix:";
    char *rest;
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        printf("%*s  %s\n", TEXT_COLUMN - 2, label, line);
        label = "";
    }
}

/* It has loaded, but perhaps as root. */
static void check_config(struct check *check, const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0 && errno == ENOENT) {
        check_report(check, VERDICT_OK, "config", "the defaults, as there is no %s", path);
    } else if (fd < 0 && errno == EACCES) {
        check_report(check, VERDICT_FAILED, "config", "%s can't read %s", check->user, path);
        check_fix("chmod a+r %s\nand let that user into the directories above it", path);
    } else {
        check_report(check, VERDICT_OK, "config", "%s is valid", path);
    }
    if (fd >= 0)
        close(fd);
}

int check_config_only(const struct config_origin *origin)
{
    struct check check = {0};

    check_config(&check, origin->path);
    return EXIT_SUCCESS;
}

static int check_all(struct check *check, struct probe *probe)
{
    if (!check_take_identity(check))
        return EXIT_USAGE;
    check_config(check, check->options->origin.path);
    check_sources(check);
    if (!check_snmp(check, probe))
        return EXIT_USAGE;

    unsigned failures = check->counts[VERDICT_FAILED];
    unsigned warnings = check->counts[VERDICT_WARNING];

    printf("\n%u failure%s, %u warning%s\n", failures, failures == 1 ? "" : "s", warnings,
           warnings == 1 ? "" : "s");
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int check_run(const struct options *options, const struct config *config,
              const struct sysroot *root)
{
    struct check check = {.options = options, .config = config, .root = root};
    struct probe *probe = NULL;

    /* First, to blank the passwords in the arguments and to read the caller's own snmp.conf. */
    if (options->snmp_argument_count > 0)
        probe = probe_open(options->snmp_argument_count, options->snmp_arguments);
    int status = check_all(&check, probe);

    if (probe)
        probe_close(probe);
    return status;
}
