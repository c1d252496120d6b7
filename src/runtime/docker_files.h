/* What Docker's own files say: where its data is, and what a container is called. */
#pragma once

#include "runtime/lookup.h"
#include "runtime/pattern.h"

#define DOCKER_SURVEY_SIZE 128

struct docker_root {
    uid_t user;                  /* whose daemon */
    char path[CONFIG_TEXT_SIZE]; /* if it comes in empty, it is found */
};

struct docker_names {
    char name[NAME_SIZE];
    char job[NAME_SIZE]; /* Compose's "project/service", or "" */
};

struct docker_container {
    struct docker_root root;
    char id[NAME_SIZE];
    uint64_t version; /* of its file, which is read only if this differs; 0 at first */
    struct docker_names names;
};

/* Which files have changed, for many containers of one data root in one errand. */
struct docker_survey {
    struct docker_root root;
    size_t count;
    char ids[DOCKER_SURVEY_SIZE][CONTAINER_ID_LENGTH + 1];
    uint64_t versions[DOCKER_SURVEY_SIZE]; /* the answer; 0 where there is no file */
};

extern const struct question docker_root_question;      /* of a struct docker_root */
extern const struct question docker_container_question; /* of a struct docker_container */
extern const struct question docker_survey_question;    /* of a struct docker_survey */

/* Reads a config.v2.json. */
bool docker_parse_container(const char *text, size_t length, struct docker_names *names);
