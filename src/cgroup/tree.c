#include "cgroup/tree.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cgroup/private.h"

#define MOUNTINFO "/proc/self/mountinfo"
#define MOUNTINFO_LIMIT ((size_t)256 << 20)
/* Each container that starts changes the mount table, which is long on a busy node. */
#define MOUNTS_GAP_NS (60 * NS_PER_S)
/* A directory with more children than the limits admit is not worth listing for every sample. */
#define OVERFULL_PASSES 8

struct cgroup_tree *cgroup_tree_new(const struct sysroot *root, struct sources *sources,
                                    clock_fn *now_ns, const struct cgroup_observer *observer)
{
    struct cgroup_tree *tree = mem_alloc(1, sizeof *tree);

    tree->root = root;
    tree->sources = sources;
    tree->now_ns = now_ns;
    tree->observer = *observer;
    tree->mountinfo_fd = file_open(root, MOUNTINFO);
    mounts_parse(&tree->mounts, NULL);
    TAILQ_INIT(&tree->queue);
    TAILQ_INIT(&tree->polled);
    tree->top = entry_new_top(tree);
    tree->inotify_fd = tree->exits_fd = -1;
    return tree;
}

static void forget_all(struct cgroup_tree *tree)
{
    for (int hierarchy = 0; hierarchy < tree->mounts.count; hierarchy++)
        entry_forget(tree->top, hierarchy);
}

void cgroup_tree_free(struct cgroup_tree *tree)
{
    watch_close(tree);
    forget_all(tree);
    if (tree->exits_fd >= 0)
        close(tree->exits_fd);
    if (tree->mountinfo_fd >= 0)
        close(tree->mountinfo_fd);
    free(tree->top->settings.cpu_list);
    free(tree->top);
    free(tree);
}

struct cgroup *cgroup_tree_root(struct cgroup_tree *tree)
{
    return &tree->top->cgroup;
}

size_t cgroup_tree_left_out(const struct cgroup_tree *tree)
{
    return tree->left_out;
}

bool cgroup_tree_is_unreadable(const struct cgroup_tree *tree)
{
    return tree->root_error && tree->count == 0;
}

static bool mounts_due(struct cgroup_tree *tree, int64_t now_ns)
{
    struct pollfd change = {.fd = tree->mountinfo_fd, .events = POLLPRI};

    if (tree->mounts.count == 0 || tree->root_error)
        return true;
    return now_ns - tree->mounts_read_ns >= MOUNTS_GAP_NS && poll(&change, 1, 0) > 0;
}

/* Whatever is in it then may have been there for long. */
static void start_hierarchy(struct cgroup_tree *tree, int hierarchy)
{
    tree->top->directories[hierarchy].exists = true;
    entry_schedule(tree->top, hierarchy);
}

/* No watch tells that a mount point, or a directory above it, has been swapped for another. */
static void follow_mount_points(struct cgroup_tree *tree)
{
    for (int hierarchy = 0; hierarchy < tree->mounts.count; hierarchy++) {
        uint64_t inode = tree->top->directories[hierarchy].inode;
        struct stat status;

        if (inode && (entry_inspect(tree->top, hierarchy, &status) ? status.st_ino != inode
                                                                   : errno == ENOENT)) {
            entry_forget(tree->top, hierarchy);
            start_hierarchy(tree, hierarchy);
        }
    }
}

static void read_mounts(struct cgroup_tree *tree, int64_t now_ns)
{
    char *text = file_slurp(tree->root, MOUNTINFO_LIMIT, NULL, MOUNTINFO);
    struct mounts mounts;

    if (!text)
        return;
    mounts_parse(&mounts, text);
    free(text);
    tree->mounts_read_ns = now_ns;
    if (memcmp(&mounts, &tree->mounts, sizeof mounts) == 0)
        return;
    forget_all(tree);
    tree->mounts = mounts;
    for (int hierarchy = 0; hierarchy < mounts.count; hierarchy++)
        start_hierarchy(tree, hierarchy);
}

/* False if a limit leaves the child out. */
static bool list_child(struct tree_entry *parent, int hierarchy, const struct dirent *item,
                       bool is_new)
{
    struct tree_entry *child = entry_of(cgroup_child(&parent->cgroup, item->d_name));
    uint64_t known_inode = child ? child->directories[hierarchy].inode : 0;

    if (known_inode && known_inode != item->d_ino)
        entry_forget(child, hierarchy);
    if (!(child = entry_add(parent, item->d_name, hierarchy, is_new)))
        return false;
    child->directories[hierarchy].inode = item->d_ino;
    child->directories[hierarchy].seen = true;
    return true;
}

static void forget_unseen(struct tree_entry *entry, int hierarchy)
{
    for (struct cgroup *child = LIST_FIRST(&entry->cgroup.children), *next; child; child = next) {
        struct directory *directory = &entry_of(child)->directories[hierarchy];

        next = LIST_NEXT(child, siblings);
        if (directory->seen)
            directory->seen = false;
        else
            entry_forget(entry_of(child), hierarchy);
    }
}

static bool list_children(struct tree_entry *entry, int hierarchy, bool has_children)
{
    struct directory *directory = &entry->directories[hierarchy];
    bool is_new = directory->listed || (directory->born_pass == entry->tree->pass);
    uint32_t left_out = 0;

    if (has_children) {
        char path[PATH_MAX];

        entry_file_path(entry, hierarchy, "", path);
        DIR *listing = file_list(entry->tree->root, "%s", path);
        if (!listing)
            return false;
        for (const struct dirent *item; (item = readdir(listing));)
            if (item->d_type == DT_DIR && strcmp(item->d_name, ".") != 0 &&
                strcmp(item->d_name, "..") != 0)
                left_out += !list_child(entry, hierarchy, item, is_new);
        closedir(listing);
    }
    forget_unseen(entry, hierarchy);
    directory->listed = left_out == 0;
    directory->left_out = left_out;
    return true;
}

/* The kernel dates a cgroup's directory when it is first looked up, which is never too early. */
static void announce(struct tree_entry *entry, int hierarchy, const struct stat *status)
{
    struct cgroup_tree *tree = entry->tree;
    int64_t now_ns = tree->pass_ns[tree->pass % PASSES_REMEMBERED];
    int64_t last_pass_ns = tree->pass_ns[(tree->pass - 1) % PASSES_REMEMBERED];
    double age_ns = (double)clock_wall_ns() - (double)status->st_mtim.tv_sec * (double)NS_PER_S -
                    (double)status->st_mtim.tv_nsec;
    int64_t oldest_ns = entry->directories[hierarchy].born_pass ? last_pass_ns : 0;

    entry->born_ns = now_ns - (int64_t)at_most(at_least(age_ns, 0), (double)(now_ns - oldest_ns));
    entry->announced = true;
    entry->fences = tree->observer.added(tree->observer.context, &entry->cgroup);
}

/* Without inotify's word, any of its files may have been written to, or replaced. */
static void distrust(struct tree_entry *entry)
{
    entry_touch(entry);
    meter_close_files(entry);
}

/* True if inotify will tell of any further change. The watch comes first, so that none is missed.
 */
static bool visit(struct tree_entry *entry, int hierarchy)
{
    struct directory *directory = &entry->directories[hierarchy];
    bool watched = watch_add(entry, hierarchy);
    struct stat status;

    if (!watched)
        distrust(entry);
    if (directory->left_out && !entry_turn_in(entry, OVERFULL_PASSES))
        return false;
    bool found = entry_inspect(entry, hierarchy, &status);
    if (found && !directory->inode)
        directory->inode = status.st_ino;
    if (found && !entry->announced)
        announce(entry, hierarchy, &status);
    /* A directory has two links, and one more for each directory in it. */
    if (!found || !list_children(entry, hierarchy, status.st_nlink != 2)) {
        if (entry == entry->tree->top)
            entry->tree->root_error = errno;
        return false;
    }
    return watched && !directory->left_out;
}

static void count_left_out(struct tree_entry *entry)
{
    uint32_t most = 0;

    for (int hierarchy = 0; hierarchy < MAX_HIERARCHIES; hierarchy++)
        if (entry->directories[hierarchy].left_out > most)
            most = entry->directories[hierarchy].left_out;
    entry->tree->left_out = entry->tree->left_out - entry->left_out + most;
    entry->left_out = most;
}

/* What is still due after its visit goes to the back of the queue, for the next refresh. */
static void visit_due(struct cgroup_tree *tree)
{
    struct tree_entry *entry;

    tree->root_error = 0;
    while ((entry = TAILQ_FIRST(&tree->queue))) {
        bool again = false;

        entry_enqueue(entry, NULL);
        for (int hierarchy = 0; hierarchy < tree->mounts.count; hierarchy++) {
            struct directory *directory = &entry->directories[hierarchy];

            if (directory->due)
                again |= directory->due = !visit(entry, hierarchy);
        }
        count_left_out(entry);
        if (again)
            entry_enqueue(entry, &tree->polled);
    }
    while ((entry = TAILQ_FIRST(&tree->polled)))
        entry_enqueue(entry, &tree->queue);
}

static void schedule_all(struct tree_entry *entry)
{
    struct cgroup *child;

    distrust(entry);
    for (int hierarchy = 0; hierarchy < MAX_HIERARCHIES; hierarchy++)
        if (entry->directories[hierarchy].exists)
            entry_schedule(entry, hierarchy);
    LIST_FOREACH (child, &entry->cgroup.children, siblings)
        schedule_all(entry_of(child));
}

static void report(const struct cgroup_tree *tree)
{
    if (tree->mounts.count == 0)
        source_report(tree->sources, SOURCE_CGROUPS, SOURCE_UNAVAILABLE,
                      "no cgroups are mounted, so there are no allocations; mount /sys/fs/cgroup");
    else if (tree->root_error)
        source_report(tree->sources, SOURCE_CGROUPS, SOURCE_UNAVAILABLE,
                      "can't list the mounted cgroups: %s", strerror(tree->root_error));
    else
        source_report(tree->sources, SOURCE_CGROUPS, SOURCE_OK, "cgroup %s, %zu cgroups%s",
                      mounts_mode(&tree->mounts), tree->count,
                      tree->inotify_fd < 0 || tree->watch_count >= tree->watch_budget
                          ? "; some are polled, which costs more: raise fs.inotify.max_user_watches"
                            " and max_user_instances"
                          : "");
}

void cgroup_tree_refresh(struct cgroup_tree *tree)
{
    int64_t now_ns = tree->now_ns();

    tree->pass_ns[++tree->pass % PASSES_REMEMBERED] = now_ns;
    if (descriptors_review(&tree->descriptors))
        meter_close_all_files(tree->top);
    if (tree->inotify_fd < 0)
        watch_open(tree);
    if (mounts_due(tree, now_ns))
        read_mounts(tree, now_ns);
    follow_mount_points(tree);
    if (!watch_drain(tree))
        schedule_all(tree->top);
    visit_due(tree);
    /* Nothing announces CPU hotplug but the root's effective cpuset. */
    tree->top->settings_due = true;
    cgroup_settings(&tree->top->cgroup);
    report(tree);
}

static void replay(struct tree_entry *entry, bool added)
{
    const struct cgroup_observer *observer = &entry->tree->observer;
    bool told = entry->announced && entry->cgroup.parent;
    struct cgroup *child;

    if (told && added)
        observer->added(observer->context, &entry->cgroup);
    LIST_FOREACH (child, &entry->cgroup.children, siblings)
        replay(entry_of(child), added);
    if (told && !added)
        observer->removed(observer->context, &entry->cgroup);
}

void cgroup_tree_replay(struct cgroup_tree *tree)
{
    replay(tree->top, false);
    replay(tree->top, true);
}
