#include "layouts.h"

#include <string.h>
#include <unistd.h>

void layout_path(struct tree *tree, const char *path)
{
    char above[PATH_MAX];

    text_format(above, sizeof above, "%s/", path);
    for (char *slash = strchr(above + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const char *file =
            fmt("sys/fs/cgroup/%s%s/cpu.stat", tree->layout == LAYOUT_V2 ? "" : "cpu", above);
        if (faccessat(tree->scratch->root.fd, file, F_OK, 0) != 0)
            tree_put(tree, above, .cpu_us = 0);
        *slash = '/';
    }
}

void layout_process(struct tree *tree, int pid, int parent, uid_t user, const char *cgroup,
                    const char *words)
{
    char line[1024];

    text_format(line, sizeof line, "%s|", words);
    size_t length = strlen(line);
    for (size_t i = 0; i < length; i++)
        line[i] = (char)(line[i] == '|' ? '\0' : line[i]);
    scratch_write(tree->scratch, fmt("/proc/%d/cgroup", pid), "0::%s\n", cgroup);
    scratch_write_bytes(tree->scratch, fmt("/proc/%d/cmdline", pid), line, length);
    scratch_write(tree->scratch, fmt("/proc/%d/status", pid),
                  "Name:\tx\nPid:\t%d\nPPid:\t%d\nUid:\t%u\t0\t0\t0\n", pid, parent, user);
}

void layout_docker(struct tree *tree, const char *data_root, const char *id, const char *name)
{
    scratch_write(tree->scratch, fmt("%s/containers/%s/config.v2.json", data_root, id),
                  "{\"Config\":{\"Env\":[\"Name=/no\"],\"Labels\":null},\"Name\":\"/%s\"}", name);
}

void layout_conmon(struct tree *tree, const char *cgroup, int pid, uid_t user, const char *id,
                   const char *name)
{
    layout_process(tree, pid, pid + 1, user, cgroup, "sleep|3600");
    layout_process(
        tree, pid + 1, 1, user, fmt("/machine.slice/libpod-conmon-%s.scope", id),
        fmt("/usr/bin/conmon|-c|%s|-b|/store/vfs-containers/%s/userdata|-n|%s", id, id, name));
}

void layout_give(struct tree *tree, const char *path)
{
    if (fchownat(tree->scratch->root.fd, path + 1, 1000, 1000, 0) != 0 && geteuid() != 0)
        skip();
}

const char *layout_job(const struct tree *tree, const char *alloc)
{
    gauge_t index = tree_row(tree, TABLE_ALLOC, alloc)->job_index;

    for (size_t i = 0; i < tree_count(tree, TABLE_JOB); i++) {
        const struct workload_row *job = rows_at(&tree->snapshot->tables[TABLE_JOB], i);

        if (job->index.first == index)
            return job->name;
    }
    return "no job";
}

void assert_source(struct tree *tree, enum source_id id, enum source_state state,
                   const char *in_detail)
{
    struct source source = source_get(&tree->scratch->sources, id);

    if (source.state != state || !strstr(source.detail, in_detail))
        fail_msg("%s is in state %d: %s", source_names[id], source.state, source.detail);
}
