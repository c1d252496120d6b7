/* A notification's bindings: the event is laid out as a row, and read through the same columns. */
#include "mib/mib.h"
#include "mib/objects.h"
#include "mib/values.h"

/* A figure that is unknown is left out; such figures come last, so the others keep their places. */
static void add_binding(struct mib_notification *notification, const char *name, const void *row,
                        const struct row_index *index)
{
    const struct mib_object *object = mib_find(name);
    struct mib_binding *binding = &notification->bindings[notification->binding_count];

    mib_instance(object, index, &binding->oid);
    if (mib_read_field(object, row, 0, &binding->value))
        notification->binding_count++;
}

static void bind_alarm(struct mib_notification *notification, const struct event *event)
{
    const struct alarm_row row = {
        .type = event->index.first,
        .subject = event->subject,
        .threshold = event->alarm.threshold,
        .value = event->alarm.value,
    };

    add_binding(notification, "ncAlarmType", &row, &event->index);
    add_binding(notification, "ncAlarmSubject", &row, &event->index);
    add_binding(notification, "ncAlarmThreshold", &row, &event->index);
    add_binding(notification, "ncAlarmValue", &row, &event->index);
}

static void bind_oom_kill(struct mib_notification *notification, const struct event *event)
{
    const struct workload_row row = {.name = event->subject,
                                     .usage.mem_oom_kills = event->oom.kills};

    add_binding(notification, "ncAllocName", &row, &event->index);
    add_binding(notification, "ncAllocMemOomKills", &row, &event->index);
}

static void bind_topology(struct mib_notification *notification, const struct event *event)
{
    const struct node_row row = {.cpus = event->topology.cpus,
                                 .numa_nodes = event->topology.numa_nodes};
    const struct row_index scalar = {0, 0};

    add_binding(notification, "ncNodeCpus", &row, &scalar);
    add_binding(notification, "ncNodeNumaNodes", &row, &scalar);
}

void mib_notification(const struct event *event, struct mib_notification *notification)
{
    static void (*const binders[])(struct mib_notification *, const struct event *) = {
        [EVENT_ALARM_RAISED] = bind_alarm,
        [EVENT_ALARM_CLEARED] = bind_alarm,
        [EVENT_OOM_KILLED] = bind_oom_kill,
        [EVENT_TOPOLOGY_CHANGED] = bind_topology,
    };

    notification->oid = (struct mib_oid){{BRANCH_NOTIFICATIONS, event->type}, 2};
    notification->binding_count = 0;
    binders[event->type](notification, event);
}
