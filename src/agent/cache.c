#include "agent/cache.h"

#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "agent/service.h"
#include "base/clock.h"
#include "base/memory.h"
#include "mib/mib.h"
#include "sampler/sampler.h"

struct cache {
    struct cache_options options;

    int wake_fd;

    pthread_mutex_t lock;
    const struct snapshot *snapshot;
    struct config config;
    bool reconfigured;
    bool stopping;

    /* The timer's own. */
    struct sampler *sampler;
    int exits_fd;
    int64_t interval_ns, started_ns, due_ns;
    bool notify;
};

struct cache *cache_new(const struct cache_options *options, const struct config *config)
{
    int wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    if (wake_fd < 0)
        return NULL;
    struct cache *cache = mem_alloc(1, sizeof *cache);

    /* The top of a thread's heap is trimmed by this alone, and left to itself it only grows. */
    mallopt(M_TRIM_THRESHOLD, 128 * 1024);
    cache->options = *options;
    pthread_mutex_init(&cache->lock, NULL);
    cache->wake_fd = wake_fd;
    cache->exits_fd = -1;
    cache_configure(cache, config);
    return cache;
}

void cache_free(struct cache *cache)
{
    snapshot_release(cache->snapshot);
    close(cache->wake_fd);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

void cache_configure(struct cache *cache, const struct config *config)
{
    pthread_mutex_lock(&cache->lock);
    cache->config = *config;
    cache->reconfigured = true;
    pthread_mutex_unlock(&cache->lock);
    eventfd_write(cache->wake_fd, 1);
}

void cache_stop(struct cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    cache->stopping = true;
    pthread_mutex_unlock(&cache->lock);
    eventfd_write(cache->wake_fd, 1);
}

const struct snapshot *cache_borrow(struct cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    return cache->snapshot;
}

void cache_return(struct cache *cache)
{
    pthread_mutex_unlock(&cache->lock);
}

int64_t cache_next_due(int64_t due_ns, int64_t started_ns, int64_t ended_ns, int64_t interval_ns)
{
    /* Missed ticks are not made up for: a rate over a sliver of an interval is noise. */
    int64_t beat_ns = started_ns - due_ns > interval_ns / 2 ? started_ns : due_ns;

    return beat_ns + ((ended_ns - beat_ns) / interval_ns + 1) * interval_ns;
}

static void on_event(void *context, const struct event *event)
{
    struct cache *cache = context;

    if (cache->notify)
        outbox_put(cache->options.outbox, event);
}

static void apply(struct cache *cache, const struct config *config)
{
    const struct sampler_options options = {
        .root = cache->options.root,
        .sources = cache->options.sources,
        .now_ns = clock_now_ns,
        .on_event = on_event,
        .event_context = cache,
    };

    cache->notify = config->alarms.notify;
    cache->interval_ns = config->sampling.interval_ns;
    if (!cache->sampler) {
        cache->sampler = sampler_new(&options, config);
        cache->exits_fd = sampler_watch_exits(cache->sampler);
        cache->started_ns = cache->due_ns = clock_now_ns();
        return;
    }
    sampler_configure(cache->sampler, config);
    /* Never later than promised, or the snapshot being served would count as stalled. */
    if (cache->due_ns > cache->started_ns + cache->interval_ns)
        cache->due_ns = cache->started_ns + cache->interval_ns;
}

static void publish(struct cache *cache, const struct snapshot *snapshot)
{
    pthread_mutex_lock(&cache->lock);
    const struct snapshot *old = cache->snapshot;
    cache->snapshot = snapshot;
    pthread_mutex_unlock(&cache->lock);

    if (!old)
        service_ready();
    if (!old || !outbox_empty(cache->options.outbox))
        cache->options.on_news();
    snapshot_release(old);
    /* Or malloc would keep the room of a second snapshot, and of every workload that has left. */
    malloc_trim(0);
}

static void sample(struct cache *cache)
{
    cache->started_ns = clock_now_ns();
    const struct snapshot *snapshot = sampler_sample(cache->sampler);
    if (snapshot)
        publish(cache, snapshot);
    cache->due_ns =
        cache_next_due(cache->due_ns, cache->started_ns, clock_now_ns(), cache->interval_ns);
}

/* False when it is time to stop. New settings, or a workload's end, cut the wait short. */
static bool wait_until(struct cache *cache, int64_t deadline_ns)
{
    struct pollfd watched[] = {{.fd = cache->wake_fd, .events = POLLIN},
                               {.fd = cache->exits_fd, .events = POLLIN}};
    struct config config;
    eventfd_t wakes;

    poll(watched, LENGTH(watched), clock_ms_until(deadline_ns));
    if (watched[1].revents)
        sampler_read_exits(cache->sampler);
    if (!watched[0].revents)
        return true;
    eventfd_read(cache->wake_fd, &wakes);
    pthread_mutex_lock(&cache->lock);
    bool stopping = cache->stopping;
    bool reconfigured = cache->reconfigured;
    if (reconfigured)
        config = cache->config;
    cache->reconfigured = false;
    pthread_mutex_unlock(&cache->lock);

    if (reconfigured)
        apply(cache, &config);
    return !stopping;
}

void cache_run(struct cache *cache)
{
    int64_t watchdog_ns = service_watchdog_ns();
    int64_t feed_ns = watchdog_ns ? 0 : INT64_MAX;

    while (wait_until(cache, cache->due_ns < feed_ns ? cache->due_ns : feed_ns)) {
        if (clock_now_ns() >= cache->due_ns)
            sample(cache);
        /* Fed from this thread, so that a sampler that hangs or keeps failing is restarted. */
        int64_t now_ns = clock_now_ns();
        if (now_ns >= feed_ns) {
            if (cache->snapshot && !mib_stalled(cache->snapshot, now_ns))
                service_alive();
            feed_ns = now_ns + watchdog_ns;
        }
    }
    sampler_free(cache->sampler);
}
