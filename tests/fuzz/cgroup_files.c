/* The files of cgroup v1 and v2, /proc/PID/stat, and both readers of mountinfo. */
#include "fuzz.h"

#include <inttypes.h>

#include "cgroup/mounts.h"
#include "cgroup/parse.h"
#include "runtime/nomad_layout.h"

#define UNTOUCHED 424242

/* Only the group's own metrics are set, and a figure that needs no conversion is in the text. */
static void check_group(enum file_group group, bool v2, const char *text)
{
    count_t metrics[METRIC_COUNT];
    char digits[24];

    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        metrics[metric] = UNTOUCHED;
    parse_group(group, v2, text, metrics);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        bool wraps = metric == METRIC_PERIODS || metric == METRIC_THROTTLED_PERIODS;

        if (parse_group_of(metric) != group) {
            REQUIRE(metrics[metric] == UNTOUCHED);
        } else if (metrics[metric] != COUNT_ABSENT) {
            text_format(digits, sizeof digits, "%" PRIu64, metrics[metric]);
            REQUIRE(strpbrk(text, "0123456789"));
            REQUIRE(!v2 || strstr(text, digits) || (wraps && strchr(text, '-')));
        }
    }
}

static void check_limits(const char *text)
{
    const char *period = strchr(text, ' ');
    double mib = parse_memory_limit_mib(text);

    REQUIRE(is_amount(parse_quota_millicores(text, period ? period : "")));
    REQUIRE(is_amount(mib));
    /* Only a word or a huge number says that there is no limit. */
    REQUIRE(mib != 0 || *text == 'm' || *text == '-' || strtoull(text, NULL, 10) >> 62);
}

/* A process chooses its own name, and must not be able to choose its figures. */
static void check_process(const char *text)
{
    struct process_times times;
    char *line;

    parse_process_times(text, &times);
    REQUIRE(asprintf(&line, "1 (%s) S 4 5 6 7 -1 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23",
                     text) > 0);
    REQUIRE(parse_process_times(line, &times));
    REQUIRE(memcmp(&times, &(struct process_times){4, 22, {14, 15}, {16, 17}}, sizeof times) == 0);
    free(line);
}

/* Mounting everything a second time changes nothing. */
static void check_mounts(char *text)
{
    struct mounts mounts, again;
    unsigned used = 0;
    char *twice;

    REQUIRE(asprintf(&twice, "%s\n%s", text, text) > 0);
    mounts_parse(&mounts, text);
    mounts_parse(&again, twice);
    free(twice);
    REQUIRE(memcmp(&mounts, &again, sizeof mounts) == 0);
    for (size_t i = 0; i < CONTROLLER_COUNT; i++) {
        int hierarchy = mounts.hierarchy_of[i];

        REQUIRE(hierarchy >= NO_HIERARCHY && hierarchy < mounts.count);
        REQUIRE(hierarchy != NO_HIERARCHY || mounts_is_v2(&mounts, NO_HIERARCHY));
        used |= hierarchy == NO_HIERARCHY ? 0 : 1U << hierarchy;
    }
    REQUIRE(used == (1U << mounts.count) - 1);
}

static void check_container_mounts(const char *text)
{
    struct claim claim = {0};

    if (!nomad_claim_from_mounts(text, &claim)) {
        REQUIRE(claim.role == CLAIM_NONE);
        return;
    }
    REQUIRE(claim.role == CLAIM_TASK && strstr(text, "/local"));
    REQUIRE(strlen(claim.alloc_id) == NOMAD_ID_LENGTH && nomad_starts_with_id(claim.alloc_id));
    REQUIRE(claim.task_id[0] && !strchr(claim.task_id, '/'));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size);

    for (enum file_group group = 0; group < GROUP_COUNT; group++) {
        check_group(group, false, text);
        check_group(group, true, text);
    }
    check_limits(text);
    check_process(text);
    check_container_mounts(text);
    check_mounts(text);
    free(text);
    return 0;
}
