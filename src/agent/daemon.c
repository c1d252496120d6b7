/*
 * Four threads, so that none can hold up another: the cache timer, the AgentX session, the
 * reloader, and the first one, which only waits for the signal to end.
 */
#include "agent/daemon.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "agent/cache.h"
#include "agent/service.h"
#include "agent/session.h"
#include "base/clock.h"
#include "base/log.h"

#define STOP_PATIENCE_US 1200000
#define FIRST_SAMPLE_PATIENCE_NS (10 * NS_PER_S)
#define STACK_BYTES ((size_t)2 * 1024 * 1024)

enum thread_id {
    THREAD_SESSION,
    THREAD_TIMER,
    THREAD_RELOADER,
    THREAD_COUNT,
};

static struct {
    const struct config_origin *origin;
    struct sources sources;
    struct subtree subtree;
    pthread_t threads[THREAD_COUNT];
    int wake_fd;
    atomic_bool stopping;
    atomic_int status;

    pthread_mutex_t lock;
    struct agentx_config agentx;
    atomic_bool agentx_changed;
} self = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void wake_session(void)
{
    eventfd_write(self.wake_fd, 1);
}

/* The signal ends a connect() that the library is blocked in. */
static void interrupt_session(void)
{
    wake_session();
    pthread_kill(self.threads[THREAD_SESSION], SIGUSR1);
}

static void wait_and_read(int64_t deadline_ns)
{
    struct pollfd watched[] = {{.fd = self.wake_fd, .events = POLLIN},
                               {.fd = session_fd(), .events = POLLIN}};
    eventfd_t wakes;

    if (poll(watched, LENGTH(watched), clock_ms_until(deadline_ns)) <= 0)
        return;
    if (watched[0].revents)
        eventfd_read(self.wake_fd, &wakes);
    if (watched[1].revents)
        session_read();
}

static bool has_snapshot(void)
{
    bool has = cache_borrow(self.subtree.cache);

    cache_return(self.subtree.cache);
    return has;
}

static bool follow_config(void)
{
    if (!self.agentx_changed)
        return true;
    pthread_mutex_lock(&self.lock);
    struct agentx_config config = self.agentx;
    self.agentx_changed = false;
    pthread_mutex_unlock(&self.lock);
    return session_configure(&config);
}

static void *run_session(void *unused)
{
    int64_t deadline_ns = clock_now_ns() + FIRST_SAMPLE_PATIENCE_NS;
    bool usable = session_init(&self.subtree);

    /* An ordinary start is never seen as "stalled", but a first sample that hangs is. */
    while (usable && !self.stopping && !has_snapshot() && clock_now_ns() < deadline_ns)
        wait_and_read(deadline_ns);
    while (usable && !self.stopping && !session_is_duplicate() && (usable = follow_config()))
        wait_and_read(session_advance());
    session_close();

    if (!usable)
        log_error("net-snmp could not set up the subagent");
    if (!self.stopping) {
        self.status = EXIT_FAILURE;
        kill(getpid(), SIGTERM);
    }
    return unused;
}

static void *run_timer(void *unused)
{
    cache_run(self.subtree.cache);
    return unused;
}

static void adopt(const struct config *config)
{
    pthread_mutex_lock(&self.lock);
    self.agentx = config->agentx;
    self.agentx_changed = true;
    pthread_mutex_unlock(&self.lock);

    bool defaults = self.origin->may_be_missing && access(self.origin->path, F_OK) != 0;
    source_report(&self.sources, SOURCE_CONFIG, SOURCE_OK, "%s%s",
                  defaults ? "the defaults; there is no " : "", self.origin->path);
}

static void reload(void)
{
    char error[CONFIG_ERROR_SIZE];
    struct config config;

    if (!config_load(&config, self.origin, error)) {
        /* The source's own line is logged only when its state changes, and may be cut. */
        log_error("%s", error);
        source_report(&self.sources, SOURCE_CONFIG, SOURCE_FAILED,
                      "reload refused, the old settings stay: %s", error);
        return;
    }
    adopt(&config);
    cache_configure(self.subtree.cache, &config);
    interrupt_session();
    log_info("reloaded %s", self.origin->path);
}

static sigset_t signal_set(int first, int second)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, first);
    sigaddset(&set, second);
    return set;
}

static void *run_reloader(void *unused)
{
    sigset_t hangup = signal_set(SIGHUP, SIGHUP);
    int received;

    while (sigwait(&hangup, &received) == 0 && !self.stopping) {
        service_reloading();
        reload();
        service_ready();
    }
    return unused;
}

static void on_interrupt(int number)
{
    (void)number;
}

static void on_deadline(int number)
{
    (void)number;
    _exit(self.status);
}

/* Threads inherit the mask, so only those that wait for these signals get them. */
static void take_over_signals(void)
{
    sigset_t waited = signal_set(SIGTERM, SIGINT);

    sigaddset(&waited, SIGHUP);
    sigaddset(&waited, SIGALRM);
    pthread_sigmask(SIG_SETMASK, &waited, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

/* The sampler keeps as many files open as the limit allows. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void start_threads(void)
{
    static const struct {
        const char *name;
        void *(*body)(void *);
    } threads[THREAD_COUNT] = {
        [THREAD_SESSION] = {"agentx", run_session},
        [THREAD_TIMER] = {"sampler", run_timer},
        [THREAD_RELOADER] = {"reloader", run_reloader},
    };
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int id = 0; id < THREAD_COUNT; id++) {
        int error = pthread_create(&self.threads[id], &attributes, threads[id].body, NULL);
        if (error) {
            log_error("can't start a thread: %s", strerror(error));
            _exit(EXIT_FAILURE);
        }
        pthread_setname_np(self.threads[id], threads[id].name);
    }
    pthread_attr_destroy(&attributes);
}

/* There is no state to save, so whatever hangs is simply left behind at the deadline. */
static void stop_threads(void)
{
    const struct itimerval deadline = {
        .it_value = {STOP_PATIENCE_US / 1000000, STOP_PATIENCE_US % 1000000}};
    sigset_t alarm = signal_set(SIGALRM, SIGALRM);

    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_deadline}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
    setitimer(ITIMER_REAL, &deadline, NULL);

    service_stopping();
    self.stopping = true;
    cache_stop(self.subtree.cache);
    interrupt_session();
    pthread_kill(self.threads[THREAD_RELOADER], SIGHUP);
    for (int id = THREAD_COUNT - 1; id >= 0; id--)
        pthread_join(self.threads[id], NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

int daemon_run(const struct config *config, const struct config_origin *origin,
               const struct sysroot *root)
{
    sigset_t ending = signal_set(SIGTERM, SIGINT);
    int received;

    take_over_signals();
    raise_descriptor_limit();
    self.origin = origin;
    sources_init(&self.sources);
    adopt(config);

    const struct cache_options options = {
        .root = root, .sources = &self.sources, .outbox = outbox_new(), .on_news = wake_session};
    self.subtree = (struct subtree){
        .cache = cache_new(&options, config), .sources = &self.sources, .outbox = options.outbox};
    self.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (!self.subtree.cache || self.wake_fd < 0) {
        log_error("can't make an event descriptor: %s", strerror(errno));
        return EXIT_FAILURE;
    }

    start_threads();
    sigwait(&ending, &received);
    stop_threads();

    cache_free(self.subtree.cache);
    outbox_free(self.subtree.outbox);
    close(self.wake_fd);
    return self.status;
}
