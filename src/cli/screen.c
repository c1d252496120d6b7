#include "cli/screen.h"

#include <langinfo.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/figure.h"

#define CURSOR_HOME "\033[H"
#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"
#define RESET "\033[0m"

static const char *const style_codes[] = {
    [STYLE_BOLD] = "\033[1m",     [STYLE_FAINT] = "\033[2m", [STYLE_GOOD] = "\033[32m",
    [STYLE_WARNING] = "\033[33m", [STYLE_BAD] = "\033[31m",
};

/* The process stays in the C locale, so that globs match here as they do in the subagent. */
static bool locale_is_utf8(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);

    if (!locale)
        return false;
    bool utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return utf8;
}

struct screen screen_begin(FILE *out, bool in_place)
{
    struct screen screen = {.out = out, .width = SCREEN_UNLIMITED, .height = SCREEN_UNLIMITED};
    const char *term = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    struct winsize size;

    if (ioctl(fileno(out), TIOCGWINSZ, &size) != 0)
        return screen;

    const bool capable = !term || strcmp(term, "dumb") != 0;
    screen.width = size.ws_col ? size.ws_col : 80;
    screen.height = (size.ws_row ? size.ws_row : 24) - 1; /* the last line is the cursor's */
    screen.colour = capable && !(no_colour && *no_colour);
    screen.unicode = capable && locale_is_utf8();
    screen.in_place = capable && in_place;
    if (screen.in_place)
        fputs(CURSOR_HOME, out);
    return screen;
}

/* A frame that scrolled could not be drawn over. */
static bool below_bottom(const struct screen *screen)
{
    return screen->in_place && screen_lines_left(screen) <= 0;
}

void screen_end(struct screen *screen)
{
    if (screen->in_place)
        fputs(ERASE_BELOW, screen->out);
}

/* Each byte that does not continue a UTF-8 character takes one column. */
void screen_print(struct screen *screen, enum style style, const char *format, ...)
{
    const bool styled = screen->colour && style != STYLE_PLAIN;
    char text[1024];
    va_list arguments;
    int length = 0;

    if (below_bottom(screen))
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (; text[length]; length++) {
        if ((text[length] & 0xc0) == 0x80)
            continue;
        if (screen->column == screen->width)
            break;
        screen->column++;
    }
    fprintf(screen->out, "%s%.*s%s", styled ? style_codes[style] : "", length, text,
            styled ? RESET : "");
}

void screen_newline(struct screen *screen)
{
    if (below_bottom(screen))
        return;
    /* The cursor stays on the last character of a full line, which erasing would take too. */
    fputs(screen->in_place && screen->column < screen->width ? ERASE_LINE "\n" : "\n", screen->out);
    screen->column = 0;
    screen->line++;
}

void screen_paragraph(struct screen *screen, const char *text)
{
    const int indent = screen->column < screen->width / 2 ? screen->column : 0;

    for (bool first = true; *text; first = false) {
        const int word = (int)strcspn(text, " ");
        const int room = screen->width - screen->column;

        if (word + !first > room && screen->column > indent) {
            screen_newline(screen);
            screen_print(screen, STYLE_PLAIN, "%*s", indent, "");
        } else if (!first) {
            screen_print(screen, STYLE_PLAIN, " ");
        }
        const int fits = word < screen->width - indent ? word : screen->width - indent;
        screen_print(screen, STYLE_PLAIN, "%.*s", fits, text);
        text += fits;
        text += strspn(text, " ");
    }
    screen_newline(screen);
}

void screen_name(struct screen *screen, int width, const char *name)
{
    const int length = (int)strlen(name);
    const int head = (width - 1) / 2;

    if (length <= width)
        screen_print(screen, STYLE_PLAIN, "%-*s", width, name);
    else
        screen_print(screen, STYLE_PLAIN, "%.*s%s%s", head, name, screen->unicode ? "…" : "~",
                     name + length - (width - 1 - head));
}

static void repeat(struct screen *screen, enum style style, const char *character, int count)
{
    char run[512] = "";
    const size_t size = strlen(character);

    for (size_t at = 0; count-- > 0 && at + size < sizeof run; at += size)
        memcpy(run + at, character, size + 1);
    screen_print(screen, style, "%s", run);
}

void screen_bar(struct screen *screen, enum style style, int width, double percent)
{
    const int full = percent > 0 ? (int)gauge_of(at_most(percent, 100) * width / 100) : 0;

    repeat(screen, style, screen->unicode ? "■" : "#", full);
    repeat(screen, STYLE_FAINT, screen->unicode ? "·" : ".", width - full);
}
