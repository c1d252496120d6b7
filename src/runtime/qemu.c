#include "runtime/qemu.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/figure.h"
#include "runtime/catalog.h"
#include "runtime/lookup.h"

#define MAX_PROCESSES 64 /* QEMU, and helpers such as swtpm and virtiofsd */
#define DEFAULT_MEMORY_MIB 128

struct inquiry {
    pid_t pids[MAX_PROCESSES];
    size_t pid_count;
    struct qemu_guest guest;
};

static bool json_property(const char *text, const char *key, char value[static NAME_SIZE])
{
    json_t *object = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    const json_t *member = json_object_get(object, key);
    bool found = json_is_string(member) || json_is_real(member);

    if (json_is_string(member))
        text_format(value, NAME_SIZE, "%s", json_string_value(member));
    else if (found)
        text_format(value, NAME_SIZE, "%.0f", json_real_value(member));
    json_decref(object);
    return found;
}

/* Copies up to the next comma, where two stand for one, and returns what follows it. */
static const char *take_item(const char *text, char item[static NAME_SIZE])
{
    size_t length = 0;

    for (; *text && (*text != ',' || *++text == ','); text++) {
        if (length < NAME_SIZE - 1)
            item[length++] = *text;
    }
    item[length] = '\0';
    return text;
}

/* Reads "key=value,..." or JSON. Each option has one key that its first item may leave out. */
static bool property(const char *text, const char *key, bool implied, char value[static NAME_SIZE])
{
    char item[NAME_SIZE];

    if (text && *text == '{')
        return json_property(text, key, value);
    for (; text && *text; implied = false) {
        text = take_item(text, item);
        const char *rest = text_after(item, key);

        if (rest && *rest == '=')
            return text_format(value, NAME_SIZE, "%s", rest + 1);
        if (implied && !strchr(item, '='))
            return text_format(value, NAME_SIZE, "%s", item);
    }
    return false;
}

static double count_of(const char *text, const char *key, bool implied, double otherwise)
{
    char value[NAME_SIZE];
    uint64_t count;

    if (!property(text, key, implied, value))
        return otherwise;
    return text_u64(value, &count) ? (double)count : UNKNOWN;
}

static double mib_of(const char *size, char bare_unit)
{
    static const char units[] = "BKMGT";
    char *end = NULL;
    double number = size && isdigit((unsigned char)*size) ? strtod(size, &end) : UNKNOWN;
    const char *unit = end ? strchr(units, *end ? toupper((unsigned char)*end) : bare_unit) : NULL;

    if (!unit)
        return UNKNOWN;
    return plausible_amount(ldexp(number, 10 * (int)(unit - units))) / BYTES_PER_MIB;
}

static double boot_cpus(const char *smp)
{
    static const char *const levels[] = {"sockets", "dies", "clusters", "cores", "threads"};
    double product = 1;

    for (size_t i = 0; i < LENGTH(levels); i++)
        product *= count_of(smp, levels[i], false, 1);
    return count_of(smp, "cpus", true, count_of(smp, "maxcpus", false, product));
}

/* Where hotplug is on, most of a VM's CPUs and memory are devices. */
static void add_devices(const struct command *command, struct qemu_guest *guest)
{
    char id[NAME_SIZE], value[NAME_SIZE];
    struct catalog sizes = {0};
    const char *text = NULL;

    while ((text = command_option(command, "-object", text))) {
        if (property(text, "id", false, id) && property(text, "size", false, value))
            catalog_add(&sizes, id, value);
    }
    while ((text = command_option(command, "-device", text))) {
        if (!property(text, "driver", true, value))
            continue;
        if (text_ends_with(value, "-cpu"))
            guest->cpus++;
        else if (strcmp(value, "pc-dimm") == 0 && property(text, "memdev", false, id))
            guest->memory_mib += mib_of(catalog_find(&sizes, id), 'B');
    }
    catalog_clear(&sizes);
}

bool qemu_parse(const struct command *command, struct qemu_guest *guest)
{
    const char *program = command_program(command);
    char size[NAME_SIZE];

    if (!text_after(program, "qemu-system-") && strcmp(program, "qemu-kvm") != 0 &&
        strcmp(program, "kvm") != 0)
        return false;
    *guest = (struct qemu_guest){
        .cpus = boot_cpus(command_option(command, "-smp", NULL)),
        .memory_mib = DEFAULT_MEMORY_MIB,
    };
    property(command_option(command, "-name", NULL), "guest", true, guest->name);
    if (property(command_option(command, "-m", NULL), "size", true, size))
        guest->memory_mib = mib_of(size, 'M');
    add_devices(command, guest);
    return true;
}

/* Only root can put a process in a VM's cgroup, so the process may be any user's. */
static int find_qemu(const struct sysroot *root, void *data)
{
    struct inquiry *inquiry = data;

    for (size_t i = 0; i < inquiry->pid_count; i++) {
        struct command command;
        bool found = command_read(root, inquiry->pids[i], &command) == 0 &&
                     qemu_parse(&command, &inquiry->guest);

        free(command.text);
        if (found)
            return 0;
    }
    return ESRCH;
}

void qemu_describe(const struct runtime_context *context, struct description *description)
{
    static const struct question question = {.answer = find_qemu, .size = sizeof(struct inquiry)};
    struct subject *vm = &description->alloc;
    struct inquiry inquiry = {0};

    vm->reserved.disk_mib = 0;
    inquiry.pid_count = cgroup_processes(vm->cgroup, inquiry.pids, LENGTH(inquiry.pids));
    description->incomplete =
        !inquiry.pid_count || lookup_ask(context->state, 0, &question, &inquiry) != 0;
    if (description->incomplete)
        return;
    vm->reserved.millicores = 1000 * inquiry.guest.cpus;
    vm->reserved.memory_mib = inquiry.guest.memory_mib;
    if (inquiry.guest.name[0])
        text_format(vm->name, NAME_SIZE, "%s", inquiry.guest.name);
}
