#include "sampler/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define BLOCK_BYTES ((size_t)32 * 1024)

/* A list of blocks; the first is the one being filled. */
struct arena {
    struct arena *next;
    size_t used, size;
    _Alignas(uint64_t) char bytes[];
};

static void *take(struct arena **arena, size_t size, size_t alignment)
{
    struct arena *block = *arena;
    size_t start = block ? (block->used + alignment - 1) / alignment * alignment : 0;

    if (!block || start + size > block->size) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;

        block = mem_resize(NULL, 1, sizeof *block + room);
        *block = (struct arena){.next = *arena, .size = room};
        *arena = block;
        start = 0;
    }
    block->used = start + size;
    return block->bytes + start;
}

void *arena_alloc(struct arena **arena, size_t count, size_t size)
{
    return take(arena, count * size, _Alignof(uint64_t));
}

const char *arena_text(struct arena **arena, const char *text)
{
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(take(arena, size, 1), text, size);
}

void arena_free(struct arena *arena)
{
    for (struct arena *next; arena; arena = next) {
        next = arena->next;
        free(arena);
    }
}
