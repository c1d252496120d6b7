/*
 * A cgroup's counts go with it, most often between two samples, and the OOM kill that ends a
 * container is the last of them. v2's cgroup.events tells when the last process has gone, which is
 * a moment before the cgroup's owner can remove it.
 *
 * These watches have an inotify instance to themselves, so that nothing else wakes the sampler, and
 * each fires once in an interval at most, so that no workload can keep it awake.
 */
#include <search.h>

#include "base/memory.h"
#include "cgroup/meter.h"

static int compare_watches(const void *a, const void *b)
{
    int x = ((const struct tree_entry *)a)->exit_watch;
    int y = ((const struct tree_entry *)b)->exit_watch;

    return (x > y) - (x < y);
}

int cgroup_watch_exits(struct cgroup_tree *tree)
{
    return tree->exits_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

/* The last quarter of the budget is left to the directories, which cost far more without a watch.
 */
void exits_watch(struct tree_entry *entry)
{
    struct cgroup_tree *tree = entry->tree;
    int hierarchy = entry_hierarchy(entry, CONTROLLER_UNIFIED);

    if (entry->exit_watch || tree->exits_fd < 0 || hierarchy == NO_HIERARCHY ||
        tree->watch_count >= tree->watch_budget / 4 * 3)
        return;
    struct tree_entry key = {.exit_watch = watch_path(entry, tree->exits_fd, hierarchy,
                                                      "cgroup.events", IN_MODIFY | IN_ONESHOT)};
    if (key.exit_watch <= 0 || mem_find(&key, &tree->by_exit_watch, compare_watches))
        return;
    entry->exit_watch = key.exit_watch;
    mem_insert(entry, &tree->by_exit_watch, compare_watches);
    tree->watch_count++;
}

void exits_unwatch(struct tree_entry *entry)
{
    struct cgroup_tree *tree = entry->tree;

    if (!entry->exit_watch)
        return;
    inotify_rm_watch(tree->exits_fd, entry->exit_watch);
    tdelete(entry, &tree->by_exit_watch, compare_watches);
    tree->watch_count--;
    entry->exit_watch = 0;
}

static void on_exit_event(struct cgroup_tree *tree, const struct inotify_event *event)
{
    struct tree_entry key = {.exit_watch = event->wd};
    struct tree_entry *entry = mem_find(&key, &tree->by_exit_watch, compare_watches);

    if (!entry)
        return;
    if (meter_is_current(entry))
        meter_read_early(entry);
    exits_unwatch(entry);
    entry_touch(entry);
}

void cgroup_read_exits(struct cgroup_tree *tree)
{
    watch_read(tree, tree->exits_fd, on_exit_event);
}
