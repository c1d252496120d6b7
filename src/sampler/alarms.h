/* Raises and clears alarms, with a hold time and hysteresis. Only subjects in trouble take memory.
 */
#pragma once

#include "sampler/sampler.h"

struct alarms;

/* What a sample says about one possible alarm. */
struct alarm_input {
    enum alarm_type type;
    uint32_t subject_index;
    const char *subject;
    double value; /* NAN leaves the alarm as it is */
    bool excused; /* the value does not count against the subject */
};

struct alarms *alarms_new(event_fn *on_event, void *context);
void alarms_free(struct alarms *alarms);

/* Each sample: begin, an input for every subject that has the limit in question, and end. */
void alarms_begin(struct alarms *alarms, const struct alarms_config *config, int64_t now_ns);
void alarms_observe(struct alarms *alarms, const struct alarm_input *input);
/* Clears those that had no input, as their subject or limit has gone, and lists the rest. */
struct rows alarms_end(struct alarms *alarms, struct arena **arena);

/* The event for an allocation whose count of OOM kills has grown to that total. */
void alarms_tell_of_kills(struct alarms *alarms, struct row_index index, const char *name,
                          count_t total);
