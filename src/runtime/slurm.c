/*
 * Slurm: a job is "slurm[_NODE]/uid_N/job_N" on v1, and on v2 "job_N" or a SLUID in
 * "[NODE_]slurmstepd.scope". Its steps are its tasks.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpuset.h"
#include "base/figure.h"
#include "runtime/command.h"
#include "runtime/lookup.h"
#include "runtime/pattern.h"
#include "runtime/runtimes.h"

#define SLUID_LENGTH 14
#define SLUID_CHARACTERS DIGITS "ABCDEFGHJKMNPQRSTVWXYZ"

struct step_daemon {
    pid_t pid;
    uint64_t job;
};

static bool is_sluid(const char *name)
{
    return name[0] == 's' && strlen(name) == SLUID_LENGTH &&
           pattern_only(name + 1, SLUID_CHARACTERS);
}

static void claim_job(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim)
{
    const char *parent = pattern_parent(cgroup);
    const char *number = text_after(cgroup->name, "job_");
    bool on_v2 = text_ends_with(parent, "slurmstepd.scope");
    bool on_v1 = text_after(parent, "uid_") && text_after(pattern_parent(cgroup->parent), "slurm");

    if (alloc_id) {
        claim->role = text_after(cgroup->name, "step_") ? CLAIM_TASK : CLAIM_IGNORE;
        text_format(claim->alloc_id, NAME_SIZE, "%s", alloc_id);
        text_format(claim->task_id, NAME_SIZE, "%s", cgroup->name);
    } else if ((on_v1 || on_v2) && number && pattern_only(number, DIGITS)) {
        claim->role = CLAIM_ALLOC;
        text_format(claim->alloc_id, NAME_SIZE, "%s", number);
    } else if (on_v2 && is_sluid(cgroup->name)) {
        claim->role = CLAIM_ALLOC;
        text_format(claim->alloc_id, NAME_SIZE, "%s", cgroup->name);
    }
}

/* Its title is "slurmstepd: [JOB.STEP]". */
static int read_title(const struct sysroot *root, void *data)
{
    struct step_daemon *daemon = data;
    struct process_status status;
    struct command command;
    int error = command_status(root, daemon->pid, &status);

    if (error || status.user != 0)
        return error ? error : EPERM;
    error = command_read(root, daemon->pid, &command);
    const char *title = error ? NULL : text_after(command.text, "slurmstepd: [");
    bool numbered = title && text_u64(title, &daemon->job);
    free(command.text);
    return numbered ? 0 : ESRCH;
}

/* A job that goes by its SLUID has its number only in its step daemons' titles. */
static bool name_from_steps(struct lookup *lookup, struct description *description)
{
    static const struct question question = {
        .answer = read_title,
        .size = sizeof(struct step_daemon),
    };

    for (size_t i = 0; i < description->task_count; i++) {
        struct cgroup *daemons = cgroup_child(description->tasks[i].cgroup, "slurm");
        struct step_daemon daemon = {0};

        if (daemons && cgroup_processes(daemons, &daemon.pid, 1) &&
            lookup_ask(lookup, 0, &question, &daemon) == 0)
            return text_format(description->alloc.name, NAME_SIZE, "job_%ju",
                               (uintmax_t)daemon.job);
    }
    return false;
}

static void describe_reservation(struct subject *subject)
{
    const struct cgroup_settings *settings = cgroup_settings(subject->cgroup);
    struct cpuset cpus;

    subject->reserved = RESERVES_UNKNOWN;
    subject->reserved.disk_mib = 0;
    if (settings->cpus_chosen && settings->cpu_list &&
        cpuset_parse(&cpus, settings->cpu_list) == CPUSET_VALID && cpuset_count(&cpus))
        subject->reserved.millicores = 1000.0 * cpuset_count(&cpus);
    if (settings->memory_limit_mib > 0)
        subject->reserved.memory_mib = settings->memory_limit_mib;
}

static void describe(const struct runtime_context *context, struct description *description)
{
    struct subject *job = &description->alloc;

    describe_reservation(job);
    for (size_t i = 0; i < description->task_count; i++) {
        describe_reservation(&description->tasks[i]);
        text_format(description->tasks[i].name, NAME_SIZE, "%s", description->tasks[i].id);
    }
    if (!is_sluid(job->id))
        text_format(job->name, NAME_SIZE, "job_%s", job->id);
    else if (!text_after(job->name, "job_") && !name_from_steps(context->state, description))
        text_format(job->name, NAME_SIZE, "%s", job->id);
    description->incomplete = !text_after(job->name, "job_");
}

const struct runtime slurm_runtime = {
    .kind = KIND_SLURM,
    .claim = claim_job,
    .describe = describe,
    .open = lookup_state_open,
    .close = lookup_state_close,
    .refresh = lookup_state_refresh,
};
