/* Memory that is handed out piece by piece and freed at once: a snapshot's. */
#pragma once

#include <stddef.h>

struct arena;

/* A NULL arena is an empty one. The memory is not zeroed. */
void *arena_alloc(struct arena **arena, size_t count, size_t size);
/* NULL for NULL. */
const char *arena_text(struct arena **arena, const char *text);
void arena_free(struct arena *arena);
