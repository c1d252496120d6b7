/* Real machines, CPUID dumps and SMBIOS tables in $TEST_DATA, against the answers beside them. */
#include "../lib/support.h"

#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef HAVE_LIBCPUID
#include <libcpuid.h>
#endif

#include "node/amd.h"
#include "node/identity.h"
#include "node/smbios.h"
#include "node/sysfs.h"

typedef void row_fn(struct scratch *scratch, char **cells);

static void for_each_row(struct scratch *scratch, const char *folder, row_fn *check)
{
    char line[8192];
    size_t rows = 0;

    if (!getenv("TEST_DATA"))
        skip();
    FILE *file = fopen(fmt("%s/%s/expected.tsv", getenv("TEST_DATA"), folder), "re");
    assert_non_null(file);
    while (fgets(line, sizeof line, file)) {
        char *cells[16];
        char *rest = line;

        for (size_t i = 0; i < LENGTH(cells); i++)
            cells[i] = strsep(&rest, "\t\n");
        if (rows++ == 0)
            continue;
        print_message("# %s\n", cells[0]);
        check(scratch, cells);
    }
    fclose(file);
    assert_true(rows > 1);
}

/* The script finds the name in $1 and the scratch directory in $2. */
static void unpack(struct scratch *scratch, char *script, char *name)
{
    char *arguments[] = {"sh", "-c", script, "sh", name, scratch->root.path, NULL};
    int status;
    pid_t child;

    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool demanded(const char *cell)
{
    return strcmp(cell, "-") != 0;
}

static void check_number(double value, const char *cell, double tolerance)
{
    if (demanded(cell))
        assert_near(value, strtod(cell, NULL), strtod(cell, NULL) * tolerance);
}

static void check_set(const struct cpuset *set, const char *cell)
{
    static char text[CPUSET_TEXT_SIZE];

    cpuset_format(set, text);
    if (demanded(cell))
        assert_string_equal(text, strcmp(cell, "none") == 0 ? "" : cell);
}

static void check_numa(const struct node_state *state, const char *count, char *lists)
{
    if (strcmp(count, "0") == 0) {
        assert_int_equal(state->numa_count, 1);
        assert_true(cpuset_equal(&state->numa[0].cpus, &state->online));
        return;
    }
    check_number((double)state->numa_count, count, 0);
    for (size_t i = 0; lists && demanded(count); i++) {
        char *list = strsep(&lists, ";");

        check_number(state->numa[i].id, strsep(&list, "="), 0);
        check_set(&state->numa[i].cpus, list);
    }
}

/* A manager that groups the CPUs by these columns must find the node's own counts. */
static void check_places(const struct node_state *state)
{
    double sockets = 0;
    double cores = 0;

    for (const struct node_cpu *cpu = state->cpus; cpu < state->cpus + state->cpu_count; cpu++) {
        bool new_socket = true;
        bool new_core = true;

        for (const struct node_cpu *other = state->cpus; other < cpu; other++) {
            new_socket &= other->socket != cpu->socket;
            new_core &= other->socket != cpu->socket || other->core != cpu->core;
        }
        sockets += new_socket;
        cores += new_core;
    }
    if (!isnan(state->sockets)) {
        assert_near(sockets, state->sockets, 0);
        assert_near(cores, state->cores, 0);
    }
}

static void check_machine(struct scratch *scratch, char **cells)
{
    enum {
        NAME,
        ARCH,
        CPUS = 3,
        ONLINE,
        CORES,
        SOCKETS,
        NODES,
        LISTS,
        ALLOWED,
        SMALL,
        MODEL
    };
    enum {
        TOTAL = 13
    };
    bool confined = strcmp(cells[ALLOWED], "all") != 0;
    struct node_inputs inputs = {.root_cpu_list = confined ? cells[ALLOWED] : NULL};
    struct cpuset small = {0};

    unpack(scratch, "rm -rf \"$2\"/*; tar -C \"$2\" -xf \"$TEST_DATA/machines/$1.tar.xz\"",
           cells[NAME]);
    struct node *node = node_new(&scratch->root, &scratch->sources);
    const struct node_state *state = node_sample(node, &scratch->config.node, &inputs, 1);

    assert_string_equal(state->arch, cells[ARCH]);
    check_number((double)state->cpu_count, cells[CPUS], 0);
    check_set(&state->online, cells[ONLINE]);
    check_set(&state->reservable, cells[confined ? ALLOWED : ONLINE]);
    check_number(state->cores, cells[CORES], 0);
    check_number(state->sockets, cells[SOCKETS], 0);
    check_places(state);
    check_numa(state, cells[NODES], cells[LISTS]);
    for (size_t i = 0; i < state->cpu_count; i++)
        if (state->cpus[i].grade == GRADE_EFFICIENCY)
            cpuset_add(&small, state->cpus[i].id);
    check_set(&small, cells[SMALL]);
    /* "none" says that the reference tools found no name, which is no reason to find none. */
    if (demanded(cells[MODEL]) && strcmp(cells[MODEL], "none") != 0)
        assert_string_equal(state->model, cells[MODEL]);
    check_number(state->resources[RESOURCE_COMPUTE].total, cells[TOTAL], 0.015);
    assert_true(isnan(state->resources[RESOURCE_DISK].total));
    node_free(node);
}

static void machines_match(void **state)
{
    for_each_row(*state, "machines", check_machine);
}

static void check_smbios(struct scratch *scratch, char **cells)
{
    struct smbios smbios;

    unpack(
        scratch,
        "d=$2/sys/firmware/dmi/tables; mkdir -p \"$d\"; cp -f \"$TEST_DATA/smbios/$1/DMI\" \"$d\"",
        cells[0]);
    smbios_read(&smbios, &scratch->root);
    check_number((double)smbios.populated, cells[2], 0);
    check_number(smbios.first_mhz, cells[4], 0);
    check_number(smbios_socket_mhz(&smbios, 0, 1), cells[4], 0);
}

static void smbios_tables_match(void **state)
{
    for_each_row(*state, "smbios", check_smbios);
}

static uint32_t dumped_eax[2], dumped_ebx;

static void dumped_cpuid(uint32_t *registers)
{
    registers[0] = dumped_eax[registers[0] != 0x80000000];
    registers[1] = dumped_ebx;
}

/* Each dumped CPU stands in for this one in turn. */
static void check_amd_cores(struct scratch *scratch, char **cells)
{
    const char *dense_cores = strstr(cells[4], "efficiency:");
    struct cpuset here = {0};
    unsigned dense = 0;
    char *end;

    if (!text_after(cells[0], "amd-"))
        return;
    cpuset_add(&here, (unsigned)sched_getcpu());
    unpack(
        scratch,
        "xz -dc \"$TEST_DATA/cpuid/$1.raw.xz\" | tr - ' ' | awk '$2 == \"80000000:\" { top = $3 }"
        "$2 == \"80000026:\" && /SL 00/ { print top, $3, $4 }' >\"$2/leaves\"",
        cells[0]);
    char *text = file_slurp(&scratch->root, 65536, NULL, "/leaves");
    assert_true(text && *text);
    for (char *line = text; *line; line = end + 1) {
        dumped_eax[0] = (uint32_t)strtoul(line, &end, 16);
        dumped_eax[1] = (uint32_t)strtoul(end, &end, 16);
        dumped_ebx = (uint32_t)strtoul(end, &end, 16);
        struct cpuset found = amd_dense_cpus(&here, dumped_cpuid);
        dense += cpuset_count(&found);
    }
    free(text);
    check_number(dense, dense_cores ? strchr(dense_cores, '/') + 1 : "0", 0);
}

static void amd_dumps_match(void **state)
{
    for_each_row(*state, "cpuid", check_amd_cores);
}

#ifdef HAVE_LIBCPUID
static void check_cpuid(struct scratch *scratch, char **cells)
{
    static struct node_state state;
    struct cpu_raw_data_t registers;

    /* ARM's dumps are in a form that the x86 library cannot load. */
    if (!demanded(cells[7]))
        return;
    unpack(scratch, "xz -dc \"$TEST_DATA/cpuid/$1.raw.xz\" >\"$2/raw\"", cells[0]);
    assert_int_equal(cpuid_deserialize_raw_data(&registers, fmt("%s/raw", scratch->root.path)), 0);
    identity_from_cpuid(&state, &registers, false);
    assert_string_equal(state.model, trim_blanks(cells[2]));
    assert_string_equal(state.vendor, strstr(cells[2], "AMD") ? "AuthenticAMD" : "GenuineIntel");
}

static void cpuid_dumps_match(void **state)
{
    for_each_row(*state, "cpuid", check_cpuid);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(machines_match),
        scratch_test(smbios_tables_match),
        scratch_test(amd_dumps_match),
#ifdef HAVE_LIBCPUID
        scratch_test(cpuid_dumps_match),
#endif
    };

    /* Unpacking 200,000 small files takes several times as long on a disk. */
    if (access("/dev/shm", W_OK) == 0)
        setenv("TMPDIR", "/dev/shm", 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
