/* Counters of the whole node, which spare the reading of three files in every idle cgroup. */
#include <unistd.h>

#include "cgroup/private.h"
#include "cgroup/usage.h"

/*
 * A cgroup that used no CPU can still have waited for one. The node's pressure weighs each CPU by
 * its busy time, so one task that waits through a whole interval adds at least the interval over
 * the number of CPUs. Below half of that, none did; a shorter wait is read once it has ended.
 */
static bool starvation_possible(struct cgroup_tree *tree, size_t cpu_count, int64_t now_ns)
{
    struct survey *survey = &tree->survey;
    uint64_t before = survey->wait_us;
    char text[256];

    file_read(tree->root, text, sizeof text, "/proc/pressure/cpu");
    if (!text_pressure_us(text, &survey->wait_us) || cpu_count == 0)
        return true;
    return (double)(survey->wait_us - before) * 2 * (double)cpu_count >=
           (double)(now_ns - survey->taken_ns) / (double)NS_PER_US;
}

/* The kernel counts a kill for the node just before it does for the cgroup, so look twice. */
static bool oom_possible(struct cgroup_tree *tree, const char *vmstat)
{
    struct survey *survey = &tree->survey;
    uint64_t before = survey->oom_kills;

    if (!text_field(vmstat, "oom_kill", &survey->oom_kills))
        return true;
    if (survey->oom_kills != before && tree->pass > 1)
        survey->oom_until_pass = tree->pass + 1;
    return tree->pass <= survey->oom_until_pass;
}

static void count_moved_pages(struct survey *survey, const char *vmstat)
{
    static const char *const moves[] = {"pgactivate", "pgdeactivate", "pglazyfree"};
    uint64_t pages;

    survey->moved_pages = survey->mib_pages = 0;
    for (size_t i = 0; i < LENGTH(moves); i++) {
        if (text_field(vmstat, moves[i], &pages)) {
            survey->moved_pages += (uint32_t)pages;
            survey->mib_pages = (uint32_t)(BYTES_PER_MIB / (double)sysconf(_SC_PAGESIZE));
        }
    }
}

void cgroup_survey(struct cgroup_tree *tree, size_t cpu_count)
{
    int64_t now_ns = tree->now_ns();
    char vmstat[16384];

    file_read(tree->root, vmstat, sizeof vmstat, "/proc/vmstat");
    count_moved_pages(&tree->survey, vmstat);
    tree->survey.starvation_possible = starvation_possible(tree, cpu_count, now_ns);
    tree->survey.oom_possible = oom_possible(tree, vmstat);
    tree->survey.taken_ns = now_ns;
}
