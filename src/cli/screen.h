/* Lines of text for a terminal or a pipe. On a terminal they are cut to fit; a pipe gets them
 * whole. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/log.h"

#define SCREEN_UNLIMITED 100000

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
};

struct screen {
    FILE *out;
    int width, height;
    bool colour, unicode;
    bool in_place; /* a frame is drawn over the one before */
    int column, line;
};

/* Starts a frame, at the size that the terminal has now. */
struct screen screen_begin(FILE *out, bool in_place);
void screen_end(struct screen *screen);

/* Every character of the text is one column wide. */
PRINTF_LIKE(3) void screen_print(struct screen *screen, enum style style, const char *format, ...);
void screen_newline(struct screen *screen);

/* Ends the line with a text that is broken at spaces and hangs from the present column. */
void screen_paragraph(struct screen *screen, const char *text);

/* Fills the width. A longer name loses its middle, as names differ most at their ends. */
void screen_name(struct screen *screen, int width, const char *name);

/* An empty bar if the percentage is unknown. */
void screen_bar(struct screen *screen, enum style style, int width, double percent);

static inline int screen_lines_left(const struct screen *screen)
{
    return screen->height - screen->line;
}
