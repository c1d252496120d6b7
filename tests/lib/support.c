#include "support.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"

const char *fmt(const char *format, ...)
{
    static char ring[16][PATH_MAX];
    static size_t next;
    char *text = ring[next++ % 16];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof ring[0], format, arguments);
    va_end(arguments);
    return text;
}

int scratch_setup(void **state)
{
    struct scratch *scratch = mem_alloc(1, sizeof *scratch);
    const char *parent = getenv("TMPDIR");
    char path[PATH_MAX];

    *state = scratch;
    text_format(path, sizeof path, "%s/compute-agentx-test.XXXXXX", parent ? parent : "/tmp");
    sources_init(&scratch->sources);
    config_defaults(&scratch->config);
    log_set_level(LEVEL_ERROR);
    return mkdtemp(path) && sysroot_open(&scratch->root, path) ? 0 : -1;
}

int scratch_teardown(void **state)
{
    struct scratch *scratch = *state;

    scratch_remove(scratch, "");
    sysroot_close(&scratch->root);
    free(scratch);
    return 0;
}

/* Returns the full path, once every directory before its last slash exists. */
static const char *prepare(struct scratch *scratch, const char *path, const char *suffix)
{
    static char full[PATH_MAX];

    assert_true(text_format(full, sizeof full, "%s/%s%s", scratch->root.path, path, suffix));
    for (char *slash = full + strlen(scratch->root.path); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        assert_true(mkdir(full, 0755) == 0 || errno == EEXIST);
        *slash = '/';
    }
    return full;
}

void scratch_mkdir(struct scratch *scratch, const char *path)
{
    prepare(scratch, path, "/");
}

void scratch_write_bytes(struct scratch *scratch, const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(prepare(scratch, path, ""), "we");

    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void scratch_write(struct scratch *scratch, const char *path, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    scratch_write_bytes(scratch, path, text, (size_t)length);
    free(text);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void scratch_remove(struct scratch *scratch, const char *path)
{
    char full[PATH_MAX];

    assert_true(text_format(full, sizeof full, "%s/%s", scratch->root.path, path));
    assert_int_equal(nftw(full, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = seed;
}

/* A linear congruential generator; its high bits are the good ones. */
uint64_t random_below(uint64_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 16) % bound;
}

void assert_near_at(double value, double expected, double tolerance, const char *what,
                    const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %f, not within %g of %f\n", what, value, tolerance, expected);
    _fail(file, line);
}
