#include "agent/probe.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "agent/library.h"
#include "base/text.h"

const char *probe_address(const char *configured)
{
    return configured[0] ? configured : NETSNMP_AGENTX_SOCKET;
}

/* NULL for a network address. */
static const char *path_of(const char *address)
{
    struct stat status;

    if (strncasecmp(address, "unix:", strlen("unix:")) == 0)
        return address + strlen("unix:");
    if (!strchr(address, ':') && strchr(address, '/'))
        return address;
    return address[0] == '/' || stat(address, &status) == 0 ? address : NULL;
}

/* Returns an errno. The library would lose it, and would block on a full backlog. */
static int try_path(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct stat status;

    if (!text_format(address.sun_path, sizeof address.sun_path, "%s", path))
        return ENAMETOOLONG;
    if (stat(path, &status) == 0 && !S_ISSOCK(status.st_mode))
        return ENOTSOCK;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    int error = connect(fd, (struct sockaddr *)&address, sizeof address) == 0 ? 0 : errno;
    close(fd);
    return error;
}

static int try_network(const char *address)
{
    netsnmp_session unused;

    library_route_log();
    snmp_sess_init(&unused); /* makes the transports known */
    errno = 0;
    netsnmp_transport *transport =
        netsnmp_tdomain_transport_full("agentx", address, 0, "tcp", "localhost:705");
    if (!transport)
        return errno && errno != ENOENT && errno != EAGAIN ? errno : EADDRNOTAVAIL;
    transport->f_close(transport);
    netsnmp_transport_free(transport);
    return 0;
}

static enum socket_state state_of(int error)
{
    switch (error) {
    case 0:
        return SOCKET_OPEN;
    case ENOENT:
        return SOCKET_MISSING;
    case EACCES:
    case EPERM:
        return SOCKET_FORBIDDEN;
    case ECONNREFUSED:
        return SOCKET_REFUSED;
    case EAGAIN:
    case ETIMEDOUT:
        return SOCKET_SILENT;
    default:
        return SOCKET_UNUSABLE;
    }
}

void probe_explain(const char *configured, enum socket_state state, int error,
                   char reason[static PROBE_TEXT_SIZE])
{
    static const struct {
        const char *what, *fix;
    } words[] = {
        [SOCKET_OPEN] = {"open", "nothing to fix"},
        [SOCKET_MISSING] = {"no such socket", "start snmpd, with \"master agentx\" in snmpd.conf"},
        [SOCKET_FORBIDDEN] = {"permission denied",
                              "let this user reach the socket and its directory, with "
                              "\"agentXPerms 0660 0755 root GROUP\" in snmpd.conf"},
        [SOCKET_REFUSED] = {"connection refused", "start snmpd, with \"master agentx\" and this "
                                                  "address as agentXSocket in snmpd.conf"},
        [SOCKET_SILENT] = {"no answer", "snmpd is stopped or stuck, or this is not its socket"},
        [SOCKET_UNUSABLE] = {NULL, "compare the address with agentXSocket in snmpd.conf"},
    };

    text_format(reason, PROBE_TEXT_SIZE, "can't reach snmpd at %s: %s; %s",
                probe_address(configured), words[state].what ? words[state].what : strerror(error),
                words[state].fix);
}

enum socket_state probe_socket(const char *configured, char reason[static PROBE_TEXT_SIZE])
{
    const char *address = probe_address(configured);
    const char *path = path_of(address);
    int error = path ? try_path(path) : try_network(address);
    enum socket_state state = state_of(error);

    reason[0] = '\0';
    if (state != SOCKET_OPEN)
        probe_explain(configured, state, error, reason);
    return state;
}
