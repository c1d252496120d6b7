/* One line per message on stderr, from any thread. Control characters are never written. */
#pragma once

enum log_level {
    LEVEL_ERROR,
    LEVEL_WARNING,
    LEVEL_INFO,
    LEVEL_DEBUG,
};

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

/* Messages less urgent than this are dropped. The default is LEVEL_INFO. */
void log_set_level(enum log_level level);
PRINTF_LIKE(2) void log_write(enum log_level level, const char *format, ...);

#define log_error(...) log_write(LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_write(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_write(LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LEVEL_DEBUG, __VA_ARGS__)
