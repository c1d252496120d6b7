/* Podman's names: a container's from its conmon's command line, and pods' from its database. */
#pragma once

#include "runtime/catalog.h"
#include "runtime/command.h"
#include "runtime/lookup.h"

struct podman_container {
    uid_t user;
    pid_t pid; /* any of its processes */
    char id[NAME_SIZE];

    /* The answer. */
    char name[NAME_SIZE];
    char store[CONFIG_TEXT_SIZE]; /* Podman's graph root, or "" */
};

struct podman_store {
    uid_t user;
    char path[CONFIG_TEXT_SIZE];
    struct catalog names; /* the answer */
};

extern const struct question podman_container_question; /* of a struct podman_container */
extern const struct question podman_store_question;     /* of a struct podman_store */

/* Fills in the answer, if the command is that of this container's conmon. */
bool podman_parse_conmon(const struct command *command, struct podman_container *container);

/* Adds the name of each record that starts in this piece of a database. */
void podman_parse_store(const char *bytes, size_t size, struct catalog *names);
