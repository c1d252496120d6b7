/* The processors' speeds in the firmware's SMBIOS table (DMTF DSP0134, structure type 4). */
#pragma once

#include "base/file.h"

#define SMBIOS_MAX_SOCKETS 256

struct smbios {
    bool denied;      /* the table is there, and this process may not read it */
    size_t populated; /* sockets that hold a processor */
    double first_mhz; /* the first current speed in the table, of any socket */
    double socket_mhz[SMBIOS_MAX_SOCKETS]; /* of the populated sockets, in order */
};

void smbios_parse(struct smbios *smbios, const uint8_t *table, size_t size);
void smbios_read(struct smbios *smbios, const struct sysroot *root);

/*
 * The speed of the socket with this rank among so many. Where the table lists another number of
 * sockets, it is known only if they all agree.
 */
double smbios_socket_mhz(const struct smbios *smbios, double rank, double sockets);
