/*
 * tdata SOCKET ARC <CELLS
 *
 * A subagent written the way that net-snmp teaches: table_tdata and the library's own loop. It
 * serves netSnmpPlaypen.ARC.4.2 from memory. Each line is "COLUMN INDEX TYPE VALUE".
 */
#include <err.h>

#include "agent/library.h"
#include "base/figure.h"

#define MAX_COLUMNS 64

struct cell {
    u_char type;
    char *text;
    struct counter64 number;
};

static int handle(netsnmp_mib_handler *handler, netsnmp_handler_registration *registration,
                  netsnmp_agent_request_info *info, netsnmp_request_info *requests)
{
    (void)handler, (void)registration;
    for (netsnmp_request_info *request = requests; request; request = request->next) {
        if (request->processed)
            continue;
        const struct cell *cells = netsnmp_tdata_extract_entry(request);
        const struct cell *cell =
            cells ? &cells[netsnmp_extract_table_info(request)->colnum] : NULL;

        if (!cell || !cell->type)
            netsnmp_set_request_error(info, request, SNMP_NOSUCHINSTANCE);
        else if (cell->type == ASN_OCTET_STR)
            snmp_set_var_typed_value(request->requestvb, cell->type, cell->text,
                                     strlen(cell->text));
        else if (cell->type == ASN_COUNTER64)
            snmp_set_var_typed_value(request->requestvb, cell->type, &cell->number,
                                     sizeof cell->number);
        else
            snmp_set_var_typed_integer(request->requestvb, cell->type, (long)cell->number.low);
    }
    return SNMP_ERR_NOERROR;
}

static struct cell *cells_at(netsnmp_tdata *table, oid index)
{
    netsnmp_tdata_row *row = netsnmp_tdata_row_get_byoid(table, &index, 1);

    if (!row) {
        row = netsnmp_tdata_create_row();
        row->data = calloc(MAX_COLUMNS, sizeof(struct cell));
        netsnmp_tdata_row_add_index(row, ASN_UNSIGNED, &index, sizeof index);
        netsnmp_tdata_add_row(table, row);
    }
    return row->data;
}

static u_char type_named(const char *name)
{
    static const struct {
        const char *name;
        u_char type;
    } types[] = {{"gauge", ASN_GAUGE}, {"counter", ASN_COUNTER}, {"counter64", ASN_COUNTER64}};

    for (size_t i = 0; i < LENGTH(types); i++)
        if (strcmp(name, types[i].name) == 0)
            return types[i].type;
    return ASN_OCTET_STR;
}

/* Returns the last column. */
static unsigned load(netsnmp_tdata *table)
{
    unsigned column = 0;

    for (char line[1024], *rest; fgets(line, sizeof line, stdin);) {
        column = (unsigned)strtoul(line, &rest, 10) % MAX_COLUMNS;
        struct cell *cell = &cells_at(table, strtoul(rest, &rest, 10))[column];

        rest++;
        cell->type = type_named(strsep(&rest, " "));
        cell->text = strndup(rest, strcspn(rest, "\n"));
        uint64_t number = strtoull(rest, NULL, 10);
        cell->number =
            (struct counter64){.high = (uint32_t)(number >> 32), .low = (uint32_t)number};
    }
    return column;
}

int main(int argc, char **argv)
{
    static netsnmp_table_registration_info layout = {.min_column = 1};

    if (argc != 3)
        errx(2, "usage: tdata SOCKET ARC <CELLS");
    const oid root[] = {1, 3, 6, 1, 4, 1, 8072, 9999, 9999, strtoul(argv[2], NULL, 10), 4, 2};
    netsnmp_enable_subagent();
    netsnmp_ds_set_string(NETSNMP_DS_APPLICATION_ID, NETSNMP_DS_AGENT_X_SOCKET, argv[1]);
    init_agent("tdata");

    netsnmp_tdata *table = netsnmp_tdata_create_table("tdata", 0);
    layout.max_column = load(table);
    netsnmp_table_helper_add_indexes(&layout, ASN_UNSIGNED, 0);
    netsnmp_tdata_register(
        netsnmp_create_handler_registration("tdata", handle, root, LENGTH(root), HANDLER_CAN_RONLY),
        table, &layout);
    init_snmp("tdata");
    for (;;)
        agent_check_and_process(1);
}
