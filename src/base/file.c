#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

static _Thread_local unsigned long shortages;

unsigned long file_shortages(void)
{
    return shortages;
}

static void note_failure(void)
{
    if (errno == EMFILE || errno == ENFILE || errno == ENOMEM)
        shortages++;
}

static void close_keeping_errno(int fd)
{
    int saved_errno = errno;

    close(fd);
    errno = saved_errno;
}

bool sysroot_open(struct sysroot *root, const char *directory)
{
    *root = (struct sysroot){.fd = -1, .live = !directory};
    if (directory && !realpath(directory, root->path))
        return false;
    root->fd = open(directory ? root->path : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    return root->fd >= 0;
}

void sysroot_close(struct sysroot *root)
{
    close(root->fd);
    root->fd = -1;
}

__attribute__((format(printf, 2, 0))) static int open_below(const struct sysroot *root,
                                                            const char *format, va_list arguments)
{
    char path[PATH_MAX];

    if (vsnprintf(path, sizeof path, format, arguments) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const char *relative = path + strspn(path, "/");
    int fd =
        openat(root->fd, *relative ? relative : ".", O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        note_failure();
    return fd;
}

#define OPEN_FROM_ARGUMENTS(fd, root, format)                                                      \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (fd) = open_below(root, format, arguments);                                                \
        va_end(arguments);                                                                         \
    } while (0)

/* Reads until the buffer is full or the file ends. */
static ssize_t fill(int fd, char *buffer, size_t size)
{
    size_t used = 0;

    while (used < size) {
        ssize_t got = read(fd, buffer + used, size - used);

        if (got < 0) {
            note_failure();
            return -1;
        }
        if (got == 0)
            break;
        used += (size_t)got;
    }
    return (ssize_t)used;
}

static ssize_t read_and_close(int fd, char *text, size_t size)
{
    text[0] = '\0';
    if (fd < 0)
        return -1;
    ssize_t length = fill(fd, text, size - 1);
    close_keeping_errno(fd);
    if (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    return length;
}

int file_open(const struct sysroot *root, const char *format, ...)
{
    int fd;

    OPEN_FROM_ARGUMENTS(fd, root, format);
    return fd;
}

DIR *file_list(const struct sysroot *root, const char *format, ...)
{
    int fd;

    OPEN_FROM_ARGUMENTS(fd, root, format);
    if (fd < 0)
        return NULL;
    DIR *listing = fdopendir(fd);
    if (!listing) {
        note_failure();
        close_keeping_errno(fd);
    }
    return listing;
}

ssize_t file_read(const struct sysroot *root, char *text, size_t size, const char *format, ...)
{
    int fd;

    OPEN_FROM_ARGUMENTS(fd, root, format);
    return read_and_close(fd, text, size);
}

bool file_read_u64(const struct sysroot *root, uint64_t *value, const char *format, ...)
{
    char text[64];
    int fd;

    OPEN_FROM_ARGUMENTS(fd, root, format);
    if (read_and_close(fd, text, sizeof text) < 0)
        return false;
    if (!text_u64(text, value)) {
        errno = EINVAL;
        return false;
    }
    return true;
}

char *file_slurp(const struct sysroot *root, size_t limit, size_t *length, const char *format, ...)
{
    char *text = NULL;
    size_t used = 0;
    int fd;

    OPEN_FROM_ARGUMENTS(fd, root, format);
    if (fd < 0)
        return NULL;
    for (size_t size = 4096;; size = size > limit / 2 ? limit + 1 : size * 2) {
        text = mem_resize(text, size + 1, 1);
        ssize_t got = fill(fd, text + used, size - used);

        if (got < 0)
            break;
        used += (size_t)got;
        if (used > limit) {
            errno = EFBIG;
            break;
        }
        if (used < size) {
            close(fd);
            text[used] = '\0';
            if (length)
                *length = used;
            return text;
        }
    }
    close_keeping_errno(fd);
    free(text);
    return NULL;
}
