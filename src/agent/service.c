#include "agent/service.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"

#ifdef HAVE_LIBSYSTEMD
#include <systemd/sd-daemon.h>

static void tell(const char *state)
{
    sd_notify(0, state);
}

int64_t service_watchdog_ns(void)
{
    uint64_t limit_us;

    return sd_watchdog_enabled(0, &limit_us) > 0 ? (int64_t)limit_us / 4 * NS_PER_US : 0;
}
#else
static void tell(const char *state)
{
    (void)state;
}

int64_t service_watchdog_ns(void)
{
    return 0;
}
#endif

void service_ready(void)
{
    tell("READY=1");
}

void service_reloading(void)
{
    char state[64];

    text_format(state, sizeof state, "RELOADING=1\nMONOTONIC_USEC=%" PRId64,
                clock_now_ns() / NS_PER_US);
    tell(state);
}

void service_stopping(void)
{
    tell("STOPPING=1");
}

void service_alive(void)
{
    tell("WATCHDOG=1");
}
