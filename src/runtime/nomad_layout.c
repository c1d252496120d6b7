#include "runtime/nomad_layout.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"

#define MOUNTINFO_LIMIT ((size_t)8 << 20)

bool nomad_starts_with_id(const char *text)
{
    for (const char *shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"; *shape; shape++, text++)
        if (*shape == '-' ? *text != '-' : !isxdigit((unsigned char)*text))
            return false;
    return true;
}

static bool named(const struct cgroup *cgroup, const char *name)
{
    return cgroup && strcmp(cgroup->name, name) == 0;
}

/* Reads "<allocation><separator><task><suffix>". A task's name may hold dots, or the suffix. */
static bool claim_task(const char *text, char separator, const char *suffix, struct claim *claim)
{
    if (!nomad_starts_with_id(text) || text[NOMAD_ID_LENGTH] != separator)
        return false;
    const char *task = text + NOMAD_ID_LENGTH + 1;
    if (!text_ends_with(task, suffix) || strlen(task) == strlen(suffix))
        return false;
    claim->role = CLAIM_TASK;
    text_format(claim->alloc_id, sizeof claim->alloc_id, "%.*s", NOMAD_ID_LENGTH, text);
    text_format(claim->task_id, sizeof claim->task_id, "%.*s", (int)(strlen(task) - strlen(suffix)),
                task);
    return true;
}

static bool holds_v2_tasks(const struct cgroup *slice)
{
    if (named(slice, "share.slice") || named(slice, "reserve.slice"))
        slice = slice->parent;
    return named(slice, "nomad.slice");
}

/* Below the top, "nomad" is as likely to be a guest's name: there its "share" is the sign. */
static bool is_home(const struct cgroup *cgroup)
{
    return named(cgroup, "nomad.slice") || (named(cgroup, "nomad") && !cgroup->parent->parent) ||
           (named(cgroup, "share") && named(cgroup->parent, "nomad"));
}

void nomad_claim(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    if (alloc_id)
        return;
    if (is_home(cgroup))
        claim->role = CLAIM_HOME;
    else if (holds_v2_tasks(cgroup->parent))
        claim_task(cgroup->name, '.', ".scope", claim);
    else if (named(cgroup->parent, "nomad") && named(cgroup, "reserve"))
        claim->role = CLAIM_IGNORE;
    else if (named(cgroup->parent, "nomad"))
        claim_task(cgroup->name, '.', "", claim);
}

/* On v1 the cpuset at a task's own path is an empty decoy that lists every CPU. */
struct cgroup *nomad_cpuset_of(struct cgroup *cgroup)
{
    if (!named(cgroup->parent, "nomad"))
        return NULL;
    struct cgroup *pinned = cgroup_child(cgroup_child(cgroup->parent, "reserve"), cgroup->name);
    return pinned ? pinned : cgroup_child(cgroup->parent, "share");
}

struct mount {
    char device[32];
    char root[4096];
};

/* Finds the uppermost mount at a point. */
static bool find_mount(const char *mountinfo, const char *point, struct mount *found)
{
    bool any = false;

    for (const char *at = mountinfo; at && *at; at += strspn(at, "\n")) {
        size_t length = strcspn(at, "\n");
        char line[sizeof found->root], its_point[16];
        struct mount mount;

        text_format(line, sizeof line, "%.*s", (int)length, at);
        at += length;
        if (sscanf(line, "%*s %*s %31s %4095s %15s", mount.device, mount.root, its_point) == 3 &&
            strcmp(its_point, point) == 0) {
            *found = mount;
            any = true;
        }
    }
    return any;
}

bool nomad_claim_from_mounts(const char *mountinfo, struct claim *claim)
{
    struct mount local;
    int slashes = 0;

    if (!find_mount(mountinfo, "/local", &local))
        return false;
    text_unescape_octal(local.root);
    for (size_t i = strlen(local.root); i-- > 0;)
        if (local.root[i] == '/' && ++slashes == 3)
            return claim_task(local.root + i + 1, '/', "/local", claim);
    return false;
}

static bool has_hosts_root(const struct sysroot *root, const char *mountinfo)
{
    char *hosts_mountinfo = file_slurp(root, MOUNTINFO_LIMIT, NULL, "/proc/1/mountinfo");
    struct mount its, hosts;
    bool same = find_mount(mountinfo, "/", &its) && find_mount(hosts_mountinfo, "/", &hosts) &&
                strcmp(its.device, hosts.device) == 0 && strcmp(its.root, hosts.root) == 0;

    free(hosts_mountinfo);
    return same;
}

struct inquiry {
    pid_t pids[4];
    size_t pid_count;
    enum adoption answer;
    struct claim claim;
};

static enum adoption ask_process(const struct sysroot *root, pid_t pid, struct claim *claim)
{
    char command[32];

    /* Read first, so that the mounts are those of the program that it names, or later ones. */
    file_read(root, command, sizeof command, "/proc/%d/comm", pid);
    char *mountinfo = file_slurp(root, MOUNTINFO_LIMIT, NULL, "/proc/%d/mountinfo", pid);
    enum adoption answer = ADOPTION_NO;

    if (nomad_claim_from_mounts(mountinfo, claim)) {
        answer = ADOPTION_YES;
    } else if (strcmp(command, "pause") == 0) {
        /* It only holds a group's network. As a task, its lack of limits would hide the others'. */
        claim->role = CLAIM_IGNORE;
        answer = ADOPTION_YES;
    } else if (!mountinfo || !*mountinfo || text_after(command, "runc:[") ||
               has_hosts_root(root, mountinfo)) {
        /* The process has gone, or has yet to enter the container's root. */
        answer = ADOPTION_LATER;
    }
    free(mountinfo);
    return answer;
}

static int inquire(const struct sysroot *root, void *data)
{
    struct inquiry *inquiry = data;
    unsigned long shortages = file_shortages();

    for (size_t i = 0; i < inquiry->pid_count && inquiry->answer != ADOPTION_YES; i++) {
        enum adoption answer = ask_process(root, inquiry->pids[i], &inquiry->claim);

        if (answer != ADOPTION_LATER)
            inquiry->answer = answer;
    }
    return file_shortages() != shortages ? ENOMEM : 0;
}

enum adoption nomad_adopt(struct lookup *lookup, struct cgroup *container, struct claim *claim)
{
    static const struct question question = {inquire, sizeof(struct inquiry), NULL};
    struct inquiry inquiry = {.answer = ADOPTION_LATER};

    inquiry.pid_count = cgroup_processes(container, inquiry.pids, LENGTH(inquiry.pids));
    if (!inquiry.pid_count || lookup_ask(lookup, 0, &question, &inquiry) != 0)
        return ADOPTION_LATER;
    if (inquiry.answer == ADOPTION_YES)
        *claim = inquiry.claim;
    return inquiry.answer;
}
