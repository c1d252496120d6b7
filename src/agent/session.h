/*
 * The AgentX session with the master; a process has one, used from one thread. The library opens
 * it and codes its PDUs. Registration, pings and notifications are sent from here, one at a time
 * and without waiting: the library's own block for many seconds on a frozen master, hide why a
 * registration failed, and can deadlock snmpd with a burst.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "agent/answer.h"
#include "config/config.h"

/* False if the library can't start. The subtree's root is set by session_configure(). */
bool session_init(const struct subtree *subtree);

/* Hangs up if the address or root is new. False if the root can't be served. */
bool session_configure(const struct agentx_config *config);

/* Connects or sends whatever is due, and returns when to call again at the latest. */
int64_t session_advance(void);

/* The socket to wait on, or -1. */
int session_fd(void);
void session_read(void);

/* True if another subagent had the subtree before this one ever did. */
bool session_is_duplicate(void);

void session_close(void);
