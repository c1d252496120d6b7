/* Names by id, for runtimes that learn them all in one pass over a directory or a file. */
#pragma once

/* All zeros is empty. */
struct catalog {
    void *tree;
};

/* An id that is already there keeps its name. */
void catalog_add(struct catalog *catalog, const char *id, const char *name);
/* NULL if it is not there. */
const char *catalog_find(const struct catalog *catalog, const char *id);
void catalog_clear(struct catalog *catalog);
