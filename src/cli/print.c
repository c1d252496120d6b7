#include "cli/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "base/log.h"
#include "cli/options.h"
#include "cli/print_files.h"

/* The parts of the files that depend on the configuration. */
#define KIT_SOCKET "#agentXSocket /var/agentx/master"
#define MIB_IMPORT ", enterprises"
#define MIB_PLACE "::= { netSnmpPlaypen"
#define MIB_AFTER_PATH "\nncNotifications "

/* Nodes that have a name already, which a MIB that passes through them must not change. */
static const struct named_node {
    const char *oid;
    const char *name;
    enum {
        BUILT_IN,
        IMPORTED,
        RESTATED
    } origin;
} named_nodes[] = {
    {"0", "ccitt", BUILT_IN},
    {"1", "iso", BUILT_IN},
    {"2", "joint-iso-ccitt", BUILT_IN},
    {"1.3", "org", IMPORTED},
    {"1.3.6", "dod", IMPORTED},
    {"1.3.6.1", "internet", IMPORTED},
    {"1.3.6.1.2", "mgmt", IMPORTED},
    {"1.3.6.1.2.1", "mib-2", IMPORTED},
    {"1.3.6.1.3", "experimental", IMPORTED},
    {"1.3.6.1.4", "private", IMPORTED},
    {"1.3.6.1.4.1", "enterprises", IMPORTED},
    {"1.3.6.1.4.1.8072", "netSnmp", RESTATED},
    {"1.3.6.1.4.1.8072.9999", "netSnmpExperimental", RESTATED},
    {"1.3.6.1.4.1.8072.9999.9999", "netSnmpPlaypen", RESTATED},
};

static const struct named_node *find_node(const struct oid_root *root, size_t length)
{
    char oid[OID_TEXT_SIZE];

    oid_root_format(oid, root, length);
    for (size_t i = 0; i < LENGTH(named_nodes); i++)
        if (strcmp(named_nodes[i].oid, oid) == 0)
            return &named_nodes[i];
    return NULL;
}

static void print_node_name(const struct oid_root *root, size_t length)
{
    const struct named_node *node = find_node(root, length);

    if (node)
        fputs(node->name, stdout);
    else
        printf("nodeComputeArc%zu", length);
}

/* Ends the definition of the node that the root's first arcs name. */
static void print_placement(const struct oid_root *root, size_t length)
{
    fputs("::= { ", stdout);
    print_node_name(root, length - 1);
    printf(" %" PRIu32 " }\n", root->arcs[length - 1]);
}

/* Prints up to the mark, or to the end. Returns what follows the mark, or NULL. */
static const char *print_until(const char *text, const char *mark)
{
    const char *found = strstr(text, mark);

    fwrite(text, 1, found ? (size_t)(found - text) : strlen(text), stdout);
    return found ? found + strlen(mark) : NULL;
}

/* Each arc below the last node that needs no definition gets one, as bare arcs do not lint. */
static void print_moved_mib(const struct oid_root *root)
{
    size_t base = root->length;
    const struct named_node *node;

    do
        node = find_node(root, --base);
    while (base > 1 && (!node || node->origin == RESTATED));

    const char *rest = print_until(print_mib, MIB_IMPORT);

    if (node && node->origin == IMPORTED)
        printf(", %s", node->name);
    rest = print_until(rest, MIB_PLACE);
    print_placement(root, root->length);
    putchar('\n');
    for (size_t length = base + 1; length < root->length; length++) {
        print_node_name(root, length);
        fputs(" OBJECT IDENTIFIER ", stdout);
        print_placement(root, length);
    }
    fputs(strstr(rest, MIB_AFTER_PATH), stdout);
}

static void print_kit(const struct agentx_config *agentx, const char *text)
{
    char shipped_root[OID_TEXT_SIZE];
    char root[OID_TEXT_SIZE];

    oid_root_format(shipped_root, &default_oid_root, default_oid_root.length);
    oid_root_format(root, &agentx->oid_root, agentx->oid_root.length);
    if (agentx->socket[0] && strstr(text, KIT_SOCKET)) {
        text = print_until(text, KIT_SOCKET);
        printf("agentXSocket %s", agentx->socket);
    }
    while ((text = print_until(text, shipped_root)))
        fputs(root, stdout);
}

static const struct kit *find_kit(const char *name)
{
    for (size_t i = 0; i < print_kit_count; i++)
        if (strcmp(print_kits[i].name, name) == 0)
            return &print_kits[i];
    return NULL;
}

static int refuse(const char *what)
{
    if (what)
        log_error("can't print \"%s\"; name one of these:", what);
    else
        log_error("print needs one of these names:");
    fprintf(stderr, "  %-19s %s\n", "mib", "NODE-COMPUTE-MIB");
    for (size_t i = 0; i < print_kit_count; i++) {
        const char *summary = print_kits[i].text + strspn(print_kits[i].text, "# ");

        fprintf(stderr, "  %-19s %.*s\n", print_kits[i].name, (int)strcspn(summary, "\n"), summary);
    }
    return EXIT_USAGE;
}

int print_run(const struct config *config, const char *what)
{
    const struct kit *kit = what ? find_kit(what) : NULL;

    if (kit)
        print_kit(&config->agentx, kit->text);
    else if (!what || strcmp(what, "mib") != 0)
        return refuse(what);
    else if (oid_root_equal(&config->agentx.oid_root, &default_oid_root))
        fputs(print_mib, stdout);
    else
        print_moved_mib(&config->agentx.oid_root);
    return EXIT_SUCCESS;
}
