#include "agent/library.h"

#include <stdbool.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"

static bool heard;

static int on_message(netsnmp_log_handler *handler, int priority, const char *message)
{
    static char last[512];
    char line[sizeof last];

    (void)handler;
    heard = true;
    text_format(line, sizeof line, "%.*s", (int)strcspn(message, "\n"), message);
    /* Each attempt to connect would repeat the same complaint. */
    if (line[0] && strcmp(line, last) != 0)
        log_write(priority <= LOG_WARNING ? LEVEL_WARNING : LEVEL_DEBUG, "net-snmp: %s", line);
    memcpy(last, line, strlen(line) + 1);
    return 1;
}

void library_route_log(void)
{
    if (heard)
        return;
    netsnmp_log_handler *handler = netsnmp_register_loghandler(NETSNMP_LOGHANDLER_NONE, LOG_DEBUG);
    if (!handler)
        return;
    handler->handler = on_message;
    /* 5.9.5 reversed the meaning of pri_max, and each meaning silences the other versions. */
    snmp_log(LOG_INFO, "version %s\n", netsnmp_get_version());
    if (!heard)
        handler->pri_max = LOG_DEBUG;
    snmp_log(LOG_INFO, "version %s\n", netsnmp_get_version());
}

size_t library_oid(oid *name, const uint32_t *arcs, size_t length)
{
    for (size_t i = 0; i < length; i++)
        name[i] = arcs[i];
    return length;
}
