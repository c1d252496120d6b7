#include "cli/status_text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/kind.h"
#include "base/memory.h"
#include "mib/objects.h"
#include "node/node.h"

#define GAP 2
#define NARROWEST_NAME 20
#define NARROWEST_BAR 6
#define WIDEST_BAR 40
#define MAX_ALARM_LINES 3

/* A figure in words. "?" is unknown, and "-" is no limit or no reservation. */
struct cell {
    char text[32];
};

typedef struct cell format_fn(gauge_t figure);

PRINTF_LIKE(2) static struct cell cell_of(gauge_t figure, const char *format, ...)
{
    struct cell cell = {"?"};
    va_list arguments;

    va_start(arguments, format);
    if (figure != GAUGE_ABSENT)
        vsnprintf(cell.text, sizeof cell.text, format, arguments);
    va_end(arguments);
    return cell;
}

static struct cell as_number(gauge_t figure)
{
    return cell_of(figure, "%" PRIu32, figure);
}

static struct cell as_mhz(gauge_t figure)
{
    return cell_of(figure, "%" PRIu32 " MHz", figure);
}

static struct cell as_percent(gauge_t figure)
{
    return cell_of(figure, "%" PRIu32 "%%", figure);
}

static struct cell as_cpus(gauge_t millicores)
{
    return cell_of(millicores, "%.2f", millicores / 1000.0);
}

static struct cell as_size(gauge_t mib)
{
    if (mib < 1024)
        return cell_of(mib, "%" PRIu32 " MiB", mib);
    if (mib < 1024 * 1024)
        return cell_of(mib, "%.1f GiB", mib / 1024.0);
    return cell_of(mib, "%.1f TiB", mib / (1024.0 * 1024));
}

static struct cell as_kind(gauge_t kind)
{
    return cell_of(kind, "%s", kind < KIND_END ? kind_names[kind] : "");
}

static int length_of(const char *text)
{
    return (int)strlen(text);
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static enum style style_of(gauge_t percent, gauge_t warning, gauge_t bad, enum style otherwise)
{
    if (percent == GAUGE_ABSENT || percent < warning)
        return otherwise;
    return percent < bad ? STYLE_WARNING : STYLE_BAD;
}

static const char *label_of(const char *object, gauge_t number)
{
    const char *label = mib_label(mib_find(object)->syntax, number);

    return label ? label : "unknown";
}

/* Adds ", 2 cores" to the text. */
static void add_count(char *text, size_t size, gauge_t count, const char *noun, const char *plural)
{
    const size_t used = strlen(text);

    if (count != GAUGE_ABSENT)
        text_format(text + used, size - used, "%s%" PRIu32 " %s%s", used ? ", " : "", count, noun,
                    count == 1 ? "" : plural);
}

static void draw_node(struct screen *screen, const struct node_row *node)
{
    char text[NAME_SIZE] = "";

    screen_print(screen, STYLE_BOLD, "%s", node->model ? node->model : "Unknown processor");
    if (node->arch)
        screen_print(screen, STYLE_PLAIN, ", %s", node->arch);
    if (node->hypervisor && strcmp(node->hypervisor, "none") != 0)
        screen_print(screen, STYLE_PLAIN, ", hypervisor %s", node->hypervisor);
    screen_newline(screen);

    add_count(text, sizeof text, node->cpus, "CPU", "s");
    if (gauge_value(node->efficiency_cpus) > 0) {
        add_count(text, sizeof text, node->performance_cpus, "performance", "");
        add_count(text, sizeof text, node->efficiency_cpus, "efficiency", "");
    }
    add_count(text, sizeof text, node->cores, "core", "s");
    add_count(text, sizeof text, node->sockets, "socket", "s");
    add_count(text, sizeof text, node->numa_nodes, "NUMA node", "s");
    if (*text)
        screen_paragraph(screen, text);

    if (node->total_mhz == GAUGE_ABSENT)
        text_format(text, sizeof text, "Compute in MHz is unknown; [node] total-mhz sets it");
    else
        text_format(text, sizeof text, "%s in total (%s), %s usable", as_mhz(node->total_mhz).text,
                    label_of("ncNodeTotalSource", node->total_source),
                    as_mhz(node->usable_mhz).text);
    screen_paragraph(screen, text);
}

struct meter {
    const char *resource, *measure;
    gauge_t percent;
    char amounts[80];
};

/* Makes the two meters of a resource. */
static void measure(struct meter *meters, const char *name, const struct snapshot *snapshot,
                    enum resource resource, format_fn *format)
{
    const struct resource_row *row = rows_at(&snapshot->tables[TABLE_RESOURCE], resource);

    meters[0] = (struct meter){name, "allocated", row->allocated_percent, ""};
    meters[1] = (struct meter){"", "used", row->used_percent, ""};
    text_format(meters[0].amounts, sizeof meters[0].amounts, "%s of %s",
                format(row->allocated).text, format(row->usable).text);
    text_format(meters[1].amounts, sizeof meters[1].amounts, "%s of %s", format(row->used).text,
                format(row->total).text);
}

/* As the screen narrows, the bars shrink, and then the amounts go. */
static void draw_resources(struct screen *screen, const struct snapshot *snapshot)
{
    const int room = screen->width - length_of("compute allocated  100%");
    struct meter meters[6];
    int amounts = 0;

    if (snapshot->node.total_mhz != GAUGE_ABSENT)
        measure(meters, "compute", snapshot, RESOURCE_COMPUTE, as_mhz);
    else
        measure(meters, "CPUs", snapshot, RESOURCE_CPUS, as_cpus);
    measure(meters + 2, "memory", snapshot, RESOURCE_MEM, as_size);
    measure(meters + 4, "disk", snapshot, RESOURCE_DISK, as_size);
    for (size_t i = 0; i < LENGTH(meters); i++)
        amounts = larger(amounts, GAP + length_of(meters[i].amounts));
    if (room - amounts < NARROWEST_BAR)
        amounts = 0;

    for (const struct meter *meter = meters; meter < meters + LENGTH(meters); meter++) {
        screen_print(screen, STYLE_BOLD, "%-8s", meter->resource);
        screen_print(screen, STYLE_PLAIN, "%-10s", meter->measure);
        screen_bar(screen, style_of(meter->percent, 80, 95, STYLE_GOOD),
                   room - amounts < WIDEST_BAR ? room - amounts : WIDEST_BAR,
                   gauge_value(meter->percent));
        screen_print(screen, STYLE_PLAIN, " %4s", as_percent(meter->percent).text);
        if (amounts)
            screen_print(screen, STYLE_PLAIN, "%*s%s", GAP, "", meter->amounts);
        screen_newline(screen);
    }
}

static void draw_problem(struct screen *screen, enum style style, const char *about,
                         const char *text)
{
    screen_print(screen, style, "%s: ", about);
    screen_paragraph(screen, text);
}

static void draw_problems(struct screen *screen, const struct snapshot *snapshot,
                          struct sources *sources)
{
    const struct rows *alarms = &snapshot->tables[TABLE_ALARM];
    const int first_line = screen->line;
    char text[2 * NAME_SIZE];

    for (enum source_id id = SOURCE_CONFIG; id < SOURCE_END; id++) {
        const struct source source = source_get(sources, id);

        if (source.state == SOURCE_FAILED || source.state == SOURCE_UNAVAILABLE)
            draw_problem(screen, source.state == SOURCE_FAILED ? STYLE_BAD : STYLE_WARNING,
                         source_names[id], source.detail);
    }
    for (size_t at = 0; at < alarms->count && at < MAX_ALARM_LINES; at++) {
        const struct alarm_row *alarm = rows_at(alarms, at);

        text_format(text, sizeof text, "%s, %s at %s (threshold %s)", alarm->subject,
                    label_of("ncAlarmType", alarm->type), as_percent(alarm->value).text,
                    as_percent(alarm->threshold).text);
        draw_problem(screen, STYLE_BAD, "alarm", text);
    }
    if (alarms->count > MAX_ALARM_LINES) {
        text_format(text, sizeof text, "and %zu more", alarms->count - MAX_ALARM_LINES);
        draw_problem(screen, STYLE_BAD, "alarm", text);
    }
    if (screen->line > first_line)
        screen_newline(screen);
}

enum column_role {
    PLAIN,
    WORD,    /* set to the left */
    BOUND,   /* a limit or a reservation, where 0 is none */
    TROUBLE, /* a percentage that should be 0 */
};

#define USAGE(field) offsetof(struct workload_row, usage.field)

/* The columns after the name. A narrow screen keeps those of the lowest rank. */
static const struct column {
    const char *heading;
    size_t offset;
    format_fn *format;
    enum column_role role;
    size_t rank;
} columns[] = {
    {"KIND", offsetof(struct workload_row, kind), as_kind, WORD, 6},
    {"CPUS", USAGE(cpu_millicores), as_cpus, PLAIN, 0},
    {"LIMIT", USAGE(cpu_limit_millicores), as_cpus, BOUND, 2},
    {"THROTTLED", USAGE(cpu_throttled_percent), as_percent, TROUBLE, 1},
    {"WAITING", USAGE(cpu_wait_percent), as_percent, TROUBLE, 8},
    {"MHZ", USAGE(cpu_mhz), as_number, PLAIN, 3},
    {"RESERVED", USAGE(cpu_reserved_mhz), as_number, BOUND, 4},
    {"MEMORY", USAGE(mem_working_set_mib), as_size, PLAIN, 5},
    {"MEM-RESERVED", USAGE(mem_reserved_mib), as_size, BOUND, 9},
    {"MEM-LIMIT", USAGE(mem_limit_mib), as_size, BOUND, 7},
};

static gauge_t figure_in(const struct workload_row *row, const struct column *column)
{
    return *(const gauge_t *)(const void *)((const char *)row + column->offset);
}

static struct cell cell_in(const struct workload_row *row, const struct column *column)
{
    const gauge_t figure = figure_in(row, column);

    return column->role == BOUND && figure == 0 ? (struct cell){"-"} : column->format(figure);
}

struct layout {
    int name_width;
    int widths[LENGTH(columns)]; /* 0 if it is left out */
};

static struct layout lay_out(const struct workload_row *const *rows, size_t count, int width)
{
    struct layout layout = {.name_width = length_of("NAME")};
    const struct column *ranked[LENGTH(columns)];

    for (size_t i = 0; i < LENGTH(columns); i++)
        ranked[columns[i].rank] = &columns[i];
    for (size_t at = 0; at < count; at++)
        layout.name_width = larger(layout.name_width, length_of(rows[at]->name));

    const int least = layout.name_width < NARROWEST_NAME ? layout.name_width : NARROWEST_NAME;
    for (size_t rank = 0; rank < LENGTH(columns); rank++) {
        int needed = length_of(ranked[rank]->heading);

        for (size_t at = 0; at < count; at++)
            needed = larger(needed, length_of(cell_in(rows[at], ranked[rank]).text));
        if (rank > 0 && width - GAP - needed < least)
            break;
        layout.widths[ranked[rank] - columns] = needed;
        width -= GAP + needed;
    }
    if (layout.name_width > width)
        layout.name_width = larger(width, length_of("NAME"));
    return layout;
}

static void draw_cell(struct screen *screen, enum style style, const struct layout *layout,
                      size_t i, const char *text)
{
    if (layout->widths[i])
        screen_print(screen, style, "%*s%*s", GAP, "",
                     columns[i].role == WORD ? -layout->widths[i] : layout->widths[i], text);
}

static void draw_table(struct screen *screen, const struct workload_row *const *rows, size_t count)
{
    const struct layout layout = lay_out(rows, count, screen->width);

    screen_print(screen, STYLE_BOLD, "%-*s", layout.name_width, "NAME");
    for (size_t i = 0; i < LENGTH(columns); i++)
        draw_cell(screen, STYLE_BOLD, &layout, i, columns[i].heading);
    screen_newline(screen);

    for (size_t at = 0; at < count; at++) {
        screen_name(screen, layout.name_width, rows[at]->name);
        for (size_t i = 0; i < LENGTH(columns); i++) {
            const gauge_t figure = figure_in(rows[at], &columns[i]);
            enum style style = gauge_value(figure) > 0 ? STYLE_PLAIN : STYLE_FAINT;

            if (columns[i].role == TROUBLE)
                style = style_of(figure, 5, 25, style);
            draw_cell(screen, style, &layout, i, cell_in(rows[at], &columns[i]).text);
        }
        screen_newline(screen);
    }
}

/* Use that is unknown comes last. */
static int busiest_first(const void *left, const void *right)
{
    const struct workload_row *a = *(const struct workload_row *const *)left;
    const struct workload_row *b = *(const struct workload_row *const *)right;
    const double use_a = fmax(gauge_value(a->usage.cpu_millicores), -1);
    const double use_b = fmax(gauge_value(b->usage.cpu_millicores), -1);

    return use_a > use_b ? -1 : use_a < use_b ? 1 : strcmp(a->name, b->name);
}

static void draw_allocations(struct screen *screen, const struct rows *table)
{
    if (table->count == 0) {
        screen_paragraph(screen, "No allocations.");
        return;
    }

    const struct workload_row **rows = mem_alloc(table->count, sizeof(const struct workload_row *));
    for (size_t at = 0; at < table->count; at++)
        rows[at] = rows_at(table, at);
    qsort(rows, table->count, sizeof(const struct workload_row *), busiest_first);

    const size_t room = (size_t)larger(screen_lines_left(screen) - 1, 2);
    const size_t shown = table->count <= room ? table->count : room - 1;
    draw_table(screen, rows, shown);
    if (shown < table->count) {
        screen_print(screen, STYLE_FAINT, "and %zu more; a pipe gets them all",
                     table->count - shown);
        screen_newline(screen);
    }
    free(rows);
}

void status_text(struct screen *screen, const struct snapshot *snapshot, struct sources *sources)
{
    draw_node(screen, &snapshot->node);
    screen_newline(screen);
    draw_resources(screen, snapshot);
    screen_newline(screen);
    draw_problems(screen, snapshot, sources);
    draw_allocations(screen, &snapshot->tables[TABLE_ALLOC]);
}
