#include "runtime/nomad_pace.h"

#include <sys/param.h>

#include "base/clock.h"

#define BUSY_GAP_S 8
#define FAILING_GAP_S 60
#define SHUT_OUT_GAP_S 300
#define FIRST_WAIT_S 10

static int64_t lengthen_gap(struct nomad_pace *pace, int most_s, double chance)
{
    pace->gap_s = MIN(MAX(2 * pace->gap_s, 1), most_s);
    return (int64_t)(pace->gap_s * (0.75 + chance / 2) * NS_PER_S);
}

/*
 * Changes that keep coming are gathered into fewer answers. The first waits are short, because an
 * agent that has just started may have yet to tell the servers its new totals.
 */
int64_t nomad_pace_answered(struct nomad_pace *pace, int64_t blocked_ns, double chance)
{
    if (!pace->wait_s || blocked_ns > pace->gap_s * NS_PER_S)
        pace->gap_s = 0;
    pace->wait_s = MIN(MAX(3 * pace->wait_s, FIRST_WAIT_S), NOMAD_LONGEST_WAIT_S);
    return lengthen_gap(pace, BUSY_GAP_S, chance);
}

/* A call that does not reach the agent costs the servers nothing. */
int64_t nomad_pace_failed(struct nomad_pace *pace, enum nomad_outcome outcome, bool has_token,
                          double chance)
{
    if (pace->wait_s)
        *pace = (struct nomad_pace){0};
    if (outcome == NOMAD_UNREACHABLE)
        return lengthen_gap(pace, BUSY_GAP_S, chance);
    return lengthen_gap(
        pace, outcome == NOMAD_DENIED && !has_token ? SHUT_OUT_GAP_S : FAILING_GAP_S, chance);
}
