#include "node/load.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "node/sysfs.h"

#define LINE_SIZE 224 /* a name and ten numbers of 20 digits */
#define SPARE_LINES 16

/* Ticks arrive in lumps, so an interval may get more than it is long. This much is paid later. */
#define MAX_OWED_S 0.1

struct cpu_history {
    struct cpu_ticks ticks;
    uint64_t reading;         /* the one that the ticks are from */
    uint64_t changed_reading; /* the last for which the figures below were worked out */
    double busy, steal;       /* as fractions of the interval; unknown if no tick was counted */
    double busy_s, owed_s;
};

bool load_parse_line(const char *line, unsigned *id, struct cpu_ticks *ticks)
{
    /* The guest columns that follow are part of user and nice. */
    enum {
        USER,
        NICE,
        SYSTEM,
        IDLE,
        IOWAIT,
        IRQ,
        SOFTIRQ,
        STEAL,
        COLUMNS
    };
    uint64_t column[COLUMNS] = {0};
    uint64_t number;
    size_t count = 0;

    line = text_after(line, "cpu");
    if (!line || *line == ' ' || !(line = text_u64(line, &number)) || number >= MAX_CPUS)
        return false;
    while (count < COLUMNS && (line = text_u64(line, &column[count])))
        count++;
    *id = (unsigned)number;
    *ticks = (struct cpu_ticks){
        .busy = column[USER] + column[NICE] + column[SYSTEM] + column[IRQ] + column[SOFTIRQ],
        .idle = column[IDLE] + column[IOWAIT],
        .steal = column[STEAL],
    };
    return count > IDLE;
}

static double growth(uint64_t before, uint64_t after)
{
    return after > before ? (double)(after - before) : 0;
}

static void measure(struct cpu_history *cpu, const struct cpu_ticks *ticks, double elapsed_s)
{
    double hz = (double)sysconf(_SC_CLK_TCK);
    double busy = growth(cpu->ticks.busy, ticks->busy);
    double steal = growth(cpu->ticks.steal, ticks->steal);
    double all = busy + steal + growth(cpu->ticks.idle, ticks->idle);

    /* The kernel's iowait can fall. The idle time is then lost, and the clock stands in for it. */
    if (ticks->idle < cpu->ticks.idle)
        all = fmax(all, elapsed_s * hz);
    cpu->busy = ratio_of(busy, all);
    cpu->steal = ratio_of(steal, all);

    double due_s = cpu->owed_s + busy / hz;
    cpu->busy_s = fmin(due_s, elapsed_s);
    cpu->owed_s = fmin(due_s - cpu->busy_s, MAX_OWED_S);
}

static void make_room(struct load *load, const struct node_state *state)
{
    size_t count = state->cpu_count ? state->cpus[state->cpu_count - 1].id + 1 : 1;

    if (count <= load->history_count)
        return;
    load->history = mem_resize(load->history, count, sizeof *load->history);
    memset(load->history + load->history_count, 0,
           (count - load->history_count) * sizeof *load->history);
    load->history_count = count;
    load->text_size = (count + SPARE_LINES) * LINE_SIZE;
    load->text = mem_resize(load->text, load->text_size, 1);
}

/* The CPUs' lines come first, so the long ones about interrupts are never copied in full. */
static bool read_ticks(struct load *load, const struct sysroot *root, int64_t now_ns)
{
    double elapsed_s = (double)(now_ns - load->read_ns) / NS_PER_S;

    if (file_read(root, load->text, load->text_size, "/proc/stat") <= 0)
        return false;
    load->readings++;
    load->read_ns = now_ns;
    for (char *rest = load->text; rest;) {
        struct cpu_ticks ticks;
        unsigned id;

        if (!load_parse_line(strsep(&rest, "\n"), &id, &ticks) || id >= load->history_count)
            continue;
        struct cpu_history *cpu = &load->history[id];
        if (cpu->reading > 0 && cpu->reading + 1 == load->readings && elapsed_s > 0) {
            measure(cpu, &ticks, elapsed_s);
            cpu->changed_reading = load->readings;
        }
        cpu->ticks = ticks;
        cpu->reading = load->readings;
    }
    return true;
}

/* A CPU that is new, or whose ticks stand still, has no rate and adds nothing to the node's. */
static void add_up(struct load *load, struct node_state *state, bool fresh)
{
    double measured = 0;
    double busy = 0;
    double mhz = 0;
    double steal = 0;

    for (size_t i = 0; i < state->cpu_count; i++) {
        struct node_cpu *cpu = &state->cpus[i];
        const struct cpu_history *history = &load->history[cpu->id];

        cpu->busy_percent = UNKNOWN;
        if (!fresh || history->changed_reading != load->readings)
            continue;
        load->mhz_seconds += known_or(history->busy_s * cpu->share_mhz, 0);
        if (isnan(history->busy))
            continue;
        cpu->busy_percent = 100 * history->busy;
        measured++;
        busy += history->busy;
        steal += history->steal;
        mhz += history->busy * cpu->share_mhz;
    }
    struct node_resource *compute = &state->resources[RESOURCE_COMPUTE];
    compute->used = measured > 0 ? at_most(mhz, compute->total) : UNKNOWN;
    state->resources[RESOURCE_CPUS].used = measured > 0 ? 1000 * busy : UNKNOWN;
    state->steal_percent = percent_of(steal, measured);
    state->mhz_seconds = load->readings > 0 && state->cpu_count > 0 && !isnan(compute->total)
                             ? load->mhz_seconds
                             : UNKNOWN;
}

static double wait_percent(struct load *load, const struct sysroot *root, int64_t now_ns)
{
    char text[256];
    uint64_t total_us;

    file_read(root, text, sizeof text, "/proc/pressure/cpu");
    if (!text_pressure_us(text, &total_us))
        return UNKNOWN;

    double elapsed_us = load->has_pressure ? (double)(now_ns - load->pressure_ns) / NS_PER_US : 0;
    double percent = percent_of(growth(load->pressure_us, total_us), elapsed_us);
    load->has_pressure = true;
    load->pressure_us = total_us;
    load->pressure_ns = now_ns;
    return at_most(percent, 100);
}

bool load_sample(struct load *load, struct node_state *state, const struct sysroot *root,
                 int64_t now_ns)
{
    make_room(load, state);
    bool fresh = read_ticks(load, root, now_ns);
    add_up(load, state, fresh);
    state->wait_percent = wait_percent(load, root, now_ns);
    return fresh;
}

void load_release(struct load *load)
{
    free(load->history);
    free(load->text);
}
