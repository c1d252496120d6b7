/* The files that "print" writes. scripts/embed-kits defines these, from conf/conf.mk's list. */
#pragma once

#include <stddef.h>

struct kit {
    const char *name;
    const char *text; /* starts with a line of "# " and what it is */
};

extern const char *const print_mib;
extern const struct kit print_kits[];
extern const size_t print_kit_count;
