#include "node/node.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "node/capacity.h"
#include "node/disk.h"
#include "node/fingerprint.h"
#include "node/frequency.h"
#include "node/load.h"
#include "node/meminfo.h"
#include "node/sysfs.h"

struct node {
    const struct sysroot *root;
    struct sources *sources;
    struct fingerprint *print;
    struct frequency *frequency;
    bool whole;   /* no file was missed for want of descriptors */
    bool settled; /* the machine was not changing while it was read */
    struct capacity capacity;
    struct load load;
    struct disk *disk;
    double memory_mib;
};

struct node *node_new(const struct sysroot *root, struct sources *sources)
{
    struct node *node = mem_alloc(1, sizeof *node);

    node->root = root;
    node->sources = sources;
    node->disk = disk_new(root, sources, statvfs);
    node->memory_mib = UNKNOWN;
    return node;
}

void node_free(struct node *node)
{
    frequency_free(node->frequency);
    fingerprint_free(node->print);
    load_release(&node->load);
    disk_free(node->disk);
    free(node);
}

static bool same_members(const struct outline *a, const struct outline *b)
{
    return cpuset_equal(&a->cpus, &b->cpus) && cpuset_equal(&a->numa_nodes, &b->numa_nodes) &&
           a->cpus_past_limit == b->cpus_past_limit;
}

static void adopt(struct node *node, struct fingerprint *print, struct frequency *frequency)
{
    frequency_free(node->frequency);
    fingerprint_free(node->print);
    node->print = print;
    node->frequency = frequency;
}

/* Half a fingerprint would pass for a different machine, so the first may be an empty one. */
static void adopt_nothing(struct node *node)
{
    static const struct sysroot nowhere = {.fd = -1};
    struct fingerprint *print = fingerprint_take(&nowhere, &(struct outline){0}, NULL);

    adopt(node, print, frequency_new(print, &nowhere));
}

static void refresh_fingerprint(struct node *node)
{
    const struct fingerprint *old = node->whole ? node->print : NULL;
    unsigned long shortages = file_shortages();
    struct outline outline;

    outline_read(&outline, node->root);
    bool moved = old && !same_members(&outline, &old->outline);
    bool changed = moved || (old && outline.first_max_khz != old->outline.first_max_khz);
    if (file_shortages() != shortages || (old && !changed && node->settled))
        return;

    struct fingerprint *print = fingerprint_take(node->root, &outline, old);
    struct frequency *frequency = frequency_new(print, node->root);
    if (file_shortages() != shortages) {
        frequency_free(frequency);
        fingerprint_free(print);
        return;
    }
    print->state.topology_changes = old ? old->state.topology_changes + moved : 0;
    adopt(node, print, frequency);
    node->whole = true;
    /* The kernel lists a CPU as online before it has made all of its files: read them again. */
    node->settled = !changed;
}

static void report_cpus(const struct node *node, bool has_load)
{
    const struct fingerprint *print = node->print;
    size_t count = print->state.cpu_count;

    if (print->outline.cpus_past_limit > 0)
        source_report(node->sources, SOURCE_CPU, SOURCE_FAILED,
                      "%" PRIu64 " CPUs are left out: only those numbered below %u are served",
                      print->outline.cpus_past_limit, MAX_CPUS);
    else if (count == 0 || !has_load)
        source_report(node->sources, SOURCE_CPU, SOURCE_UNAVAILABLE,
                      "cannot read %s; check that it is mounted, that no sandbox hides it, and "
                      "that the limit on open files is not reached",
                      count == 0 ? SYSFS_CPUS : "/proc/stat");
    else
        source_report(node->sources, SOURCE_CPU, SOURCE_OK, "%zu online", count);
}

static void report_clock(const struct node *node)
{
    static const char *const totals[] = {
        [TOTAL_CONFIGURED] = "is total-mhz",
        [TOTAL_NOMAD_API] = "is from Nomad's API",
        [TOTAL_NOMAD_RULE] = "follows Nomad's order of sources",
        [TOTAL_HARDWARE] = "is their sum",
    };
    const struct node_state *state = &node->print->state;

    if (state->total_source == TOTAL_UNKNOWN)
        source_report(node->sources, SOURCE_CLOCK, SOURCE_UNAVAILABLE,
                      "no nominal clock was found, so figures in MHz are absent; set total-mhz in "
                      "[node] to the number of CPUs times their clock");
    else
        source_report(
            node->sources, SOURCE_CLOCK, SOURCE_OK, "nominal clocks from %s, and the total %s",
            nominal_source_name(state->cpu_count ? state->cpus[0].nominal_source : NOMINAL_UNKNOWN),
            totals[state->total_source]);
}

static void report_smbios(const struct node *node, const struct node_inputs *inputs)
{
    const struct fingerprint *print = node->print;
    bool total_is_given = print->state.total_source <= TOTAL_NOMAD_API;
    enum smbios_use use = print->nominal_smbios;

    if (inputs->nomad_cgroups && !total_is_given && print->nomad_smbios > use)
        use = print->nomad_smbios;
    if (use == SMBIOS_USED)
        source_report(node->sources, SOURCE_SMBIOS, SOURCE_OK, "the processors' current speed");
    else if (use == SMBIOS_DENIED && !total_is_given)
        source_report(node->sources, SOURCE_SMBIOS, SOURCE_UNAVAILABLE,
                      "only root may read the clock in SMBIOS; " READ_NAMES_FIX
                      ", or set total-mhz in [node]");
    else
        source_report(node->sources, SOURCE_SMBIOS, SOURCE_UNUSED, "no clock is taken from it");
}

const struct node_state *node_sample(struct node *node, const struct node_config *config,
                                     const struct node_inputs *inputs, int64_t now_ns)
{
    refresh_fingerprint(node);
    if (!node->print)
        adopt_nothing(node);

    struct node_state *state = &node->print->state;
    node->memory_mib = meminfo_sample(node->print, node->root, node->memory_mib);
    state->resources[RESOURCE_DISK] = disk_sample(node->disk, config->disk_path, now_ns);
    capacity_apply(&node->capacity, node->print, config, inputs);
    report_cpus(node, load_sample(&node->load, state, node->root, now_ns));
    frequency_sample(node->frequency, now_ns);
    report_clock(node);
    report_smbios(node, inputs);
    return state;
}
