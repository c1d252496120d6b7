/* Pods' and containers' names, from the names of the kubelet's log directories and links. */
#pragma once

#include "runtime/catalog.h"
#include "runtime/lookup.h"

struct log_listing {
    enum log_directory {
        POD_LOGS,       /* "namespace/pod" by the pod's UID */
        CONTAINER_LOGS, /* a container's name by its id */
        LOG_DIRECTORIES,
    } directory;
    uint64_t version; /* of the directory, which is listed only if this differs */
    bool listed;      /* part of the answer, as are the names */
    struct catalog names;
};

extern const char *const kubernetes_log_paths[LOG_DIRECTORIES];
extern const struct question kubernetes_listing_question; /* of a struct log_listing */

/* Adds what one entry of the directory says, if it is the kubelet's. */
void kubernetes_parse_entry(enum log_directory directory, const char *entry, struct catalog *names);

/* Cuts from a pod's name what its controller added. A static pod has the host's name added. */
void kubernetes_strip_generated(char *name);
void kubernetes_strip_host(char *name, const char *host);
