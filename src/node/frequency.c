#include "node/frequency.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/errand.h"
#include "base/memory.h"
#include "node/sysfs.h"

/* A turn takes this many CPUs, or as many more as it takes to read them all in one round. */
#define CPUS_PER_TURN 64
#define ROUND_NS (15 * NS_PER_S)

#define LIVE_PATIENCE_NS (2 * NS_PER_MS)
/* A captured machine's files answer at once, so waiting only makes its figures repeatable. */
#define CAPTURE_PATIENCE_NS NS_PER_S

struct turn {
    char root_path[PATH_MAX];
    bool from_cpuinfo;
    size_t first, count; /* positions in the state's CPUs, which wrap round */
    struct reading {
        unsigned id;
        float mhz;
    } readings[];
};

struct frequency {
    struct fingerprint *print;
    struct errand *errand;
    struct turn *turn;
    int64_t patience_ns, started_ns;
    bool running;
    bool has_readings; /* of every CPU */
};

static void take_turn(void *data)
{
    struct turn *turn = data;
    struct sysroot root;

    if (!sysroot_open(&root, turn->root_path[0] ? turn->root_path : NULL))
        return;
    struct cpuinfo *info = turn->from_cpuinfo ? cpuinfo_read(&root) : NULL;
    for (size_t i = 0; i < turn->count; i++) {
        struct reading *reading = &turn->readings[i];

        reading->mhz =
            info ? info->cpus[reading->id].mhz
                 : (float)(sysfs_cpu_number(&root, reading->id, "cpufreq/scaling_cur_freq") / 1000);
    }
    free(info);
    sysroot_close(&root);
}

struct frequency *frequency_new(struct fingerprint *print, const struct sysroot *root)
{
    struct frequency *frequency = mem_alloc(1, sizeof *frequency);
    struct turn *turn =
        mem_alloc(1, sizeof *turn + print->state.cpu_count * sizeof turn->readings[0]);
    int fd = file_open(root, SYSFS_CPUS "/cpu%u/cpufreq/scaling_cur_freq",
                       cpuset_next(&print->state.online, 0));

    memcpy(turn->root_path, root->path, sizeof turn->root_path);
    turn->from_cpuinfo = fd < 0;
    if (fd >= 0)
        close(fd);
    *frequency = (struct frequency){
        .print = print,
        .errand = errand_new(),
        .turn = turn,
        .patience_ns = root->live ? LIVE_PATIENCE_NS : CAPTURE_PATIENCE_NS,
    };
    return frequency;
}

void frequency_free(struct frequency *frequency)
{
    if (!frequency)
        return;
    errand_free(frequency->errand);
    free(frequency->turn);
    free(frequency);
}

/* cpuinfo can only be read whole, so it gets one turn a round. */
static size_t cpus_due(const struct frequency *frequency, int64_t now_ns)
{
    size_t all = frequency->print->state.cpu_count;
    double rounds = (double)(now_ns - frequency->started_ns) / ROUND_NS;

    if (frequency->turn->from_cpuinfo && !frequency->print->has_cpuinfo_clock)
        return 0;
    if (!frequency->has_readings || rounds >= 1)
        return all;
    if (frequency->turn->from_cpuinfo)
        return 0;
    return (size_t)fmin(fmax(ceil(rounds * (double)all), CPUS_PER_TURN), (double)all);
}

static void start(struct frequency *frequency, int64_t now_ns)
{
    const struct node_state *state = &frequency->print->state;
    struct turn *turn = frequency->turn;
    size_t count = cpus_due(frequency, now_ns);

    if (count == 0)
        return;
    turn->first = (turn->first + turn->count) % state->cpu_count;
    turn->count = count;
    for (size_t i = 0; i < count; i++)
        turn->readings[i] =
            (struct reading){.id = state->cpus[(turn->first + i) % state->cpu_count].id};
    frequency->running = errand_start(frequency->errand, take_turn, turn,
                                      sizeof *turn + count * sizeof turn->readings[0]);
    frequency->started_ns = now_ns;
}

static void collect(struct frequency *frequency, int64_t patience_ns)
{
    struct node_state *state = &frequency->print->state;
    struct turn *turn = frequency->turn;

    if (!frequency->running || !errand_collect(frequency->errand, turn, patience_ns))
        return;
    frequency->running = false;
    frequency->has_readings = true;
    for (size_t i = 0; i < turn->count; i++)
        state->cpus[(turn->first + i) % state->cpu_count].current_mhz =
            plausible_mhz(turn->readings[i].mhz);
}

void frequency_sample(struct frequency *frequency, int64_t now_ns)
{
    struct node_state *state = &frequency->print->state;
    double sum = 0;
    double known = 0;

    collect(frequency, 0);
    if (!frequency->running) {
        start(frequency, now_ns);
        collect(frequency, frequency->patience_ns);
    }
    bool stuck = frequency->running && now_ns - frequency->started_ns > ROUND_NS;
    for (size_t i = 0; i < state->cpu_count; i++) {
        struct node_cpu *cpu = &state->cpus[i];

        if (stuck)
            cpu->current_mhz = UNKNOWN;
        sum += known_or(cpu->current_mhz, 0);
        known += !isnan(cpu->current_mhz);
    }
    state->current_mhz = ratio_of(sum, known);
}
