#include "agent/session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <net-snmp/agent/agent_callbacks.h>
#include <net-snmp/library/large_fd_set.h>

#include "agent/presence.h"
#include "agent/probe.h"
#include "base/clock.h"
#include "base/log.h"

#define RETRY_NS (500 * NS_PER_MS)
#define LONGEST_RETRY_NS (60 * NS_PER_S)
#define OPEN_TIMEOUT_S 2
#define PING_AFTER_NS (5 * NS_PER_S)
#define SILENT_AFTER_NS (5 * NS_PER_S)
#define NOTIFICATION_GAP_NS (5 * NS_PER_MS)
#define NS_PER_TICK (10 * NS_PER_MS)
#define NEVER INT64_MAX

/* Exported by the library, but declared only in a header that it does not install. */
int subagent_open_master_session(void);

/* The library's state is global, and its callbacks carry no context that is ours to use. */
static struct {
    struct subtree subtree;
    char address[CONFIG_TEXT_SIZE];
    netsnmp_handler_registration *handler;
    bool fast_path;

    netsnmp_session *session; /* NULL while there is no connection */
    void *handle;
    int fd;
    netsnmp_large_fd_set readable;
    netsnmp_callback library_callback;
    bool library_has_work;

    bool registered, has_served, duplicate;
    int awaited; /* the type of the PDU that the master has yet to answer, or 0 */
    int64_t sent_ns, heard_ns, retry_ns;
    int64_t rebuffed_ns; /* since when every attempt to open has been hung up on; else 0 */
    char reported[PROBE_TEXT_SIZE];
} self;

/* Logs each state of the connection once. */
static void report(enum log_level level, const char *state)
{
    if (strcmp(state, self.reported) != 0)
        log_write(level, "%s", state);
    text_format(self.reported, sizeof self.reported, "%s", state);
}

static void report_silence(void)
{
    char reason[PROBE_TEXT_SIZE];

    probe_explain(self.address, SOCKET_SILENT, 0, reason);
    report(LEVEL_WARNING, reason);
}

static void report_registration(long error)
{
    const struct oid_root *root = &self.subtree.root;
    char name[OID_TEXT_SIZE], state[PROBE_TEXT_SIZE];

    oid_root_format(name, root, root->length);
    if (!error)
        text_format(state, sizeof state, "serving .%s through snmpd at %s", name, self.address);
    else if (error == AGENTX_ERROR_DUPLICATE)
        text_format(state, sizeof state,
                    ".%s is already registered with snmpd at %s; stop the other instance, or give "
                    "this one its own oid-root",
                    name, self.address);
    else
        text_format(state, sizeof state, "snmpd at %s refuses to register .%s: AgentX error %ld",
                    self.address, name, error);
    report(error ? LEVEL_ERROR : LEVEL_INFO, state);
}

/* The library cleans up when it reads the end of the stream. */
static void hang_up(void)
{
    if (self.session)
        shutdown(self.fd, SHUT_RDWR);
}

static void set_registered(bool registered)
{
    self.registered = registered;
    self.has_served |= registered;
    presence_show(registered, self.address, &self.subtree.root);
}

static void forget_connection(void)
{
    if (self.awaited == AGENTX_NOTIFY)
        outbox_lose(self.subtree.outbox);
    self.awaited = 0;
    set_registered(false);
    self.session = NULL;
    self.fd = -1;
}

static int on_packet(int operation, netsnmp_session *session, int id, netsnmp_pdu *pdu, void *magic)
{
    if (operation == NETSNMP_CALLBACK_OP_DISCONNECT) {
        forget_connection();
    } else if (operation == NETSNMP_CALLBACK_OP_RECEIVED_MESSAGE) {
        if (self.fast_path && answer_directly(&self.subtree, session, pdu))
            return 1;
        if (pdu->command == AGENTX_CLOSE)
            hang_up();
    }
    self.library_has_work = true;
    return self.library_callback(operation, session, id, pdu, magic);
}

/*
 * A TimeStamp that changed would look like a discontinuity, so the origin moves only for a master
 * that must have started after it, however long the response took.
 */
static void note_uptime(u_long ticks)
{
    int64_t uptime_ns = (uint32_t)ticks * NS_PER_TICK;

    if (self.sent_ns - uptime_ns - 2 * NS_PER_TICK > self.subtree.master_started_ns)
        self.subtree.master_started_ns = clock_now_ns() - uptime_ns;
}

static int on_response(int operation, netsnmp_session *session, int id, netsnmp_pdu *pdu,
                       void *magic)
{
    int request = self.awaited;

    (void)id, (void)magic;
    if (session != self.session)
        return 1;
    if (operation != NETSNMP_CALLBACK_OP_RECEIVED_MESSAGE ||
        pdu->errstat == AGENTX_ERROR_NOT_OPEN) {
        hang_up();
        return 1;
    }
    self.awaited = 0;
    if (request == AGENTX_REGISTER) {
        note_uptime(pdu->time);
        set_registered(!pdu->errstat);
        self.duplicate = pdu->errstat == AGENTX_ERROR_DUPLICATE && !self.has_served;
        self.retry_ns = clock_now_ns() + RETRY_NS;
        report_registration(pdu->errstat);
    } else if (clock_now_ns() - self.sent_ns >= SILENT_AFTER_NS) {
        report_registration(0);
    }
    if (request == AGENTX_NOTIFY && pdu->errstat)
        outbox_lose(self.subtree.outbox);
    return 1;
}

/* The library's own also looks up and allocates the socket's address, for every read. */
static int receive(netsnmp_transport *transport, void *buffer, int size, void **from,
                   int *from_length)
{
    *from = NULL;
    *from_length = 0;
    return (int)TEMP_FAILURE_RETRY(recv(transport->sock, buffer, (size_t)size, 0));
}

static int on_open(int major, int minor, void *opened, void *unused)
{
    netsnmp_session *session = opened;
    const int on = 1;

    (void)major, (void)minor, (void)unused;
    self.session = session;
    self.handle = snmp_sess_pointer(session);
    self.library_callback = session->callback;
    session->callback = on_packet;
    /* A frozen master is waited for: on this connection it is served the moment that it thaws. */
    session->timeout = 30 * 60 * 1000000L;

    netsnmp_transport *transport = snmp_sess_transport(self.handle);
    transport->f_recv = receive;
    self.fd = transport->sock;
    setsockopt(self.fd, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    NETSNMP_LARGE_FD_ZERO(&self.readable);
    return 0;
}

/*
 * init_snmp() is left out. It would load MIBs, configuration files and certificates, write state
 * and connect, and a subagent needs none of that.
 */
bool session_init(const struct subtree *subtree)
{
    self.subtree = *subtree;
    self.fd = -1;
    self.fast_path = !getenv("COMPUTE_AGENTX_NO_FAST_PATH");
    netsnmp_large_fd_set_init(&self.readable, FD_SETSIZE);

    library_route_log();
    netsnmp_enable_subagent();
    netsnmp_ds_set_boolean(NETSNMP_DS_APPLICATION_ID, NETSNMP_DS_AGENT_NO_CONNECTION_WARNINGS, 1);
    netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_ALARM_DONT_USE_SIG, 1);
    if (init_agent(PACKAGE_NAME) != 0)
        return false;
    /* These come after init_agent(), which resets them. A stream needs no retransmission. */
    netsnmp_ds_set_int(NETSNMP_DS_APPLICATION_ID, NETSNMP_DS_AGENT_AGENTX_PING_INTERVAL, 0);
    netsnmp_ds_set_int(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_RETRIES, 0);
    netsnmp_ds_set_int(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_TIMEOUT, OPEN_TIMEOUT_S);
    return snmp_register_callback(SNMP_CALLBACK_APPLICATION, SNMPD_CALLBACK_INDEX_START, on_open,
                                  NULL) == SNMPERR_SUCCESS;
}

/*
 * Nothing is ever unregistered with the master, which would remove the registration whoever holds
 * it. It drops this session's own when the connection ends.
 */
void session_close(void)
{
    hang_up();
    while (self.session)
        session_read();
    if (self.handler)
        netsnmp_unregister_handler(self.handler);
    self.handler = NULL;
}

bool session_configure(const struct agentx_config *config)
{
    const struct oid_root *root = &config->oid_root;
    const char *address = probe_address(config->socket);

    if (strcmp(address, self.address) == 0 && oid_root_equal(root, &self.subtree.root))
        return true;
    session_close();
    if (strcmp(address, self.address) != 0)
        self.subtree.master_started_ns = INT64_MIN;
    text_format(self.address, sizeof self.address, "%s", address);
    netsnmp_ds_set_string(NETSNMP_DS_APPLICATION_ID, NETSNMP_DS_AGENT_X_SOCKET, address);
    self.subtree.root = *root;
    self.retry_ns = self.rebuffed_ns = 0;
    self.handler = answer_register(&self.subtree);
    return self.handler;
}

/*
 * The library loses 110 bytes whenever it is hung up on while opening. A stopping snmpd does that
 * once, but another program's socket does it for good, and is tried less and less often.
 */
static void open_session(void)
{
    int64_t started_ns = clock_now_ns();
    char reason[PROBE_TEXT_SIZE];
    bool rebuffed = false;

    if (probe_socket(self.address, reason) != SOCKET_OPEN) {
        report(LEVEL_WARNING, reason);
    } else if (subagent_open_master_session() != 0) {
        report_silence();
        rebuffed = clock_now_ns() - started_ns < OPEN_TIMEOUT_S * NS_PER_S / 2;
    }
    if (!rebuffed || !self.rebuffed_ns)
        self.rebuffed_ns = rebuffed ? started_ns : 0;
    int64_t gap_ns = RETRY_NS + (rebuffed ? (started_ns - self.rebuffed_ns) / 2 : 0);
    self.retry_ns =
        self.session ? 0 : clock_now_ns() + (gap_ns < LONGEST_RETRY_NS ? gap_ns : LONGEST_RETRY_NS);
}

static bool fill(netsnmp_pdu *pdu)
{
    const struct oid_root *root = &self.subtree.root;
    oid name[MAX_OID_LEN];
    struct event event;

    if (pdu->command == AGENTX_REGISTER) {
        pdu->priority = DEFAULT_MIB_PRIORITY;
        return snmp_add_null_var(pdu, name, library_oid(name, root->arcs, root->length));
    }
    return pdu->command == AGENTX_PING || (outbox_take(self.subtree.outbox, &event) &&
                                           answer_bind_event(&self.subtree, &event, pdu));
}

static void send_request(enum agentx_type type)
{
    netsnmp_pdu *pdu = snmp_pdu_create((int)type);

    self.sent_ns = clock_now_ns();
    self.retry_ns = self.sent_ns + RETRY_NS;
    if (!pdu)
        return;
    pdu->sessid = self.session->sessid;
    self.awaited = (int)type;
    if (!fill(pdu) || !snmp_async_send(self.session, pdu, on_response, NULL)) {
        snmp_free_pdu(pdu);
        hang_up();
    }
}

/* What to send next, and when. */
static enum agentx_type next_request(int64_t *due_ns)
{
    if (!self.registered) {
        *due_ns = self.retry_ns;
        return AGENTX_REGISTER;
    }
    if (!outbox_empty(self.subtree.outbox)) {
        *due_ns = self.sent_ns + NOTIFICATION_GAP_NS;
        return AGENTX_NOTIFY;
    }
    *due_ns = self.heard_ns + PING_AFTER_NS;
    return AGENTX_PING;
}

int64_t session_advance(void)
{
    int64_t due_ns;

    if (!self.session && clock_now_ns() >= self.retry_ns)
        open_session();
    if (!self.session)
        return self.retry_ns;
    if (!self.awaited) {
        enum agentx_type type = next_request(&due_ns);
        if (clock_now_ns() < due_ns)
            return due_ns;
        send_request(type);
        if (!self.awaited)
            return self.retry_ns;
    }
    due_ns = self.sent_ns + SILENT_AFTER_NS;
    if (clock_now_ns() < due_ns)
        return due_ns;
    report_silence();
    return NEVER;
}

int session_fd(void)
{
    return self.fd;
}

void session_read(void)
{
    NETSNMP_LARGE_FD_SET(self.fd, &self.readable);
    snmp_sess_read2(self.handle, &self.readable);
    /* It passes a request to the handler and back through pipes, and frees a closed session. */
    while (self.library_has_work && agent_check_and_process(0) > 0)
        continue;
    self.library_has_work = false;
    self.heard_ns = clock_now_ns();
}

bool session_is_duplicate(void)
{
    return self.duplicate;
}
