/* The settings. A struct config holds no pointers: threads copy it, and a reload replaces it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cpuset.h"

#define CONFIG_TEXT_SIZE 1024
#define CONFIG_OID_LENGTH 100
#define CONFIG_MAX_ALLOCATIONS 50000
#define OID_TEXT_SIZE (CONFIG_OID_LENGTH * sizeof "4294967295")

struct oid_root {
    uint32_t arcs[CONFIG_OID_LENGTH];
    size_t length;
};

/* Patterns, each terminated; an empty one ends the list. */
struct globs {
    char patterns[8192];
};

struct optional_cpuset {
    bool given;
    struct cpuset cpus;
};

/* An empty text, and a double that is NAN, were not given. */
struct config {
    struct agentx_config {
        char socket[CONFIG_TEXT_SIZE];
        struct oid_root oid_root;
    } agentx;
    struct sampling_config {
        int64_t interval_ns;
        uint32_t kinds; /* bit 1 << enum kind */
        struct globs include;
        struct globs exclude;
        struct globs cgroups;
        int64_t min_age_ns;
        uint32_t max_allocations;
    } sampling;
    struct node_config {
        double total_mhz;
        double reserved_mhz;
        struct optional_cpuset reservable_cpus;
        struct optional_cpuset reserved_cpus;
        double total_memory_mib;
        double reserved_memory_mib;
        char disk_path[CONFIG_TEXT_SIZE];
        double total_disk_mib;
        double reserved_disk_mib;
    } node;
    /* The client falls back on the NOMAD_* variables, so that no token is ever held here. */
    struct nomad_config {
        char address[CONFIG_TEXT_SIZE];
        char token_file[CONFIG_TEXT_SIZE];
        char ca_file[CONFIG_TEXT_SIZE];
        char cert_file[CONFIG_TEXT_SIZE];
        char key_file[CONFIG_TEXT_SIZE];
        char tls_server_name[CONFIG_TEXT_SIZE];
    } nomad;
    struct docker_config {
        char data_root[CONFIG_TEXT_SIZE];
    } docker;
    /* A percentage that is NAN is off. */
    struct alarms_config {
        bool notify;
        int64_t hold_ns;
        double throttled_percent;
        double wait_percent;
        double of_reserved_percent;
        double memory_percent;
        double allocated_percent;
    } alarms;
};

extern const struct oid_root default_oid_root;

bool oid_root_equal(const struct oid_root *a, const struct oid_root *b);
/* Its first `length` arcs, with no leading dot. */
void oid_root_format(char out[static OID_TEXT_SIZE], const struct oid_root *root, size_t length);

void config_defaults(struct config *config);

static inline bool globs_empty(const struct globs *globs)
{
    return !globs->patterns[0];
}

/* False if it does not fit. */
bool globs_add(struct globs *globs, const char *pattern);
/* The flags are fnmatch()'s. */
bool globs_match(const struct globs *globs, const char *text, int flags);
