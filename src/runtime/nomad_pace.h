/* When to ask Nomad again. Every node of a cluster asks the same few servers, often all at once. */
#pragma once

#include "runtime/nomad_http.h"

#define NOMAD_LONGEST_WAIT_S 300

/* Starts as zeroes. */
struct nomad_pace {
    int gap_s;
    int wait_s; /* for the next blocking read */
};

/* Both return the gap before the next call. The chance, from 0 to 1, moves it by up to a quarter.
 */
int64_t nomad_pace_answered(struct nomad_pace *pace, int64_t blocked_ns, double chance);
int64_t nomad_pace_failed(struct nomad_pace *pace, enum nomad_outcome outcome, bool has_token,
                          double chance);
