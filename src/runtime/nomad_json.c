#include "runtime/nomad_json.h"

#include <stdlib.h>
#include <string.h>

#include "base/figure.h"

static const char unexpected[] = "the reply is JSON, but not of the form that Nomad sends";
static const char too_many[] = "the reply is too large: it lists too many allocations or tasks";

static json_t *inner(const json_t *object, const char *outer_key, const char *key)
{
    return json_object_get(json_object_get(object, outer_key), key);
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

static bool says(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_of(object, key), text) == 0;
}

/* A node's attributes are numbers in strings. */
static double amount_of(const json_t *value)
{
    const char *text = json_string_value(value);
    uint64_t number;

    if (text && (text = text_u64(text, &number)) && !*text)
        return (double)number;
    return json_is_number(value) ? plausible_amount(json_number_value(value)) : UNKNOWN;
}

static bool is_id(const char *text)
{
    return nomad_starts_with_id(text) && !text[NOMAD_ID_LENGTH];
}

static const char *take_self(void *context, json_t *self)
{
    struct nomad_reader *reader = context;
    const json_t *client = inner(self, "stats", "client");

    if (!client && json_object_get(self, "stats"))
        return "this agent is only a server; nomad.address must be this node's client";
    if (!is_id(text_of(client, "node_id")))
        return unexpected;
    memcpy(reader->node_id, text_of(client, "node_id"), sizeof reader->node_id);
    return NULL;
}

static double less_reserved(double total, const json_t *node, const char *resource, const char *key)
{
    double reserved = amount_of(inner(json_object_get(node, "ReservedResources"), resource, key));

    return at_least(total - fmax(reserved, 0), 0);
}

static const char *take_node(void *context, json_t *node)
{
    struct scheduler_totals *totals = &((struct nomad_reader *)context)->totals;
    const json_t *resources = json_object_get(node, "NodeResources");
    const json_t *cores = inner(resources, "Cpu", "ReservableCpuCores");
    double usable_mhz = amount_of(inner(node, "Attributes", "cpu.usablecompute"));

    if (!json_is_object(resources))
        return unexpected;
    totals->total_mhz = amount_of(inner(node, "Attributes", "cpu.totalcompute"));
    /* Nomad's subtraction wraps around when more is reserved than there is. */
    totals->usable_mhz = usable_mhz > totals->total_mhz ? 0 : usable_mhz;
    totals->total_memory_mib = amount_of(inner(resources, "Memory", "MemoryMB"));
    totals->usable_memory_mib = less_reserved(totals->total_memory_mib, node, "Memory", "MemoryMB");
    totals->total_disk_mib = amount_of(inner(resources, "Disk", "DiskMB"));
    totals->usable_disk_mib = less_reserved(totals->total_disk_mib, node, "Disk", "DiskMB");
    totals->reservable_cpus.given = cores != NULL;
    for (size_t i = 0; i < json_array_size(cores); i++) {
        double core = amount_of(json_array_get(cores, i));

        if (core < MAX_CPUS)
            cpuset_add(&totals->reservable_cpus.cpus, (unsigned)core);
    }
    return NULL;
}

static unsigned phases_of(const json_t *lifecycle)
{
    if (says(lifecycle, "Hook", "poststop"))
        return PHASE_POSTSTOP;
    if (!says(lifecycle, "Hook", "prestart"))
        return PHASE_MAIN;
    return PHASE_PRESTART | (json_is_true(json_object_get(lifecycle, "Sidecar")) ? PHASE_MAIN : 0);
}

static bool is_terminal(const json_t *entry)
{
    return says(entry, "DesiredStatus", "stop") || says(entry, "DesiredStatus", "evict") ||
           says(entry, "ClientStatus", "complete") || says(entry, "ClientStatus", "failed") ||
           says(entry, "ClientStatus", "lost");
}

static const char *either(const char *text, const char *otherwise)
{
    return *text ? text : otherwise;
}

static const char *take_allocation(void *context, json_t *entry)
{
    struct nomad_report *report = ((struct nomad_reader *)context)->report;
    const json_t *resources = json_object_get(entry, "AllocatedResources");
    const char *id = text_of(entry, "ID"), *name = text_of(entry, "Name"), *task_name;
    const char *job =
        either(text_of(json_object_get(entry, "Job"), "ParentID"), text_of(entry, "JobID"));
    json_t *figures;

    if (!is_id(id) || !*name || !*job || nomad_report_find(report, id))
        return unexpected;
    struct nomad_alloc *alloc =
        nomad_report_add(report, id, text_of(entry, "Namespace"), job, name);
    if (!alloc)
        return too_many;
    json_object_foreach (json_object_get(resources, "Tasks"), task_name, figures) {
        struct nomad_task *task = nomad_report_add_task(report, alloc, task_name);

        if (!task)
            return too_many;
        task->mhz = amount_of(inner(figures, "Cpu", "CpuShares"));
        task->memory_mib = amount_of(inner(figures, "Memory", "MemoryMB"));
        task->pinned = json_array_size(inner(figures, "Cpu", "ReservedCores")) > 0;
        task->phases = phases_of(inner(resources, "TaskLifecycles", task_name));
    }
    if (alloc->task_count)
        alloc->reserved = nomad_lifecycle_rule(alloc->tasks, alloc->task_count,
                                               amount_of(inner(resources, "Shared", "DiskMB")));
    alloc->terminal = is_terminal(entry);
    if (!alloc->terminal)
        nomad_sum_add(&report->total, &alloc->reserved);
    return NULL;
}

static const char *take_task_gauge(struct nomad_report *report, const json_t *labels, double mhz,
                                   double memory_mib)
{
    const char *id = text_of(labels, "alloc_id"), *job = text_of(labels, "job");
    char name[NAME_SIZE];

    if (!is_id(id) || !*job)
        return NULL;
    text_format(name, sizeof name, "%s.%s", job, text_of(labels, "task_group"));
    struct nomad_alloc *alloc = nomad_report_add(report, id, text_of(labels, "namespace"),
                                                 either(text_of(labels, "parent_id"), job), name);
    struct nomad_task *task =
        alloc ? nomad_report_add_task(report, alloc, text_of(labels, "task")) : NULL;
    if (!task)
        return too_many;
    task->mhz = fmax(task->mhz, mhz);
    task->memory_mib = fmax(task->memory_mib, memory_mib);
    return NULL;
}

/* When the node's state changes, its gauges have two series and nothing says which is the later. */
static void take_node_gauge(struct nomad_reader *reader, double *total, double value)
{
    reader->totals_conflict |= !isnan(*total) && *total != value;
    *total = value;
}

/* Names may start with the host's. Values are single floats in their shortest decimal form. */
static const char *take_gauge(void *context, json_t *gauge)
{
    struct nomad_reader *reader = context;
    struct nomad_report *report = reader->report;
    const json_t *labels = json_object_get(gauge, "Labels");
    const char *name = text_of(gauge, "Name");
    double value = round(amount_of(json_object_get(gauge, "Value")));

    if (text_ends_with(name, ".client.allocs.cpu.allocated"))
        return take_task_gauge(report, labels, value, UNKNOWN);
    if (text_ends_with(name, ".client.allocs.memory.allocated"))
        return take_task_gauge(report, labels, UNKNOWN, round(value / BYTES_PER_MIB));
    if (text_ends_with(name, ".client.allocated.cpu"))
        take_node_gauge(reader, &report->total.mhz, value);
    if (text_ends_with(name, ".client.allocated.memory"))
        take_node_gauge(reader, &report->total.memory_mib, value);
    if (text_ends_with(name, ".client.allocated.disk"))
        take_node_gauge(reader, &report->total.disk_mib, value);
    return NULL;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct nomad_sieve_rules rules[NOMAD_DOCUMENTS] = {
    [NOMAD_SELF] = {0, KEYS("stats", "client"), NULL, take_self},
    [NOMAD_NODE] = {0,
                    KEYS("Attributes", "cpu.totalcompute", "cpu.usablecompute", "NodeResources",
                         "ReservedResources", "Cpu", "Memory", "Disk"),
                    NULL, take_node},
    [NOMAD_ALLOCATIONS] = {1,
                           KEYS("ID", "Name", "Namespace", "JobID", "Job", "ParentID",
                                "DesiredStatus", "ClientStatus", "AllocatedResources", "Tasks",
                                "TaskLifecycles", "Shared"),
                           NULL, take_allocation},
    [NOMAD_METRICS] = {2,
                       KEYS("Name", "Value", "Labels", "alloc_id", "namespace", "job", "parent_id",
                            "task_group", "task"),
                       "allocated", take_gauge},
};

void nomad_reader_begin(struct nomad_reader *reader, enum nomad_document document)
{
    *reader = (struct nomad_reader){.document = document,
                                    .sieve = {.rules = &rules[document], .context = reader}};
    if (document == NOMAD_ALLOCATIONS || document == NOMAD_METRICS)
        reader->report = nomad_report_new();
    if (document == NOMAD_ALLOCATIONS)
        reader->report->total = NOMAD_EMPTY_SUM;
}

static bool is_expected(const struct nomad_reader *reader, const json_t *outline)
{
    if (reader->document == NOMAD_METRICS)
        return json_is_array(json_object_get(outline, "Gauges"));
    if (reader->document == NOMAD_ALLOCATIONS)
        return json_is_array(outline) && json_array_size(outline) == reader->sieve.items;
    return reader->sieve.items == 1;
}

const char *nomad_reader_end(struct nomad_reader *reader)
{
    json_t *outline = nomad_sieve_end(&reader->sieve);
    const char *problem =
        outline && !is_expected(reader, outline) ? unexpected : reader->sieve.problem;

    json_decref(outline);
    if (reader->totals_conflict)
        reader->report->total = RESERVES_UNKNOWN;
    if (problem) {
        nomad_report_free(reader->report);
        reader->report = NULL;
    }
    return problem;
}

const char *nomad_read(struct nomad_reader *reader, enum nomad_document document, const char *bytes,
                       size_t size)
{
    nomad_reader_begin(reader, document);
    nomad_sieve_feed(&reader->sieve, bytes, size);
    return nomad_reader_end(reader);
}
