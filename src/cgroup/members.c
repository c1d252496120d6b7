/* The processes that are in a cgroup. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cgroup/private.h"

/* Streams the file, as a caller may want only the first of very many. */
static size_t read_pids(int fd, pid_t *pids, size_t capacity)
{
    char buffer[4096];
    uint32_t pid = 0;
    size_t count = 0;

    for (ssize_t length; count < capacity && (length = read(fd, buffer, sizeof buffer)) > 0;) {
        for (ssize_t i = 0; i < length && count < capacity; i++) {
            if (buffer[i] >= '0' && buffer[i] <= '9') {
                pid = (pid * 10 + (uint32_t)(buffer[i] - '0')) & INT32_MAX;
            } else if (pid) {
                pids[count++] = (pid_t)pid;
                pid = 0;
            }
        }
    }
    if (pid && count < capacity)
        pids[count++] = (pid_t)pid;
    return count;
}

/* False if the cgroup's own list can't be opened. */
static bool list_below(struct tree_entry *entry, int hierarchy, pid_t *pids, size_t capacity,
                       size_t *count)
{
    char path[PATH_MAX];
    struct cgroup *child;

    entry_file_path(entry, hierarchy, "cgroup.procs", path);
    int fd = file_open(entry->tree->root, "%s", path);
    if (fd >= 0) {
        *count += read_pids(fd, pids + *count, capacity - *count);
        close(fd);
    }
    LIST_FOREACH (child, &entry->cgroup.children, siblings)
        if (*count < capacity && entry_of(child)->directories[hierarchy].exists)
            list_below(entry_of(child), hierarchy, pids, capacity, count);
    return fd >= 0;
}

bool entry_list_processes(struct tree_entry *entry, pid_t *pids, size_t capacity, size_t *count)
{
    static const enum controller order[] = {CONTROLLER_CPU, CONTROLLER_MEMORY, CONTROLLER_CPUACCT,
                                            CONTROLLER_UNIFIED};
    int tried = NO_HIERARCHY;

    *count = 0;
    for (size_t i = 0; i < LENGTH(order); i++) {
        int hierarchy = entry_hierarchy(entry, order[i]);

        if (hierarchy == NO_HIERARCHY || hierarchy == tried)
            continue;
        if (list_below(entry, hierarchy, pids, capacity, count) || *count)
            return true;
        tried = hierarchy;
    }
    return false;
}

size_t cgroup_processes(struct cgroup *cgroup, pid_t *pids, size_t capacity)
{
    size_t count;

    entry_list_processes(entry_of(cgroup), pids, capacity, &count);
    return count;
}

/*
 * Nothing announces the exit of the last process, but exiting takes CPU time, and measuring notes
 * when that stops. A cgroup whose list can't be read is taken to be in use.
 */
bool cgroup_populated(struct cgroup *cgroup)
{
    struct tree_entry *entry = entry_of(cgroup);
    unsigned long shortages = file_shortages();
    size_t count;
    pid_t pid;

    if (entry->populated_due || (entry->populated && !meter_is_current(entry))) {
        bool listed = entry_list_processes(entry, &pid, 1, &count);

        entry->populated_due = file_shortages() != shortages;
        if (!entry->populated_due)
            entry->populated = count > 0 || !listed;
    }
    return entry->populated;
}

/* The deepest cgroup on the path. Where only part of a hierarchy is mounted, its start is not. */
static struct cgroup *find_path(struct cgroup *top, char *path)
{
    struct cgroup *found = top;

    for (const char *name; (name = strsep(&path, "/"));) {
        struct cgroup *child = cgroup_child(found, name);

        if (child)
            found = child;
        else if (found != top)
            break;
    }
    return found;
}

static bool is_everywhere(const struct tree_entry *entry)
{
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        if (controller != CONTROLLER_CPUSET &&
            entry->tree->mounts.hierarchy_of[controller] != entry_hierarchy(entry, controller))
            return false;
    return true;
}

int cgroup_hosts(struct cgroup *cgroup, struct cgroup **hosts, int capacity)
{
    struct cgroup_tree *tree = entry_of(cgroup)->tree;
    int count = 0;
    pid_t pid;

    if (is_everywhere(entry_of(cgroup)))
        return 0;
    if (!cgroup_populated(cgroup) || cgroup_processes(cgroup, &pid, 1) == 0)
        return -1;
    char *text = file_slurp(tree->root, (size_t)1 << 16, NULL, "/proc/%d/cgroup", (int)pid);
    if (!text)
        return -1;
    /* "4:memory:/system.slice/nomad.service" */
    for (char *rest = text, *line; count < capacity && (line = strsep(&rest, "\n"));) {
        char *path = strchr(line, '/');

        if (path)
            hosts[count++] = find_path(&tree->top->cgroup, path);
    }
    free(text);
    return count;
}
