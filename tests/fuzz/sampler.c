/*
 * The whole sampler over a generated machine, which reaches the readers that take no buffer. The
 * first byte picks the cgroup layout, and each line then changes the machine:
 *
 *   +CGROUP N     makes or rewrites a cgroup, which has used N microseconds and holds process 7
 *   -CGROUP       removes it
 *   /FILE TEXT    writes a file; in the text "|" is a zero byte and ";" a newline
 *   SECONDS       takes a sample, that much later
 */
#include "fuzz.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../lib/tree.h"

#define MAX_LINES 24
#define MAX_DEPTH 10

static const enum table_id workload_tables[] = {TABLE_ALLOC, TABLE_TASK, TABLE_JOB,
                                                TABLE_NAMESPACE};

static const struct workload_row *find_row(const struct rows *rows, struct row_index index)
{
    for (size_t i = 0; i < rows->count; i++)
        if (row_index_compare(rows_at(rows, i), &index) == 0)
            return rows_at(rows, i);
    return NULL;
}

static void check_order(const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct row_index *index = rows_at(rows, i);

        REQUIRE(index->first >= 1 && (index->first | index->second) <= INT32_MAX);
        REQUIRE(i == 0 || row_index_compare(rows_at(rows, i - 1), index) < 0);
    }
}

static bool held(count_t before, count_t now)
{
    return before == COUNT_ABSENT || now >= before;
}

static void check_counters(const struct usage *before, const struct usage *now)
{
    REQUIRE(held(before->cpu_time_us, now->cpu_time_us));
    REQUIRE(held(before->cpu_user_time_us, now->cpu_user_time_us));
    REQUIRE(held(before->cpu_mhz_seconds, now->cpu_mhz_seconds));
    REQUIRE(held(before->cpu_periods, now->cpu_periods));
    REQUIRE(held(before->cpu_wait_time_us, now->cpu_wait_time_us));
    REQUIRE(held(before->mem_oom_kills, now->mem_oom_kills));
}

static void check_workload(const struct snapshot *before, const struct snapshot *now,
                           enum table_id table, size_t position)
{
    const struct rows *rows = &now->tables[table];
    const struct workload_row *row = rows_at(rows, position);
    const struct workload_row *old = before ? find_row(&before->tables[table], row->index) : NULL;

    REQUIRE(row->name[0] && is_printable(row->name));
    for (size_t i = 0; i < position; i++)
        REQUIRE(strcmp(row->name, ((const struct workload_row *)rows_at(rows, i))->name) != 0);
    if (table == TABLE_TASK)
        REQUIRE(find_row(&now->tables[TABLE_ALLOC], (struct row_index){row->index.first, 0}));
    if (table == TABLE_ALLOC)
        REQUIRE(find_row(&now->tables[TABLE_JOB], (struct row_index){row->job_index, 0}));
    REQUIRE(!(gauge_value(row->usage.cpu_node_percent) > 100));
    REQUIRE(!(gauge_value(row->usage.cpu_throttled_percent) > 100));
    if (old && old->discontinuity_ns == row->discontinuity_ns)
        check_counters(&old->usage, &row->usage);
}

static void sample(struct tree *tree, double seconds)
{
    const struct snapshot *before = tree->snapshot;

    tree->snapshot = NULL;
    const struct snapshot *now = tree_sample(tree, seconds);
    REQUIRE(now);
    for (enum table_id table = 0; table < TABLE_COUNT; table++)
        check_order(&now->tables[table]);
    for (size_t i = 0; i < LENGTH(workload_tables); i++)
        for (size_t at = 0; at < tree_count(tree, workload_tables[i]); at++)
            check_workload(before, now, workload_tables[i], at);
    snapshot_release(before);
}

/* Nothing may lead out of the scratch directory, or replace the list of mounts. */
static bool is_tame(const char *line)
{
    size_t depth = 0;

    for (const char *slash = line; (slash = strchr(slash, '/')); slash++)
        depth++;
    return depth <= MAX_DEPTH && !strstr(line, "..") && !strstr(line, "self");
}

/* Unlike the tests' own, this does nothing where a path is too long, or a file is in its way. */
static void write_file(int root, char *path, char *text)
{
    size_t length = strlen(text);

    path += strspn(path, "/");
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdirat(root, path, 0755);
    }
    for (size_t i = 0; i < length; i++)
        if (text[i] == '|' || text[i] == ';')
            text[i] = text[i] == '|' ? '\0' : '\n';
    int fd = openat(root, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (fd >= 0) {
        REQUIRE(write(fd, text, length) == (ssize_t)length);
        close(fd);
    }
}

static void put_cgroup(struct tree *tree, const char *cgroup, uint64_t used)
{
    char path[PATH_MAX], text[128];

    text_format(path, sizeof path, "sys/fs/cgroup/%s/%s/%s",
                tree->layout == LAYOUT_V2 ? "" : "cpuacct", cgroup,
                tree->layout == LAYOUT_V2 ? "cpu.stat" : "cpuacct.usage");
    text_format(text, sizeof text, tree->layout == LAYOUT_V2 ? "usage_usec %ju;" : "%ju000;",
                (uintmax_t)used);
    write_file(tree->scratch->root.fd, path, text);
    text_format(path, sizeof path, "sys/fs/cgroup/%s/%s/cgroup.procs",
                tree->layout == LAYOUT_V2 ? "" : "cpu", cgroup);
    write_file(tree->scratch->root.fd, path, (char[]){"7;"});
}

static void follow(struct tree *tree, char *line)
{
    char *word = strsep(&line, " ");
    uint64_t number = 0;

    text_u64(line ? line : word, &number);
    if (*word == '+')
        put_cgroup(tree, word + 1, number);
    else if (*word == '-' && !strstr(word, "/.") && word[1] != '.' &&
             word[1 + strspn(word + 1, "/")])
        tree_remove(tree, word + 1);
    else if (*word == '/' && line)
        write_file(tree->scratch->root.fd, word, line);
    else if (number)
        sample(tree, (double)(number % 1000));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_copy(data, size), *rest = text, *line;
    void *tree;

    REQUIRE(tree_setup(&tree) == 0);
    tree_begin(tree, (enum layout)((unsigned char)*text % (LAYOUT_V2 + 1)), 2, 2000);
    for (int count = 0; count < MAX_LINES && (line = strsep(&rest, "\n")); count++)
        if (count && is_tame(line))
            follow(tree, line);
    sample(tree, 1);
    tree_teardown(&tree);
    free(text);
    return 0;
}
