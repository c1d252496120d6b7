/*
 * Fills real cgroups with real processes, far faster than a shell can.
 *
 *   crowd KEEP ROOT... <PLAN
 *
 * Each line of the plan is "PATH MILLICORES MIB PROCESS": a cgroup below each root, its limits (0
 * for none), and whether a process lives there. With a KEEP of 0 it makes them all and prints
 * "ready". The processes sleep until SIGUSR1, when each runs in every second, or SIGALRM, when each
 * also takes or frees memory; SIGUSR2 ends that. With any other KEEP it churns: 200 lines a second,
 * of which it keeps the last KEEP. SIGTERM removes everything.
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

#define MAX_MEMBERS 100000
#define CHURN_GAP_NS (5 * NS_PER_MS)
#define ROUND_NS (800 * NS_PER_MS)
#define BATCHES 100
/* More than the 64 pages that the kernel charges at a time. */
#define BALLAST_BYTES ((size_t)320 * 1024)

static struct member {
    char *path;
    pid_t pid;
} members[MAX_MEMBERS];
static size_t oldest, count;
static char **roots;
static volatile sig_atomic_t waking, ending;

static void on_signal(int number)
{
    waking = number == SIGUSR1 || number == SIGALRM ? number : 0;
    ending |= number == SIGTERM;
}

/* Each hierarchy has only some of the files. */
static void put(const char *path, const char *file, const char *format, long value)
{
    char name[PATH_MAX];

    for (char **root = roots; *root; root++) {
        text_format(name, sizeof name, "%s/%s/%s", *root, path, file);
        int fd = open(name, O_WRONLY | O_CLOEXEC);
        if (fd >= 0 && (dprintf(fd, format, value) < 0 || close(fd) != 0))
            err(EXIT_FAILURE, "%s", name);
    }
}

static _Noreturn void live(void)
{
    for (void *ballast = NULL;;) {
        pause();
        if (waking != SIGALRM)
            continue;
        if (ballast)
            munmap(ballast, BALLAST_BYTES);
        ballast = ballast ? NULL
                          : mmap(NULL, BALLAST_BYTES, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    }
}

static pid_t start_process(const char *path)
{
    pid_t pid = fork();

    if (pid < 0)
        err(EXIT_FAILURE, "fork");
    if (pid > 0) {
        put(path, "cgroup.procs", "%ld", pid);
        return pid;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A container whose root is the host's would be taken for one that is still starting. */
    if (chroot("/proc") != 0)
        err(EXIT_FAILURE, "chroot");
    live();
}

static void add(char *line)
{
    const char *path = strsep(&line, " ");
    long millicores = strtol(line, &line, 10);
    long mib = strtol(line, &line, 10);
    bool has_process = strtol(line, NULL, 10);
    char name[PATH_MAX];

    for (char **root = roots; *root; root++) {
        text_format(name, sizeof name, "%s/%s", *root, path);
        if (mkdir(name, 0755) != 0)
            err(EXIT_FAILURE, "%s", name);
    }
    if (millicores) {
        put(path, "cpu.cfs_quota_us", "%ld", millicores * 100);
        put(path, "cpu.max", "%ld 100000", millicores * 100);
    }
    if (mib) {
        put(path, "memory.limit_in_bytes", "%ldM", mib);
        put(path, "memory.max", "%ldM", mib);
    }
    /* Pure v2 has the one root. */
    if (!has_process && !roots[1])
        put(path, "cgroup.subtree_control", "+cpu +cpuset +memory", 0);
    members[count++] = (struct member){strdup(path), has_process ? start_process(path) : 0};
}

static void dismiss(struct member *member)
{
    char name[PATH_MAX];

    if (member->pid && kill(member->pid, SIGKILL) == 0)
        waitpid(member->pid, NULL, 0);
    for (char **root = roots; *root; root++) {
        text_format(name, sizeof name, "%s/%s", *root, member->path);
        rmdir(name);
    }
}

static void sleep_until(int64_t due_ns)
{
    if (due_ns > clock_now_ns())
        clock_sleep(due_ns - clock_now_ns());
}

static void run_round(void)
{
    int64_t started_ns = clock_now_ns();

    for (size_t batch = 0; batch < BATCHES; batch++) {
        for (size_t i = oldest + batch; waking && i < count; i += BATCHES)
            if (members[i].pid)
                kill(members[i].pid, waking);
        sleep_until(started_ns + ROUND_NS / BATCHES * (int64_t)(batch + 1));
    }
}

int main(int argc, char **argv)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    int64_t due_ns = clock_now_ns();
    char line[PATH_MAX];

    if (argc < 3)
        errx(2, "usage: crowd KEEP ROOT... <PLAN");
    size_t keep = strtoul(argv[1], NULL, 10);
    roots = argv + 2;
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    while (!ending && count < MAX_MEMBERS && fgets(line, sizeof line, stdin)) {
        add(line);
        if (keep && count - oldest > keep)
            dismiss(&members[oldest++]);
        if (keep)
            sleep_until(due_ns += CHURN_GAP_NS);
    }
    dprintf(STDOUT_FILENO, "ready %zu\n", count);
    while (!ending)
        run_round();
    while (count > oldest)
        dismiss(&members[--count]);
    return EXIT_SUCCESS;
}
