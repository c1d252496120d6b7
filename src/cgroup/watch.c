/* inotify on the cgroup directories, and what each event means for the tree. */
#include <search.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/memory.h"
#include "cgroup/private.h"

#define ARRIVED (IN_CREATE | IN_MOVED_TO)
#define DEPARTED (IN_DELETE | IN_MOVED_FROM)

/* More than the kernel queues by default; it ends the draining when events come without pause. */
#define MAX_READS_PER_DRAIN 1024

static int compare_watches(const void *a, const void *b)
{
    int x = ((const struct directory *)a)->watch;
    int y = ((const struct directory *)b)->watch;

    return (x > y) - (x < y);
}

void watch_open(struct cgroup_tree *tree)
{
    uint64_t allowed = 8192;
    struct sysroot machine;

    /* The limit is this kernel's, and is shared with the user's other programs: leave them half. */
    if (sysroot_open(&machine, NULL)) {
        file_read_u64(&machine, &allowed, "/proc/sys/fs/inotify/max_user_watches");
        sysroot_close(&machine);
    }
    tree->watch_budget = (size_t)(allowed / 2);
    tree->inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

void watch_close(struct cgroup_tree *tree)
{
    if (tree->inotify_fd >= 0)
        close(tree->inotify_fd);
    tree->inotify_fd = -1;
}

int watch_path(const struct tree_entry *entry, int fd, int hierarchy, const char *file,
               uint32_t mask)
{
    char below[PATH_MAX];
    char path[PATH_MAX];

    entry_file_path(entry, hierarchy, file, below);
    return text_format(path, sizeof path, "%s%s", entry->tree->root->path, below)
               ? inotify_add_watch(fd, path, mask)
               : -1;
}

bool watch_add(struct tree_entry *entry, int hierarchy)
{
    struct cgroup_tree *tree = entry->tree;
    struct directory *directory = &entry->directories[hierarchy];

    if (directory->watch)
        return true;
    if (tree->inotify_fd < 0 || tree->watch_count >= tree->watch_budget)
        return false;

    struct directory key = {.watch = watch_path(entry, tree->inotify_fd, hierarchy, "",
                                                ARRIVED | DEPARTED | IN_MODIFY | IN_ATTRIB)};
    /* A renamed directory has the watch of its old name until that is forgotten. */
    if (key.watch <= 0 || mem_find(&key, &tree->by_watch, compare_watches))
        return false;
    directory->watch = key.watch;
    mem_insert(directory, &tree->by_watch, compare_watches);
    tree->watch_count++;
    return true;
}

void watch_remove(struct tree_entry *entry, int hierarchy)
{
    struct cgroup_tree *tree = entry->tree;
    struct directory *directory = &entry->directories[hierarchy];

    if (!directory->watch)
        return;
    if (tree->inotify_fd >= 0)
        inotify_rm_watch(tree->inotify_fd, directory->watch);
    tdelete(directory, &tree->by_watch, compare_watches);
    tree->watch_count--;
    directory->watch = 0;
}

/* A v1 cgroup can be renamed. It is then a new path, but its time is not new. */
static void child_changed(struct tree_entry *parent, int hierarchy,
                          const struct inotify_event *event)
{
    struct tree_entry *child = entry_of(cgroup_child(&parent->cgroup, event->name));

    if (event->mask & IN_MOVED_FROM && child && child->announced)
        parent->tree->rename_cookie = event->cookie;
    if (event->mask & (DEPARTED | IN_MOVED_TO) && child)
        entry_forget(child, hierarchy);
    if (event->mask & ARRIVED) {
        bool renamed = event->mask & IN_MOVED_TO && event->cookie == parent->tree->rename_cookie;

        if (!entry_add(parent, event->name, hierarchy, !renamed))
            entry_schedule(parent, hierarchy);
    }
    /* Of two directories that are exchanged, the arrival is told before the departure. */
    if (event->mask & IN_MOVED_FROM)
        entry_schedule(parent, hierarchy);
    /* A cpuset partition gives its CPUs back when it goes. */
    parent->settings_due = true;
}

static void file_changed(struct tree_entry *entry, const struct inotify_event *event)
{
    entry_touch(entry);
    if (event->mask & (ARRIVED | DEPARTED))
        meter_close_files(entry);
    /* Switching a controller off and on again resets the children, and leaves no other trace. */
    if (strcmp(event->name, "cgroup.subtree_control") == 0)
        entry->below_due_pass = entry->tree->pass;
    /* A cpuset partition takes its CPUs from its parent. */
    if (text_after(event->name, "cpuset.") && entry->cgroup.parent)
        entry_of(entry->cgroup.parent)->settings_due = true;
}

static void apply(struct cgroup_tree *tree, const struct inotify_event *event)
{
    struct directory key = {.watch = event->wd};
    struct directory *directory = mem_find(&key, &tree->by_watch, compare_watches);

    if (!directory)
        return;
    int hierarchy = directory->hierarchy;
    struct tree_entry *entry =
        (struct tree_entry *)(void *)((char *)(directory - hierarchy) -
                                      offsetof(struct tree_entry, directories));

    if (event->mask & IN_IGNORED) {
        watch_remove(entry, hierarchy);
        entry_schedule(entry, hierarchy);
    } else if (event->mask & IN_ATTRIB) {
        /* A directory is delegated after it is made, and before its user makes anything in it. */
        if (!event->len)
            entry_inspect(entry, hierarchy, &(struct stat){0});
    } else if (event->len && event->mask & IN_ISDIR) {
        child_changed(entry, hierarchy, event);
    } else if (event->len) {
        file_changed(entry, event);
    }
}

bool watch_read(struct cgroup_tree *tree, int fd, watch_handler *handle)
{
    _Alignas(struct inotify_event) char buffer[16384];
    bool complete = true;

    for (int reads = 0; reads < MAX_READS_PER_DRAIN && fd >= 0; reads++) {
        ssize_t length = read(fd, buffer, sizeof buffer);

        if (length <= 0)
            break;
        for (size_t at = 0; at < (size_t)length;) {
            const struct inotify_event *event = (const void *)(buffer + at);

            if (event->mask & IN_Q_OVERFLOW)
                complete = false;
            handle(tree, event);
            at += sizeof *event + event->len;
        }
    }
    return complete;
}

bool watch_drain(struct cgroup_tree *tree)
{
    tree->rename_cookie = 0;
    return watch_read(tree, tree->inotify_fd, apply);
}
