#include "runtime/lookup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/errand.h"
#include "base/figure.h"
#include "base/memory.h"

/* Root's, then users'. A healthy answer takes under a millisecond; the rest is for a busy node. */
static const struct allowance {
    int64_t patience_ns, budget_ns;
} allowances[] = {
    {500 * NS_PER_MS, 3 * NS_PER_S},
    {250 * NS_PER_MS, 250 * NS_PER_MS},
};

/* It has its own copy of the root, as an errand that hangs may outlive the original. */
struct parcel {
    struct sysroot root;
    const struct question *question;
    int error;
    max_align_t data[];
};

struct lane {
    struct errand *errand;
    struct parcel *overdue; /* as it was sent, while its answer has not been collected */
    int64_t spent_ns;
};

struct lookup {
    const struct sysroot *root;
    struct lane lanes[LENGTH(allowances)];
};

static size_t parcel_size(const struct question *question)
{
    return sizeof(struct parcel) + question->size;
}

static void deliver(void *data)
{
    struct parcel *parcel = data;

    parcel->error = parcel->question->answer(&parcel->root, parcel->data);
}

/* Takes the overdue parcel off the lane, with its answer, if that has come. */
static struct parcel *collect(struct lane *lane, int64_t patience_ns)
{
    struct parcel *parcel = lane->overdue;

    if (!parcel || !errand_collect(lane->errand, parcel, patience_ns))
        return NULL;
    lane->overdue = NULL;
    return parcel;
}

static void discard(struct parcel *parcel)
{
    if (parcel && parcel->question->discard)
        parcel->question->discard(parcel->data);
    free(parcel);
}

struct lookup *lookup_new(const struct sysroot *root)
{
    struct lookup *lookup = mem_alloc(1, sizeof *lookup);

    lookup->root = root;
    for (size_t i = 0; i < LENGTH(lookup->lanes); i++)
        lookup->lanes[i].errand = errand_new();
    return lookup;
}

void lookup_free(struct lookup *lookup)
{
    for (size_t i = 0; i < LENGTH(lookup->lanes); i++) {
        discard(collect(&lookup->lanes[i], 0));
        free(lookup->lanes[i].overdue);
        errand_free(lookup->lanes[i].errand);
    }
    free(lookup);
}

void lookup_renew(struct lookup *lookup)
{
    for (size_t i = 0; i < LENGTH(lookup->lanes); i++)
        lookup->lanes[i].spent_ns = 0;
}

static bool dispatch(struct lane *lane, const struct sysroot *root, const struct question *question,
                     const void *data)
{
    struct parcel *parcel = mem_alloc(1, parcel_size(question));

    parcel->root = *root;
    parcel->question = question;
    memcpy(parcel->data, data, question->size);
    if (!errand_start(lane->errand, deliver, parcel, parcel_size(question))) {
        free(parcel);
        return false;
    }
    lane->overdue = parcel;
    return true;
}

int lookup_ask(struct lookup *lookup, uid_t user, const struct question *question, void *data)
{
    const struct allowance *allowance = &allowances[user != 0];
    struct lane *lane = &lookup->lanes[user != 0];
    bool repeated = lane->overdue && lane->overdue->question == question &&
                    memcmp(lane->overdue->data, data, question->size) == 0;
    struct parcel *parcel = collect(lane, 0);

    if (!repeated && !lane->overdue) {
        int64_t start_ns = clock_now_ns();

        discard(parcel);
        if (lane->spent_ns >= allowance->budget_ns || !dispatch(lane, lookup->root, question, data))
            return EAGAIN;
        parcel = collect(lane, allowance->patience_ns);
        lane->spent_ns += clock_now_ns() - start_ns;
    }
    if (!parcel)
        return ETIMEDOUT;
    int error = parcel->error;
    memcpy(data, parcel->data, question->size);
    free(parcel);
    return error;
}

uid_t lookup_user(const struct cgroup *cgroup)
{
    return cgroup && cgroup->delegated ? cgroup->parent->owner : 0;
}

/* The file is looked at before it is opened: a user's link could lead to a device, or to a secret.
 */
int lookup_open(const struct sysroot *root, uid_t user, const char *format, ...)
{
    char path[PATH_MAX];
    struct stat status;
    va_list arguments;
    int fd = -1;

    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    int handle = openat(root->fd, path + strspn(path, "/"), O_PATH | O_CLOEXEC);
    if (handle < 0)
        return -1;
    errno = EINVAL;
    if (fstat(handle, &status) == 0 && S_ISREG(status.st_mode) &&
        (!user || status.st_uid == user)) {
        text_format(path, sizeof path, "/proc/self/fd/%d", handle);
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* or a lease would hold it */
    }
    int error = errno;
    close(handle);
    errno = error;
    return fd;
}

uint64_t lookup_version(const struct stat *status)
{
    uint64_t changed_ns =
        (uint64_t)status->st_ctim.tv_sec * NS_PER_S + (uint64_t)status->st_ctim.tv_nsec;

    return (changed_ns + status->st_ino * UINT64_C(1000003) + (uint64_t)status->st_size) << 1 | 1;
}

bool lookup_was_short(int error)
{
    return error == EAGAIN || error == EMFILE || error == ENFILE || error == ENOMEM;
}

void lookup_report(const struct runtime_context *context, enum source_id source, int error,
                   const char *place, const char *advice)
{
    if (!error) {
        source_report(context->sources, source, SOURCE_OK, "names from %s", place);
        return;
    }
    if (error == EACCES || error == EPERM)
        advice = READ_NAMES_FIX;
    else if (error == ETIMEDOUT)
        advice = "a read of it hangs; names follow when it returns";
    source_report(context->sources, source, SOURCE_UNAVAILABLE, "no names from %.90s: %s; %s",
                  place, strerror(error), advice);
}

void *lookup_state_open(const struct runtime_context *context)
{
    return lookup_new(context->root);
}

void lookup_state_close(void *state)
{
    lookup_free(state);
}

bool lookup_state_refresh(const struct runtime_context *context, size_t allocs, size_t homes)
{
    (void)allocs;
    (void)homes;
    lookup_renew(context->state);
    return false;
}
