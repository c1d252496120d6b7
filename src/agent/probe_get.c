#include "agent/probe.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "agent/library.h"
#include "base/memory.h"
#include "base/text.h"

struct probe {
    netsnmp_session *session;
    enum get_result failure; /* why there is no session */
    char reason[PROBE_TEXT_SIZE];
};

static enum get_result describe_failure(netsnmp_session *session, char text[static PROBE_TEXT_SIZE])
{
    char *message = NULL;
    int system_error, library_error;

    snmp_error(session, &system_error, &library_error, &message);
    text_format(text, PROBE_TEXT_SIZE, "%s", message ? message : "out of memory");
    free(message);
    return library_error == SNMPERR_TIMEOUT ? GET_TIMEOUT : GET_FAILED;
}

/* Numeric OIDs need no MIB, and a question should leave nothing on disk. */
static void keep_library_quiet(void)
{
    library_route_log();
    setenv("MIBS", "", 1);
    setenv("MIBDIRS", "", 1);
    set_persistent_directory("/dev/null");
    netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_DISABLE_PERSISTENT_LOAD, 1);
    netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_DISABLE_PERSISTENT_SAVE, 1);
}

struct probe *probe_open(int count, char **arguments)
{
    static char program[] = "snmpget";
    struct probe *probe = mem_alloc(1, sizeof *probe);
    char **argv = mem_alloc((size_t)count + 2, sizeof *argv);
    /* The parser allocates into this, and has no call that frees it. */
    static netsnmp_session settings;

    argv[0] = program;
    memcpy(argv + 1, arguments, (size_t)count * sizeof *argv);
    keep_library_quiet();
    /* The parser only rewinds getopt(), which would keep the ordering of an earlier parse. */
    optind = 0;
    (void)getopt(1, argv, "");
    if (netsnmp_parse_args(count + 1, argv, &settings, "", NULL, NETSNMP_PARSE_ARGS_NOLOGGING) !=
        count + 1) {
        probe->failure = GET_BAD_USAGE;
        text_format(probe->reason, sizeof probe->reason,
                    "expected snmpget's options and one address, as in: -v2c -c public localhost");
    } else if (!(probe->session = snmp_open(&settings))) {
        probe->failure = describe_failure(&settings, probe->reason);
    }
    free(argv);
    return probe;
}

void probe_close(struct probe *probe)
{
    if (probe->session)
        snmp_close(probe->session);
    free(probe);
}

static enum get_result read_response(const netsnmp_pdu *response, char text[static PROBE_TEXT_SIZE])
{
    const netsnmp_variable_list *binding = response->variables;

    if (response->errstat != SNMP_ERR_NOERROR || !binding) {
        text_format(text, PROBE_TEXT_SIZE, "%s", snmp_errstring((int)response->errstat));
        return response->errstat == SNMP_ERR_NOSUCHNAME ? GET_ABSENT : GET_FAILED;
    }
    switch (binding->type) {
    case SNMP_NOSUCHOBJECT:
    case SNMP_NOSUCHINSTANCE:
    case SNMP_ENDOFMIBVIEW:
        text_format(text, PROBE_TEXT_SIZE, "no such object");
        return GET_ABSENT;
    case ASN_OCTET_STR:
        text_format(text, PROBE_TEXT_SIZE, "%.*s", (int)binding->val_len,
                    (const char *)binding->val.string);
        return GET_VALUE;
    case ASN_INTEGER:
        text_format(text, PROBE_TEXT_SIZE, "%ld", *binding->val.integer);
        return GET_VALUE;
    default:
        netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_QUICK_PRINT, 1);
        netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_NUMERIC_TIMETICKS, 1);
        snprint_value(text, PROBE_TEXT_SIZE, binding->name, binding->name_length, binding);
        return GET_VALUE;
    }
}

enum get_result probe_get(struct probe *probe, const uint32_t *arcs, size_t length,
                          char text[static PROBE_TEXT_SIZE])
{
    netsnmp_pdu *response = NULL;
    oid name[MAX_OID_LEN];

    if (!probe->session) {
        memcpy(text, probe->reason, PROBE_TEXT_SIZE);
        return probe->failure;
    }
    netsnmp_pdu *request = snmp_pdu_create(SNMP_MSG_GET);
    if (request && length <= MAX_OID_LEN)
        snmp_add_null_var(request, name, library_oid(name, arcs, length));
    enum get_result result = snmp_synch_response(probe->session, request, &response) == STAT_SUCCESS
                                 ? read_response(response, text)
                                 : describe_failure(probe->session, text);
    snmp_free_pdu(response);
    return result;
}
