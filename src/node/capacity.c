#include "node/capacity.h"

#include "node/sysfs.h"

static const struct scheduler_totals no_scheduler = {
    .total_mhz = UNKNOWN,
    .usable_mhz = UNKNOWN,
    .total_memory_mib = UNKNOWN,
    .usable_memory_mib = UNKNOWN,
    .total_disk_mib = UNKNOWN,
    .usable_disk_mib = UNKNOWN,
};

static double positive(double value)
{
    return value > 0 ? value : UNKNOWN;
}

/* Nomad's subtraction wraps round when more is reserved than there is. */
static double scheduler_usable(double total, double usable)
{
    return usable > total ? 0 : at_least(usable, 0);
}

static double less_reserved(struct capacity *capacity, enum resource resource, double whole,
                            double reserved)
{
    static const char *const keys[RESOURCE_COUNT] = {
        [RESOURCE_COMPUTE] = "reserved-mhz",
        [RESOURCE_MEM] = "reserved-memory",
        [RESOURCE_DISK] = "reserved-disk",
    };
    bool overdrawn = reserved > whole;

    if (overdrawn && !capacity->overdrawn[resource])
        log_warning("[node] %s is %.0f, more than the %.0f that can be reserved, so nothing is "
                    "usable: lower it",
                    keys[resource], reserved, whole);
    if (!isnan(whole))
        capacity->overdrawn[resource] = overdrawn;
    return at_least(whole - known_or(reserved, 0), 0);
}

static void find_reservable(struct node_state *state, const struct node_config *config,
                            const char *root_cpu_list, const struct scheduler_totals *totals)
{
    struct cpuset root;

    state->reservable = state->online;
    if (totals->reservable_cpus.given)
        cpuset_intersect(&state->reservable, &totals->reservable_cpus.cpus);
    else if (root_cpu_list && cpuset_parse(&root, root_cpu_list) != CPUSET_MALFORMED &&
             cpuset_count(&root) > 0)
        cpuset_intersect(&state->reservable, &root);
    if (config->reservable_cpus.given)
        cpuset_intersect(&state->reservable, &config->reservable_cpus.cpus);
    if (config->reserved_cpus.given)
        cpuset_subtract(&state->reservable, &config->reserved_cpus.cpus);
    for (size_t i = 0; i < state->cpu_count; i++)
        state->cpus[i].reservable = cpuset_has(&state->reservable, state->cpus[i].id);
}

static double nomad_rule_mhz(const struct fingerprint *print)
{
    double sum = 0;

    for (size_t i = 0; i < print->state.cpu_count; i++)
        sum += print->extras[i].nomad_mhz;
    return positive(sum);
}

/* A total in Nomad's unit is divided by Nomad's clocks, as its pinned tasks reserve by those. */
static void share_out(struct fingerprint *print, double total, double nomad_mhz)
{
    struct node_state *state = &print->state;
    bool by_nomad = !isnan(nomad_mhz) && (state->total_source == TOTAL_NOMAD_API ||
                                          state->total_source == TOTAL_NOMAD_RULE);

    for (size_t i = 0; i < state->cpu_count; i++) {
        struct node_cpu *cpu = &state->cpus[i];
        double share = by_nomad ? total * print->extras[i].nomad_mhz / nomad_mhz
                                : total * cpu->nominal_mhz / state->hardware_mhz;

        cpu->share_mhz = known_or(share, total / (double)state->cpu_count);
    }
}

static double share_of(const struct node_state *state, const struct cpuset *cpus)
{
    double sum = state->cpu_count ? 0 : UNKNOWN;

    for (size_t i = 0; i < state->cpu_count; i++)
        if (cpuset_has(cpus, state->cpus[i].id))
            sum += state->cpus[i].share_mhz;
    /* The shares are fractions, whose sum must not fall a hair short of a whole total. */
    return round(sum * 1e6) / 1e6;
}

static void find_total(struct fingerprint *print, const struct node_config *config,
                       const struct node_inputs *inputs, const struct scheduler_totals *totals)
{
    struct node_state *state = &print->state;
    double nomad_mhz = nomad_rule_mhz(print);
    const double candidates[] = {
        [TOTAL_CONFIGURED] = positive(config->total_mhz),
        [TOTAL_NOMAD_API] = positive(totals->total_mhz),
        [TOTAL_NOMAD_RULE] = inputs->nomad_cgroups ? nomad_mhz : UNKNOWN,
        [TOTAL_HARDWARE] = state->hardware_mhz,
        [TOTAL_UNKNOWN] = UNKNOWN,
    };

    state->total_source = TOTAL_CONFIGURED;
    while (state->total_source < TOTAL_UNKNOWN && isnan(candidates[state->total_source]))
        state->total_source++;
    state->resources[RESOURCE_COMPUTE].total = candidates[state->total_source];
    share_out(print, candidates[state->total_source], nomad_mhz);
}

static double usable_mhz(struct capacity *capacity, const struct node_state *state,
                         const struct node_config *config, const struct scheduler_totals *totals)
{
    double share = isnan(state->resources[RESOURCE_COMPUTE].total)
                       ? UNKNOWN
                       : share_of(state, &state->reservable);
    double usable = less_reserved(capacity, RESOURCE_COMPUTE, share, config->reserved_mhz);
    double nomad_usable = scheduler_usable(totals->total_mhz, totals->usable_mhz);

    if (state->total_source != TOTAL_NOMAD_API || !isnan(config->reserved_mhz) ||
        isnan(nomad_usable))
        return usable;
    if (!config->reservable_cpus.given && !config->reserved_cpus.given)
        return nomad_usable;

    /* Fewer CPUs than Nomad has, less the MHz that it holds back on top of its own choice. */
    const struct cpuset *nomad_cpus =
        totals->reservable_cpus.given ? &totals->reservable_cpus.cpus : &state->online;
    return at_least(share - at_least(share_of(state, nomad_cpus) - nomad_usable, 0), 0);
}

/* A configured reservation takes the place of the scheduler's. */
static void size_storage(struct capacity *capacity, struct node_state *state, enum resource which,
                         double configured_total, double configured_reserved,
                         const struct node_resource *scheduler)
{
    struct node_resource *resource = &state->resources[which];
    double total = positive(scheduler->total);
    double held_back = total - scheduler_usable(total, scheduler->usable);

    resource->total = known_or(configured_total, known_or(total, resource->total));
    resource->usable = less_reserved(capacity, which, resource->total, configured_reserved);
    if (isnan(configured_reserved) && !isnan(held_back))
        resource->usable = at_least(resource->total - held_back, 0);
}

void capacity_apply(struct capacity *capacity, struct fingerprint *print,
                    const struct node_config *config, const struct node_inputs *inputs)
{
    const struct scheduler_totals *totals = inputs->totals ? inputs->totals : &no_scheduler;
    const struct node_resource memory = {.total = totals->total_memory_mib,
                                         .usable = totals->usable_memory_mib};
    const struct node_resource disk = {.total = totals->total_disk_mib,
                                       .usable = totals->usable_disk_mib};
    struct node_state *state = &print->state;
    struct node_resource *cpus = &state->resources[RESOURCE_CPUS];

    find_reservable(state, config, inputs->root_cpu_list, totals);
    cpus->total = positive(1000.0 * (double)state->cpu_count);
    cpus->usable = state->cpu_count ? 1000.0 * cpuset_count(&state->reservable) : UNKNOWN;

    find_total(print, config, inputs, totals);
    state->resources[RESOURCE_COMPUTE].usable = usable_mhz(capacity, state, config, totals);
    for (size_t i = 0; i < state->numa_count; i++)
        state->numa[i].mhz =
            state->total_source == TOTAL_UNKNOWN ? UNKNOWN : share_of(state, &state->numa[i].cpus);

    size_storage(capacity, state, RESOURCE_MEM, config->total_memory_mib,
                 config->reserved_memory_mib, &memory);
    size_storage(capacity, state, RESOURCE_DISK, config->total_disk_mib, config->reserved_disk_mib,
                 &disk);
}
