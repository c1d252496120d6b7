/* The cgroups of the tree: making, finding and forgetting them, within the tree's limits. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cgroup/private.h"

static int compare_names(const void *a, const void *b)
{
    const struct cgroup *x = a;
    const struct cgroup *y = b;

    if (x->parent != y->parent)
        return (uintptr_t)x->parent < (uintptr_t)y->parent ? -1 : 1;
    return strcmp(x->name, y->name);
}

struct cgroup *cgroup_child(struct cgroup *parent, const char *name)
{
    struct cgroup key = {.parent = parent, .name = name};

    return parent ? mem_find(&key, &entry_of(parent)->tree->by_name, compare_names) : NULL;
}

/* Writes exactly path_length bytes, which for the root is none. */
static void write_path(const struct tree_entry *entry, char *path)
{
    for (; entry->cgroup.parent; entry = entry_of(entry->cgroup.parent)) {
        size_t start = entry_of(entry->cgroup.parent)->path_length;

        path[start] = '/';
        memcpy(path + start + 1, entry->name, entry->path_length - start - 1);
    }
}

bool cgroup_path(const struct cgroup *cgroup, char *path, size_t size)
{
    const struct tree_entry *entry = entry_of(cgroup);

    if (!cgroup->parent || entry->path_length >= size)
        return text_format(path, size, "/") && !cgroup->parent;
    write_path(entry, path);
    path[entry->path_length] = '\0';
    return true;
}

void entry_file_path(const struct tree_entry *entry, int hierarchy, const char *file,
                     char path[static PATH_MAX])
{
    char *end = stpcpy(path, entry->tree->mounts.paths[hierarchy]);

    write_path(entry, end);
    end += entry->path_length;
    *end++ = '/';
    stpcpy(end, file);
}

int64_t cgroup_born_ns(const struct cgroup *cgroup)
{
    return entry_of(cgroup)->born_ns;
}

bool cgroup_is_accounted(const struct cgroup *cgroup)
{
    for (enum controller controller = 0; controller < CONTROLLER_COUNT; controller++)
        if (controller != CONTROLLER_CPUSET &&
            entry_hierarchy(entry_of(cgroup), controller) != NO_HIERARCHY)
            return true;
    return false;
}

static struct tree_entry *entry_new(struct cgroup_tree *tree, const char *name)
{
    size_t size = strlen(name) + 1;
    struct tree_entry *entry = mem_alloc(1, sizeof *entry + size);

    entry->cgroup.name = memcpy(entry->name, name, size);
    entry->tree = tree;
    entry->serial = tree->serials++;
    for (int hierarchy = 0; hierarchy < MAX_HIERARCHIES; hierarchy++)
        entry->directories[hierarchy].hierarchy = (uint8_t)hierarchy;
    entry_touch(entry);
    return entry;
}

struct tree_entry *entry_new_top(struct cgroup_tree *tree)
{
    struct tree_entry *top = entry_new(tree, "");

    top->announced = true;
    return top;
}

static struct tree_entry *new_child(struct tree_entry *parent, const char *name)
{
    struct cgroup_tree *tree = parent->tree;
    bool delegated = parent->cgroup.owner != 0;
    struct tree_entry *fence = parent->fence                 ? parent->fence
                               : parent->fences || delegated ? parent
                                                             : NULL;
    size_t path_length = parent->path_length + 1 + strlen(name);

    if (parent->depth >= CGROUP_MAX_DEPTH || path_length > CGROUP_MAX_PATH ||
        strlen(name) >= NAME_SIZE || tree->count >= CGROUP_MAX_TOTAL ||
        (delegated && tree->delegated_count >= CGROUP_MAX_DELEGATED) ||
        (fence && fence->fenced_count >= CGROUP_MAX_FENCED))
        return NULL;

    struct tree_entry *child = entry_new(tree, name);
    child->cgroup.parent = &parent->cgroup;
    child->cgroup.delegated = delegated;
    child->cgroup.owner = parent->cgroup.owner;
    child->depth = (uint8_t)(parent->depth + 1);
    child->path_length = (uint16_t)path_length;
    child->fence = fence;
    if (fence)
        fence->fenced_count++;
    tree->count++;
    tree->delegated_count += delegated;
    LIST_INSERT_HEAD(&parent->cgroup.children, &child->cgroup, siblings);
    mem_insert(child, &tree->by_name, compare_names);
    return child;
}

static void free_child(struct tree_entry *entry)
{
    struct cgroup_tree *tree = entry->tree;

    if (entry->announced)
        tree->observer.removed(tree->observer.context, &entry->cgroup);
    entry_enqueue(entry, NULL);
    if (entry->fence)
        entry->fence->fenced_count--;
    tree->count--;
    tree->delegated_count -= entry->cgroup.delegated;
    tree->left_out -= entry->left_out;
    tdelete(entry, &tree->by_name, compare_names);
    LIST_REMOVE(&entry->cgroup, siblings);
    meter_free(entry);
    free(entry->settings.cpu_list);
    free(entry);
}

static void renew(struct tree_entry *entry, int hierarchy, bool exists)
{
    entry->directories[hierarchy] =
        (struct directory){.hierarchy = (uint8_t)hierarchy, .exists = exists};
    entry->renewed |= (uint8_t)(1U << hierarchy);
    exits_unwatch(entry);
    meter_close_files(entry);
    entry_touch(entry);
}

struct tree_entry *entry_add(struct tree_entry *parent, const char *name, int hierarchy,
                             bool is_new)
{
    struct tree_entry *child = entry_of(cgroup_child(&parent->cgroup, name));

    if (!child && !(child = new_child(parent, name)))
        return NULL;
    if (!child->directories[hierarchy].exists) {
        renew(child, hierarchy, true);
        child->directories[hierarchy].born_pass = is_new ? parent->tree->pass : 0;
        entry_schedule(child, hierarchy);
    }
    return child;
}

void entry_forget(struct tree_entry *entry, int hierarchy)
{
    if (!entry->directories[hierarchy].exists)
        return;
    for (struct cgroup *child = LIST_FIRST(&entry->cgroup.children), *next; child; child = next) {
        next = LIST_NEXT(child, siblings);
        entry_forget(entry_of(child), hierarchy);
    }
    watch_remove(entry, hierarchy);
    renew(entry, hierarchy, false);
    for (int other = 0; other < MAX_HIERARCHIES; other++)
        if (entry->directories[other].exists)
            return;
    if (entry->cgroup.parent)
        free_child(entry);
}

void entry_enqueue(struct tree_entry *entry, struct entry_queue *queue)
{
    if (entry->queue_head)
        TAILQ_REMOVE(entry->queue_head, entry, queue);
    entry->queue_head = queue;
    if (queue)
        TAILQ_INSERT_TAIL(queue, entry, queue);
}

void entry_schedule(struct tree_entry *entry, int hierarchy)
{
    entry->directories[hierarchy].due = true;
    if (entry->queue_head != &entry->tree->queue)
        entry_enqueue(entry, &entry->tree->queue);
}

bool entry_inspect(struct tree_entry *entry, int hierarchy, struct stat *status)
{
    struct cgroup_tree *tree = entry->tree;
    char path[PATH_MAX];

    entry_file_path(entry, hierarchy, "", path);
    if (fstatat(tree->root->fd, path + strspn(path, "/"), status, 0) != 0)
        return false;
    /* In a captured machine or a user namespace, root's part is played by the top's owner. */
    if (entry == tree->top)
        tree->root_owners[hierarchy] = status->st_uid;
    else if (status->st_uid != 0 && status->st_uid != tree->root_owners[hierarchy])
        entry->cgroup.owner = status->st_uid;
    return true;
}

void entry_touch(struct tree_entry *entry)
{
    entry->settings_due = entry->populated_due = entry->usage_due = true;
}

bool entry_turn_in(const struct tree_entry *entry, uint32_t passes)
{
    return (entry->tree->pass + entry->serial) % passes == 0;
}
