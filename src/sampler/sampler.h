/* Takes samples: one call turns the machine's files into a snapshot. Use it from one thread. */
#pragma once

#include <stdbool.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/source.h"
#include "config/config.h"
#include "sampler/snapshot.h"

/* Called during a sample for each event, whether or not notifications are on. */
typedef void event_fn(void *context, const struct event *event);

struct sampler_options {
    const struct sysroot *root; /* outlives the sampler, as do the sources */
    struct sources *sources;
    clock_fn *now_ns;
    event_fn *on_event; /* may be NULL */
    void *event_context;
};

struct sampler;

struct sampler *sampler_new(const struct sampler_options *options, const struct config *config);
void sampler_free(struct sampler *sampler);

/* Takes a copy, for the next sample on. Rows that are still wanted keep their counters. */
void sampler_configure(struct sampler *sampler, const struct config *config);

/*
 * The caller holds the snapshot, and releases it. NULL if descriptors ran out, so that the sample
 * would have been wrong; nothing is lost, and the next one counts this interval too.
 */
const struct snapshot *sampler_sample(struct sampler *sampler);

/*
 * Between samples, whenever this descriptor is readable, sampler_read_exits() saves what workloads
 * that have just ended used last. Ask once, before the first sample. It is -1 if none can be had.
 */
int sampler_watch_exits(struct sampler *sampler);
void sampler_read_exits(struct sampler *sampler);

/* True while a runtime's API has yet to give, or fail to give, its first answer. */
bool sampler_starting(const struct sampler *sampler);
