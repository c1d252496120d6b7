/* cputime PID...: the microseconds of CPU that each has used, threads that have ended included. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct timespec used;
        clockid_t clock;

        if (clock_getcpuclockid((pid_t)strtol(argv[i], NULL, 10), &clock) != 0 ||
            clock_gettime(clock, &used) != 0)
            errx(EXIT_FAILURE, "no process %s", argv[i]);
        printf("%lld\n", (long long)used.tv_sec * 1000000 + used.tv_nsec / 1000);
    }
    return EXIT_SUCCESS;
}
