#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"

#define DEFAULT_CONFIG SYSCONFDIR "/compute-agentx.conf"

const char options_help[] =
    "Usage: compute-agentx [OPTION]... [COMMAND]\n"
    "Serves this node's CPUs, capacity and use per allocation through snmpd.\n"
    "\n"
    "Commands:\n"
    "  (none)            run the subagent in the foreground; SIGHUP reloads\n"
    "  status            show capacity and allocations; needs no snmpd\n"
    "      --json          everything, as JSON\n"
    "      --watch         refresh until interrupted\n"
    "  check [-- SNMPGET-OPTION... HOST]\n"
    "                    find what keeps a manager from the data, and how to fix it\n"
    "      --config-only   only validate the configuration, offline\n"
    "      --user NAME     check as this user (default for root: compute-agentx)\n"
    "  print WHAT        write the MIB, an snmpd snippet or a manager's template;\n"
    "                    without WHAT, list them\n"
    "\n"
    "Options, before or after the command:\n"
    "  -c, --config FILE             default " DEFAULT_CONFIG "\n"
    "  -x, --socket ADDRESS          the master's AgentX address, as for snmpd\n"
    "  -o, --set SECTION.KEY=VALUE   override one key; may be repeated\n"
    "      --sysroot DIR             read a captured machine in place of this one\n"
    "  -v, --verbose                 log more\n"
    "  -h, --help                    show this help\n"
    "  -V, --version                 show the version\n"
    "\n"
    "Examples:\n"
    "  compute-agentx -x tcp:localhost:705 -o sampling.interval=1s\n"
    "  compute-agentx check -- -v2c -c public localhost\n"
    "\n"
    "Exit status: 0 success, 1 failure, 2 bad usage or configuration.\n"
    "The manuals are compute-agentx(8) and compute-agentx.conf(5).\n";

static const char *const command_names[] = {
    [COMMAND_STATUS] = "status", [COMMAND_CHECK] = "check",     [COMMAND_PRINT] = "print",
    [COMMAND_HELP] = "help",     [COMMAND_VERSION] = "version",
};

enum {
    OPERAND = 1, /* getopt's code for a word that is no option */
    OPTION_SYSROOT = 256,
    OPTION_JSON,
    OPTION_WATCH,
    OPTION_CONFIG_ONLY,
    OPTION_USER,
};

static const struct option long_options[] = {
    {"config", required_argument, NULL, 'c'},
    {"socket", required_argument, NULL, 'x'},
    {"set", required_argument, NULL, 'o'},
    {"sysroot", required_argument, NULL, OPTION_SYSROOT},
    {"verbose", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"json", no_argument, NULL, OPTION_JSON},
    {"watch", no_argument, NULL, OPTION_WATCH},
    {"config-only", no_argument, NULL, OPTION_CONFIG_ONLY},
    {"user", required_argument, NULL, OPTION_USER},
    {0},
};

static void add_setting(struct options *options, const char *prefix, const char *text)
{
    size_t size = strlen(prefix) + strlen(text) + 1;
    char *setting = mem_alloc(size, 1);

    text_format(setting, size, "%s%s", prefix, text);
    options->settings[options->origin.override_count++] = setting;
}

static bool take_operand(struct options *options, const char *word)
{
    if (options->command == COMMAND_PRINT && !options->what) {
        options->what = word;
        return true;
    }
    if (options->command != COMMAND_RUN) {
        log_error("unexpected argument '%s'", word);
        return false;
    }
    for (size_t i = COMMAND_STATUS; i < LENGTH(command_names); i++) {
        if (strcmp(word, command_names[i]) == 0) {
            options->command = (enum command)i;
            return true;
        }
    }
    log_error("unknown command '%s': expected status, check or print", word);
    return false;
}

static bool take_option(struct options *options, int code)
{
    switch (code) {
    case OPERAND:
        return take_operand(options, optarg);
    case 'c':
        options->origin.path = optarg;
        options->origin.may_be_missing = false;
        return true;
    case 'x':
        add_setting(options, "agentx.socket=", optarg);
        return true;
    case 'o':
        add_setting(options, "", optarg);
        return true;
    case 'h':
        options->command = COMMAND_HELP;
        return true;
    case 'V':
        options->command = COMMAND_VERSION;
        return true;
    case 'v':
        return options->verbose = true;
    case OPTION_JSON:
        return options->json = true;
    case OPTION_WATCH:
        return options->watch = true;
    case OPTION_CONFIG_ONLY:
        return options->config_only = true;
    case OPTION_SYSROOT:
        options->sysroot = optarg;
        return true;
    case OPTION_USER:
        options->user = optarg;
        return true;
    default:
        return false; /* getopt has said why */
    }
}

static bool fit_command(const struct options *options)
{
    const struct {
        bool given;
        const char *name;
        enum command command;
    } particular[] = {
        {options->json, "--json", COMMAND_STATUS},
        {options->watch, "--watch", COMMAND_STATUS},
        {options->config_only, "--config-only", COMMAND_CHECK},
        {options->user != NULL, "--user", COMMAND_CHECK},
        {options->snmp_argument_count > 0, "an argument after --", COMMAND_CHECK},
    };

    for (size_t i = 0; i < LENGTH(particular); i++) {
        if (particular[i].given && options->command != particular[i].command) {
            log_error("%s is only for the command %s", particular[i].name,
                      command_names[particular[i].command]);
            return false;
        }
    }
    if (options->config_only && (options->user || options->snmp_argument_count > 0)) {
        log_error("--config-only takes neither --user nor snmpget's arguments");
        return false;
    }
    return true;
}

static bool take_all(struct options *options, int argc, char **argv)
{
    for (int code; (code = getopt_long(argc, argv, "-c:x:o:vhV", long_options, NULL)) != -1;) {
        if (!take_option(options, code))
            return false;
        if (options->command == COMMAND_HELP || options->command == COMMAND_VERSION)
            return true;
    }
    options->snmp_arguments = argv + optind;
    options->snmp_argument_count = argc - optind;
    return fit_command(options);
}

bool options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .origin = {.path = DEFAULT_CONFIG, .may_be_missing = true},
        .settings = (char **)mem_alloc((size_t)argc + 1, sizeof(char *)),
    };
    options->origin.overrides = (const char *const *)options->settings;
    if (take_all(options, argc, argv))
        return true;
    if (options->command == COMMAND_CHECK && !options->config_only)
        (void)fputs(
            "snmpget's arguments go after --: compute-agentx check -- -v2c -c public HOST\n",
            stderr);
    (void)fputs("Try 'compute-agentx --help'.\n", stderr);
    return false;
}

void options_free(struct options *options)
{
    for (size_t i = 0; i < options->origin.override_count; i++)
        free(options->settings[i]);
    free((void *)options->settings);
}
