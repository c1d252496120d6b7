/* The latest snapshot, and the timer that renews it. The timer runs on a thread of its own. */
#pragma once

#include "agent/outbox.h"
#include "base/file.h"
#include "base/source.h"
#include "config/config.h"
#include "sampler/snapshot.h"

struct cache;

struct cache_options {
    const struct sysroot *root;
    struct sources *sources;
    struct outbox *outbox;
    void (*on_news)(void); /* there is a first snapshot, or something in the outbox */
};

/* NULL, with errno, if there is no descriptor to be had. */
struct cache *cache_new(const struct cache_options *options, const struct config *config);
void cache_free(struct cache *cache);

/* Samples until cache_stop(). The other calls are for other threads. */
void cache_run(struct cache *cache);
void cache_stop(struct cache *cache);
void cache_configure(struct cache *cache, const struct config *config);

/* NULL before the first sample. Until cache_return(), no newer one is published: do no I/O. */
const struct snapshot *cache_borrow(struct cache *cache);
void cache_return(struct cache *cache);

/* When the sample after one that was due, started and ended at these instants is due. */
int64_t cache_next_due(int64_t due_ns, int64_t started_ns, int64_t ended_ns, int64_t interval_ns);
