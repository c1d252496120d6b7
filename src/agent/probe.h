/* Questions put to snmpd from outside, for "check" and for the subagent's own log. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PROBE_TEXT_SIZE 1536

enum socket_state {
    SOCKET_OPEN,
    SOCKET_MISSING,
    SOCKET_FORBIDDEN,
    SOCKET_REFUSED,
    SOCKET_SILENT,
    SOCKET_UNUSABLE,
};

/* The configured AgentX address, or net-snmp's if that is empty. */
const char *probe_address(const char *configured);

/* Connects and hangs up. Unless the socket is open, the reason says what is wrong and the fix. */
enum socket_state probe_socket(const char *configured, char reason[static PROBE_TEXT_SIZE]);

/* Words a state for an address. The error is an errno, which only SOCKET_UNUSABLE shows. */
void probe_explain(const char *configured, enum socket_state state, int error,
                   char reason[static PROBE_TEXT_SIZE]);

enum get_result {
    GET_VALUE,     /* the text is the value; a number is in decimal */
    GET_ABSENT,    /* not registered, or outside the view */
    GET_TIMEOUT,   /* no snmpd there, or a wrong community or privacy key */
    GET_FAILED,    /* the text says why: an unknown user, a wrong password, no access */
    GET_BAD_USAGE, /* the arguments are not snmpget's */
};

struct probe;

/*
 * Takes snmpget's options and address, without a program name or OID, and reads snmp.conf as it
 * does. Call it once in a process. The arguments must be writable: secrets in them are blanked.
 */
struct probe *probe_open(int count, char **arguments);
void probe_close(struct probe *probe);

/* One GET through snmpd. A probe that could not be opened says why here. */
enum get_result probe_get(struct probe *probe, const uint32_t *arcs, size_t length,
                          char text[static PROBE_TEXT_SIZE]);
