/* Each CPU's nominal clock, and the clock that Nomad would pick for it. Both are whole MHz. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "node/fingerprint.h"
#include "node/smbios.h"
#include "node/sysfs.h"

#define SOURCE_COUNT (NOMINAL_SMBIOS + 1)

/* What holds for all CPUs. */
struct machine {
    const struct sysroot *root;
    struct smbios smbios;
    bool intel, guest;
    bool nomad_has_numa, nomad_has_smbios;
    double brand_mhz;
};

/* What each source says of one CPU. */
struct readings {
    double mhz[SOURCE_COUNT];
    bool acpi_driver;
};

const char *nominal_source_name(enum nominal_source source)
{
    static const char *const names[SOURCE_COUNT] = {
        [NOMINAL_UNKNOWN] = "no source",
        [NOMINAL_BASE_FREQUENCY] = "cpufreq's base_frequency",
        [NOMINAL_CPPC] = "ACPI CPPC",
        [NOMINAL_BRAND] = "the model name",
        [NOMINAL_FREQUENCY_TABLE] = "cpufreq's table of frequencies",
        [NOMINAL_MAX_FREQUENCY] = "cpufreq's maximum",
        [NOMINAL_CPUINFO] = "/proc/cpuinfo",
        [NOMINAL_SMBIOS] = "SMBIOS",
    };

    return names[source];
}

/* "Intel(R) Xeon(R) CPU E5-2680 v3 @ 2.50GHz" */
static double brand_mhz(const char *model)
{
    const char *at = strrchr(model, '@');
    char *unit;

    if (!at)
        return UNKNOWN;
    double ghz = strtod(at + 1, &unit);
    return text_after(unit + (*unit == ' '), "GHz") ? plausible_mhz(round(ghz * 1000)) : UNKNOWN;
}

/* ACPI lists turbo as a step 1 MHz above the nominal clock. */
static double table_mhz(const struct sysroot *root, unsigned id)
{
    char text[2048];
    uint64_t highest = 0;
    uint64_t second = 0;
    uint64_t khz;

    file_read(root, text, sizeof text, SYSFS_CPUS "/cpu%u/cpufreq/scaling_available_frequencies",
              id);
    for (const char *at = text; (at = text_u64(at, &khz));) {
        if (khz > highest) {
            second = highest;
            highest = khz;
        } else if (khz > second && khz < highest) {
            second = khz;
        }
    }
    return plausible_mhz(floor((double)(highest - second == 1000 ? second : highest) / 1000));
}

static struct readings read_sources(const struct fingerprint *print, size_t position,
                                    const struct machine *machine)
{
    const struct sysroot *root = machine->root;
    unsigned id = print->state.cpus[position].id;
    char driver[32];

    file_read(root, driver, sizeof driver, SYSFS_CPUS "/cpu%u/cpufreq/scaling_driver", id);
    bool acpi_driver = strcmp(driver, "acpi-cpufreq") == 0;
    return (struct readings){
        .acpi_driver = acpi_driver,
        .mhz = {
            [NOMINAL_UNKNOWN] = UNKNOWN,
            [NOMINAL_BASE_FREQUENCY] = sysfs_cpu_mhz(root, id, "cpufreq/base_frequency"),
            [NOMINAL_CPPC] = plausible_mhz(sysfs_cpu_number(root, id, "acpi_cppc/nominal_freq")),
            [NOMINAL_BRAND] = machine->brand_mhz,
            [NOMINAL_FREQUENCY_TABLE] = acpi_driver ? table_mhz(root, id) : UNKNOWN,
            [NOMINAL_MAX_FREQUENCY] = sysfs_cpu_mhz(root, id, "cpufreq/cpuinfo_max_freq"),
            [NOMINAL_CPUINFO] = print->steady_mhz,
            [NOMINAL_SMBIOS] = smbios_socket_mhz(
                &machine->smbios, print->extras[position].socket_rank, print->state.sockets),
        }};
}

static void note_smbios(enum smbios_use *use, const struct machine *machine, double mhz)
{
    if (machine->smbios.denied)
        *use = SMBIOS_DENIED;
    else if (!isnan(mhz))
        *use = SMBIOS_USED;
}

/* Intel's CPPC figure is wrong on its hybrids. A hypervisor's SMBIOS has a made-up speed. */
static enum nominal_source pick_nominal(const struct readings *readings,
                                        const struct machine *machine, enum smbios_use *use)
{
    const enum nominal_source order[] = {
        NOMINAL_BASE_FREQUENCY,
        machine->intel ? NOMINAL_UNKNOWN : NOMINAL_CPPC,
        NOMINAL_BRAND,
        NOMINAL_FREQUENCY_TABLE,
        NOMINAL_MAX_FREQUENCY,
        machine->guest ? NOMINAL_CPUINFO : NOMINAL_SMBIOS,
        machine->guest ? NOMINAL_SMBIOS : NOMINAL_CPUINFO,
    };

    for (size_t i = 0; i < LENGTH(order); i++) {
        if (order[i] == NOMINAL_SMBIOS)
            note_smbios(use, machine, readings->mhz[NOMINAL_SMBIOS]);
        if (!isnan(readings->mhz[order[i]]))
            return order[i];
    }
    return NOMINAL_UNKNOWN;
}

static double pick_nomad(const struct readings *readings, const struct machine *machine,
                         enum smbios_use *use)
{
    double base = readings->mhz[readings->acpi_driver ? NOMINAL_CPPC : NOMINAL_BASE_FREQUENCY];
    double mhz = known_or(base, readings->mhz[NOMINAL_MAX_FREQUENCY]);

    if (!machine->nomad_has_numa)
        return UNKNOWN;
    if (!isnan(mhz) || !machine->nomad_has_smbios)
        return mhz;
    note_smbios(use, machine, machine->smbios.first_mhz);
    return machine->smbios.first_mhz;
}

/* Without NUMA, or without any clock so far, Nomad gives every CPU the first one's speed. */
static void apply_nomad_fallback(struct fingerprint *print)
{
    const struct node_state *state = &print->state;

    if (print->nomad_smbios == SMBIOS_DENIED)
        return;
    for (size_t i = 0; i < state->cpu_count; i++)
        if (!isnan(print->extras[i].nomad_mhz))
            return;
    for (size_t i = 0; i < state->cpu_count; i++)
        print->extras[i].nomad_mhz = known_or(state->cpus[0].max_mhz, print->steady_mhz);
}

static bool exists(const struct sysroot *root, const char *path)
{
    return faccessat(root->fd, path + 1, F_OK, 0) == 0;
}

/* Nomad reads SMBIOS by running dmidecode. A root that shows no programs proves nothing. */
static bool may_have_dmidecode(const struct sysroot *root)
{
    static const char *const paths[] = {
        "/usr/sbin/dmidecode", "/usr/bin/dmidecode",        "/sbin/dmidecode",
        "/bin/dmidecode",      "/usr/local/sbin/dmidecode", "/usr/local/bin/dmidecode",
    };

    for (size_t i = 0; i < LENGTH(paths); i++)
        if (exists(root, paths[i]))
            return true;
    return !exists(root, "/usr/sbin");
}

void clocks_read(struct fingerprint *print, const struct sysroot *root)
{
    struct node_state *state = &print->state;
    struct machine machine = {
        .root = root,
        .intel = fingerprint_is_intel(state, root),
        .guest = state->hypervisor[0] && strcmp(state->hypervisor, "none") != 0,
        .nomad_has_numa = exists(root, SYSFS_NODES "/online"),
        .nomad_has_smbios = may_have_dmidecode(root),
        .brand_mhz = brand_mhz(state->model),
    };

    smbios_read(&machine.smbios, root);
    for (size_t i = 0; i < state->cpu_count; i++) {
        struct node_cpu *cpu = &state->cpus[i];
        struct readings readings = read_sources(print, i, &machine);

        cpu->nominal_source = pick_nominal(&readings, &machine, &print->nominal_smbios);
        cpu->nominal_mhz = readings.mhz[cpu->nominal_source];
        cpu->max_mhz = readings.mhz[NOMINAL_MAX_FREQUENCY];
        print->extras[i].nomad_mhz = pick_nomad(&readings, &machine, &print->nomad_smbios);
    }
    apply_nomad_fallback(print);
}
