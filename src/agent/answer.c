#include "agent/answer.h"

#include <stdlib.h>

#include "base/clock.h"
#include "mib/mib.h"

_Static_assert(CONFIG_OID_LENGTH + MIB_OID_LENGTH <= MAX_OID_LEN, "any object's OID must fit");

struct name {
    oid arcs[MAX_OID_LEN];
    size_t length;
};

/* A requested OID: the arcs below the root, or else which side of the subtree it is on. */
struct place {
    int side;
    uint32_t arcs[MAX_OID_LEN];
    size_t length;
};

/* The library sign-extends arcs from 2^31 up; the casts undo that. */
static void locate(const struct oid_root *root, const netsnmp_variable_list *binding,
                   struct place *place)
{
    place->side = 0;
    place->length = 0;
    for (size_t i = 0; i < root->length && !place->side; i++) {
        if (i == binding->name_length || (uint32_t)binding->name[i] < root->arcs[i])
            place->side = -1;
        else if ((uint32_t)binding->name[i] > root->arcs[i])
            place->side = 1;
    }
    for (size_t i = root->length; i < binding->name_length && !place->side; i++)
        place->arcs[place->length++] = (uint32_t)binding->name[i];
}

static void name_in_full(const struct oid_root *root, const struct mib_oid *relative,
                         struct name *name)
{
    name->length = library_oid(name->arcs, root->arcs, root->length);
    name->length += library_oid(name->arcs + name->length, relative->arcs, relative->length);
}

/* Like each setter here, false for want of memory. */
static bool set_value(netsnmp_variable_list *binding, const struct mib_value *value)
{
    static const u_char types[] = {
        [MIB_INTEGER] = ASN_INTEGER,     [MIB_OCTETS] = ASN_OCTET_STR,
        [MIB_GAUGE] = ASN_GAUGE,         [MIB_COUNTER32] = ASN_COUNTER,
        [MIB_COUNTER64] = ASN_COUNTER64, [MIB_TIMETICKS] = ASN_TIMETICKS,
    };
    u_char type = types[value->type];

    if (value->type == MIB_OCTETS)
        return !snmp_set_var_typed_value(binding, type, value->octets, value->length);
    struct counter64 wide = {.high = (uint32_t)(value->number >> 32),
                             .low = (uint32_t)value->number};
    if (value->type == MIB_COUNTER64)
        return !snmp_set_var_typed_value(binding, type, &wide, sizeof wide);
    return !snmp_set_var_typed_value(binding, type, &wide.low, sizeof wide.low);
}

static bool set_exception(netsnmp_variable_list *binding, u_char exception)
{
    return !snmp_set_var_typed_value(binding, exception, NULL, 0);
}

static bool get(const struct subtree *subtree, const struct mib_view *view,
                netsnmp_variable_list *binding)
{
    struct mib_value value;
    struct place place;

    locate(&subtree->root, binding, &place);
    enum mib_result result =
        place.side ? MIB_NO_SUCH_OBJECT : mib_get(view, place.arcs, place.length, &value);
    if (result == MIB_FOUND)
        return set_value(binding, &value);
    return set_exception(binding,
                         result == MIB_NO_SUCH_OBJECT ? SNMP_NOSUCHOBJECT : SNMP_NOSUCHINSTANCE);
}

struct instance {
    struct name name;
    struct mib_value value;
};

static bool find_next(const struct subtree *subtree, const struct mib_view *view,
                      const netsnmp_variable_list *start, bool inclusive, struct instance *next)
{
    struct mib_oid found;
    struct place place;

    locate(&subtree->root, start, &place);
    if (place.side > 0)
        return false;
    if (inclusive && place.length && place.length <= MIB_OID_LENGTH &&
        mib_get(view, place.arcs, place.length, &next->value) == MIB_FOUND) {
        memcpy(found.arcs, place.arcs, place.length * sizeof *place.arcs);
        found.length = place.length;
    } else if (!mib_next(view, place.arcs, place.length, &found, &next->value)) {
        return false;
    }
    name_in_full(&subtree->root, &found, &next->name);
    return true;
}

static bool set_instance(netsnmp_variable_list *binding, const struct instance *instance)
{
    return !snmp_set_var_objid(binding, instance->name.arcs, instance->name.length) &&
           set_value(binding, &instance->value);
}

/* Ends with cache_return(). */
static struct mib_view borrow_view(const struct subtree *subtree)
{
    const struct snapshot *snapshot = cache_borrow(subtree->cache);

    return (struct mib_view){
        .snapshot = snapshot,
        .sources = subtree->sources,
        .now_ns = clock_now_ns(),
        .master_started_ns = subtree->master_started_ns,
        .notifications_dropped = outbox_dropped(subtree->outbox),
    };
}

static int handle(netsnmp_mib_handler *handler, netsnmp_handler_registration *registration,
                  netsnmp_agent_request_info *info, netsnmp_request_info *requests)
{
    const struct subtree *subtree = handler->myvoid;
    struct mib_view view = borrow_view(subtree);
    struct instance next;
    bool done = true;

    (void)registration;
    for (netsnmp_request_info *request = requests; request && done; request = request->next) {
        if (request->processed)
            continue;
        if (info->mode == MODE_GET)
            done = get(subtree, &view, request->requestvb);
        else if (info->mode == MODE_GETNEXT &&
                 find_next(subtree, &view, request->requestvb, request->inclusive, &next))
            done = set_instance(request->requestvb, &next);
    }
    cache_return(subtree->cache);
    return done ? SNMP_ERR_NOERROR : SNMP_ERR_GENERR;
}

netsnmp_handler_registration *answer_register(struct subtree *subtree)
{
    oid root[MAX_OID_LEN];
    size_t length = library_oid(root, subtree->root.arcs, subtree->root.length);
    netsnmp_handler_registration *registration =
        netsnmp_create_handler_registration(PACKAGE_NAME, handle, root, length, HANDLER_CAN_RONLY);

    if (!registration)
        return NULL;
    registration->handler->myvoid = subtree;
    return netsnmp_register_handler(registration) == MIB_REGISTERED_OK ? registration : NULL;
}

/* A search range's end is its binding's value. The null OID, parsed as 0.0, is no bound. */
static bool within_range(const struct name *name, const netsnmp_variable_list *range)
{
    static const oid null[] = {0, 0};
    size_t length = range->val_len / sizeof(oid);

    return snmp_oid_compare(range->val.objid, length, null, LENGTH(null)) <= 0 ||
           snmp_oid_compare(name->arcs, name->length, range->val.objid, length) < 0;
}

/* RFC 2741, 7.2.3.2. */
static bool search(const struct subtree *subtree, const struct mib_view *view,
                   netsnmp_variable_list *range)
{
    struct instance next;

    if (find_next(subtree, view, range, range->type == ASN_PRIV_INCL_RANGE, &next) &&
        within_range(&next.name, range))
        return set_instance(range, &next);
    return set_exception(range, SNMP_ENDOFMIBVIEW);
}

bool answer_directly(const struct subtree *subtree, netsnmp_session *session, netsnmp_pdu *request)
{
    if ((request->command != AGENTX_GET && request->command != AGENTX_GET_NEXT) ||
        request->flags & AGENTX_FLAG_CONTEXT)
        return false;
    netsnmp_pdu *response = malloc(sizeof *response);
    if (!response)
        return false;

    /* The bindings are taken over and filled in, where a clone would copy a kilobyte for each. */
    *response = (netsnmp_pdu){
        .version = session->version,
        .command = AGENTX_RESPONSE,
        .flags = request->flags,
        .sessid = request->sessid,
        .transid = request->transid,
        .reqid = request->reqid,
        .variables = request->variables,
    };
    request->variables = NULL;

    struct mib_view view = borrow_view(subtree);
    for (netsnmp_variable_list *each = response->variables; each; each = each->next_variable) {
        if (!(request->command == AGENTX_GET ? get : search)(subtree, &view, each)) {
            set_exception(each, ASN_NULL);
            response->errstat = SNMP_ERR_GENERR;
        }
    }
    cache_return(subtree->cache);

    if (!snmp_send(session, response))
        snmp_free_pdu(response);
    return true;
}

bool answer_bind_event(const struct subtree *subtree, const struct event *event, netsnmp_pdu *pdu)
{
    static const oid trap_oid[] = {1, 3, 6, 1, 6, 3, 1, 1, 4, 1, 0};
    struct mib_notification notification;
    struct name name;

    mib_notification(event, &notification);
    name_in_full(&subtree->root, &notification.oid, &name);
    if (!snmp_pdu_add_variable(pdu, trap_oid, LENGTH(trap_oid), ASN_OBJECT_ID, name.arcs,
                               name.length * sizeof(oid)))
        return false;
    for (size_t i = 0; i < notification.binding_count; i++) {
        name_in_full(&subtree->root, &notification.bindings[i].oid, &name);
        netsnmp_variable_list *binding = snmp_add_null_var(pdu, name.arcs, name.length);
        if (!binding || !set_value(binding, &notification.bindings[i].value))
            return false;
    }
    return true;
}
