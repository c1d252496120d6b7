#include "base/errand.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"

#define STACK_BYTES ((size_t)512 * 1024)

enum stage {
    IDLE,
    RUNNING,
    DONE,
};

struct errand {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool has_thread;
    bool closing;
    bool abandoned; /* the thread frees the errand, if its call ever returns */
    enum stage stage;
    errand_fn *call;
    void *data;
    size_t size;
};

struct errand *errand_new(void)
{
    struct errand *errand = mem_alloc(1, sizeof *errand);

    pthread_mutex_init(&errand->lock, NULL);
    clock_condition_init(&errand->changed);
    return errand;
}

static void destroy(struct errand *errand)
{
    pthread_cond_destroy(&errand->changed);
    pthread_mutex_destroy(&errand->lock);
    free(errand->data);
    free(errand);
}

static void *serve(void *argument)
{
    struct errand *errand = argument;

    pthread_mutex_lock(&errand->lock);
    while (!errand->closing) {
        if (errand->stage != RUNNING) {
            pthread_cond_wait(&errand->changed, &errand->lock);
            continue;
        }
        pthread_mutex_unlock(&errand->lock);
        errand->call(errand->data);
        pthread_mutex_lock(&errand->lock);
        errand->stage = DONE;
        pthread_cond_signal(&errand->changed);
    }
    bool abandoned = errand->abandoned;
    pthread_mutex_unlock(&errand->lock);
    if (abandoned)
        destroy(errand);
    return NULL;
}

static bool start_thread(struct errand *errand)
{
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    errand->has_thread = pthread_create(&errand->thread, &attributes, serve, errand) == 0;
    pthread_attr_destroy(&attributes);
    return errand->has_thread;
}

bool errand_start(struct errand *errand, errand_fn *call, const void *data, size_t size)
{
    pthread_mutex_lock(&errand->lock);
    bool started = errand->stage != RUNNING && (errand->has_thread || start_thread(errand));
    if (started) {
        errand->data = memcpy(mem_resize(errand->data, size, 1), data, size);
        errand->size = size;
        errand->call = call;
        errand->stage = RUNNING;
        pthread_cond_signal(&errand->changed);
    }
    pthread_mutex_unlock(&errand->lock);
    return started;
}

bool errand_collect(struct errand *errand, void *data, int64_t patience_ns)
{
    int64_t deadline_ns = clock_now_ns() + patience_ns;

    pthread_mutex_lock(&errand->lock);
    while (errand->stage == RUNNING && clock_wait(&errand->changed, &errand->lock, deadline_ns))
        continue;
    bool done = errand->stage == DONE;
    if (done) {
        memcpy(data, errand->data, errand->size);
        errand->stage = IDLE;
    }
    pthread_mutex_unlock(&errand->lock);
    return done;
}

void errand_free(struct errand *errand)
{
    pthread_mutex_lock(&errand->lock);
    pthread_t thread = errand->thread;
    bool has_thread = errand->has_thread;
    bool abandoned = errand->abandoned = errand->stage == RUNNING;
    errand->closing = true;
    pthread_cond_signal(&errand->changed);
    pthread_mutex_unlock(&errand->lock);

    if (abandoned) {
        pthread_detach(thread);
        return;
    }
    if (has_thread)
        pthread_join(thread, NULL);
    destroy(errand);
}
