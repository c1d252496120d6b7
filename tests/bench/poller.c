/*
 * poller ADDRESS <REQUESTS
 *
 * Sends each line of numeric OIDs as one GET, with a timeout of 1 s and no retries. Prints how many
 * values came, how many requests were lost or refused, and the slowest answer in milliseconds.
 */
#include <err.h>

#include "agent/library.h"
#include "base/clock.h"

static netsnmp_pdu *request_for(char *line)
{
    netsnmp_pdu *pdu = snmp_pdu_create(SNMP_MSG_GET);

    while (*line == '.') {
        oid name[MAX_OID_LEN];
        size_t length = 0;

        while (*line == '.' && length < MAX_OID_LEN)
            name[length++] = strtoul(line + 1, &line, 10);
        snmp_add_null_var(pdu, name, length);
        line += strspn(line, " ");
    }
    return pdu;
}

static size_t values_in(const netsnmp_pdu *response)
{
    size_t count = 0;

    for (const netsnmp_variable_list *each = response->variables; each; each = each->next_variable)
        count += each->type < SNMP_NOSUCHOBJECT;
    return count;
}

int main(int argc, char **argv)
{
    static u_char community[] = "public";
    static char line[1 << 16];
    size_t values = 0, lost = 0;
    int64_t slowest_ns = 0;
    netsnmp_session wanted;

    if (argc != 2)
        errx(2, "usage: poller ADDRESS <REQUESTS");
    snmp_sess_init(&wanted);
    wanted.peername = argv[1];
    wanted.version = SNMP_VERSION_2c;
    wanted.community = community;
    wanted.community_len = sizeof community - 1;
    wanted.timeout = 1000000;
    wanted.retries = 0;
    netsnmp_session *session = snmp_open(&wanted);
    if (!session)
        errx(EXIT_FAILURE, "can't open a session with %s", argv[1]);

    while (fgets(line, sizeof line, stdin)) {
        int64_t sent_ns = clock_now_ns();
        netsnmp_pdu *response = NULL;

        if (snmp_synch_response(session, request_for(line), &response) != STAT_SUCCESS ||
            response->errstat)
            lost++;
        else
            values += values_in(response);
        snmp_free_pdu(response);
        int64_t taken_ns = clock_now_ns() - sent_ns;
        slowest_ns = taken_ns > slowest_ns ? taken_ns : slowest_ns;
    }
    printf("%zu %zu %.1f\n", values, lost, (double)slowest_ns / (double)NS_PER_MS);
    return EXIT_SUCCESS;
}
