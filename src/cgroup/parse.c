#include "cgroup/parse.h"

#include <string.h>
#include <unistd.h>

#include "base/text.h"

enum form {
    NONE,
    PLAIN,
    NANOSECONDS,
    TICKS,
    SIGNED_32, /* the kernel prints these counts as int */
    PRESSURE,
};

struct field {
    enum form form;
    const char *key; /* NULL: the file is just the number */
};

static const char *const files[GROUP_COUNT][2] = {
    [GROUP_CPU] = {"cpuacct.usage", "cpu.stat"},
    [GROUP_MODES] = {"cpuacct.stat", "cpu.stat"},
    [GROUP_THROTTLE] = {"cpu.stat", "cpu.stat"},
    [GROUP_PRESSURE] = {"cpu.pressure", "cpu.pressure"},
    [GROUP_MEMORY] = {"memory.usage_in_bytes", "memory.current"},
    [GROUP_MEMORY_DETAIL] = {"memory.stat", "memory.stat"},
    [GROUP_MEMORY_PEAK] = {"memory.max_usage_in_bytes", "memory.peak"},
    [GROUP_OOM] = {"memory.oom_control", "memory.events"},
};

/* Each metric's group, then where v1 and v2 have it. */
static const struct {
    enum file_group group;
    struct field versions[2];
} metrics_in_files[METRIC_COUNT] = {
    [METRIC_CPU_US] = {GROUP_CPU, {{NANOSECONDS, NULL}, {PLAIN, "usage_usec"}}},
    [METRIC_USER_US] = {GROUP_MODES, {{TICKS, "user"}, {PLAIN, "user_usec"}}},
    [METRIC_SYSTEM_US] = {GROUP_MODES, {{TICKS, "system"}, {PLAIN, "system_usec"}}},
    [METRIC_PERIODS] = {GROUP_THROTTLE, {{SIGNED_32, "nr_periods"}, {SIGNED_32, "nr_periods"}}},
    [METRIC_THROTTLED_PERIODS] = {GROUP_THROTTLE,
                                  {{SIGNED_32, "nr_throttled"}, {SIGNED_32, "nr_throttled"}}},
    [METRIC_THROTTLED_US] = {GROUP_THROTTLE,
                             {{NANOSECONDS, "throttled_time"}, {PLAIN, "throttled_usec"}}},
    [METRIC_WAIT_US] = {GROUP_PRESSURE, {{NONE, NULL}, {PRESSURE, NULL}}},
    [METRIC_OOM_KILLS] = {GROUP_OOM, {{PLAIN, "oom_kill"}, {PLAIN, "oom_kill"}}},
    [METRIC_MEMORY_BYTES] = {GROUP_MEMORY, {{PLAIN, NULL}, {PLAIN, NULL}}},
    [METRIC_INACTIVE_FILE_BYTES] = {GROUP_MEMORY_DETAIL,
                                    {{PLAIN, "total_inactive_file"}, {PLAIN, "inactive_file"}}},
    [METRIC_RSS_BYTES] = {GROUP_MEMORY_DETAIL, {{PLAIN, "total_rss"}, {PLAIN, "anon"}}},
    [METRIC_PEAK_BYTES] = {GROUP_MEMORY_PEAK, {{PLAIN, NULL}, {PLAIN, NULL}}},
    [METRIC_INHERITED_LIMIT_BYTES] = {GROUP_MEMORY_DETAIL,
                                      {{PLAIN, "hierarchical_memory_limit"}, {NONE, NULL}}},
};

const char *parse_file_of(enum file_group group, bool v2)
{
    return files[group][v2];
}

enum file_group parse_group_of(enum metric metric)
{
    return metrics_in_files[metric].group;
}

uint64_t ticks_to_us(uint64_t ticks)
{
    return ticks * (1000000 / (uint64_t)sysconf(_SC_CLK_TCK));
}

static count_t parse_negative_32(const char *text, const char *key)
{
    const char *line = strstr(text, key);
    const char *digits = line ? text_after(line + strlen(key), " -") : NULL;
    uint64_t value;

    return digits && text_u64(digits, &value) ? (uint32_t)(0 - value) : COUNT_ABSENT;
}

static count_t parse_field(const struct field *field, const char *text)
{
    uint64_t value;

    if (field->form == NONE)
        return COUNT_ABSENT;
    if (field->form == PRESSURE)
        return text_pressure_us(text, &value) ? value : COUNT_ABSENT;
    if (field->key ? !text_field(text, field->key, &value) : !text_u64(text, &value))
        return field->form == SIGNED_32 && field->key ? parse_negative_32(text, field->key)
                                                      : COUNT_ABSENT;
    if (field->form == TICKS)
        return ticks_to_us(value);
    return field->form == NANOSECONDS ? value / 1000 : value;
}

void parse_group(enum file_group group, bool v2, const char *text,
                 count_t metrics[static METRIC_COUNT])
{
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        if (metrics_in_files[metric].group == group)
            metrics[metric] = parse_field(&metrics_in_files[metric].versions[v2], text);
}

static bool says_no_limit(const char *text)
{
    return text_after(text, "max") || text_after(text, "-1");
}

double parse_quota_millicores(const char *quota, const char *period)
{
    uint64_t quota_us;
    uint64_t period_us;

    if (says_no_limit(quota))
        return 0;
    if (!text_u64(quota, &quota_us) || !text_u64(period, &period_us))
        return UNKNOWN;
    return 1000 * ratio_of((double)quota_us, (double)period_us);
}

/* v1 has no word for "none", and its largest number depends on the kernel and the page size. */
double limit_mib_of(count_t bytes)
{
    if (bytes >= UINT64_C(1) << 62)
        return 0;
    /* A limit of no bytes is still a limit. */
    return (double)(bytes ? bytes : 1) / BYTES_PER_MIB;
}

double parse_memory_limit_mib(const char *text)
{
    uint64_t bytes;

    if (says_no_limit(text))
        return 0;
    return text_u64(text, &bytes) ? limit_mib_of(bytes) : UNKNOWN;
}

bool parse_process_times(const char *text, struct process_times *times)
{
    /* By their numbers in proc(5). The name, which is field 2, may hold anything. */
    uint64_t *const wanted[] = {
        [4] = &times->parent,           [14] = &times->own_ticks[0],
        [15] = &times->own_ticks[1],    [16] = &times->reaped_ticks[0],
        [17] = &times->reaped_ticks[1], [22] = &times->started_ticks,
    };
    const char *at = strrchr(text, ')');

    for (size_t field = 3; field < LENGTH(wanted); field++) {
        if (!at || !(at = strchr(at + 1, ' ')))
            return false;
        if (wanted[field] && !text_u64(at, wanted[field]))
            return false;
    }
    return true;
}
