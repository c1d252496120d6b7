/* The MIB's text, as net-snmp parses it, against the column tables and the list of numbers given.
 */
#include "../lib/support.h"

#include <net-snmp/net-snmp-config.h>

#include <net-snmp/net-snmp-includes.h>

#include "mib/objects.h"

#define LINE_SIZE 1024

struct node {
    const struct tree *tree;
    struct mib_oid oid;
};

static struct node nodes[2 * MIB_MAX_OBJECTS];
static size_t node_count;

static const struct {
    const char *name;
    int parsed;
    enum mib_type served;
} types[] = {
    {"INTEGER", TYPE_INTEGER, MIB_INTEGER},       {"Integer32", TYPE_INTEGER32, MIB_INTEGER},
    {"OCTETS", TYPE_OCTETSTR, MIB_OCTETS},        {"BITS", TYPE_BITSTRING, MIB_OCTETS},
    {"Gauge32", TYPE_GAUGE, MIB_GAUGE},           {"Unsigned32", TYPE_UNSIGNED32, MIB_GAUGE},
    {"Counter32", TYPE_COUNTER, MIB_COUNTER32},   {"Counter64", TYPE_COUNTER64, MIB_COUNTER64},
    {"TimeTicks", TYPE_TIMETICKS, MIB_TIMETICKS},
};

/* LENGTH(types) if the node has no value. */
static size_t type_of(const struct tree *tree)
{
    size_t i = 0;

    while (i < LENGTH(types) && types[i].parsed != tree->type)
        i++;
    return i;
}

static const char *source_path(const char *path)
{
    const char *top = getenv("TOP");

    return fmt("%s/%s", top ? top : ".", path);
}

static int load_mib(void **state)
{
    oid root[CONFIG_OID_LENGTH];

    (void)state;
    netsnmp_set_mib_directory(source_path("mibs"));
    setenv("MIBS", "NODE-COMPUTE-MIB", 1);
    netsnmp_ds_set_boolean(NETSNMP_DS_LIBRARY_ID, NETSNMP_DS_LIB_DONT_PERSIST_STATE, 1);
    netsnmp_init_mib();
    for (size_t i = 0; i < default_oid_root.length; i++)
        root[i] = default_oid_root.arcs[i];
    nodes[node_count++].tree = get_tree(root, default_oid_root.length, get_tree_head());
    assert_string_equal(nodes[0].tree->label, "nodeComputeMIB");

    for (size_t i = 0; i < node_count; i++) {
        for (const struct tree *child = nodes[i].tree->child_list; child;
             child = child->next_peer) {
            assert_true(node_count < LENGTH(nodes));
            struct node *node = &nodes[node_count++];

            *node = (struct node){child, nodes[i].oid};
            node->oid.arcs[node->oid.length++] = (uint32_t)child->subid;
        }
    }
    return 0;
}

static int unload_mib(void **state)
{
    (void)state;
    shutdown_mib();
    return 0;
}

static const struct tree *tree_at(const struct mib_oid *wanted, size_t length)
{
    for (size_t i = 0; i < node_count; i++)
        if (nodes[i].oid.length == length &&
            memcmp(nodes[i].oid.arcs, wanted->arcs, length * sizeof wanted->arcs[0]) == 0)
            return nodes[i].tree;
    fail_msg("the MIB has no such OID");
    return nodes[0].tree;
}

static void check_labels(const struct tree *tree, const struct mib_syntax *syntax)
{
    size_t in_text = 0, in_table = 0;

    for (const struct enum_list *entry = tree->enums; entry; entry = entry->next, in_text++) {
        assert_non_null(mib_label(syntax, (uint64_t)entry->value));
        assert_string_equal(mib_label(syntax, (uint64_t)entry->value), entry->label);
    }
    for (size_t number = 0; number < syntax->label_count; number++)
        in_table += mib_label(syntax, number) != NULL;
    assert_int_equal(in_text, in_table);
}

static void check_table(const struct tree *parent, const struct mib_object *object)
{
    size_t count = 0;

    for (const struct index_list *index = parent->indexes; index; index = index->next) {
        assert_true(count < object->index_count);
        assert_string_equal(index->ilabel, object->table->indexes[count++]);
    }
    assert_int_equal(count, object->index_count);
    assert_string_equal((count ? parent->parent : parent)->label, object->table->name);
}

static void every_column_is_in_the_text(void **state)
{
    const struct mib_catalog *catalog = mib_catalog();

    (void)state;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct mib_object *object = &catalog->objects[i];
        const struct tree *tree = tree_at(&object->oid, object->oid.length);

        assert_string_equal(tree->label, object->name);
        assert_int_equal(tree->access, MIB_ACCESS_READONLY);
        if (type_of(tree) == LENGTH(types) || types[type_of(tree)].served != object->syntax->type)
            fail_msg("%s has another type in the text", object->name);
        assert_int_equal(tree->type == TYPE_BITSTRING, object->syntax->storage == STORED_BITS);
        check_labels(tree, object->syntax);
        check_table(tree->parent, object);
        assert_true(i == 0 || catalog->keys[i - 1] < catalog->keys[i]);
    }
}

static void every_readable_object_has_a_column(void **state)
{
    size_t readable = 0;

    (void)state;
    for (size_t i = 0; i < node_count; i++) {
        const struct tree *tree = nodes[i].tree;

        if (type_of(tree) == LENGTH(types) || tree->access == MIB_ACCESS_NOACCESS)
            continue;
        if (!mib_find(tree->label))
            fail_msg("%s is not served", tree->label);
        readable++;
    }
    assert_int_equal(readable, mib_catalog()->count);
}

static void notifications_carry_the_objects_that_the_text_lists(void **state)
{
    static const char *const names[] = {
        [EVENT_ALARM_RAISED] = "ncAlarmRaised",
        [EVENT_ALARM_CLEARED] = "ncAlarmCleared",
        [EVENT_OOM_KILLED] = "ncOomKilled",
        [EVENT_TOPOLOGY_CHANGED] = "ncTopologyChanged",
    };

    (void)state;
    for (enum event_type type = EVENT_ALARM_RAISED; type < LENGTH(names); type++) {
        const struct event event = {.type = type, .index = {2, 1}};
        struct mib_notification sent;
        size_t count = 0;

        mib_notification(&event, &sent);
        const struct tree *tree = tree_at(&sent.oid, sent.oid.length);
        assert_string_equal(tree->label, names[type]);
        for (const struct varbind_list *listed = tree->varbinds; listed; listed = listed->next) {
            const struct mib_binding *binding = &sent.bindings[count++];

            assert_true(count <= sent.binding_count);
            assert_string_equal(
                tree_at(&binding->oid, mib_find(listed->vblabel)->oid.length)->label,
                listed->vblabel);
            assert_int_not_equal(binding->value.type, MIB_COUNTER64);
        }
        assert_int_equal(count, sent.binding_count);
    }
}

static void names_have_at_most_32_characters(void **state)
{
    (void)state;
    for (size_t i = 0; i < node_count; i++)
        if (strlen(nodes[i].tree->label) > 32)
            fail_msg("%s", nodes[i].tree->label);
}

#define APPEND(line, ...) text_format((line) + strlen(line), LINE_SIZE - strlen(line), __VA_ARGS__)

/* "\nncCpuReservable .2.1.1.7 INTEGER true(1) false(2)\n" */
static void describe(const struct node *node, char *line)
{
    const struct tree *tree = node->tree;

    text_format(line, LINE_SIZE, "\n%s ", tree->label);
    for (size_t i = 0; i < node->oid.length; i++)
        APPEND(line, ".%u", (unsigned)node->oid.arcs[i]);
    if (type_of(tree) < LENGTH(types))
        APPEND(line, " %s", types[type_of(tree)].name);
    if (tree->units)
        APPEND(line, " %s", tree->units);
    for (const struct enum_list *entry = tree->enums; entry; entry = entry->next)
        APPEND(line, " %s(%d)", entry->label, entry->value);
    APPEND(line, "\n");
}

static void nothing_is_renumbered(void **state)
{
    static char list[1 << 16];
    FILE *file = fopen(source_path("tests/data/mib.txt"), "r");
    size_t missing = 0, listed = 0;

    (void)state;
    assert_non_null(file);
    assert_true(fread(list, 1, sizeof list - 1, file) < sizeof list - 1);
    fclose(file);
    for (size_t i = 1; i < node_count; i++) {
        char line[LINE_SIZE];

        describe(&nodes[i], line);
        if (!strstr(list, line) && ++missing)
            print_error("not in tests/data/mib.txt: %s", line + 1);
    }
    for (const char *at = list; (at = strstr(at, "\nnc")); at++)
        listed++;
    assert_int_equal(missing, 0);
    assert_int_equal(listed, node_count - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_column_is_in_the_text),
        cmocka_unit_test(every_readable_object_has_a_column),
        cmocka_unit_test(notifications_carry_the_objects_that_the_text_lists),
        cmocka_unit_test(names_have_at_most_32_characters),
        cmocka_unit_test(nothing_is_renumbered),
    };

    return cmocka_run_group_tests(tests, load_mib, unload_mib);
}
