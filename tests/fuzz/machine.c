/* CPU lists and masks, cpuinfo, /proc/stat, meminfo and the SMBIOS table. */
#include "fuzz.h"

#include "node/cpuinfo.h"
#include "node/load.h"
#include "node/meminfo.h"
#include "node/smbios.h"
#include "node/sysfs.h"

static bool is_clock(double mhz)
{
    return isnan(mhz) || (mhz >= 1 && mhz < 20000);
}

static void check_round_trip(const struct cpuset *set)
{
    static char list[CPUSET_TEXT_SIZE];
    struct cpuset again;

    cpuset_format(set, list);
    REQUIRE(cpuset_parse(&again, list) == CPUSET_VALID && cpuset_equal(set, &again));
}

static void check_list(const char *text)
{
    struct cpuset set;

    if (cpuset_parse(&set, text) == CPUSET_MALFORMED)
        return;
    REQUIRE(!text[strspn(text, "0123456789,- \t\r\n")]);
    for (char *at = strpbrk(text, "0123456789"); at; at = strpbrk(at, "0123456789")) {
        unsigned long long cpu = strtoull(at, &at, 10);

        REQUIRE(cpu >= MAX_CPUS || cpuset_has(&set, (unsigned)cpu));
    }
    check_round_trip(&set);
}

static void check_mask(const char *text)
{
    struct cpuset set;

    if (!sysfs_parse_mask(&set, text))
        return;
    if (strlen(text) <= 16 && !strchr(text, ','))
        REQUIRE(set.words[0] == strtoull(text, NULL, 16));
    check_round_trip(&set);
}

static void check_stat(const char *text)
{
    struct cpu_ticks ticks;
    uint64_t sum = 0;
    unsigned id;
    char *end;

    if (!load_parse_line(text, &id, &ticks))
        return;
    REQUIRE(id < MAX_CPUS && id == strtoull(text + strlen("cpu"), &end, 10));

    /* Every tick of the first eight columns is in exactly one of the three figures. */
    const char *at = end;
    for (uint64_t column = 0, value; column < 8 && (at = text_u64(at, &value)); column++)
        sum += value;
    REQUIRE(ticks.busy + ticks.idle + ticks.steal == sum);
}

static void check_cpuinfo(char *text)
{
    const struct cpuset online = {{0xf}};
    struct cpuinfo *info = cpuinfo_parse(text);
    double steady = cpuinfo_steady_mhz(info, &online);

    REQUIRE(is_printable(info->model) && is_printable(info->vendor));
    REQUIRE(info->has_flags || !info->hypervisor_flag);
    REQUIRE(is_clock(steady));
    CPUSET_FOREACH (id, &online) {
        double mhz = info->cpus[id].static_mhz > 0 ? info->cpus[id].static_mhz : info->cpus[id].mhz;

        REQUIRE(mhz == 0 || is_clock(mhz));
        REQUIRE(mhz == 0 || isnan(steady) || fabs(steady - mhz) <= mhz * 0.02 + 1);
    }
    free(info);
}

/* A table that is cut short loses sockets, and changes none. */
static void check_smbios(const uint8_t *table, size_t size)
{
    struct smbios whole, half;

    smbios_parse(&whole, table, size);
    smbios_parse(&half, table, size / 2);
    REQUIRE(half.populated <= whole.populated && whole.populated <= SMBIOS_MAX_SOCKETS);
    REQUIRE(is_clock(whole.first_mhz) && is_clock(smbios_socket_mhz(&whole, 1, 2)));
    for (size_t i = 0; i < whole.populated; i++) {
        REQUIRE(is_clock(whole.socket_mhz[i]));
        REQUIRE(i >= half.populated || same_amount(half.socket_mhz[i], whole.socket_mhz[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size);

    check_list(text);
    check_mask(text);
    check_stat(text);
    REQUIRE(is_amount(meminfo_mib(text, "MemTotal:")));
    check_cpuinfo(text);
    check_smbios(data, size);
    free(text);
    return 0;
}
