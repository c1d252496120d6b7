/* Time. Every instant in the program is monotonic, so a stepped wall clock changes no figure. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* Modules that tests run on made-up time take one of these. */
typedef int64_t clock_fn(void);

int64_t clock_now_ns(void);
int64_t clock_wall_ns(void);
int64_t clock_thread_cpu_ns(void);
void clock_sleep(int64_t duration_ns);
/* A timeout for poll(), rounded up. */
int clock_ms_until(int64_t deadline_ns);

/* Waits on a condition until clock_now_ns() reaches the deadline; false once it has. */
bool clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline_ns);
/* Prepares a condition for clock_wait(). */
void clock_condition_init(pthread_cond_t *condition);
