#include <stdio.h>
#include <stdlib.h>

#include "agent/daemon.h"
#include "base/file.h"
#include "base/log.h"
#include "cli/check.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/status.h"

static int run_on_machine(const struct options *options, const struct config *config)
{
    struct sysroot root;
    int status;

    if (!sysroot_open(&root, options->sysroot)) {
        log_error("--sysroot %s: %m", options->sysroot ? options->sysroot : "/");
        return EXIT_USAGE;
    }
    if (options->command == COMMAND_STATUS)
        status = status_run(config, &root, options->json, options->watch);
    else if (options->command == COMMAND_CHECK)
        status = check_run(options, config, &root);
    else
        status = daemon_run(config, &options->origin, &root);
    sysroot_close(&root);
    return status;
}

static int run(const struct options *options)
{
    struct config config;
    char error[CONFIG_ERROR_SIZE];

    if (options->command == COMMAND_HELP || options->command == COMMAND_VERSION) {
        printf("%s", options->command == COMMAND_HELP ? options_help : PACKAGE_STRING "\n");
        return EXIT_SUCCESS;
    }
    if (options->verbose)
        log_set_level(LEVEL_DEBUG);
    else if (options->command != COMMAND_RUN)
        log_set_level(LEVEL_ERROR); /* their output tells of the sources */
    if (!config_load(&config, &options->origin, error)) {
        log_error("%s", error);
        return EXIT_USAGE;
    }
    if (options->config_only)
        return check_config_only(&options->origin);
    if (options->command == COMMAND_PRINT)
        return print_run(&config, options->what);
    return run_on_machine(options, &config);
}

int main(int argc, char **argv)
{
    struct options options;
    int status = options_parse(&options, argc, argv) ? run(&options) : EXIT_USAGE;

    options_free(&options);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        log_error("can't write the output: %m");
        return EXIT_FAILURE;
    }
    return status;
}
