#include "agent/presence.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"

/* An abstract name needs no writable directory, and goes with its process. */
static struct sockaddr_un name_of(const char *address, const struct oid_root *root)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    const char *path = text_after(address, "unix:");
    uint32_t hash = text_fnv1a(path ? path : address);

    for (size_t i = 0; i < root->length; i++)
        hash = hash * 31 + root->arcs[i];
    text_format(name.sun_path + 1, sizeof name.sun_path - 1, "%s/%08x", PACKAGE_NAME, hash);
    return name;
}

static int open_socket(bool own, const struct sockaddr_un *name)
{
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const struct sockaddr *address = (const struct sockaddr *)name;
    socklen_t size = (socklen_t)(sizeof name->sun_family + 1 + strlen(name->sun_path + 1));

    if (fd < 0 || (own ? bind(fd, address, size) : connect(fd, address, size)) == 0)
        return fd;
    close(fd);
    return -1;
}

void presence_show(bool registered, const char *address, const struct oid_root *root)
{
    static int fd = -1;

    if (registered && fd < 0) {
        struct sockaddr_un name = name_of(address, root);

        fd = open_socket(true, &name);
        if (fd >= 0)
            shutdown(fd, SHUT_RD); /* nothing can be sent to it */
    } else if (!registered && fd >= 0) {
        close(fd);
        fd = -1;
    }
}

bool presence_found(const char *address, const struct oid_root *root)
{
    struct sockaddr_un name = name_of(address, root);
    int fd = open_socket(false, &name);

    if (fd >= 0)
        close(fd);
    return fd >= 0;
}
