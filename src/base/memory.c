#include "base/memory.h"

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"

static void wait_for_memory(bool *told)
{
    if (!*told)
        log_error("out of memory; waiting for more");
    *told = true;
    clock_sleep(200 * NS_PER_MS);
}

void *mem_alloc(size_t count, size_t size)
{
    bool told = false;
    void *block;

    while (!(block = calloc(count ? count : 1, size)))
        wait_for_memory(&told);
    return block;
}

void *mem_resize(void *old, size_t count, size_t size)
{
    bool told = false;
    void *block;

    while (!(block = reallocarray(old, count ? count : 1, size)))
        wait_for_memory(&told);
    return block;
}

char *mem_strdup(const char *text)
{
    size_t size = strlen(text) + 1;

    return memcpy(mem_resize(NULL, size, 1), text, size);
}

void mem_assign(char **owned, const char *text)
{
    char *old = *owned;

    if (old && text && strcmp(old, text) == 0)
        return;
    *owned = text ? mem_strdup(text) : NULL;
    free(old);
}

void mem_insert(void *item, void **tree, int (*compare)(const void *, const void *))
{
    bool told = false;

    while (!tsearch(item, tree, compare))
        wait_for_memory(&told);
}

void *mem_find(const void *key, void *const *tree, int (*compare)(const void *, const void *))
{
    void *const *node = tfind(key, tree, compare);

    return node ? *node : NULL;
}
