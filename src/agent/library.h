/* net-snmp's headers in the order that they need, and what every use of the library shares. */
#pragma once

#include <net-snmp/net-snmp-config.h>

#include <net-snmp/net-snmp-includes.h>

#include <net-snmp/agent/net-snmp-agent-includes.h>

#include <stdint.h>

/* RFC 2741, 6.1. The library keeps its own names for these in a header that it does not install. */
enum agentx_type {
    AGENTX_CLOSE = 2,
    AGENTX_REGISTER = 3,
    AGENTX_GET = 5,
    AGENTX_GET_NEXT = 6,
    AGENTX_NOTIFY = 12,
    AGENTX_PING = 13,
    AGENTX_RESPONSE = 18,
};

#define AGENTX_FLAG_CONTEXT 0x08
#define AGENTX_ERROR_NOT_OPEN 257
#define AGENTX_ERROR_DUPLICATE 263

/* Sends the library's messages to the program's log. */
void library_route_log(void);

/* Returns the length. */
size_t library_oid(oid *name, const uint32_t *arcs, size_t length);
