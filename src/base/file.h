/*
 * Reading the machine's files. Paths are written as on a live system ("/proc/stat") and are opened
 * below a sysroot, which is "/" or a captured machine. On failure errno says why.
 */
#pragma once

#include <dirent.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/log.h"

struct sysroot {
    int fd;
    bool live;           /* this machine, so CPUID and the local APIs may be asked */
    char path[PATH_MAX]; /* to put before a path for calls that take no descriptor; "" if live */
};

/* A NULL directory is this machine. */
bool sysroot_open(struct sysroot *root, const char *directory);
void sysroot_close(struct sysroot *root);

/* Read-only, and never waiting for a FIFO's writer. */
PRINTF_LIKE(2) int file_open(const struct sysroot *root, const char *format, ...);
PRINTF_LIKE(2) DIR *file_list(const struct sysroot *root, const char *format, ...);

/*
 * As much of the file as fits, terminated, without its last newline. Returns the length or -1.
 */
PRINTF_LIKE(4)
ssize_t file_read(const struct sysroot *root, char *text, size_t size, const char *format, ...);

PRINTF_LIKE(3)
bool file_read_u64(const struct sysroot *root, uint64_t *value, const char *format, ...);

/*
 * The whole file, terminated, for the caller to free; NULL with EFBIG if it is longer than the
 * limit. The length pointer may be NULL.
 */
PRINTF_LIKE(4)
char *file_slurp(const struct sysroot *root, size_t limit, size_t *length, const char *format, ...);

/*
 * How many of this thread's calls have failed for want of descriptors or memory. If it grew during
 * some work, a missing file proved nothing: keep what was known, and try again later.
 */
unsigned long file_shortages(void);
