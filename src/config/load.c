#include "config/load.h"

#include <errno.h>
#include <ini.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/keys.h"

#define BLANKS " \t"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
#define SHOWN_SIZE 80

/* One layer of settings on its way into a config: a file, or the command line. */
struct layer {
    struct config *config;
    const char *name;
    char *error;
    unsigned line; /* of the setting in hand; 0 on the command line */
    bool given[CONFIG_KEY_COUNT];
    unsigned given_at[CONFIG_KEY_COUNT];

    const char *rest; /* of the file */
    unsigned lines_read;
    char *value; /* of the setting in hand; as large as the file */
};

/* Keeps the first error. Returns false. */
PRINTF_LIKE(2) static bool refuse(struct layer *layer, const char *format, ...)
{
    char message[CONFIG_ERROR_SIZE];
    char line[16] = "";
    va_list arguments;

    if (layer->error[0])
        return false;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (layer->line)
        text_format(line, sizeof line, ":%u", layer->line);
    text_format(layer->error, CONFIG_ERROR_SIZE, "%.512s%s: %s", layer->name, line, message);
    return false;
}

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length > 0 && strchr(BLANKS "\n", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, BLANKS "\n");
}

/* The keys of a section, or with NULL the sections. */
static void list_choices(char *out, size_t size, const char *section)
{
    const char *last = "";
    size_t used = 0;

    for (size_t i = 0; i < CONFIG_KEY_COUNT; i++) {
        const char *word = section ? config_keys[i].name : config_keys[i].section;

        if ((section && strcmp(section, config_keys[i].section) != 0) || strcmp(word, last) == 0)
            continue;
        text_format(out + used, size - used, "%s%s", used ? ", " : "", word);
        used += strlen(out + used);
        last = word;
    }
}

static bool refuse_section(struct layer *layer, const char *section)
{
    char shown[SHOWN_SIZE];
    char choices[NAME_SIZE];

    text_printable(shown, sizeof shown, section);
    list_choices(choices, sizeof choices, NULL);
    return refuse(layer, "unknown section [%s]: expected one of %s", shown, choices);
}

static bool refuse_key(struct layer *layer, const char *section, const char *name)
{
    const struct config_key *neighbour = config_key_find(section, NULL);
    const struct config_key *elsewhere = config_key_find(NULL, name);
    char shown[SHOWN_SIZE];
    char choices[NAME_SIZE];

    if (*section && !neighbour)
        return refuse_section(layer, section);
    if (elsewhere)
        return refuse(layer, "%s: expected in the section [%s]", elsewhere->name,
                      elsewhere->section);
    text_printable(shown, sizeof shown, name);
    list_choices(choices, sizeof choices, neighbour ? neighbour->section : NULL);
    if (!neighbour)
        return refuse(layer, "unknown key \"%s\": expected a [section] first, one of %s", shown,
                      choices);
    return refuse(layer, "unknown key \"%s\" in [%s]: expected one of %s", shown,
                  neighbour->section, choices);
}

/* Whether the text's first bracket is closed by its last byte, which "[ab]*[0]" is not. */
static bool in_brackets(const char *text)
{
    unsigned depth = 0;

    if (*text != '[')
        return false;
    for (; *text; text++) {
        depth += *text == '[';
        if (*text == ']' && --depth == 0)
            return !text[1];
    }
    return false;
}

/* Templates write a list as "[a, b]", and people continue a line as in a shell or a unit file. */
static char *plain_list(char *text)
{
    for (char *end = text; (end = strchr(end, '\n')); end++)
        if (end > text && end[-1] == '\\')
            end[-1] = ' ';
    if (!in_brackets(text))
        return text;
    text[strlen(text) - 1] = '\0';
    return text + 1;
}

static bool is_empty(const char *text)
{
    return !*text || strcmp(text, "\"\"") == 0 || strcmp(text, "''") == 0;
}

/* Returns NULL, or else what was expected. */
static const char *read_value(void *field, char *text, const struct value_type *type)
{
    size_t length = strlen(text);

    if (!type->list && strchr(text, '\n'))
        return "one line, but the next is indented further and is not KEY = VALUE";
    if (!type->list && (*text == '"' || *text == '\'')) {
        if (length < 2 || strchr(text + 1, *text) != text + length - 1)
            return "a closing quote at the end of the value";
        text[length - 1] = '\0';
        text = trim(text + 1);
    }
    if (is_empty(text))
        return type->may_be_empty ? NULL : type->expected;
    return type->read(field, type->list ? plain_list(text) : text, type);
}

static bool assign(struct layer *layer, const char *section, const char *name, char *value)
{
    const struct config_key *key = config_key_find(section, name);
    struct config defaults;
    struct config before = *layer->config;
    char shown[SHOWN_SIZE];

    if (!key)
        return refuse_key(layer, section, name);
    size_t number = (size_t)(key - config_keys);
    char *field = (char *)layer->config + key->offset;

    value = trim(value);
    bool no_items = key->type->list && !layer->given[number] && is_empty(value);

    /* A list grows within a layer, and replaces that of the layer below. */
    config_defaults(&defaults);
    if (!key->type->list || no_items)
        memcpy(field, (char *)&defaults + key->offset, key->size);
    else if (!layer->given[number])
        memset(field, 0, key->size);

    text_printable(shown, sizeof shown, value);
    const char *expected = read_value(field, value, key->type);

    if (expected && key->type->may_be_secret)
        return refuse(layer, "%s.%s: expected %s", key->section, key->name, expected);
    if (expected)
        return refuse(layer, "%s.%s is \"%s\": expected %s", key->section, key->name, shown,
                      expected);
    if (layer->given_at[number] && !key->type->list &&
        memcmp(field, (char *)&before + key->offset, key->size) != 0)
        return refuse(layer, "%s.%s has another value on line %u: expected only one", key->section,
                      key->name, layer->given_at[number]);
    layer->given[number] = !no_items;
    layer->given_at[number] = layer->line;
    return true;
}

/* The length of a line's text before any comment, which starts at a word's # or ; out of quotes. */
static size_t before_comment(const char *text)
{
    char quote = '\0';
    size_t at = 0;

    for (; text[at] && text[at] != '\n' && text[at] != '\r'; at++) {
        bool starts_word = at == 0 || strchr(BLANKS ",=:", text[at - 1]);
        bool after_blank = at == 0 || strchr(BLANKS "\"'", text[at - 1]);

        if (quote && text[at] == quote)
            quote = '\0';
        else if (!quote && starts_word && (text[at] == '"' || text[at] == '\''))
            quote = text[at];
        else if (!quote && after_blank && (text[at] == '#' || text[at] == ';'))
            break;
    }
    return at;
}

static void skip_line(struct layer *layer)
{
    layer->rest += strcspn(layer->rest, "\r\n");
    layer->rest += *layer->rest == '\r';
    layer->rest += *layer->rest == '\n';
    layer->lines_read++;
}

/* Moves to the next line that says something. Returns its text, or NULL at the end. */
static const char *peek_line(struct layer *layer)
{
    for (; *layer->rest; skip_line(layer)) {
        const char *text = layer->rest + strspn(layer->rest, BLANKS);

        if (before_comment(text) > 0)
            return text;
    }
    return NULL;
}

/* The length of "KEY =" or "KEY:" at the start of the text, or 0. */
static size_t key_length(const char *text)
{
    size_t name = strspn(text, NAME_BYTES);
    size_t length = name + strspn(text + name, BLANKS);

    return name > 0 && (text[length] == '=' || text[length] == ':') ? length + 1 : 0;
}

/* Keeps a value, with the lines that continue it: those indented further that set no key. */
static void gather_value(struct layer *layer, const char *text, ptrdiff_t indent)
{
    char *end = layer->value;

    do {
        end = mempcpy(end, text, before_comment(text));
        *end++ = '\n';
        skip_line(layer);
        text = peek_line(layer);
    } while (text && text - layer->rest > indent && *text != '[' && !key_length(text));
    end[-1] = '\0';
}

/* inih would drop what follows the bracket, and say nothing of a section without keys. */
static bool pass_heading(struct layer *layer, const char *text, char *out, size_t size)
{
    size_t length = strcspn(text, "]\r\n");
    const char *after = text + length + (text[length] == ']');

    if (text[length] != ']' || before_comment(after + strspn(after, BLANKS)) > 0)
        return refuse(layer, "expected [SECTION] on a line of its own");
    *(char *)mempcpy(layer->value, text + 1, length - 1) = '\0';
    const char *section = trim(layer->value);

    if (!config_key_find(section, NULL))
        return refuse_section(layer, section);
    skip_line(layer);
    return text_format(out, size, "[%s]", section);
}

/*
 * inih's source of lines. It is given headings and keys, but no values: as distributions build it,
 * it cuts a line at 200 bytes, and takes an indented key for more of the value above.
 */
static char *next_line(char *out, int size, void *context)
{
    struct layer *layer = context;
    const char *text = peek_line(layer);

    if (!text || layer->error[0])
        return NULL;
    layer->line = layer->lines_read + 1;
    if (*text == '[')
        return pass_heading(layer, text, out, (size_t)size) ? out : NULL;
    size_t length = key_length(text);

    if (!length) {
        refuse(layer, "expected KEY = VALUE, a [SECTION], or a comment that starts with #");
        return NULL;
    }
    text_format(out, (size_t)size, "%.*s=", (int)at_most((double)length - 1, SHOWN_SIZE), text);
    gather_value(layer, text + length, text - layer->rest);
    return out;
}

static int on_key(void *context, const char *section, const char *name, const char *no_value)
{
    struct layer *layer = context;

    (void)no_value;
    return assign(layer, section, name, layer->value);
}

/* What editors and web pages put into a file unseen. */
static void replace_lookalikes(char *text)
{
    static const char *const lookalikes[][2] = {
        {u8"\uFEFF", ""},   /* byte-order mark */
        {u8"\u200B", ""},   /* zero-width space */
        {u8"\u00A0", " "},  /* no-break space */
        {u8"\u201C", "\""}, /* curly quotes */
        {u8"\u201D", "\""}, {u8"\u2018", "'"},
        {u8"\u2019", "'"},  {u8"\u2013", "-"}, /* en dash, as in a range of CPUs */
    };
    char *out = text;

    while (*text) {
        size_t i = 0;

        while (i < LENGTH(lookalikes) && !text_after(text, lookalikes[i][0]))
            i++;
        if (i == LENGTH(lookalikes)) {
            *out++ = *text++;
        } else {
            out = stpcpy(out, lookalikes[i][1]);
            text += strlen(lookalikes[i][0]);
        }
    }
    *out = '\0';
}

bool config_parse(struct config *config, const char *name, const char *text, size_t length,
                  char error[static CONFIG_ERROR_SIZE])
{
    struct layer layer = {.config = config, .name = name, .error = error};

    error[0] = '\0';
    if (length > CONFIG_FILE_LIMIT)
        return refuse(&layer, "expected a file of at most 1 MiB");
    if (memchr(text, '\0', length))
        return refuse(&layer, "holds zero bytes, as UTF-16 does: expected UTF-8 text");
    char *copy = memcpy(mem_alloc(length + 1, 1), text, length);

    replace_lookalikes(copy);
    layer.rest = copy;
    layer.value = mem_alloc(length + 1, 1);
    if (ini_parse_stream(next_line, &layer, on_key, &layer) != 0)
        refuse(&layer, "expected KEY = VALUE");
    free(layer.value);
    free(copy);
    return !error[0];
}

/* Not file_slurp(): the path may be relative, or a pipe from a shell or a deployment tool. */
static bool read_file(struct config *config, const struct config_origin *origin, char *error)
{
    FILE *file = fopen(origin->path, "re");

    if (!file && errno == ENOENT && origin->may_be_missing)
        return true;
    char *text = mem_resize(NULL, CONFIG_FILE_LIMIT + 1, 1);
    size_t length = file ? fread(text, 1, CONFIG_FILE_LIMIT + 1, file) : 0;
    bool valid = file && !ferror(file);

    if (valid)
        valid = config_parse(config, origin->path, text, length, error);
    else
        text_format(error, CONFIG_ERROR_SIZE, "can't read %.512s: %m", origin->path);
    if (file)
        (void)fclose(file);
    free(text);
    return valid;
}

static bool override(struct layer *layer, const char *setting)
{
    char *section = mem_strdup(setting);
    char *value = strchr(section, '=');
    char *name = strchr(section, '.');
    bool valid = value && name && name < value;

    if (valid) {
        *name++ = *value++ = '\0';
        valid = assign(layer, trim(section), trim(name), value);
    } else {
        refuse(layer, "expected SECTION.KEY=VALUE, such as sampling.interval=1s");
    }
    free(section);
    return valid;
}

bool config_load(struct config *config, const struct config_origin *origin,
                 char error[static CONFIG_ERROR_SIZE])
{
    struct config loaded;
    struct layer command_line = {.config = &loaded, .name = "--set", .error = error};

    error[0] = '\0';
    config_defaults(&loaded);
    if (origin->path && !read_file(&loaded, origin, error))
        return false;
    for (size_t i = 0; i < origin->override_count; i++)
        if (!override(&command_line, origin->overrides[i]))
            return false;
    *config = loaded;
    return true;
}
