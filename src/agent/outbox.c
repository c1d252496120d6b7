#include "agent/outbox.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"

struct outbox {
    pthread_mutex_t lock;
    size_t first;
    _Atomic size_t count;
    _Atomic uint32_t dropped;
    bool overflowed; /* since it was last empty */
    struct event events[OUTBOX_CAPACITY];
};

struct outbox *outbox_new(void)
{
    struct outbox *outbox = mem_alloc(1, sizeof *outbox);

    pthread_mutex_init(&outbox->lock, NULL);
    return outbox;
}

void outbox_free(struct outbox *outbox)
{
    pthread_mutex_destroy(&outbox->lock);
    free(outbox);
}

void outbox_put(struct outbox *outbox, const struct event *event)
{
    pthread_mutex_lock(&outbox->lock);
    bool full = outbox->count == OUTBOX_CAPACITY;
    bool first_loss = full && !outbox->overflowed;
    if (full) {
        outbox->overflowed = true;
        outbox->dropped++;
    } else {
        outbox->events[(outbox->first + outbox->count++) % OUTBOX_CAPACITY] = *event;
    }
    pthread_mutex_unlock(&outbox->lock);

    if (first_loss)
        log_warning("%d notifications are waiting, so newer ones are dropped; ncAlarmTable has "
                    "every alarm",
                    OUTBOX_CAPACITY);
}

bool outbox_take(struct outbox *outbox, struct event *event)
{
    pthread_mutex_lock(&outbox->lock);
    bool taken = outbox->count > 0;
    if (taken) {
        *event = outbox->events[outbox->first];
        outbox->first = (outbox->first + 1) % OUTBOX_CAPACITY;
        /* Starting over leaves the pages untouched that only a burst needs. */
        if (--outbox->count == 0) {
            outbox->first = 0;
            outbox->overflowed = false;
        }
    }
    pthread_mutex_unlock(&outbox->lock);
    return taken;
}

bool outbox_empty(const struct outbox *outbox)
{
    return outbox->count == 0;
}

void outbox_lose(struct outbox *outbox)
{
    outbox->dropped++;
}

count_t outbox_dropped(const struct outbox *outbox)
{
    return outbox->dropped;
}
