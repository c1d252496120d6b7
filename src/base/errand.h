/*
 * Runs a call that may hang (a dead network mount, a stuck process's files in /proc) on a thread
 * of its own, one call at a time. The call works on a copy of the caller's data, so the caller may
 * give up and even free the errand; the data must point to nothing that could be freed meanwhile.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct errand;
typedef void errand_fn(void *data);

struct errand *errand_new(void);
void errand_free(struct errand *errand);

/* False while an earlier call is still running. A result that nobody collected is dropped. */
bool errand_start(struct errand *errand, errand_fn *call, const void *data, size_t size);

/* Waits at most this long, and copies out the data of the call last started if it has returned. */
bool errand_collect(struct errand *errand, void *data, int64_t patience_ns);
