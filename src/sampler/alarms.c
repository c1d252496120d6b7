#include "sampler/alarms.h"

#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "base/memory.h"
#include "sampler/arena.h"

#define CLEAR_SHARE 0.9
#define NOT_CHANGING INT64_MAX

/* One that is raised, or on its way there. */
struct alarm {
    struct row_index index;
    char *subject;
    double value, threshold;
    bool raised, observed;
    int64_t raised_ns;
    int64_t changing_ns; /* since when the input has asked for the other state */
    LIST_ENTRY(alarm) all;
};

struct alarms {
    event_fn *on_event;
    void *context;
    void *by_index;
    LIST_HEAD(, alarm) all;
    size_t raised_count;
    double thresholds[ALARM_END];
    int64_t hold_ns, now_ns, step_ns;
};

/* Alarms and rows both start with their index. */
static int compare_indexes(const void *a, const void *b)
{
    return row_index_compare(a, b);
}

struct alarms *alarms_new(event_fn *on_event, void *context)
{
    struct alarms *alarms = mem_alloc(1, sizeof *alarms);

    alarms->on_event = on_event;
    alarms->context = context;
    return alarms;
}

static void free_alarm(void *alarm)
{
    free(((struct alarm *)alarm)->subject);
    free(alarm);
}

void alarms_free(struct alarms *alarms)
{
    tdestroy(alarms->by_index, free_alarm);
    free(alarms);
}

void alarms_begin(struct alarms *alarms, const struct alarms_config *config, int64_t now_ns)
{
    alarms->thresholds[ALARM_THROTTLED] = config->throttled_percent;
    alarms->thresholds[ALARM_WAITING] = config->wait_percent;
    alarms->thresholds[ALARM_OVER_RESERVATION] = config->of_reserved_percent;
    alarms->thresholds[ALARM_MEMORY] = config->memory_percent;
    alarms->thresholds[ALARM_ALLOCATED] = config->allocated_percent;
    alarms->hold_ns = config->hold_ns;
    alarms->step_ns = now_ns - alarms->now_ns;
    alarms->now_ns = now_ns;
}

static void set_raised(struct alarms *alarms, struct alarm *alarm, bool raised)
{
    struct event event = {
        .type = raised ? EVENT_ALARM_RAISED : EVENT_ALARM_CLEARED,
        .index = alarm->index,
        .alarm = {gauge_of(alarm->value), gauge_of(alarm->threshold)},
    };

    alarm->raised = raised;
    alarm->raised_ns = alarms->now_ns;
    alarm->changing_ns = NOT_CHANGING;
    alarms->raised_count = raised ? alarms->raised_count + 1 : alarms->raised_count - 1;
    text_format(event.subject, sizeof event.subject, "%s", alarm->subject);
    alarms->on_event(alarms->context, &event);
}

static struct alarm *start_alarm(struct alarms *alarms, struct row_index index)
{
    struct alarm *alarm = mem_alloc(1, sizeof *alarm);

    alarm->index = index;
    alarm->changing_ns = NOT_CHANGING;
    LIST_INSERT_HEAD(&alarms->all, alarm, all);
    mem_insert(alarm, &alarms->by_index, compare_indexes);
    return alarm;
}

void alarms_observe(struct alarms *alarms, const struct alarm_input *input)
{
    struct row_index index = {input->type, input->subject_index};
    double threshold = alarms->thresholds[input->type];
    double value = input->excused ? 0 : input->value;
    bool high = value >= threshold && value > 0;

    if (isnan(threshold))
        return;
    struct alarm *alarm = mem_find(&index, &alarms->by_index, compare_indexes);
    if (!alarm && !high)
        return;
    if (!alarm)
        alarm = start_alarm(alarms, index);
    alarm->observed = true;
    alarm->threshold = threshold;
    mem_assign(&alarm->subject, input->subject);
    if (!isnan(input->value))
        alarm->value = input->value;

    if (isnan(value)) {
        /* Time in which nothing is known does not count toward the hold. */
        if (alarm->changing_ns != NOT_CHANGING)
            alarm->changing_ns += alarms->step_ns;
    } else if (alarm->raised ? value > threshold * CLEAR_SHARE : !high) {
        alarm->changing_ns = NOT_CHANGING;
    } else {
        if (alarm->changing_ns == NOT_CHANGING)
            alarm->changing_ns = alarms->now_ns;
        if (alarms->now_ns - alarm->changing_ns >= alarms->hold_ns)
            set_raised(alarms, alarm, !alarm->raised);
    }
}

struct rows alarms_end(struct alarms *alarms, struct arena **arena)
{
    struct alarm_row *rows = arena_alloc(arena, alarms->raised_count, sizeof *rows);
    size_t count = 0;

    for (struct alarm *alarm = LIST_FIRST(&alarms->all), *next; alarm; alarm = next) {
        next = LIST_NEXT(alarm, all);
        if (alarm->raised && !alarm->observed)
            set_raised(alarms, alarm, false);
        if (alarm->raised)
            rows[count++] = (struct alarm_row){
                .index = alarm->index,
                .subject = arena_text(arena, alarm->subject),
                .type = alarm->index.first,
                .value = gauge_of(alarm->value),
                .threshold = gauge_of(alarm->threshold),
                .since_ns = alarm->raised_ns,
            };
        if (alarm->raised || (alarm->observed && alarm->changing_ns != NOT_CHANGING)) {
            alarm->observed = false;
            continue;
        }
        LIST_REMOVE(alarm, all);
        tdelete(alarm, &alarms->by_index, compare_indexes);
        free_alarm(alarm);
    }
    qsort(rows, count, sizeof *rows, compare_indexes);
    return (struct rows){rows, count, sizeof *rows};
}

void alarms_tell_of_kills(struct alarms *alarms, struct row_index index, const char *name,
                          count_t total)
{
    struct event event = {.type = EVENT_OOM_KILLED, .index = index, .oom.kills = total};

    text_format(event.subject, sizeof event.subject, "%s", name);
    alarms->on_event(alarms->context, &event);
}
