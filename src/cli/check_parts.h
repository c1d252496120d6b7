/* What the parts of "check" share. Each prints its findings as it goes. */
#pragma once

#include <stdbool.h>

#include "agent/probe.h"
#include "base/log.h"
#include "base/source.h"
#include "cli/check.h"

#define SERVICE_USER PACKAGE_NAME
#define DROP_IN_DIRECTORY "/etc/systemd/system/" PACKAGE_NAME ".service.d"

enum verdict {
    VERDICT_OK,
    VERDICT_SKIPPED,
    VERDICT_WARNING, /* the data is served, but could be better */
    VERDICT_FAILED,
    VERDICT_COUNT,
};

struct check {
    const struct options *options;
    const struct config *config;
    const struct sysroot *root;

    char user[NAME_SIZE], group[NAME_SIZE]; /* of this process */
    unsigned counts[VERDICT_COUNT];
};

PRINTF_LIKE(4)
void check_report(struct check *check, enum verdict verdict, const char *subject,
                  const char *format, ...);
/* Follows a report. Each line of the text is a line of the fix. */
PRINTF_LIKE(1) void check_fix(const char *format, ...);

/* Becomes the user that the subagent runs as, for good. False after logging why it can't. */
bool check_take_identity(struct check *check);

void check_sources(struct check *check);
/* Reports a source that is not well, with the fix for what it says of itself. Cuts the detail. */
void check_report_trouble(struct check *check, enum verdict verdict, enum source_id id,
                          const char *preamble, char *detail);

/* The AgentX socket, the subagent and, with a probe, a manager's GET. False if that is bad usage.
 */
bool check_snmp(struct check *check, struct probe *probe);
