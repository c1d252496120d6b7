/* What every unit test needs: cmocka, a scratch sysroot to write files into, seeded randomness. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/file.h"
#include "base/source.h"
#include "config/config.h"

/* A made-up machine in a temporary directory. */
struct scratch {
    struct sysroot root;
    struct sources sources;
    struct config config;
};

/* cmocka fixtures: the state is a struct scratch, with an empty root and the default config. */
int scratch_setup(void **state);
int scratch_teardown(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

/* These take paths as on a live system, and make the directories above them. */
PRINTF_LIKE(3)
void scratch_write(struct scratch *scratch, const char *path, const char *format, ...);
void scratch_write_bytes(struct scratch *scratch, const char *path, const void *bytes, size_t size);
void scratch_mkdir(struct scratch *scratch, const char *path);
void scratch_remove(struct scratch *scratch, const char *path);

/* A formatted text that lasts for the next 15 calls. */
PRINTF_LIKE(1) const char *fmt(const char *format, ...);

/* The same sequence on every run and machine, from the seed given. */
void random_seed(uint64_t seed);
uint64_t random_below(uint64_t bound);

#define assert_near(value, expected, tolerance)                                                    \
    assert_near_at((double)(value), (double)(expected), (double)(tolerance), #value, __FILE__,     \
                   __LINE__)
void assert_near_at(double value, double expected, double tolerance, const char *what,
                    const char *file, int line);
