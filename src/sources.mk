# Everything but main() is in one library, which the program and the tests link.
noinst_LIBRARIES = libcore.a

libcore_a_SOURCES = src/base/clock.c src/base/clock.h
libcore_a_SOURCES += src/base/cpuset.c src/base/cpuset.h
libcore_a_SOURCES += src/base/errand.c src/base/errand.h
libcore_a_SOURCES += src/base/figure.h
libcore_a_SOURCES += src/base/file.c src/base/file.h
libcore_a_SOURCES += src/base/kind.c src/base/kind.h
libcore_a_SOURCES += src/base/log.c src/base/log.h
libcore_a_SOURCES += src/base/memory.c src/base/memory.h
libcore_a_SOURCES += src/base/source.c src/base/source.h
libcore_a_SOURCES += src/base/text.c src/base/text.h

libcore_a_SOURCES += src/config/config.c src/config/config.h
libcore_a_SOURCES += src/config/keys.c src/config/keys.h
libcore_a_SOURCES += src/config/load.c src/config/load.h
libcore_a_SOURCES += src/config/values.c src/config/values.h

libcore_a_SOURCES += src/node/arm.c src/node/arm.h
libcore_a_SOURCES += src/node/capacity.c src/node/capacity.h
libcore_a_SOURCES += src/node/clocks.c
libcore_a_SOURCES += src/node/cpuinfo.c src/node/cpuinfo.h
libcore_a_SOURCES += src/node/disk.c src/node/disk.h
libcore_a_SOURCES += src/node/fingerprint.c src/node/fingerprint.h
libcore_a_SOURCES += src/node/frequency.c src/node/frequency.h
libcore_a_SOURCES += src/node/grades.c
libcore_a_SOURCES += src/node/identity.c src/node/identity.h
libcore_a_SOURCES += src/node/load.c src/node/load.h
libcore_a_SOURCES += src/node/meminfo.c src/node/meminfo.h
libcore_a_SOURCES += src/node/node.c src/node/node.h
libcore_a_SOURCES += src/node/numa.c
libcore_a_SOURCES += src/node/smbios.c src/node/smbios.h
libcore_a_SOURCES += src/node/sysfs.c src/node/sysfs.h
libcore_a_SOURCES += src/node/topology.c

libcore_a_SOURCES += src/cgroup/census.c src/cgroup/census.h
libcore_a_SOURCES += src/cgroup/cgroup.h
libcore_a_SOURCES += src/cgroup/descriptors.c src/cgroup/descriptors.h
libcore_a_SOURCES += src/cgroup/entry.c
libcore_a_SOURCES += src/cgroup/members.c
libcore_a_SOURCES += src/cgroup/mounts.c src/cgroup/mounts.h
libcore_a_SOURCES += src/cgroup/parse.c src/cgroup/parse.h
libcore_a_SOURCES += src/cgroup/private.h
libcore_a_SOURCES += src/cgroup/settings.c
libcore_a_SOURCES += src/cgroup/survey.c
libcore_a_SOURCES += src/cgroup/tree.c src/cgroup/tree.h
libcore_a_SOURCES += src/cgroup/usage.c src/cgroup/usage.h
libcore_a_SOURCES += src/cgroup/watch.c

libcore_a_SOURCES += src/runtime/inventory.c src/runtime/inventory.h
libcore_a_SOURCES += src/runtime/inventory_claims.c
libcore_a_SOURCES += src/runtime/inventory_describe.c
libcore_a_SOURCES += src/runtime/inventory_private.h
libcore_a_SOURCES += src/runtime/runtime.h
libcore_a_SOURCES += src/runtime/runtimes.c src/runtime/runtimes.h
libcore_a_SOURCES += src/runtime/lookup.c src/runtime/lookup.h
libcore_a_SOURCES += src/runtime/pattern.c src/runtime/pattern.h
libcore_a_SOURCES += src/runtime/docker.c src/runtime/docker_files.c src/runtime/docker_files.h
libcore_a_SOURCES += src/runtime/systemd.c
libcore_a_SOURCES += src/runtime/catalog.c src/runtime/catalog.h
libcore_a_SOURCES += src/runtime/command.c src/runtime/command.h
libcore_a_SOURCES += src/runtime/kubernetes.c
libcore_a_SOURCES += src/runtime/kubernetes_names.c src/runtime/kubernetes_names.h
libcore_a_SOURCES += src/runtime/podman.c src/runtime/podman_names.c src/runtime/podman_names.h
libcore_a_SOURCES += src/runtime/qemu.c src/runtime/qemu.h
libcore_a_SOURCES += src/runtime/libvirt.c src/runtime/proxmox.c
libcore_a_SOURCES += src/runtime/lxc.c src/runtime/nspawn.c
libcore_a_SOURCES += src/runtime/mesos.c src/runtime/slurm.c
libcore_a_SOURCES += src/runtime/nomad.c
libcore_a_SOURCES += src/runtime/nomad_access.c src/runtime/nomad_access.h
libcore_a_SOURCES += src/runtime/nomad_client.c src/runtime/nomad_client.h
libcore_a_SOURCES += src/runtime/nomad_describe.c src/runtime/nomad_describe.h
libcore_a_SOURCES += src/runtime/nomad_http.c src/runtime/nomad_http.h
libcore_a_SOURCES += src/runtime/nomad_json.c src/runtime/nomad_json.h
libcore_a_SOURCES += src/runtime/nomad_layout.c src/runtime/nomad_layout.h
libcore_a_SOURCES += src/runtime/nomad_pace.c src/runtime/nomad_pace.h
libcore_a_SOURCES += src/runtime/nomad_report.c src/runtime/nomad_report.h
libcore_a_SOURCES += src/runtime/nomad_sieve.c src/runtime/nomad_sieve.h

libcore_a_SOURCES += src/sampler/account.c src/sampler/account.h
libcore_a_SOURCES += src/sampler/alarms.c src/sampler/alarms.h
libcore_a_SOURCES += src/sampler/arena.c src/sampler/arena.h
libcore_a_SOURCES += src/sampler/draft.h
libcore_a_SOURCES += src/sampler/groups.c src/sampler/groups.h
libcore_a_SOURCES += src/sampler/ledger.c src/sampler/ledger.h
libcore_a_SOURCES += src/sampler/measure.c src/sampler/measure.h
libcore_a_SOURCES += src/sampler/node_rows.c
libcore_a_SOURCES += src/sampler/placement.c src/sampler/placement.h
libcore_a_SOURCES += src/sampler/resources.c
libcore_a_SOURCES += src/sampler/rollup.c
libcore_a_SOURCES += src/sampler/roster.c src/sampler/roster.h
libcore_a_SOURCES += src/sampler/sampler.c src/sampler/sampler.h
libcore_a_SOURCES += src/sampler/series.c src/sampler/series.h
libcore_a_SOURCES += src/sampler/snapshot.h
libcore_a_SOURCES += src/sampler/tally.c src/sampler/tally.h
libcore_a_SOURCES += src/sampler/top.c

libcore_a_SOURCES += src/mib/mib.h
libcore_a_SOURCES += src/mib/lookup.c src/mib/notification.c
libcore_a_SOURCES += src/mib/objects.c src/mib/objects.h
libcore_a_SOURCES += src/mib/values.c src/mib/values.h

libcore_a_SOURCES += src/agent/answer.c src/agent/answer.h
libcore_a_SOURCES += src/agent/cache.c src/agent/cache.h
libcore_a_SOURCES += src/agent/daemon.c src/agent/daemon.h
libcore_a_SOURCES += src/agent/library.c src/agent/library.h
libcore_a_SOURCES += src/agent/outbox.c src/agent/outbox.h
libcore_a_SOURCES += src/agent/presence.c src/agent/presence.h
libcore_a_SOURCES += src/agent/probe.h src/agent/probe_get.c src/agent/probe_socket.c
libcore_a_SOURCES += src/agent/service.c src/agent/service.h
libcore_a_SOURCES += src/agent/session.c src/agent/session.h

libcore_a_SOURCES += src/cli/print.h
libcore_a_SOURCES += src/cli/screen.c src/cli/screen.h
libcore_a_SOURCES += src/cli/status.c src/cli/status.h
libcore_a_SOURCES += src/cli/status_json.c src/cli/status_json.h
libcore_a_SOURCES += src/cli/status_text.c src/cli/status_text.h

libcore_a_SOURCES += src/cli/check.c src/cli/check.h src/cli/check_parts.h
libcore_a_SOURCES += src/cli/check_identity.c src/cli/check_snmp.c src/cli/check_sources.c
libcore_a_SOURCES += src/cli/options.c src/cli/options.h
libcore_a_SOURCES += src/cli/print.c src/cli/print.h src/cli/print_files.h
libcore_a_SOURCES += src/cli/status.h

bin_PROGRAMS = compute-agentx
compute_agentx_SOURCES = src/cli/main.c
compute_agentx_LDADD = $(CORE_LIBS)
