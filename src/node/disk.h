/* The size and use of a filesystem, which may be a network mount that never answers. */
#pragma once

#include <sys/statvfs.h>

#include "node/node.h"

struct disk;
typedef int statvfs_fn(const char *path, struct statvfs *result);

/* The sysroot and the sources outlive the disk. It reports SOURCE_DISK. */
struct disk *disk_new(const struct sysroot *root, struct sources *sources, statvfs_fn *call);
void disk_free(struct disk *disk);

/* The total and what is used, in MiB. */
struct node_resource disk_sample(struct disk *disk, const char *path, int64_t now_ns);
