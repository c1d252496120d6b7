/* The way from the subagent to a manager: the AgentX socket, the registration, and the view. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/presence.h"
#include "agent/probe.h"
#include "base/figure.h"
#include "cli/check_parts.h"
#include "mib/objects.h"

#define TMPFILES "compute-agentx.conf"
#define START_SUBAGENT "systemctl start compute-agentx\nand if it is running, see its log"

/* Of a package, or of a build with the default prefix. */
static bool has_tmpfiles(void)
{
    return access("/usr/lib/tmpfiles.d/" TMPFILES, F_OK) == 0 ||
           access("/usr/local/lib/tmpfiles.d/" TMPFILES, F_OK) == 0;
}

static void fix_permissions(const struct check *check, const char *address)
{
    const char *after_scheme = text_after(address, "unix:");
    const char *path = after_scheme ? after_scheme : address;
    const char *slash = strrchr(path, '/');

    if (!*check->config->agentx.socket && strcmp(check->user, SERVICE_USER) == 0 &&
        has_tmpfiles()) {
        check_fix("systemd-tmpfiles --create " TMPFILES);
        return;
    }
    check_fix("add to snmpd.conf, and restart snmpd: agentXPerms 0660 0755 root %s", check->group);
    /* snmpd leaves the mode of a directory that exists. */
    if (slash && access(path, F_OK) != 0)
        check_fix("chmod a+x %.*s", (int)(slash - path), path);
}

static bool check_socket(struct check *check, const char *address)
{
    char reason[PROBE_TEXT_SIZE];
    enum socket_state state = probe_socket(address, reason);
    char *advice = strrchr(reason, ';');

    if (state == SOCKET_OPEN) {
        check_report(check, VERDICT_OK, "agentx", "%s accepts connections", address);
        return true;
    }
    check_report(check, VERDICT_FAILED, "agentx", "%.*s",
                 advice ? (int)(advice - reason) : PROBE_TEXT_SIZE, reason);
    if (state == SOCKET_FORBIDDEN)
        fix_permissions(check, address);
    else if (state == SOCKET_SILENT)
        check_fix("systemctl restart snmpd");
    else if (state == SOCKET_UNUSABLE)
        check_fix("set socket in [agentx] to agentXSocket in snmpd.conf");
    else if (*check->config->agentx.socket)
        check_fix("start snmpd; if it is running, put these in snmpd.conf and restart it:\n"
                  "master agentx\nagentXSocket %s",
                  address);
    else
        check_fix("start snmpd; if it is running, put this in snmpd.conf and restart it:\n"
                  "master agentx");
    return false;
}

static enum get_result get(const struct check *check, struct probe *probe, const char *name,
                           uint32_t instance, char text[static PROBE_TEXT_SIZE])
{
    const struct oid_root *root = &check->config->agentx.oid_root;
    const struct mib_oid *object = &mib_find(name)->oid;
    uint32_t arcs[CONFIG_OID_LENGTH + MIB_OID_LENGTH + 1];

    memcpy(arcs, root->arcs, root->length * sizeof *arcs);
    memcpy(arcs + root->length, object->arcs, object->length * sizeof *arcs);
    arcs[root->length + object->length] = instance;
    return probe_get(probe, arcs, root->length + object->length + 1, text);
}

static bool is_number(const char *text, uint64_t number)
{
    uint64_t value;

    return text_u64(text, &value) && value == number;
}

/* The running subagent has a sandbox, an environment and a history that this process has not. */
static void check_health(struct check *check, struct probe *probe, const char *health)
{
    char text[PROBE_TEXT_SIZE];

    if (is_number(health, HEALTH_OK)) {
        check_report(check, VERDICT_OK, "health", "the running subagent is healthy");
        return;
    }
    if (is_number(health, HEALTH_STALLED)) {
        check_report(check, VERDICT_FAILED, "health", "the running subagent takes no samples");
        check_fix("systemctl restart compute-agentx");
        return;
    }
    bool explained = false;

    for (enum source_id id = SOURCE_CONFIG; id < SOURCE_END; id++) {
        if (get(check, probe, "ncSourceState", id, text) != GET_VALUE ||
            !is_number(text, SOURCE_FAILED))
            continue;
        get(check, probe, "ncSourceDetail", id, text);
        check_report_trouble(check, VERDICT_FAILED, id, "in the running subagent: ", text);
        explained = true;
    }
    if (!explained) {
        check_report(check, VERDICT_FAILED, "health", "the running subagent is degraded");
        check_fix("see its log: journalctl -u compute-agentx");
    }
}

static void report_hidden(struct check *check)
{
    const struct oid_root *root = &check->config->agentx.oid_root;
    char oid[OID_TEXT_SIZE];

    oid_root_format(oid, root, root->length);
    check_report(check, VERDICT_FAILED, "snmp", "the view for these credentials hides the tree");
    check_fix("add to snmpd.conf, with your view's name for systemonly, and reload snmpd:\n"
              "view systemonly included .%s\n"
              "All who have that view will see the workloads' names.",
              oid);
}

static bool check_get(struct check *check, struct probe *probe, bool registered)
{
    char text[PROBE_TEXT_SIZE];

    switch (get(check, probe, "ncAgentHealth", 0, text)) {
    case GET_VALUE:
        check_report(check, VERDICT_OK, "snmp", "these credentials can read the tree");
        check_health(check, probe, text);
        break;
    case GET_ABSENT:
        if (registered) {
            report_hidden(check);
            break;
        }
        check_report(check, VERDICT_FAILED, "snmp", "snmpd answers, but without the tree");
        check_fix("get the subagent registered, then check again to test the view");
        break;
    case GET_TIMEOUT:
        check_report(check, VERDICT_FAILED, "snmp", "no answer: a wrong address or credentials");
        check_fix("compare them with agentaddress, and rocommunity or createUser, in snmpd.conf");
        break;
    case GET_FAILED:
        check_report(check, VERDICT_FAILED, "snmp", "%s", text);
        check_fix("compare the arguments with agentaddress, createUser and rouser in snmpd.conf");
        break;
    case GET_BAD_USAGE:
        log_error("after --: %s", text);
        return false;
    }
    return true;
}

bool check_snmp(struct check *check, struct probe *probe)
{
    const char *address = probe_address(check->config->agentx.socket);
    bool reachable = check_socket(check, address);
    bool registered = presence_found(address, &check->config->agentx.oid_root);

    /* Only a warning, as a check may come before the first start. */
    check_report(check, registered ? VERDICT_OK : VERDICT_WARNING, "subagent", "%s with snmpd",
                 registered ? "registered" : "none is registered");
    if (!registered && reachable)
        check_fix(START_SUBAGENT);
    if (probe)
        return check_get(check, probe, registered);
    check_report(check, VERDICT_SKIPPED, "snmp",
                 "to ask as a manager does, add for example: -- -v2c -c public localhost");
    return true;
}
