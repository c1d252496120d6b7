/* The MIB in net-snmp's terms: two ways to answer a read, and a notification's bindings. */
#pragma once

#include "agent/cache.h"
#include "agent/library.h"
#include "agent/outbox.h"
#include "config/config.h"

/* What is served, and where. */
struct subtree {
    struct oid_root root;
    struct cache *cache;
    struct sources *sources;
    struct outbox *outbox;
    int64_t master_started_ns;
};

/* The ordinary handler, inside this process only. NULL on failure. */
netsnmp_handler_registration *answer_register(struct subtree *subtree);

/*
 * The fast path: answers an agentx-Get or -GetNext in the default context, without the library's
 * round trip through its own agent. False, with the request untouched, for any other.
 */
bool answer_directly(const struct subtree *subtree, netsnmp_session *session, netsnmp_pdu *request);

/* Adds snmpTrapOID.0 and the event's objects. False for want of memory. */
bool answer_bind_event(const struct subtree *subtree, const struct event *event, netsnmp_pdu *pdu);
