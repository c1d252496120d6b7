#include "base/source.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"

const char *const source_names[SOURCE_END] = {
    [SOURCE_CONFIG] = "config",
    [SOURCE_CPU] = "cpu",
    [SOURCE_CLOCK] = "clock",
    [SOURCE_SMBIOS] = "smbios",
    [SOURCE_DISK] = "disk",
    [SOURCE_CGROUPS] = "cgroups",
    [SOURCE_LIMITS] = "limits",
    [SOURCE_NOMAD] = "nomad",
    [SOURCE_DOCKER] = "docker",
    [SOURCE_PODMAN] = "podman",
    [SOURCE_KUBERNETES] = "kubernetes",
};

void sources_init(struct sources *sources)
{
    *sources = (struct sources){.lock = PTHREAD_MUTEX_INITIALIZER};
    for (int id = 0; id < SOURCE_END; id++)
        sources->all[id].state = SOURCE_UNUSED;
}

static enum log_level level_of_change(enum source_state from, enum source_state to)
{
    if (to == SOURCE_FAILED)
        return LEVEL_WARNING;
    return from == SOURCE_FAILED ? LEVEL_INFO : LEVEL_DEBUG;
}

void source_report(struct sources *sources, enum source_id id, enum source_state state,
                   const char *format, ...)
{
    struct source *source = &sources->all[id];
    char detail[NAME_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&sources->lock);
    enum source_state before = source->state;
    if (state == SOURCE_OK || state == SOURCE_UNUSED)
        source->has_worked = state == SOURCE_OK;
    if (state == SOURCE_OK)
        source->worked_ns = clock_now_ns();
    if (state == SOURCE_UNAVAILABLE && source->has_worked)
        state = SOURCE_FAILED;
    source->state = state;
    text_printable(source->detail, sizeof source->detail, detail);
    pthread_mutex_unlock(&sources->lock);

    if (state != before)
        log_write(level_of_change(before, state), "%s: %s", source_names[id], detail);
}

struct source source_get(struct sources *sources, enum source_id id)
{
    pthread_mutex_lock(&sources->lock);
    struct source source = sources->all[id];
    pthread_mutex_unlock(&sources->lock);
    return source;
}
