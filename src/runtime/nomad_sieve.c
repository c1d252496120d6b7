#include "runtime/nomad_sieve.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char malformed[] = "the reply is malformed JSON";

static void append(struct nomad_sieve *sieve, const char *bytes, size_t size)
{
    if (sieve->in_item ? sieve->length - sieve->item_start > NOMAD_ITEM_LIMIT
                       : sieve->length > NOMAD_OUTLINE_LIMIT)
        sieve->problem =
            "the reply is too large: over 256 KiB of use in an entry, or 2 MiB outside";
    if (sieve->length + size > sieve->capacity) {
        sieve->capacity = 2 * sieve->capacity + 4096;
        sieve->text = mem_resize(sieve->text, sieve->capacity, 1);
    }
    memcpy(sieve->text + sieve->length, bytes, size);
    sieve->length += size;
}

static void keep(struct nomad_sieve *sieve, char byte)
{
    if (!sieve->dropping_depth)
        append(sieve, &byte, 1);
}

/* Nomad's own arithmetic can yield integers above jansson's. */
static json_t *parse(struct nomad_sieve *sieve, const char *text, size_t length)
{
    json_t *value =
        json_loadb(text, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);

    if (!value)
        sieve->problem = malformed;
    return value;
}

static void end_item(struct nomad_sieve *sieve)
{
    const char *text = sieve->text + sieve->item_start;
    size_t length = sieve->length - sieve->item_start;
    const char *mark = sieve->rules->mark;

    if (!mark || memmem(text, length, mark, strlen(mark))) {
        json_t *item = parse(sieve, text, length);

        if (item)
            sieve->problem = sieve->rules->take(sieve->context, item);
        json_decref(item);
    }
    sieve->items++;
    sieve->in_item = false;
    sieve->length = sieve->item_start;
    sieve->string_start = sieve->string_end = 0;
    append(sieve, "null", 4);
}

/* At a colon, the last string is the member's key. */
static bool is_wanted(const struct nomad_sieve *sieve)
{
    size_t length = sieve->string_end - sieve->string_start;

    if (!sieve->in_item || sieve->depth > sieve->rules->depth + 2)
        return true;
    for (const char *const *key = sieve->rules->keys; *key; key++)
        if (strlen(*key) == length && memcmp(*key, sieve->text + sieve->string_start, length) == 0)
            return true;
    return false;
}

static void read_string_byte(struct nomad_sieve *sieve, char byte)
{
    sieve->in_string = byte != '"' || sieve->escaped;
    sieve->escaped = byte == '\\' && !sieve->escaped;
    sieve->string_end = sieve->length;
    keep(sieve, byte);
}

static void read_byte(struct nomad_sieve *sieve, char byte)
{
    bool closes = byte == '}' || byte == ']';

    if ((closes || byte == ',') && sieve->depth == sieve->dropping_depth)
        sieve->dropping_depth = 0;
    if (byte == '{' && sieve->depth == sieve->rules->depth) {
        sieve->in_item = true;
        sieve->item_start = sieve->length;
    }
    keep(sieve, byte);
    if (byte == '"') {
        sieve->in_string = true;
        sieve->string_start = sieve->length;
    } else if (byte == '{' || byte == '[') {
        sieve->depth++;
    } else if (byte == ':' && !sieve->dropping_depth && !is_wanted(sieve)) {
        append(sieve, "null", 4);
        sieve->dropping_depth = sieve->depth;
    } else if (closes && !sieve->depth) {
        sieve->problem = malformed;
    } else if (closes && --sieve->depth == sieve->rules->depth && sieve->in_item &&
               !sieve->problem) {
        end_item(sieve);
    }
}

bool nomad_sieve_feed(struct nomad_sieve *sieve, const char *bytes, size_t size)
{
    sieve->received += size;
    if (sieve->received > NOMAD_REPLY_LIMIT)
        sieve->problem = "the reply is too large: over 128 MiB";
    for (size_t i = 0; i < size && !sieve->problem; i++) {
        if (sieve->in_string)
            read_string_byte(sieve, bytes[i]);
        else
            read_byte(sieve, bytes[i]);
    }
    return !sieve->problem;
}

json_t *nomad_sieve_end(struct nomad_sieve *sieve)
{
    if (!sieve->problem && (sieve->depth || !sieve->length))
        sieve->problem = "the reply is truncated JSON";
    json_t *outline = sieve->problem ? NULL : parse(sieve, sieve->text, sieve->length);

    free(sieve->text);
    sieve->text = NULL;
    return outline;
}
