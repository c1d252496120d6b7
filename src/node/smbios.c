#include "node/smbios.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "node/sysfs.h"

#define TABLE_LIMIT ((size_t)4 * 1024 * 1024)

enum {
    HEADER_SIZE = 4,
    TYPE_PROCESSOR = 4,
    TYPE_END = 127,
    OFFSET_CURRENT_SPEED = 0x16,
    OFFSET_STATUS = 0x18,
    STATUS_POPULATED = 0x40,
};

static void take_processor(struct smbios *smbios, const uint8_t *record)
{
    const uint8_t *speed = record + OFFSET_CURRENT_SPEED;
    double mhz = plausible_mhz(speed[0] | speed[1] << 8);

    smbios->first_mhz = known_or(smbios->first_mhz, mhz);
    if ((record[OFFSET_STATUS] & STATUS_POPULATED) && smbios->populated < SMBIOS_MAX_SOCKETS)
        smbios->socket_mhz[smbios->populated++] = mhz;
}

void smbios_parse(struct smbios *smbios, const uint8_t *table, size_t size)
{
    *smbios = (struct smbios){.first_mhz = UNKNOWN};
    while (table && size >= HEADER_SIZE && table[0] != TYPE_END) {
        size_t length = table[1];

        if (length < HEADER_SIZE || length > size)
            return;
        if (table[0] == TYPE_PROCESSOR && length > OFFSET_STATUS)
            take_processor(smbios, table);

        /* A record's strings follow it, and end with two zero bytes. */
        const uint8_t *end = memmem(table + length, size - length, "\0\0", 2);
        if (!end)
            return;
        size -= (size_t)(end + 2 - table);
        table = end + 2;
    }
}

void smbios_read(struct smbios *smbios, const struct sysroot *root)
{
    size_t size = 0;
    char *table = file_slurp(root, TABLE_LIMIT, &size, "/sys/firmware/dmi/tables/DMI");
    bool denied = !table && (errno == EACCES || errno == EPERM);

    smbios_parse(smbios, (const uint8_t *)table, size);
    smbios->denied = denied;
    free(table);
}

double smbios_socket_mhz(const struct smbios *smbios, double rank, double sockets)
{
    if (sockets == (double)smbios->populated && rank < sockets)
        return smbios->socket_mhz[(size_t)rank];
    for (size_t i = 1; i < smbios->populated; i++)
        if (smbios->socket_mhz[i] != smbios->socket_mhz[0])
            return UNKNOWN;
    return smbios->populated ? smbios->socket_mhz[0] : UNKNOWN;
}
