/* The configuration file, and the same text as an argument of --set. */
#include "fuzz.h"

#include "base/clock.h"
#include "config/load.h"

static bool within(double value, double min, double max)
{
    return isnan(value) || (value >= min && value <= max);
}

/* What the rest of the program takes for granted. */
static void check_settings(const struct config *config)
{
    const struct sampling_config *sampling = &config->sampling;
    const struct oid_root *root = &config->agentx.oid_root;

    REQUIRE(root->length >= 2 && root->length <= CONFIG_OID_LENGTH && root->arcs[0] <= 2);
    REQUIRE(within((double)sampling->interval_ns / (double)NS_PER_S, 0.1, 3600));
    REQUIRE(sampling->kinds && sampling->min_age_ns >= 0 && config->alarms.hold_ns >= 0);
    REQUIRE(within(sampling->max_allocations, 1, CONFIG_MAX_ALLOCATIONS));
    REQUIRE(within(config->node.total_mhz, 1, GAUGE_MAX));
    REQUIRE(within(config->node.reserved_mhz, 0, GAUGE_MAX));
    REQUIRE(within(config->node.total_memory_mib, 1, GAUGE_MAX));
    REQUIRE(within(config->node.reserved_disk_mib, 0, GAUGE_MAX));
    REQUIRE(within(config->alarms.throttled_percent, 1, 100));
    REQUIRE(config->node.reservable_cpus.given ==
            (cpuset_count(&config->node.reservable_cpus.cpus) > 0));
    REQUIRE(config->node.disk_path[0] == '/');
    REQUIRE(!config->nomad.token_file[0] || config->nomad.token_file[0] == '/');
    REQUIRE(!config->nomad.address[0] || strstr(config->nomad.address, "://"));
    REQUIRE(!globs_empty(&sampling->include) || !globs_match(&sampling->include, "a[0]", 0));
}

/* One line that is safe on a terminal, and says where the fault is and what would be right. */
static void check_error(const char *error, const char *origin)
{
    REQUIRE(text_after(error, origin) && strstr(error, "expected"));
    for (; *error; error++)
        REQUIRE(*error >= ' ' && *error <= '~');
}

static void check_file(const char *bytes, size_t size)
{
    char error[CONFIG_ERROR_SIZE];
    struct config config, again;

    config_defaults(&config);
    if (!config_parse(&config, "file", bytes, size, error)) {
        check_error(error, "file:");
        return;
    }
    check_settings(&config);

    /* A layer replaces the one below, so reading a file twice adds nothing to its lists. */
    again = config;
    REQUIRE(config_parse(&again, "file", bytes, size, error));
    REQUIRE(memcmp(&config.sampling.include, &again.sampling.include, sizeof(struct globs)) == 0);
}

static void check_override(const char *setting)
{
    const struct config_origin origin = {.overrides = &setting, .override_count = 1};
    char error[CONFIG_ERROR_SIZE];
    struct config config = {0};

    if (config_load(&config, &origin, error)) {
        check_settings(&config);
    } else {
        check_error(error, "--set:");
        REQUIRE(config.sampling.interval_ns == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size);

    check_file((const char *)data, size);
    check_override(text);
    free(text);
    return 0;
}
