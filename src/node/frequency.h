/*
 * The CPUs' clocks at the moment. Before Linux 5.18, reading one on x86 interrupts that CPU and
 * may sleep for 10 ms, so they are read off the sampling thread, and in turns on a large machine.
 */
#pragma once

#include "node/fingerprint.h"

struct frequency;

/* Serves one fingerprint, which outlives it. */
struct frequency *frequency_new(struct fingerprint *print, const struct sysroot *root);
void frequency_free(struct frequency *frequency);

void frequency_sample(struct frequency *frequency, int64_t now_ns);
