#include "node/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/errand.h"
#include "base/figure.h"
#include "base/memory.h"

/* A path's first answer is worth a wait. After that, a late one is picked up by the next sample. */
#define FIRST_PATIENCE_NS (200 * NS_PER_MS)
#define PATIENCE_NS (5 * NS_PER_MS)
/* The last answer is served until the next has been awaited for this long. */
#define GRACE_NS (3 * NS_PER_S)

struct query {
    statvfs_fn *call;
    char path[PATH_MAX + CONFIG_TEXT_SIZE];
    bool must_be_mounted;
    enum {
        ANSWER_NONE,
        ANSWER_FIGURES,
        ANSWER_ERROR,
        ANSWER_NOT_MOUNTED
    } answer;
    int error;
    double total_mib, used_mib;
};

struct disk {
    const struct sysroot *root;
    struct sources *sources;
    struct errand *errand;
    char path[CONFIG_TEXT_SIZE];
    struct query query; /* with the last answer */
    bool running;
    int64_t started_ns;
};

static bool is_mount_point(const char *path)
{
    char parent_path[PATH_MAX];
    struct stat self;
    struct stat parent;

    return text_format(parent_path, sizeof parent_path, "%s/..", path) && stat(path, &self) == 0 &&
           stat(parent_path, &parent) == 0 &&
           (self.st_dev != parent.st_dev || self.st_ino == parent.st_ino);
}

static void ask(void *data)
{
    struct query *query = data;
    struct statvfs result;

    if (query->must_be_mounted && !is_mount_point(query->path)) {
        query->answer = ANSWER_NOT_MOUNTED;
    } else if (query->call(query->path, &result) != 0) {
        query->answer = ANSWER_ERROR;
        query->error = errno;
    } else {
        double mib_per_block = (double)result.f_frsize / BYTES_PER_MIB;

        query->answer = ANSWER_FIGURES;
        query->total_mib = floor((double)result.f_blocks * mib_per_block);
        query->used_mib =
            at_least((double)result.f_blocks - (double)result.f_bfree, 0) * mib_per_block;
    }
}

struct disk *disk_new(const struct sysroot *root, struct sources *sources, statvfs_fn *call)
{
    struct disk *disk = mem_alloc(1, sizeof *disk);

    disk->root = root;
    disk->sources = sources;
    disk->query.call = call;
    return disk;
}

void disk_free(struct disk *disk)
{
    if (disk->errand)
        errand_free(disk->errand);
    free(disk);
}

/* The old path's call may be stuck, so a new path gets a new errand. */
static void change_path(struct disk *disk, const char *path)
{
    if (disk->errand)
        errand_free(disk->errand);
    disk->errand = errand_new();
    disk->running = false;
    disk->query.answer = ANSWER_NONE;
    /* The disk that a capture is kept on is not the captured machine's. */
    disk->query.must_be_mounted = !disk->root->live && strcmp(path, "/") == 0;
    text_format(disk->path, sizeof disk->path, "%s", path);
    text_format(disk->query.path, sizeof disk->query.path, "%s%s%s", disk->root->path,
                disk->root->live ? "" : "/", path);
}

static void refresh(struct disk *disk, int64_t patience_ns, int64_t now_ns)
{
    if (disk->running && !errand_collect(disk->errand, &disk->query, 0))
        return;
    disk->started_ns = now_ns;
    disk->running = errand_start(disk->errand, ask, &disk->query, sizeof disk->query);
    if (!disk->running) {
        disk->query.answer = ANSWER_ERROR;
        disk->query.error = EAGAIN;
    } else if (errand_collect(disk->errand, &disk->query, patience_ns)) {
        disk->running = false;
    }
}

static void report(const struct disk *disk)
{
    enum source_state trouble = strcmp(disk->path, "/") == 0 ? SOURCE_UNAVAILABLE : SOURCE_FAILED;
    char reason[128];

    switch (disk->query.answer) {
    case ANSWER_FIGURES:
        source_report(disk->sources, SOURCE_DISK, SOURCE_OK, "the filesystem of %s", disk->path);
        break;
    case ANSWER_NOT_MOUNTED:
        source_report(disk->sources, SOURCE_DISK, SOURCE_UNUSED,
                      "a captured machine has no disk; set total-disk or disk-path in [node]");
        break;
    case ANSWER_ERROR:
        source_report(disk->sources, SOURCE_DISK, trouble,
                      "cannot measure %.120s (%s); set disk-path in [node] to a directory that "
                      "this user can reach",
                      disk->path, strerror_r(disk->query.error, reason, sizeof reason));
        break;
    case ANSWER_NONE:
        source_report(disk->sources, SOURCE_DISK, trouble,
                      "%.120s does not answer; repair its mount, or change disk-path in [node]",
                      disk->path);
        break;
    }
}

struct node_resource disk_sample(struct disk *disk, const char *path, int64_t now_ns)
{
    bool new_path = !disk->errand || strcmp(path, disk->path) != 0;

    if (new_path)
        change_path(disk, path);
    refresh(disk, new_path ? FIRST_PATIENCE_NS : PATIENCE_NS, now_ns);
    if (disk->running && now_ns - disk->started_ns >= GRACE_NS)
        disk->query.answer = ANSWER_NONE;
    report(disk);
    if (disk->query.answer != ANSWER_FIGURES)
        return (struct node_resource){UNKNOWN, UNKNOWN, UNKNOWN};
    return (struct node_resource){disk->query.total_mib, UNKNOWN, disk->query.used_mib};
}
