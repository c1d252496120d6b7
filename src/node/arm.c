#include "node/arm.h"

#include <string.h>

#include "base/figure.h"

#define MAX_CORE_TYPES 8

struct name {
    uint32_t number;
    const char *text;
};

static const struct name implementers[] = {
    {0x41, "ARM"},       {0x42, "Broadcom"}, {0x43, "Cavium"}, {0x46, "Fujitsu"},
    {0x48, "HiSilicon"}, {0x4e, "NVIDIA"},   {0x50, "APM"},    {0x51, "Qualcomm"},
    {0x53, "Samsung"},   {0x56, "Marvell"},  {0x61, "Apple"},  {0x6d, "Microsoft"},
    {0x70, "Phytium"},   {0xc0, "Ampere"},   {0, NULL},
};

static const struct name core_types[] = {
    {0x41c07, "Cortex-A7"},
    {0x41c08, "Cortex-A8"},
    {0x41c09, "Cortex-A9"},
    {0x41c0f, "Cortex-A15"},
    {0x41d03, "Cortex-A53"},
    {0x41d04, "Cortex-A35"},
    {0x41d05, "Cortex-A55"},
    {0x41d07, "Cortex-A57"},
    {0x41d08, "Cortex-A72"},
    {0x41d09, "Cortex-A73"},
    {0x41d0a, "Cortex-A75"},
    {0x41d0b, "Cortex-A76"},
    {0x41d0c, "Neoverse-N1"},
    {0x41d0d, "Cortex-A77"},
    {0x41d40, "Neoverse-V1"},
    {0x41d41, "Cortex-A78"},
    {0x41d42, "Cortex-A78AE"},
    {0x41d44, "Cortex-X1"},
    {0x41d46, "Cortex-A510"},
    {0x41d47, "Cortex-A710"},
    {0x41d48, "Cortex-X2"},
    {0x41d49, "Neoverse-N2"},
    {0x41d4d, "Cortex-A715"},
    {0x41d4e, "Cortex-X3"},
    {0x41d4f, "Neoverse-V2"},
    {0x41d80, "Cortex-A520"},
    {0x41d81, "Cortex-A720"},
    {0x41d82, "Cortex-X4"},
    {0x41d84, "Neoverse-V3"},
    {0x41d85, "Cortex-X925"},
    {0x41d87, "Cortex-A725"},
    {0x41d8e, "Neoverse-N3"},
    {0x430a1, "ThunderX-88XX"},
    {0x430af, "ThunderX2-99xx"},
    {0x46001, "A64FX"},
    {0x48d01, "Kunpeng-920"},
    {0x48d40, "Cortex-A76"},
    {0x4e004, "Carmel"},
    {0x50000, "X-Gene"},
    {0x51001, "Oryon"},
    {0x6dd49, "Azure-Cobalt-100"},
    {0xc0ac3, "Ampere-1"},
    {0xc0ac4, "Ampere-1a"},
    {0, NULL},
};

static const char *name_of(const struct name *names, uint32_t number)
{
    while (names->text && names->number != number)
        names++;
    return names->text;
}

static size_t distinct_types(const struct cpuinfo *info, uint32_t types[static MAX_CORE_TYPES])
{
    size_t count = 0;

    for (unsigned id = 0; id < MAX_CPUS && count < MAX_CORE_TYPES; id++) {
        uint32_t type = info->cpus[id].arm_core_type;
        size_t i = 0;

        while (i < count && types[i] != type)
            i++;
        if (type && i == count)
            types[count++] = type;
    }
    return count;
}

void arm_name_cores(struct cpuinfo *info)
{
    uint32_t types[MAX_CORE_TYPES];
    size_t count = distinct_types(info, types);
    size_t used = 0;

    for (size_t i = 0; i < count; i++) {
        const char *vendor = name_of(implementers, types[i] >> 12);
        const char *core = name_of(core_types, types[i]);
        char number[32];

        if (vendor && !info->vendor[0])
            text_format(info->vendor, NAME_SIZE, "%s", vendor);
        text_format(number, sizeof number, "0x%02x part 0x%03x", types[i] >> 12, types[i] & 0xfff);
        text_format(info->model + used, NAME_SIZE - used, "%s%s", i ? " + " : "",
                    core ? core : number);
        used = strlen(info->model);
    }
}
