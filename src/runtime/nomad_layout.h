/* Where Nomad puts its tasks: in cgroups of its own, and in containers that mount their files. */
#pragma once

#include "runtime/lookup.h"

/* An allocation's or a node's id is a UUID. */
#define NOMAD_ID_LENGTH 36

bool nomad_starts_with_id(const char *text);

/* These three are the hooks of struct runtime. */
void nomad_claim(const struct cgroup *cgroup, const char *alloc_id, struct claim *claim);
struct cgroup *nomad_cpuset_of(struct cgroup *cgroup);
enum adoption nomad_adopt(struct lookup *lookup, struct cgroup *container, struct claim *claim);

/* Finds the task whose directory a container mounts at /local, in the text of its mountinfo. */
bool nomad_claim_from_mounts(const char *mountinfo, struct claim *claim);
