/* Events on their way from the sampler's thread to the master. Neither side ever waits. */
#pragma once

#include <stdbool.h>

#include "sampler/snapshot.h"

#define OUTBOX_CAPACITY 1024

struct outbox;

struct outbox *outbox_new(void);
void outbox_free(struct outbox *outbox);

/* Drops and counts the event if the outbox is full. */
void outbox_put(struct outbox *outbox, const struct event *event);
bool outbox_take(struct outbox *outbox, struct event *event);
bool outbox_empty(const struct outbox *outbox);

/* Counts an event that was taken but not delivered. */
void outbox_lose(struct outbox *outbox);
count_t outbox_dropped(const struct outbox *outbox);
