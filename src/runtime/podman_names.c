#include "runtime/podman_names.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/figure.h"
#include "runtime/pattern.h"

#define MAX_ANCESTORS 32
#define MAX_STORE_BYTES ((off_t)256 << 20)
#define MAX_USERS_STORE_BYTES ((off_t)16 << 20)
#define PIECE_BYTES 65536
#define RECORD_START "{\"id\":\""
#define RECORD_HEAD_BYTES 512 /* enough for its id and its name */

bool podman_parse_conmon(const struct command *command, struct podman_container *container)
{
    const char *id = command_option(command, "-c", NULL);
    const char *name = command_option(command, "-n", NULL);
    const char *bundle = command_option(command, "-b", NULL);
    char middle[NAME_SIZE];

    if (!strstr(command_program(command), "conmon") || !id || !name ||
        strcmp(id, container->id) != 0)
        return false;
    text_format(container->name, sizeof container->name, "%s", name);

    /* The bundle is STORE/DRIVER-containers/ID/userdata, or for "podman exec" lies below that. */
    text_format(middle, sizeof middle, "-containers/%s/", id);
    const char *found = bundle ? strstr(bundle, middle) : NULL;
    const char *end = found ? memrchr(bundle, '/', (size_t)(found - bundle)) : NULL;
    if (end)
        text_format(container->store, sizeof container->store, "%.*s", (int)(end - bundle), bundle);
    return true;
}

static int is_inside(const struct sysroot *root, pid_t pid, const char *id, bool *inside)
{
    static const char *const prefixes[] = {"/libpod-", "/libpod-payload-"};
    char *cgroups = file_slurp(root, PIECE_BYTES, NULL, "/proc/%d/cgroup", pid);
    char name[NAME_SIZE];

    if (!cgroups)
        return errno;
    *inside = false;
    for (size_t i = 0; i < LENGTH(prefixes); i++) {
        text_format(name, sizeof name, "%s%s", prefixes[i], id);
        *inside |= strstr(cgroups, name) != NULL;
    }
    free(cgroups);
    return 0;
}

/*
 * Any process may call itself conmon. The real one is the first ancestor outside the container,
 * and is the container's owner's.
 */
static int read_conmon(const struct sysroot *root, void *data)
{
    struct podman_container *container = data;
    struct process_status status;
    struct command command;
    pid_t pid = container->pid;
    bool inside = true;
    int error = command_status(root, pid, &status);

    for (int level = 0; !error && inside && level < MAX_ANCESTORS; level++) {
        pid = status.parent;
        error = command_status(root, pid, &status);
        if (!error)
            error = is_inside(root, pid, container->id, &inside);
    }
    if (error)
        return error;
    if (inside || status.user != container->user)
        return ESRCH;
    error = command_read(root, pid, &command);
    if (!error && !podman_parse_conmon(&command, container))
        error = ESRCH;
    free(command.text);
    return error;
}

/*
 * Both of Podman's databases hold a pod as JSON that starts with its id and its name, and a pod
 * can't be renamed, so a stale page does no harm. Inside a JSON string the quotes would be escaped.
 */
void podman_parse_store(const char *bytes, size_t size, struct catalog *names)
{
    const char *end = bytes + size, *record = bytes;

    while ((record = memmem(record, (size_t)(end - record), RECORD_START, strlen(RECORD_START)))) {
        char head[RECORD_HEAD_BYTES];

        record += strlen(RECORD_START);
        size_t left = (size_t)(end - record), length = left < sizeof head ? left : sizeof head - 1;
        memcpy(head, record, length);
        head[length] = '\0';
        if (strspn(head, HEX_DIGITS) != CONTAINER_ID_LENGTH)
            continue;
        const char *name = text_after(head + CONTAINER_ID_LENGTH, "\",\"name\":\"");
        char *quote = name ? strchr(name, '"') : NULL;
        if (quote) {
            head[CONTAINER_ID_LENGTH] = *quote = '\0';
            catalog_add(names, head, name);
        }
    }
}

static int scan(int fd, off_t limit, struct catalog *names)
{
    char piece[PIECE_BYTES];

    for (off_t offset = 0; offset < limit; offset += PIECE_BYTES - RECORD_HEAD_BYTES) {
        ssize_t got = pread(fd, piece, sizeof piece, offset);

        if (got < 0)
            return errno;
        podman_parse_store(piece, (size_t)got, names);
        if (got < PIECE_BYTES)
            return 0;
    }
    return EFBIG;
}

static int read_store(const struct sysroot *root, void *data)
{
    static const char *const databases[] = {"db.sql", "libpod/bolt_state.db"};
    struct podman_store *store = data;
    int error = ENOENT;

    for (size_t i = 0; i < LENGTH(databases); i++) {
        int fd = lookup_open(root, store->user, "%s/%s", store->path, databases[i]);

        if (fd >= 0) {
            error = scan(fd, store->user ? MAX_USERS_STORE_BYTES : MAX_STORE_BYTES, &store->names);
            close(fd);
        } else if (error == ENOENT) {
            error = errno;
        }
    }
    return error;
}

static void discard_store(void *data)
{
    catalog_clear(&((struct podman_store *)data)->names);
}

const struct question podman_container_question = {
    .answer = read_conmon,
    .size = sizeof(struct podman_container),
};

const struct question podman_store_question = {
    .answer = read_store,
    .size = sizeof(struct podman_store),
    .discard = discard_store,
};
