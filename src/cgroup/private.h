/* What the files of src/cgroup/ share among themselves. */
#pragma once

#include <sys/inotify.h>
#include <sys/stat.h>

#include "base/figure.h"
#include "cgroup/descriptors.h"
#include "cgroup/mounts.h"
#include "cgroup/tree.h"

/* A cgroup's directory in one hierarchy. */
struct directory {
    uint64_t inode;     /* 0 until it is first visited */
    int watch;          /* 0: none */
    uint32_t born_pass; /* the refresh that saw it new; 0 if it may have been there before */
    uint32_t left_out;  /* children past a limit */
    uint8_t hierarchy;
    bool exists : 1;
    bool listed : 1; /* wholly, so a child that turns up later is new */
    bool due : 1;    /* to be visited */
    bool seen : 1;   /* by the listing under way */
};

struct tree_entry {
    struct cgroup cgroup;
    struct cgroup_tree *tree;
    struct meter *meter; /* once it has been measured */
    struct cgroup_settings settings;
    uint32_t settings_pass;  /* the refresh in which they last changed */
    uint32_t checked_pass;   /* the refresh in which they were last brought up to date */
    uint32_t below_due_pass; /* the last in which all the cgroups below came to need a touch */
    uint32_t serial;
    bool settings_due;
    bool populated, populated_due;
    bool usage_due;  /* read every file, whether or not the cgroup has been running */
    uint8_t renewed; /* hierarchies in which it came or went since it was last measured */

    bool announced, fences;
    uint8_t depth;
    uint16_t path_length;
    uint32_t fenced_count, left_out;
    int exit_watch;           /* 0: none */
    struct tree_entry *fence; /* the outermost cgroup above it whose limit it counts against */
    int64_t born_ns;
    struct entry_queue *queue_head; /* the queue that it is in, if any */
    TAILQ_ENTRY(tree_entry) queue;
    struct directory directories[MAX_HIERARCHIES];
    char name[];
};

TAILQ_HEAD(entry_queue, tree_entry);

/* What the whole node says about whether an idle cgroup's files can have changed. */
struct survey {
    uint64_t wait_us, oom_kills;
    int64_t taken_ns;
    uint32_t oom_until_pass;
    uint32_t moved_pages; /* between the active and the inactive lists; it wraps around */
    uint32_t mib_pages;   /* 0 where the kernel does not count them */
    bool starvation_possible, oom_possible;
};

#define PASSES_REMEMBERED 4

/* Nothing announces a sleeping process that is moved out, or every way in which pages age. */
#define AUDIT_PASSES 32
/* Every other change should have been announced, but none may be missed for good. */
#define FULL_AUDIT_PASSES 256

struct cgroup_tree {
    const struct sysroot *root;
    struct sources *sources;
    clock_fn *now_ns;
    struct cgroup_observer observer;

    struct mounts mounts;
    int mountinfo_fd;
    int64_t mounts_read_ns;
    uid_t root_owners[MAX_HIERARCHIES];
    int root_error;

    struct tree_entry *top;
    void *by_name;
    struct entry_queue queue, polled; /* to visit in this refresh, and in the next */
    size_t count, delegated_count, left_out;
    uint32_t serials;

    uint32_t pass;
    int64_t pass_ns[PASSES_REMEMBERED]; /* when the last few began, by pass modulo that */

    int inotify_fd;
    void *by_watch;
    size_t watch_count, watch_budget;
    uint32_t rename_cookie;
    int exits_fd;
    void *by_exit_watch;

    struct descriptors descriptors;
    struct survey survey;
};

static inline struct tree_entry *entry_of(const struct cgroup *cgroup)
{
    return (struct tree_entry *)cgroup;
}

/* The hierarchy of that controller if the cgroup is in it, else NO_HIERARCHY. */
static inline int entry_hierarchy(const struct tree_entry *entry, enum controller controller)
{
    int hierarchy = entry->tree->mounts.hierarchy_of[controller];

    return hierarchy != NO_HIERARCHY && entry->directories[hierarchy].exists ? hierarchy
                                                                             : NO_HIERARCHY;
}

/* entry.c */
struct tree_entry *entry_new_top(struct cgroup_tree *tree);
/* Records a child's directory, to be visited. NULL if a limit leaves it out. */
struct tree_entry *entry_add(struct tree_entry *parent, const char *name, int hierarchy,
                             bool is_new);
/* Forgets a directory and those below it, and frees each cgroup that then has none. */
void entry_forget(struct tree_entry *entry, int hierarchy);
void entry_schedule(struct tree_entry *entry, int hierarchy);
/* Moves it to the end of that queue, or of none. */
void entry_enqueue(struct tree_entry *entry, struct entry_queue *queue);
/* stat() on its directory, which also tells whose it is. */
bool entry_inspect(struct tree_entry *entry, int hierarchy, struct stat *status);
/* Something wrote to its files: whatever was read from them is to be read again. */
void entry_touch(struct tree_entry *entry);
/* The path below the sysroot of its directory, or of a file there. */
void entry_file_path(const struct tree_entry *entry, int hierarchy, const char *file,
                     char path[static PATH_MAX]);
/* True once in that many samples, and not in the same one for all cgroups. */
bool entry_turn_in(const struct tree_entry *entry, uint32_t passes);

/* watch.c */
typedef void watch_handler(struct cgroup_tree *tree, const struct inotify_event *event);
/* As inotify_add_watch(), for one of a cgroup's files or, with "", its directory. */
int watch_path(const struct tree_entry *entry, int fd, int hierarchy, const char *file,
               uint32_t mask);
/* Handles the events that are waiting. False if some were lost. */
bool watch_read(struct cgroup_tree *tree, int fd, watch_handler *handle);
void watch_open(struct cgroup_tree *tree);
void watch_close(struct cgroup_tree *tree);
bool watch_add(struct tree_entry *entry, int hierarchy);
void watch_remove(struct tree_entry *entry, int hierarchy);
/* Applies what has happened since the last call. False if some of it was lost. */
bool watch_drain(struct cgroup_tree *tree);

/* exits.c: each does nothing if it is so already. */
void exits_watch(struct tree_entry *entry);
void exits_unwatch(struct tree_entry *entry);

/* members.c: false if the list can't be read. */
bool entry_list_processes(struct tree_entry *entry, pid_t *pids, size_t capacity, size_t *count);

/* meter.c */
void meter_free(struct tree_entry *entry);
void meter_close_files(struct tree_entry *entry);
void meter_close_all_files(struct tree_entry *top);
/* Whether it was measured in the last sample. */
bool meter_is_current(const struct tree_entry *entry);
