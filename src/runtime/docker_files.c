#include "runtime/docker_files.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

#define CONFIG_PATH "%s/containers/%s/config.v2.json"
#define MAX_FILE_BYTES (4 << 20)
/* Parsed, JSON can take 70 times its size. */
#define MAX_USERS_FILE_BYTES (256 << 10)

/* Closes the file. Docker replaces its files and never adds to them, so one read has it all. */
static int read_whole(int fd, uid_t user, const struct stat *status, char **text)
{
    size_t size = (size_t)status->st_size;
    int error = EFBIG;

    if (status->st_size <= (user ? MAX_USERS_FILE_BYTES : MAX_FILE_BYTES)) {
        *text = mem_alloc(size + 1, 1);
        error = read(fd, *text, size) < 0 ? errno : 0;
    }
    close(fd);
    return error;
}

static json_t *parse(const char *text, size_t length)
{
    return json_loadb(text, length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
}

static const char *string_at(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));

    return value ? value : "";
}

bool docker_parse_container(const char *text, size_t length, struct docker_names *names)
{
    json_t *container = parse(text, length);
    const json_t *labels = json_object_get(json_object_get(container, "Config"), "Labels");
    const char *project = string_at(labels, "com.docker.compose.project");
    const char *service = string_at(labels, "com.docker.compose.service");
    const char *name = string_at(container, "Name");

    *names = (struct docker_names){0};
    text_format(names->name, sizeof names->name, "%s", name + (*name == '/'));
    if (*project && *service)
        text_format(names->job, sizeof names->job, "%s/%s", project, service);
    json_decref(container);
    return names->name[0];
}

static int read_container(const struct sysroot *root, void *data)
{
    struct docker_container *container = data;
    struct stat status;
    char *text = NULL;
    int fd =
        lookup_open(root, container->root.user, CONFIG_PATH, container->root.path, container->id);

    if (fd < 0)
        return errno;
    int error = fstat(fd, &status) == 0 ? 0 : errno;
    if (error || lookup_version(&status) == container->version) {
        close(fd);
        return error;
    }
    error = read_whole(fd, container->root.user, &status, &text);
    if (!error && !docker_parse_container(text, (size_t)status.st_size, &container->names))
        error = EBADMSG;
    container->version = lookup_version(&status);
    free(text);
    return error;
}

static int read_versions(const struct sysroot *root, void *data)
{
    struct docker_survey *survey = data;
    int error = 0;

    for (size_t i = 0; i < survey->count; i++) {
        char path[PATH_MAX];
        struct stat status;

        text_format(path, sizeof path, "./" CONFIG_PATH, survey->root.path, survey->ids[i]);
        if (fstatat(root->fd, path, &status, 0) == 0)
            survey->versions[i] = lookup_version(&status);
        else if (errno != ENOENT)
            error = errno;
    }
    return error;
}

static bool find_home(const struct sysroot *root, uid_t user, char *home, size_t size)
{
    struct passwd entry, *found = NULL;
    char line[4096];

    if (root->live) {
        getpwuid_r(user, &entry, line, sizeof line, &found);
    } else {
        text_format(line, sizeof line, "%.4000s/etc/passwd", root->path);
        FILE *file = fopen(line, "re");
        if (!file)
            return false;
        while (fgetpwent_r(file, &entry, line, sizeof line, &found) == 0 && entry.pw_uid != user)
            continue;
        fclose(file);
    }
    return found && text_format(home, size, "%s", entry.pw_dir);
}

/* Takes the data root from a daemon.json, if it has one. */
static void read_daemon_json(int fd, struct docker_root *data_root)
{
    struct stat status = {0};
    char *text = NULL;

    fstat(fd, &status);
    if (read_whole(fd, data_root->user, &status, &text) == 0) {
        json_t *daemon = parse(text, (size_t)status.st_size);
        const char *path = string_at(daemon, "data-root");

        if (*path == '/')
            text_format(data_root->path, sizeof data_root->path, "%s", path);
        json_decref(daemon);
    }
    free(text);
}

static int find_root(const struct sysroot *root, void *data)
{
    struct docker_root *data_root = data;
    uid_t user = data_root->user;
    char home[CONFIG_TEXT_SIZE] = "";

    if (!data_root->path[0]) {
        if (user && !find_home(root, user, home, sizeof home))
            return ENOENT;
        text_format(data_root->path, sizeof data_root->path, "%s/%s/docker", home,
                    user ? ".local/share" : "var/lib");
        int fd =
            lookup_open(root, user, "%s/%s/docker/daemon.json", home, user ? ".config" : "etc");
        if (fd >= 0)
            read_daemon_json(fd, data_root);
        else if (lookup_was_short(errno))
            return errno;
    }
    /* One failure here saves one for each container. */
    char path[PATH_MAX];
    struct stat status;
    text_format(path, sizeof path, "./%s/containers/.", data_root->path);
    return fstatat(root->fd, path, &status, 0) == 0 ? 0 : errno;
}

const struct question docker_root_question = {
    .answer = find_root,
    .size = sizeof(struct docker_root),
};

const struct question docker_container_question = {
    .answer = read_container,
    .size = sizeof(struct docker_container),
};

const struct question docker_survey_question = {
    .answer = read_versions,
    .size = sizeof(struct docker_survey),
};
