#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool text_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length >= 0 && (size_t)length < size;
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);

    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);

    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

/* strtoull() would take a sign, and "-1" is how cgroup v1 says "none". */
const char *text_u64(const char *text, uint64_t *value)
{
    uint64_t sum = 0;

    while (*text == ' ' || *text == '\t')
        text++;
    if (*text < '0' || *text > '9')
        return NULL;
    for (; *text >= '0' && *text <= '9'; text++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *text - '0', &sum))
            return NULL;
    *value = sum;
    return text;
}

bool text_field(const char *text, const char *key, uint64_t *value)
{
    size_t length = strlen(key);

    for (const char *at = text; (at = strstr(at, key)); at += length)
        if ((at == text || at[-1] == '\n') && (at[length] == ' ' || at[length] == '\t'))
            return text_u64(at + length, value) != NULL;
    return false;
}

bool text_pressure_us(const char *text, uint64_t *value)
{
    const char *total = text_after(text, "some ") ? strstr(text, "total=") : NULL;

    return total && text_u64(total + strlen("total="), value);
}

void text_printable(char *out, size_t size, const char *text)
{
    size_t used = 0;

    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        size_t width = byte >= ' ' && byte <= '~' ? 1 : 3;

        if (used + width >= size)
            break;
        if (width == 1)
            out[used] = *text;
        else
            text_format(out + used, size - used, "%%%02X", byte);
        used += width;
    }
    out[used] = '\0';
}

void text_unescape_octal(char *text)
{
    char *out = text;

    while (*text) {
        if (text[0] == '\\' && strspn(text + 1, "01234567") >= 3) {
            *out++ = (char)((text[1] - '0') << 6 | (text[2] - '0') << 3 | (text[3] - '0'));
            text += 4;
        } else {
            *out++ = *text++;
        }
    }
    *out = '\0';
}

uint32_t text_fnv1a(const char *text)
{
    uint32_t hash = 2166136261U;

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}
