/* Small operations on the text of kernel files and on untrusted names. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/log.h"

/* Room for the longest name that is served, and its terminator. */
#define NAME_SIZE 256

/* snprintf() for callers that accept a cut; false if it cut. */
PRINTF_LIKE(3) bool text_format(char *out, size_t size, const char *format, ...);

/* What follows the prefix, or NULL if the text does not start with it. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Reads digits after any blanks. Returns where they end, or NULL if none or too many. */
const char *text_u64(const char *text, uint64_t *value);

/* Reads the number on the line that starts with the key and a blank: "nr_periods 12". */
bool text_field(const char *text, const char *key, uint64_t *value);

/* Reads from a pressure file the microseconds in which some task waited. */
bool text_pressure_us(const char *text, uint64_t *value);

/* Copies printable ASCII, writes every other byte as %XX, and cuts between bytes to fit. */
void text_printable(char *out, size_t size, const char *text);

/* Undoes mountinfo's escapes ("\040") in place. */
void text_unescape_octal(char *text);

uint32_t text_fnv1a(const char *text);
