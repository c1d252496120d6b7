/* What the service manager is told. Without one, or without libsystemd, these do nothing. */
#pragma once

#include <stdint.h>

void service_ready(void);
void service_reloading(void);
void service_stopping(void);
void service_alive(void);

/* How often service_alive() is due; 0 if nothing watches. */
int64_t service_watchdog_ns(void);
