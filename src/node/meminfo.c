#include "node/meminfo.h"

#include <string.h>

#include "node/sysfs.h"

/* Every figure that is needed is in the first few lines. */
#define HEAD_SIZE 512

double meminfo_mib(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    uint64_t kib;

    return at && text_u64(at + strlen(key), &kib) ? (double)kib / 1024 : UNKNOWN;
}

static double total_of(const char *text, unsigned long shortages_before, double last_mib)
{
    return file_shortages() == shortages_before ? floor(meminfo_mib(text, "MemTotal:")) : last_mib;
}

double meminfo_sample(struct fingerprint *print, const struct sysroot *root, double last_total_mib)
{
    struct node_state *state = &print->state;
    struct node_resource *memory = &state->resources[RESOURCE_MEM];
    bool has_numa = cpuset_next(&print->outline.numa_nodes, 0) < MAX_CPUS;
    unsigned long shortages = file_shortages();
    char text[HEAD_SIZE];

    file_read(root, text, sizeof text, "/proc/meminfo");
    memory->total = total_of(text, shortages, last_total_mib);
    memory->used =
        ceil(at_least(meminfo_mib(text, "MemTotal:") - meminfo_mib(text, "MemAvailable:"), 0));

    for (size_t i = 0; i < state->numa_count; i++) {
        struct node_numa *numa = &state->numa[i];

        if (has_numa)
            file_read(root, text, sizeof text, SYSFS_NODES "/node%u/meminfo", numa->id);
        numa->memory_mib = total_of(text, shortages, numa->memory_mib);
        numa->free_mib = floor(meminfo_mib(text, "MemFree:"));
    }
    return memory->total;
}
