#include "runtime/catalog.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* An entry is the id and then the name, each terminated, so an id alone serves as the key. */
static int compare_ids(const void *a, const void *b)
{
    return strcmp(a, b);
}

void catalog_add(struct catalog *catalog, const char *id, const char *name)
{
    size_t id_size = strlen(id) + 1, name_size = strlen(name) + 1;

    if (catalog_find(catalog, id))
        return;
    char *entry = mem_alloc(id_size + name_size, 1);
    memcpy(entry, id, id_size);
    memcpy(entry + id_size, name, name_size);
    mem_insert(entry, &catalog->tree, compare_ids);
}

const char *catalog_find(const struct catalog *catalog, const char *id)
{
    const char *entry = mem_find(id, &catalog->tree, compare_ids);

    return entry ? entry + strlen(entry) + 1 : NULL;
}

void catalog_clear(struct catalog *catalog)
{
    tdestroy(catalog->tree, free);
    catalog->tree = NULL;
}
