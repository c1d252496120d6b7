#include "config/keys.h"

#include <ctype.h>

#include "base/figure.h"
#include "config/values.h"

#define MAX_MIB 4e9 /* gauges have 32 bits */
#define PATTERNS "patterns with commas between them, and quotes around one that holds a space"

static const struct value_type text = {read_text, "a text of at most 1023 bytes",
                                       .may_be_empty = true};
static const struct value_type path = {read_path, "an absolute path of at most 1023 bytes",
                                       .may_be_empty = true, .may_be_secret = true};
static const struct value_type url = {read_url,
                                      "an address that starts with http://, https:// or unix://",
                                      .may_be_empty = true, .may_be_secret = true};
static const struct value_type oid = {
    read_oid, "an OID of 2 to 100 numbers below 2^31, such as 1.3.6.1.4.1.8072.9999.9999.23194",
    .min = 2, .max = CONFIG_OID_LENGTH};
static const struct value_type yes_or_no = {.read = read_switch, .expected = "yes or no"};
static const struct value_type row_count = {read_count, "a whole number from 1 to 50000", .min = 1,
                                            .max = CONFIG_MAX_ALLOCATIONS};
static const struct value_type interval = {
    read_duration, "a duration from 100ms to 1h, such as 500ms or 5s", .min = 0.1, .max = 3600};
static const struct value_type delay = {
    read_duration, "a duration from 0s to 30d, such as 90s or 5m", .max = 30 * 86400};
static const struct value_type total_mhz = {read_mhz, "MHz above 0, such as 8400 or 8.4GHz",
                                            .min = 1, .max = 4e9, .may_be_empty = true};
static const struct value_type reserved_mhz = {read_mhz, "MHz, such as 500 or 1.5GHz", .max = 4e9,
                                               .may_be_empty = true};
static const struct value_type total_size = {read_size, "a size from 1MiB up, in MiB, GiB or TiB",
                                             .min = 1, .max = MAX_MIB, .may_be_empty = true};
static const struct value_type reserved_size = {read_size, "a size in KiB, MiB, GiB or TiB",
                                                .max = MAX_MIB, .may_be_empty = true};
static const struct value_type share = {read_threshold, "a percentage from 1 to 100, or off",
                                        .min = 1, .max = 100};
static const struct value_type ratio = {read_threshold, "a percentage from 1 to 100000, or off",
                                        .min = 1, .max = 100000};
static const struct value_type cpus = {read_cpus, "a list of CPUs from 0 to 8191, such as 0-3,8",
                                       .list = true, .may_be_empty = true};
static const struct value_type kinds = {
    read_kinds,
    "all, or a list from nomad, kubernetes, slurm, mesos, libvirt, proxmox, docker, podman, lxc, "
    "nspawn, systemd and other",
    .list = true, .may_be_empty = true};
static const struct value_type globs = {read_globs, PATTERNS, .list = true, .may_be_empty = true};
static const struct value_type cgroup_globs = {read_cgroup_globs, PATTERNS, .list = true,
                                               .may_be_empty = true};

#define FIELD(member) offsetof(struct config, member), sizeof((struct config *)0)->member

const struct config_key config_keys[] = {
    {"agentx", "socket", FIELD(agentx.socket), &text},
    {"agentx", "oid-root", FIELD(agentx.oid_root), &oid},

    {"sampling", "interval", FIELD(sampling.interval_ns), &interval},
    {"sampling", "kinds", FIELD(sampling.kinds), &kinds},
    {"sampling", "include", FIELD(sampling.include), &globs},
    {"sampling", "exclude", FIELD(sampling.exclude), &globs},
    {"sampling", "cgroups", FIELD(sampling.cgroups), &cgroup_globs},
    {"sampling", "min-age", FIELD(sampling.min_age_ns), &delay},
    {"sampling", "max-allocations", FIELD(sampling.max_allocations), &row_count},

    {"node", "total-mhz", FIELD(node.total_mhz), &total_mhz},
    {"node", "reserved-mhz", FIELD(node.reserved_mhz), &reserved_mhz},
    {"node", "reservable-cpus", FIELD(node.reservable_cpus), &cpus},
    {"node", "reserved-cpus", FIELD(node.reserved_cpus), &cpus},
    {"node", "total-memory", FIELD(node.total_memory_mib), &total_size},
    {"node", "reserved-memory", FIELD(node.reserved_memory_mib), &reserved_size},
    {"node", "disk-path", FIELD(node.disk_path), &path},
    {"node", "total-disk", FIELD(node.total_disk_mib), &total_size},
    {"node", "reserved-disk", FIELD(node.reserved_disk_mib), &reserved_size},

    {"nomad", "address", FIELD(nomad.address), &url},
    {"nomad", "token-file", FIELD(nomad.token_file), &path},
    {"nomad", "ca-file", FIELD(nomad.ca_file), &path},
    {"nomad", "cert-file", FIELD(nomad.cert_file), &path},
    {"nomad", "key-file", FIELD(nomad.key_file), &path},
    {"nomad", "tls-server-name", FIELD(nomad.tls_server_name), &text},

    {"docker", "data-root", FIELD(docker.data_root), &path},

    {"alarms", "notify", FIELD(alarms.notify), &yes_or_no},
    {"alarms", "hold", FIELD(alarms.hold_ns), &delay},
    {"alarms", "throttled-percent", FIELD(alarms.throttled_percent), &share},
    {"alarms", "wait-percent", FIELD(alarms.wait_percent), &share},
    {"alarms", "of-reserved-percent", FIELD(alarms.of_reserved_percent), &ratio},
    {"alarms", "memory-percent", FIELD(alarms.memory_percent), &share},
    {"alarms", "allocated-percent", FIELD(alarms.allocated_percent), &ratio},
};

static bool spells(const char *written, const char *word)
{
    if (!written)
        return true;
    for (; *word; word++, written++)
        if (*word != (*written == '_' ? '-' : tolower((unsigned char)*written)))
            return false;
    return !*written;
}

const struct config_key *config_key_find(const char *section, const char *name)
{
    for (size_t i = 0; i < LENGTH(config_keys); i++)
        if (spells(section, config_keys[i].section) && spells(name, config_keys[i].name))
            return &config_keys[i];
    return NULL;
}
