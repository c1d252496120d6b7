#include "runtime/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool pattern_between(const char *text, const char *prefix, const char *suffix,
                     char middle[static NAME_SIZE])
{
    const char *rest = text_after(text, prefix);

    if (!rest || strlen(rest) <= strlen(suffix) || !text_ends_with(rest, suffix))
        return false;
    return text_format(middle, NAME_SIZE, "%.*s", (int)(strlen(rest) - strlen(suffix)), rest);
}

bool pattern_only(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

bool pattern_container(const char *name, const char *prefix, char id[static NAME_SIZE])
{
    const char *digits = text_after(name, prefix);

    if (!digits || strspn(digits, HEX_DIGITS) != CONTAINER_ID_LENGTH)
        return false;
    const char *suffix = digits + CONTAINER_ID_LENGTH;
    return (!*suffix || strcmp(suffix, ".scope") == 0) && pattern_between(digits, "", suffix, id);
}

const char *pattern_parent(const struct cgroup *cgroup)
{
    return cgroup->parent ? cgroup->parent->name : "";
}

/* The byte that an escape at the start of the text stands for, or 0. */
static char escaped_byte(const char *text)
{
    const char *hex = text_after(text, "\\x");

    if (!hex || !isxdigit((unsigned char)hex[0]) || !isxdigit((unsigned char)hex[1]))
        return '\0';
    return (char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
}

void pattern_unescape(char *text)
{
    char *out = text;

    while (*text) {
        char byte = escaped_byte(text);

        if (byte) {
            *out++ = byte;
            text += strlen("\\xNN");
        } else {
            *out++ = *text++;
        }
    }
    *out = '\0';
}

const char *pattern_unprefixed(const struct cgroup *cgroup)
{
    return cgroup->name + (cgroup->name[0] == '_');
}
