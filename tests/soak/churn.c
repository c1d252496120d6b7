/*
 * Replaces workloads of every kind at a steady rate, each under a fresh name and with a process.
 *   churn SYSROOT CGROUPS_A_SECOND SECONDS HIERARCHY...
 * At the end, or on SIGTERM, it removes them all and prints how many cgroups came and went.
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/text.h"

#define PLACES 120
#define MAX_PARTS 4

/* In these texts # is the workload's number, in 12 digits, and ? is the last digit of its place. */
#define ID "#0123456789abcdef0123456789abcdef0123456789abcdef0123"
#define OTHER_ID "#fedcba9876543210fedcba9876543210fedcba9876543210fedc"
#define UUID "aaaaaaaa-bbbb-cccc-dddd-#"
#define POD "kubepods/burstable/pod" UUID
#define DOCKER_FOLDER "var/lib/docker/containers/" ID

static const struct shape {
    const char *cgroups[MAX_PARTS]; /* parents first; the process is in the last */
    const char *folder, *docker_json;
} shapes[] = {
    {{POD, POD "/" OTHER_ID, POD "/" ID}, .folder = "var/log/pods/team?_web-bcdfg_" UUID},
    {{POD, POD "/crio-" ID, POD "/crio-" ID "/container"}, .folder = "var/log/pods/ci_run#_" UUID},
    {{"docker/" ID}, DOCKER_FOLDER, "{\"Name\": \"/twin?\"}"},
    {{"docker/" ID, "docker/" ID "/init.scope"}, DOCKER_FOLDER, "{\"Name\": \"/box#\"}"},
    {.cgroups = {"nomad.slice/share.slice/" UUID ".side.scope",
                 "nomad.slice/share.slice/" UUID ".main.scope"}},
    {.cgroups = {"machine.slice/libpod-" ID ".scope",
                 "machine.slice/libpod-" ID ".scope/container"}},
    {.cgroups = {"machine.slice/machine-qemu\\x2d1\\x2dvm#.scope"}},
    {.cgroups = {"slurm/uid_1/job_#", "slurm/uid_1/job_#/step_batch", "slurm/uid_1/job_#/step_0",
                 "slurm/uid_1/job_#/step_0/task_0"}},
    {.cgroups = {"mesos/" UUID, "mesos/" UUID "/mesos", "mesos/" UUID "/mesos/" UUID}},
    {.cgroups = {"lxc.payload.guest#", "lxc.payload.guest#/system.slice",
                 "lxc.payload.guest#/system.slice/cron.service"}},
    {.cgroups = {"system.slice/unit#.service"}},
    {.cgroups = {"system.slice/template@#.service"}},
    {.cgroups = {"batch/#", "batch/#/inner"}},
};

/* Each place keeps its shape, so that what is alive always costs the subagent the same. */
static struct workload {
    const struct shape *shape;
    unsigned long number;
    pid_t pid;
} places[PLACES];

static const char *sysroot;
static char **hierarchies;
static unsigned long workloads_made, cgroups_gone;
static volatile sig_atomic_t stopping;

/* The result lasts until the next call. */
static const char *fill(const struct workload *workload, const char *top, const char *pattern,
                        const char *file)
{
    static char text[PATH_MAX];
    char *end = stpcpy(stpcpy(text, top), *top ? "/" : "");

    for (; *pattern; pattern++) {
        if (*pattern == '#')
            end += sprintf(end, "%012lu", workload->number);
        else if (*pattern == '?')
            *end++ = (char)('0' + (workload - places) % 10);
        else
            *end++ = *pattern;
    }
    stpcpy(end, file);
    return text;
}

static void must(int result, const char *what)
{
    if (result < 0)
        err(1, "%s", what);
}

static void make_directory(const char *path)
{
    must(mkdir(path, 0755), path);
}

static void remove_path(const char *path)
{
    must(remove(path), path);
}

static int open_to_write(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

    must(fd, path);
    return fd;
}

static void write_and_close(int fd, const char *text)
{
    must(dprintf(fd, "%s", text), text);
    close(fd);
}

static size_t part_count(const struct shape *shape)
{
    size_t count = 0;

    while (count < MAX_PARTS && shape->cgroups[count])
        count++;
    return count;
}

/* It wakes now and then, so that its counters move. */
static pid_t start_process(void)
{
    pid_t pid = fork();

    must(pid, "fork");
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (;;)
            sleep(1);
    }
    return pid;
}

static void arrive(struct workload *workload)
{
    const struct shape *shape = workload->shape;
    size_t parts = part_count(shape);
    char pid[16];

    workload->number = ++workloads_made;
    workload->pid = start_process();
    text_format(pid, sizeof pid, "%d", workload->pid);
    if (shape->folder)
        make_directory(fill(workload, sysroot, shape->folder, ""));
    if (shape->folder && shape->docker_json) {
        int fd = open_to_write(fill(workload, sysroot, shape->folder, "/config.v2.json"));

        write_and_close(fd, fill(workload, "", shape->docker_json, ""));
    }
    for (char **top = hierarchies; *top; top++) {
        for (size_t i = 0; i < parts; i++)
            make_directory(fill(workload, *top, shape->cgroups[i], ""));
        write_and_close(
            open_to_write(fill(workload, *top, shape->cgroups[parts - 1], "/cgroup.procs")), pid);
    }
}

static void leave(struct workload *workload)
{
    const struct shape *shape = workload->shape;

    kill(workload->pid, SIGKILL);
    waitpid(workload->pid, NULL, 0);
    for (size_t i = part_count(shape); i-- > 0; cgroups_gone++)
        for (char **top = hierarchies; *top; top++)
            remove_path(fill(workload, *top, shape->cgroups[i], ""));
    if (shape->folder && shape->docker_json)
        remove_path(fill(workload, sysroot, shape->folder, "/config.v2.json"));
    if (shape->folder)
        remove_path(fill(workload, sysroot, shape->folder, ""));
}

static void on_term(int number)
{
    stopping = number;
}

int main(int argc, char **argv)
{
    if (argc < 5)
        errx(2, "usage: churn SYSROOT CGROUPS_A_SECOND SECONDS HIERARCHY...");
    double rate = strtod(argv[2], NULL), seconds = strtod(argv[3], NULL);
    int64_t started_ns = clock_now_ns();

    sysroot = argv[1];
    hierarchies = argv + 4;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_term, .sa_flags = SA_RESTART}, NULL);
    /* Numbers differ from those of an earlier run. */
    workloads_made = (unsigned long)(started_ns / NS_PER_MS % 1000000000);
    for (size_t i = 0; i < PLACES; i++) {
        places[i].shape = &shapes[i % LENGTH(shapes)];
        arrive(&places[i]);
    }
    for (double elapsed = 0; elapsed < seconds && !stopping;) {
        /* The first places change hands within a sample, and the last ones live for several. */
        struct workload *workload = &places[(size_t)(PLACES * pow(drand48(), 2))];

        if ((double)cgroups_gone < rate * elapsed) {
            leave(workload);
            arrive(workload);
        } else {
            usleep(20000);
        }
        elapsed = (double)(clock_now_ns() - started_ns) / (double)NS_PER_S;
    }
    for (size_t i = 0; i < PLACES; i++)
        leave(&places[i]);
    printf("%lu\n", cgroups_gone);
    return 0;
}
