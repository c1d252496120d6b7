/* The files and processes that runtimes leave on a generated machine. */
#pragma once

#include "tree.h"

/* Ids that can be pasted into a path; each differs from the others in its first 12 characters. */
#define TIMES_4(text) text text text text
#define ID(two_digits) TIMES_4(TIMES_4(two_digits two_digits))
#define UID(two_digits) TIMES_4(two_digits) "-411f-48cf-a603-04bd71a03c1e"
#define SLICE_UID(two_digits) TIMES_4(two_digits) "_411f_48cf_a603_04bd71a03c1e"

#define USER_MANAGER "/user.slice/user-1000.slice/user@1000.service"

/* Makes a cgroup, and each one above it that has not been made, all with no use. */
void layout_path(struct tree *tree, const char *path);

/* A process, whose arguments are the words between "|". */
void layout_process(struct tree *tree, int pid, int parent, uid_t user, const char *cgroup,
                    const char *words);

void layout_docker(struct tree *tree, const char *data_root, const char *id, const char *name);

/* A Podman container's process, and its conmon with the pid after that. */
void layout_conmon(struct tree *tree, const char *cgroup, int pid, uid_t user, const char *id,
                   const char *name);

/* Gives a file to user 1000. It takes root, so the test is skipped without. */
void layout_give(struct tree *tree, const char *path);

/* The name of an allocation's job. */
const char *layout_job(const struct tree *tree, const char *alloc);

void assert_source(struct tree *tree, enum source_id id, enum source_state state,
                   const char *in_detail);
