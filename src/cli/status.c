#include "cli/status.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/status_json.h"
#include "cli/status_text.h"
#include "sampler/sampler.h"

/* Five periods of the usual CPU quota, and 50 of the ticks that /proc/stat counts in. */
#define FIRST_INTERVAL_NS (500 * NS_PER_MS)
#define API_PATIENCE_NS (2 * NS_PER_S)
#define API_POLL_NS (10 * NS_PER_MS)

struct status {
    bool json, watch;
    int64_t interval_ns, started_ns;
    struct sources sources;
    struct sampler *sampler;
    const struct snapshot *snapshot;
    sigset_t resize;
};

static bool take_sample(struct status *status)
{
    snapshot_release(status->snapshot);
    status->snapshot = sampler_sample(status->sampler);
    if (!status->snapshot)
        log_error("can't take a sample: too many open files; raise the limit with ulimit -n");
    return status->snapshot != NULL;
}

/* Rates need two samples, and names need a scheduler's first answer. */
static bool take_first_samples(struct status *status)
{
    if (!take_sample(status))
        return false;

    const int64_t first_ns = clock_now_ns();
    clock_sleep(status->interval_ns < FIRST_INTERVAL_NS ? status->interval_ns : FIRST_INTERVAL_NS);
    while (sampler_starting(status->sampler) && clock_now_ns() - first_ns < API_PATIENCE_NS)
        clock_sleep(API_POLL_NS);
    return take_sample(status);
}

static bool print_json(struct status *status)
{
    const struct mib_view view = {
        .snapshot = status->snapshot,
        .sources = &status->sources,
        .now_ns = status->snapshot->taken_ns,
        .master_started_ns = status->started_ns,
    };
    json_t *json = status_json(&view);
    const bool printed =
        json && json_dumpf(json, stdout, status->watch ? JSON_COMPACT : JSON_INDENT(2)) == 0;

    json_decref(json);
    return printed && putchar('\n') != EOF;
}

static bool print_text(struct status *status)
{
    struct screen screen = screen_begin(stdout, status->watch);

    status_text(&screen, status->snapshot, &status->sources);
    if (status->watch && !screen.in_place)
        screen_newline(&screen);
    screen_end(&screen);
    return !ferror(stdout);
}

static bool print(struct status *status)
{
    if ((status->json ? print_json(status) : print_text(status)) && fflush(stdout) == 0)
        return true;
    log_error("can't print the status: %s", strerror(errno));
    return false;
}

/* Until the next sample is due, draws the screen again whenever the terminal changes size. */
static bool await_next_sample(struct status *status)
{
    const int64_t due_ns = clock_now_ns() + status->interval_ns;

    for (int64_t left_ns; (left_ns = due_ns - clock_now_ns()) > 0;) {
        const struct timespec left = {(time_t)(left_ns / NS_PER_S), (long)(left_ns % NS_PER_S)};

        if (sigtimedwait(&status->resize, NULL, &left) > 0 && !print(status))
            return false;
    }
    return true;
}

int status_run(const struct config *config, const struct sysroot *root, bool json, bool watch)
{
    static char frame[1 << 16];
    struct status status = {
        .json = json,
        .watch = watch,
        .interval_ns = config->sampling.interval_ns,
        .started_ns = clock_now_ns(),
    };

    /* A frame goes out in one piece, so it does not flicker and Ctrl-C leaves no colour set. */
    setvbuf(stdout, frame, _IOFBF, sizeof frame);
    sigemptyset(&status.resize);
    if (watch && !json && isatty(STDOUT_FILENO)) {
        sigaddset(&status.resize, SIGWINCH);
        log_set_level(LEVEL_ERROR); /* the screen shows each source's trouble itself */
    }
    pthread_sigmask(SIG_BLOCK, &status.resize, NULL);

    sources_init(&status.sources);
    source_report(&status.sources, SOURCE_CONFIG, SOURCE_OK, "loaded");
    status.sampler = sampler_new(
        &(struct sampler_options){.root = root, .sources = &status.sources, .now_ns = clock_now_ns},
        config);

    bool ok = take_first_samples(&status) && print(&status);
    while (ok && watch)
        ok = await_next_sample(&status) && take_sample(&status) && print(&status);

    snapshot_release(status.snapshot);
    sampler_free(status.sampler);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
