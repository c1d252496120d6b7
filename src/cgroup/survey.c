/* Two counters of the whole node, which spare the reading of two files in every idle cgroup. */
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
static bool oom_possible(struct cgroup_tree *tree)
{
    struct survey *survey = &tree->survey;
    uint64_t before = survey->oom_kills;
    char text[16384];

    file_read(tree->root, text, sizeof text, "/proc/vmstat");
    if (!text_field(text, "oom_kill", &survey->oom_kills))
        return true;
    if (survey->oom_kills != before && tree->pass > 1)
        survey->oom_until_pass = tree->pass + 1;
    return tree->pass <= survey->oom_until_pass;
}

void cgroup_survey(struct cgroup_tree *tree, size_t cpu_count)
{
    int64_t now_ns = tree->now_ns();

    tree->survey.starvation_possible = starvation_possible(tree, cpu_count, now_ns);
    tree->survey.oom_possible = oom_possible(tree);
    tree->survey.taken_ns = now_ns;
}
