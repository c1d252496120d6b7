/* The readers of struct value_type. Each is given a value without its comment or outer blanks. */
#pragma once

#include "config/keys.h"

typedef const char *value_reader(void *field, const char *text, const struct value_type *type);

/* Scalars, whose quotes are already off. */
value_reader read_text;      /* char[CONFIG_TEXT_SIZE] */
value_reader read_path;      /* the same */
value_reader read_url;       /* the same */
value_reader read_oid;       /* struct oid_root */
value_reader read_switch;    /* bool */
value_reader read_count;     /* uint32_t */
value_reader read_duration;  /* int64_t nanoseconds; the bounds are seconds */
value_reader read_mhz;       /* double */
value_reader read_size;      /* double MiB */
value_reader read_threshold; /* double percent, NAN for off */

/* Lists, whose items stand between commas or newlines. */
value_reader read_cpus;         /* struct optional_cpuset */
value_reader read_kinds;        /* uint32_t */
value_reader read_globs;        /* struct globs */
value_reader read_cgroup_globs; /* the same */
