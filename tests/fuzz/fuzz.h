/* What the fuzzers share. Each gives every input to all of its parsers, so a seed is a plain file.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"
#include "base/text.h"

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : violated(#condition, __FILE__, __LINE__))

static inline _Noreturn void violated(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: violated: %s\n", file, line, condition);
    abort();
}

/* A terminated copy with no room to spare, so that ASan sees a read past its end. */
static inline char *text_copy(const uint8_t *data, size_t size)
{
    return memcpy(mem_alloc(size + 1, 1), data, size);
}

/* Whether it could be served as a name. */
static inline bool is_printable(const char *text)
{
    size_t length = 0;

    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    return !text[length] && length < NAME_SIZE;
}

static inline bool is_amount(double value)
{
    return isnan(value) || (isfinite(value) && value >= 0);
}

static inline bool same_amount(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}
