#include "runtime/kubernetes_names.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "runtime/pattern.h"

#define MAX_ENTRIES 200000
/* A directory that changes twice within one tick of its file system's clock shows only the first.
 */
#define TICK_NS (20 * NS_PER_MS)

#define RANDOM_CHARACTERS "bcdfghjklmnpqrstvwxz2456789"
#define RANDOM_LENGTH 5
#define TEMPLATE_HASH_CHARACTERS "456789bcdf"
#define MAX_GENERATED_LENGTH 63

const char *const kubernetes_log_paths[LOG_DIRECTORIES] = {
    [POD_LOGS] = "/var/log/pods",
    [CONTAINER_LOGS] = "/var/log/containers",
};

/* "NAMESPACE_POD_UID" and "POD_NAMESPACE_CONTAINER-ID.log"; no part can hold a "_". */
void kubernetes_parse_entry(enum log_directory directory, const char *entry, struct catalog *names)
{
    char text[NAME_SIZE];

    if (!pattern_between(entry, "", directory == CONTAINER_LOGS ? ".log" : "", text))
        return;
    char *first = strchr(text, '_'), *last = strrchr(text, '_');
    if (first == last)
        return;
    *first = '/';
    *last++ = '\0';
    if (directory == POD_LOGS) {
        catalog_add(names, last, text);
        return;
    }
    char *dash = strrchr(last, '-');
    if (dash) {
        *dash = '\0';
        catalog_add(names, dash + 1, last);
    }
}

static bool settled(const struct stat *status)
{
    int64_t age_ns = clock_wall_ns() - status->st_ctim.tv_sec * NS_PER_S - status->st_ctim.tv_nsec;
    int64_t tick_ns = status->st_ctim.tv_nsec ? TICK_NS : NS_PER_S + TICK_NS;

    return age_ns > tick_ns || age_ns < -tick_ns;
}

static int read_entries(DIR *directory, struct log_listing *listing)
{
    for (size_t count = 0; count <= MAX_ENTRIES; count++) {
        errno = 0;
        const struct dirent *entry = readdir(directory);

        if (!entry)
            return errno;
        kubernetes_parse_entry(listing->directory, entry->d_name, &listing->names);
    }
    return EFBIG;
}

static int list(const struct sysroot *root, void *data)
{
    struct log_listing *listing = data;
    DIR *directory = file_list(root, "%s", kubernetes_log_paths[listing->directory]);
    struct stat status;

    if (!directory)
        return errno;
    int error = fstat(dirfd(directory), &status) == 0 ? 0 : errno;
    if (!error && lookup_version(&status) != listing->version) {
        listing->listed = true;
        listing->version = settled(&status) ? lookup_version(&status) : 0;
        error = read_entries(directory, listing);
    }
    closedir(directory);
    return error;
}

static void discard(void *data)
{
    catalog_clear(&((struct log_listing *)data)->names);
}

const struct question kubernetes_listing_question = {
    .answer = list,
    .size = sizeof(struct log_listing),
    .discard = discard,
};

/* Cuts the last dash and what follows, if that has only these characters and such a length. */
static bool strip(char *name, const char *characters, size_t shortest, size_t longest)
{
    char *dash = strrchr(name, '-');

    if (!dash || dash == name)
        return false;
    size_t length = strspn(dash + 1, characters);
    if (dash[1 + length] || length < shortest || length > longest)
        return false;
    *dash = '\0';
    return true;
}

/* A CronJob's minute, and an indexed Job's index after it. A short number alone is put back. */
static void strip_schedule(char *name)
{
    bool indexed = strip(name, DIGITS, 1, 5);

    if (!strip(name, DIGITS, 8, 10) && indexed)
        name[strlen(name)] = '-';
}

void kubernetes_strip_generated(char *name)
{
    size_t length = strlen(name);

    if (strip(name, RANDOM_CHARACTERS, RANDOM_LENGTH, RANDOM_LENGTH)) {
        if (!strip(name, TEMPLATE_HASH_CHARACTERS, 6, 10)) /* a Deployment's */
            strip_schedule(name);
    } else if (length == MAX_GENERATED_LENGTH &&
               pattern_only(name + length - RANDOM_LENGTH, RANDOM_CHARACTERS)) {
        /* The stem was cut to make room, in its hash or before it. */
        name[length - RANDOM_LENGTH] = '\0';
        if (!strip(name, TEMPLATE_HASH_CHARACTERS, 1, 10))
            strip(name, DIGITS, 1, 10);
    } else {
        strip(name, DIGITS, 1, 4); /* a StatefulSet's ordinal */
    }
}

/* The node's name is the host's in lower case, and either of them may have a domain. */
void kubernetes_strip_host(char *name, const char *host)
{
    size_t length = strcspn(host, ".");

    for (char *dash = strchr(name, '-'); dash && length; dash = strchr(dash + 1, '-')) {
        if (dash > name && strncasecmp(dash + 1, host, length) == 0 &&
            strchr(".", dash[1 + length])) {
            *dash = '\0';
            return;
        }
    }
}
