/*
 * Reads other programs' files for a runtime. They may hang, so each reading is an errand, with a
 * short patience and a budget for each sample. What users control has an errand and a budget of its
 * own, and so can't keep root's workloads from their names.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "runtime/runtime.h"

/* The data holds the question and takes the answer. It may point only to what the answer owns. */
struct question {
    int (*answer)(const struct sysroot *root, void *data); /* returns 0 or an errno */
    size_t size;
    void (*discard)(void *data); /* frees an answer that nobody waited for; may be NULL */
};

struct lookup;

struct lookup *lookup_new(const struct sysroot *root);
void lookup_free(struct lookup *lookup);

/* Gives a new sample its budget. */
void lookup_renew(struct lookup *lookup);

/*
 * Returns what the answer did. Without an answer the data is unchanged, and the result is ETIMEDOUT
 * or, if the budget is spent, EAGAIN. An answer that came late is given if it is the next one
 * asked.
 */
int lookup_ask(struct lookup *lookup, uid_t user, const struct question *question, void *data);

/* The user who could have made this cgroup; 0 for root. */
uid_t lookup_user(const struct cgroup *cgroup);

/* For an answer: opens a regular file, which must be the user's own unless the user is root. */
PRINTF_LIKE(3) int lookup_open(const struct sysroot *root, uid_t user, const char *format, ...);

/* A number that is never 0, and differs once the file has been changed or replaced. */
uint64_t lookup_version(const struct stat *status);

/* True for an error that says nothing of the source: the budget, descriptors or memory ran out. */
bool lookup_was_short(int error);

/* Reports how reading names from a place went. The advice is for a place that is not there. */
void lookup_report(const struct runtime_context *context, enum source_id source, int error,
                   const char *place, const char *advice);

/* A runtime's open(), close() and refresh(), where a lookup is all of its state. */
void *lookup_state_open(const struct runtime_context *context);
void lookup_state_close(void *state);
bool lookup_state_refresh(const struct runtime_context *context, size_t allocs, size_t homes);
