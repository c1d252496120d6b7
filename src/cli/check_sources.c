/* Takes samples as the subagent does, and reports what each source then says of itself. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/figure.h"
#include "cli/check_parts.h"
#include "node/node.h"
#include "sampler/sampler.h"

#define PAUSE_NS (100 * NS_PER_MS)
#define PATIENCE_NS (30 * NS_PER_S)

#define INSTALL_DROP_IN                                                                            \
    "mkdir -p " DROP_IN_DIRECTORY "\n"                                                             \
    "ln -s " PKGDATADIR "/read-names.conf " DROP_IN_DIRECTORY "/\n"                                \
    "systemctl daemon-reload && systemctl restart compute-agentx"
#define SET_ADDRESS                                                                                \
    "start this node's Nomad client, or set address in [nomad] to one that it serves"
#define SET_TLS "set an https address, ca-file, cert-file, key-file and tls-server-name in [nomad]"
#define MAKE_TOKEN                                                                                 \
    "nomad acl policy apply compute-agentx " PKGDATADIR "/nomad-policy.hcl\n"                      \
    "nomad acl token create -name compute-agentx -policy compute-agentx\n"                         \
    "and put its Secret ID in the file that token-file in [nomad] names"

/*
 * The first whose phrase is in the cause is shown; source 0 is any. An empty phrase serves where
 * the source has no advice of its own.
 */
static const struct {
    enum source_id source;
    const char *phrase, *fix;
} fixes[] = {
    {SOURCE_CONFIG, "", "correct the file, then: systemctl reload compute-agentx"},
    {SOURCE_SMBIOS, "only root",
     "set total-mhz in [node], or install the drop-in:\n" INSTALL_DROP_IN},
    {SOURCE_DISK, "", "set disk-path in [node] to a mounted directory that the service can reach"},
    {SOURCE_CGROUPS, "", "mount the host's /sys/fs/cgroup where the subagent runs"},
    {SOURCE_NOMAD, "can't connect", SET_ADDRESS},
    {SOURCE_NOMAD, "speaks TLS", SET_TLS},
    {SOURCE_NOMAD, "Permission denied",
     "let the service's user read that file, with chgrp and chmod g+r"},
    {SOURCE_NOMAD, "No such file", "correct that path in [nomad]"},
    {SOURCE_NOMAD, "token", MAKE_TOKEN},
    {SOURCE_NOMAD, "HTTP 403", MAKE_TOKEN},
    {SOURCE_NOMAD, "certificate", SET_TLS},
    {SOURCE_NOMAD, "", SET_ADDRESS},
    {0, "Permission denied", "install the drop-in:\n" INSTALL_DROP_IN},
    {SOURCE_DOCKER, "No such file",
     "set data-root in [docker] to what docker info shows as Docker Root Dir"},
};

/* A detail is a cause and then, often, advice. Ends the text at the cause, and returns the advice.
 */
static const char *split_advice(char *detail)
{
    static const char *const openings[] = {": set ", ": check ", ": install ", "; "};

    for (char *mark = detail; *mark; mark++)
        for (size_t i = 0; i < LENGTH(openings); i++)
            if (text_after(mark, openings[i])) {
                *mark = '\0';
                return mark + 2;
            }
    return NULL;
}

void check_report_trouble(struct check *check, enum verdict verdict, enum source_id id,
                          const char *preamble, char *detail)
{
    const char *advice = split_advice(detail);
    size_t i = 0;

    while (i < LENGTH(fixes) &&
           ((fixes[i].source && fixes[i].source != id) || !strstr(detail, fixes[i].phrase)))
        i++;
    check_report(check, verdict, source_names[id], "%s%s", preamble, detail);
    if (i < LENGTH(fixes) && (*fixes[i].phrase || !advice))
        advice = fixes[i].fix;
    check_fix("%s", advice ? advice : "see what compute-agentx check --verbose logs");
}

/* The last sample follows the first answers of the APIs, and of the look-ups that it started. */
static const struct snapshot *settle(struct sampler *sampler)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;
    bool starting;

    do {
        snapshot_release(sampler_sample(sampler));
        starting = sampler_starting(sampler);
        clock_sleep(PAUSE_NS);
    } while (starting && clock_now_ns() < deadline_ns);
    return sampler_sample(sampler);
}

static enum verdict judge(enum source_id id, enum source_state state, const struct snapshot *last)
{
    bool essential = id == SOURCE_CPU || id == SOURCE_CGROUPS ||
                     (id == SOURCE_CLOCK && last->node.total_mhz == GAUGE_ABSENT);

    if (state == SOURCE_OK)
        return VERDICT_OK;
    if (state == SOURCE_UNUSED)
        return VERDICT_SKIPPED;
    return state == SOURCE_FAILED || essential ? VERDICT_FAILED : VERDICT_WARNING;
}

static void report_sources(struct check *check, struct sources *sources,
                           const struct snapshot *last)
{
    for (enum source_id id = SOURCE_CPU; id < SOURCE_END; id++) {
        struct source source = source_get(sources, id);
        enum verdict verdict = judge(id, source.state, last);

        if (verdict >= VERDICT_WARNING)
            check_report_trouble(check, verdict, id, "", source.detail);
        else
            check_report(check, verdict, source_names[id], "%s",
                         source.detail[0] ? source.detail : "not needed on this node");
    }
}

/* Every source works, and yet each percentage of such a resource reads 0. */
static void report_unusable(struct check *check, const struct snapshot *last)
{
    static const char *const keys[RESOURCE_COUNT] = {
        [RESOURCE_CPUS] = "reservable-cpus and reserved-cpus",
        [RESOURCE_COMPUTE] = "reserved-mhz and the reservable CPUs",
        [RESOURCE_MEM] = "reserved-memory",
        [RESOURCE_DISK] = "reserved-disk",
    };

    for (enum resource i = 0; i < RESOURCE_COUNT; i++) {
        const struct resource_row *row = rows_at(&last->tables[TABLE_RESOURCE], i);

        if (row->usable != 0 || row->total == 0)
            continue;
        check_report(check, VERDICT_WARNING, "capacity", "%s: none of the %" PRIu32 " %s is usable",
                     row->name, row->total, row->units);
        check_fix("correct %s in [node], or what the scheduler holds back", keys[i]);
    }
}

void check_sources(struct check *check)
{
    struct sources sources;
    const struct sampler_options options = {
        .root = check->root, .sources = &sources, .now_ns = clock_now_ns};

    sources_init(&sources);
    struct sampler *sampler = sampler_new(&options, check->config);
    const struct snapshot *last = settle(sampler);

    if (last) {
        report_sources(check, &sources, last);
        report_unusable(check, last);
    } else {
        check_report(check, VERDICT_FAILED, "sampling", "out of file descriptors");
        check_fix("raise the limit: ulimit -n 24000");
    }
    snapshot_release(last);
    sampler_free(sampler);
}
