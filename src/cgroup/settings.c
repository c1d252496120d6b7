/* A cgroup's limits, weight and CPUs, read when they have been written to. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpuset.h"
#include "base/memory.h"
#include "cgroup/parse.h"
#include "cgroup/private.h"

#define SHORT_TEXT 64

static bool is_v2(const struct tree_entry *entry, enum controller controller)
{
    const struct mounts *mounts = &entry->tree->mounts;

    return mounts_is_v2(mounts, mounts->hierarchy_of[controller]);
}

/* False where the controller does not reach. A file that can't be read gives an empty text. */
static bool read_setting(const struct tree_entry *entry, enum controller controller,
                         const char *file, char *text, size_t size)
{
    int hierarchy = entry_hierarchy(entry, controller);
    char path[PATH_MAX];

    text[0] = '\0';
    if (hierarchy == NO_HIERARCHY)
        return false;
    entry_file_path(entry, hierarchy, file, path);
    return file_read(entry->tree->root, text, size, "%s", path) >= 0 ||
           (errno != ENOENT && errno != ENODEV);
}

static double read_number(const struct tree_entry *entry, const char *file)
{
    char text[SHORT_TEXT];
    uint64_t value;

    read_setting(entry, CONTROLLER_CPU, file, text, sizeof text);
    return text_u64(text, &value) ? (double)value : UNKNOWN;
}

static double read_quota(const struct tree_entry *entry)
{
    bool v2 = is_v2(entry, CONTROLLER_CPU);
    char quota[SHORT_TEXT];
    char period[SHORT_TEXT] = "";

    if (!read_setting(entry, CONTROLLER_CPU, v2 ? "cpu.max" : "cpu.cfs_quota_us", quota,
                      sizeof quota))
        return 0;
    if (!v2 && quota[0] != '-')
        read_setting(entry, CONTROLLER_CPU, "cpu.cfs_period_us", period, sizeof period);
    return parse_quota_millicores(quota, v2 ? quota + strcspn(quota, " ") : period);
}

static double read_memory_limit(const struct tree_entry *entry)
{
    const char *file = is_v2(entry, CONTROLLER_MEMORY) ? "memory.max" : "memory.limit_in_bytes";
    char text[SHORT_TEXT];

    if (!read_setting(entry, CONTROLLER_MEMORY, file, text, sizeof text))
        return 0;
    return parse_memory_limit_mib(text);
}

/* An empty v1 cpuset can hold no process, so it binds none. Old kernels lack the effective file. */
static const char *read_cpu_list(const struct tree_entry *entry, char text[static CPUSET_TEXT_SIZE])
{
    bool v2 = is_v2(entry, CONTROLLER_CPUSET);

    if (!read_setting(entry, CONTROLLER_CPUSET,
                      v2 ? "cpuset.cpus.effective" : "cpuset.effective_cpus", text,
                      CPUSET_TEXT_SIZE) &&
        !v2)
        read_setting(entry, CONTROLLER_CPUSET, "cpuset.cpus", text, CPUSET_TEXT_SIZE);
    return text[0] ? text : NULL;
}

static bool has_chosen_cpus(const struct tree_entry *entry)
{
    char text[SHORT_TEXT];

    return !is_v2(entry, CONTROLLER_CPUSET) ||
           (read_setting(entry, CONTROLLER_CPUSET, "cpuset.cpus", text, sizeof text) && text[0]);
}

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void read_settings(struct tree_entry *entry)
{
    struct cgroup_settings *old = &entry->settings;
    unsigned long shortages = file_shortages();
    bool v2 = is_v2(entry, CONTROLLER_CPU);
    char buffer[CPUSET_TEXT_SIZE];
    const char *cpu_list = read_cpu_list(entry, buffer);
    struct cgroup_settings now = {
        .quota_millicores = read_quota(entry),
        .shares = v2 ? UNKNOWN : read_number(entry, "cpu.shares"),
        .weight = v2 ? read_number(entry, "cpu.weight") : UNKNOWN,
        .memory_limit_mib = read_memory_limit(entry),
        .cpu_list = old->cpu_list,
        .cpus_chosen = cpu_list && has_chosen_cpus(entry),
    };

    entry->settings_due = file_shortages() != shortages;
    if (entry->settings_due && entry->settings_pass)
        return;
    /* These two are handed down: the files of the cgroups below change with them, unannounced. */
    bool inherited_same = same_number(now.memory_limit_mib, old->memory_limit_mib) &&
                          strcmp(cpu_list ? cpu_list : "", old->cpu_list ? old->cpu_list : "") == 0;
    if (entry->settings_pass && inherited_same && now.cpus_chosen == old->cpus_chosen &&
        same_number(now.shares, old->shares) && same_number(now.weight, old->weight) &&
        same_number(now.quota_millicores, old->quota_millicores))
        return;
    if (!inherited_same)
        entry->below_due_pass = entry->tree->pass;
    *old = now;
    mem_assign(&old->cpu_list, cpu_list);
    entry->settings_pass = entry->tree->pass;
}

const struct cgroup_settings *cgroup_settings(struct cgroup *cgroup)
{
    struct tree_entry *entry = entry_of(cgroup);

    if (entry->checked_pass == entry->tree->pass)
        return &entry->settings;
    if (cgroup->parent) {
        cgroup_settings(cgroup->parent);
        if (entry_of(cgroup->parent)->below_due_pass > entry->checked_pass) {
            entry->below_due_pass = entry->tree->pass;
            entry_touch(entry);
        }
    }
    entry->checked_pass = entry->tree->pass;
    entry->populated_due |= entry_turn_in(entry, AUDIT_PASSES);
    if (entry_turn_in(entry, FULL_AUDIT_PASSES))
        entry_touch(entry);
    if (entry->settings_due)
        read_settings(entry);
    return &entry->settings;
}

bool cgroup_settings_changed(struct cgroup *cgroup)
{
    cgroup_settings(cgroup);
    return entry_of(cgroup)->settings_pass == entry_of(cgroup)->tree->pass;
}
