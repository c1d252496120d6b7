/*
 * Allocation that waits until memory is there. A sampler that waits publishes nothing, which is
 * served as "stalled", and it carries on with its counters whole. Requests allocate none of this.
 */
#pragma once

#include <stddef.h>

/* Zeroed. */
__attribute__((returns_nonnull)) void *mem_alloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *mem_resize(void *old, size_t count, size_t size);
__attribute__((returns_nonnull)) char *mem_strdup(const char *text);

/* Makes *owned a copy of the text, which may be NULL. */
void mem_assign(char **owned, const char *text);

/* tsearch() for an item that is not yet in the tree. */
void mem_insert(void *item, void **tree, int (*compare)(const void *, const void *));
/* tfind() that returns the item itself, or NULL. */
void *mem_find(const void *key, void *const *tree, int (*compare)(const void *, const void *));
