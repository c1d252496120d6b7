#include "node/cpuinfo.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/figure.h"
#include "base/memory.h"
#include "node/arm.h"
#include "node/sysfs.h"

#define FILE_LIMIT ((size_t)MAX_CPUS * 8192)
#define STEADY_RATIO 1.02

struct parser {
    struct cpuinfo *info;
    struct cpuinfo_cpu *cpu; /* the one that the current lines are about */
    struct cpuinfo_cpu ignored;
    bool has_processor_lines;
    uint32_t implementer;
};

static void keep_first(char name[static NAME_SIZE], const char *value)
{
    if (!name[0])
        text_printable(name, NAME_SIZE, value);
}

static void select_cpu(struct parser *parser, const char *value)
{
    uint64_t id;

    if (text_u64(value, &id))
        parser->cpu = id < MAX_CPUS ? &parser->info->cpus[id] : &parser->ignored;
}

static void on_processor(struct parser *parser, const char *value)
{
    parser->has_processor_lines = true;
    select_cpu(parser, value);
}

/* This starts a CPU's lines on s390, and means something else on IA-64. */
static void on_cpu_number(struct parser *parser, const char *value)
{
    if (!parser->has_processor_lines)
        select_cpu(parser, value);
}

static void on_model(struct parser *parser, const char *value)
{
    keep_first(parser->info->model, value);
}

static void on_vendor(struct parser *parser, const char *value)
{
    keep_first(parser->info->vendor, value);
}

static void on_flags(struct parser *parser, const char *value)
{
    const char *word = strstr(value, "hypervisor");

    parser->info->has_flags = true;
    if (word && (word == value || word[-1] == ' '))
        parser->info->hypervisor_flag = true;
}

static float mhz_of(const char *value)
{
    double mhz = plausible_mhz(strtod(value, NULL));

    /* In steps that a float holds exactly, so that 2999.99999 does not round up to 3000. */
    return isnan(mhz) ? 0 : (float)(floor(mhz * 64) / 64);
}

static void on_mhz(struct parser *parser, const char *value)
{
    parser->cpu->mhz = mhz_of(value);
}

static void on_static_mhz(struct parser *parser, const char *value)
{
    parser->cpu->static_mhz = mhz_of(value);
}

static void on_implementer(struct parser *parser, const char *value)
{
    parser->implementer = (uint32_t)(strtoul(value, NULL, 16) & 0xff);
}

static void on_part(struct parser *parser, const char *value)
{
    parser->cpu->arm_core_type =
        parser->implementer << 12 | (uint32_t)(strtoul(value, NULL, 16) & 0xfff);
}

static const struct {
    const char *key;
    void (*take)(struct parser *parser, const char *value);
} fields[] = {
    {"processor", on_processor},
    {"cpu number", on_cpu_number},
    {"model name", on_model},
    {"cpu model", on_model},
    {"cpu", on_model},
    {"uarch", on_model},
    {"vendor_id", on_vendor},
    {"vendor", on_vendor},
    {"flags", on_flags},
    {"cpu MHz", on_mhz},
    {"cpu MHz dynamic", on_mhz},
    {"clock", on_mhz},
    {"cpu MHz static", on_static_mhz},
    {"CPU implementer", on_implementer},
    {"CPU part", on_part},
};

struct cpuinfo *cpuinfo_parse(char *text)
{
    struct cpuinfo *info = mem_alloc(1, sizeof *info);
    struct parser parser = {.info = info, .cpu = &info->cpus[0]};

    while (text) {
        char *value = strsep(&text, "\n");
        const char *key = trim_blanks(strsep(&value, ":"));

        for (size_t i = 0; value && i < LENGTH(fields); i++)
            if (strcasecmp(key, fields[i].key) == 0)
                fields[i].take(&parser, trim_blanks(value));
    }
    arm_name_cores(info);
    return info;
}

struct cpuinfo *cpuinfo_read(const struct sysroot *root)
{
    char *text = file_slurp(root, FILE_LIMIT, NULL, "/proc/cpuinfo");
    struct cpuinfo *info = cpuinfo_parse(text);

    free(text);
    return info;
}

double cpuinfo_steady_mhz(const struct cpuinfo *info, const struct cpuset *online)
{
    double first = UNKNOWN;
    double lowest = UNKNOWN;
    double highest = UNKNOWN;

    CPUSET_FOREACH (id, online) {
        const struct cpuinfo_cpu *cpu = &info->cpus[id];
        double mhz = cpu->static_mhz > 0 ? cpu->static_mhz : cpu->mhz;

        if (mhz <= 0)
            continue;
        first = known_or(first, mhz);
        lowest = fmin(lowest, mhz);
        highest = fmax(highest, mhz);
    }
    return highest <= lowest * STEADY_RATIO ? floor(first) : UNKNOWN;
}
