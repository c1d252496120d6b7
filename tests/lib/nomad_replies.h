/* Replies in the form of Nomad's API, for tests to put together. */
#pragma once

#define NODE_ID "a7a645c2-a549-f290-700c-18db59a45095"
#define NEW_NODE_ID "b8b756d3-a549-f290-700c-18db59a45095"
#define ID_1 "11111111-b9cd-4ec3-1041-ce594a31b272"
#define ID_2 "22222222-b9cd-4ec3-1041-ce594a31b272"
#define ID_3 "33333333-b9cd-4ec3-1041-ce594a31b272"

#define SELF_REPLY(id)                                                                             \
    "{\"config\":{\"Region\":\"global\"},\"stats\":{\"client\":{\"node_id\":\"" id "\"}}}"

#define NODE_REPLY(total, usable)                                                                  \
    "{\"Attributes\":{\"cpu.arch\":\"amd64\",\"cpu.totalcompute\":\"" #total                       \
    "\",\"cpu.usablecompute\":\"" #usable "\"},"                                                   \
    "\"NodeResources\":{\"Cpu\":{\"ReservableCpuCores\":[0,2]},\"Memory\":{\"MemoryMB\":8000},"    \
    "\"Disk\":{\"DiskMB\":50000}},"                                                                \
    "\"ReservedResources\":{\"Memory\":{\"MemoryMB\":256},\"Disk\":{\"DiskMB\":1000}}}"

#define TASK(name, mhz, mib)                                                                       \
    "\"" name "\":{\"Cpu\":{\"CpuShares\":" #mhz ",\"ReservedCores\":null},"                       \
    "\"Memory\":{\"MemoryMB\":" #mib ",\"MemoryMaxMB\":9999}}"

#define LIFECYCLE(name, hook, sidecar)                                                             \
    "\"" name "\":{\"Hook\":\"" hook "\",\"Sidecar\":" #sidecar "}"

#define ENTRY(id, job, parent, desired, status, tasks, lifecycles)                                 \
    "{\"ID\":\"" id "\",\"Namespace\":\"default\",\"Name\":\"" job ".web[0]\",\"JobID\":\"" job    \
    "\",\"Job\":{\"ID\":\"" job "\",\"Name\":\"}\\\"],\",\"ParentID\":\"" parent                   \
    "\",\"TaskGroups\":[{\"Name\":\"web\",\"Tasks\":[{}]}]},\"DesiredStatus\":\"" desired          \
    "\",\"ClientStatus\":\"" status "\",\"AllocatedResources\":{\"Tasks\":{" tasks                 \
    "},\"TaskLifecycles\":{" lifecycles "},\"Shared\":{\"DiskMB\":300}}}"

/* An allocation whose one task is "main". */
#define PLAIN_ENTRY(id, job, status, mhz, mib)                                                     \
    ENTRY(id, job, "", "run", status, TASK("main", mhz, mib), "")

/* Reserves 500 MHz, 96 MiB and 300 MiB of disk. */
#define SHOP_ENTRY                                                                                 \
    ENTRY(ID_1, "shop", "", "run", "running",                                                      \
          TASK("init", 500, 16) "," TASK("main", 250, 64) "," TASK("side car", 123, 32),           \
          LIFECYCLE("init", "prestart", false) ",\"main\":null")

#define GAUGE_ENTRY(name, value, labels)                                                           \
    "{\"Labels\":{\"host\":\"n1\"" labels "},\"Name\":\"nomad.client." name "\",\"Value\":" #value \
    "}"

#define TASK_LABELS(id, job, task)                                                                 \
    ",\"alloc_id\":\"" id "\",\"namespace\":\"default\",\"job\":\"" job                            \
    "\",\"task_group\":\"web\",\"task\":\"" task "\""

#define TASK_GAUGES(labels, mhz, bytes)                                                            \
    GAUGE_ENTRY("allocs.cpu.allocated", mhz, labels)                                               \
    "," GAUGE_ENTRY("allocs.cpu.total_ticks", 7,                                                   \
                    labels) "," GAUGE_ENTRY("allocs.memory.allocated", bytes, labels)

#define NODE_GAUGES(mhz, mib, disk)                                                                \
    GAUGE_ENTRY("allocated.cpu", mhz, "")                                                          \
    "," GAUGE_ENTRY("allocated.memory", mib, "") "," GAUGE_ENTRY(                                  \
        "allocated.disk", disk, "") "," GAUGE_ENTRY("unallocated.cpu", 1, "")

#define METRICS_REPLY(gauges) "{\"Counters\":[],\"Gauges\":[" gauges "],\"Timestamp\":\"now\"}"
