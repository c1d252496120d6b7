LDADD = tests/lib/libsupport.a $(CORE_LIBS) $(CMOCKA_LIBS)
check_PROGRAMS =

if HAVE_CMOCKA
check_LIBRARIES = tests/lib/libsupport.a
tests_lib_libsupport_a_SOURCES = tests/lib/support.c tests/lib/support.h
tests_lib_libsupport_a_SOURCES += tests/lib/tree.c tests/lib/tree.h
tests_lib_libsupport_a_SOURCES += tests/lib/nomad_mock.c tests/lib/nomad_mock.h
tests_lib_libsupport_a_SOURCES += tests/lib/nomad_replies.h

check_PROGRAMS += tests/unit/agent
check_PROGRAMS += tests/unit/agentx
check_PROGRAMS += tests/unit/base
check_PROGRAMS += tests/unit/node tests/unit/node_data
check_PROGRAMS += tests/unit/usage
check_PROGRAMS += tests/unit/rows
check_PROGRAMS += tests/unit/alarms
check_PROGRAMS += tests/unit/counting
check_PROGRAMS += tests/unit/exits
check_PROGRAMS += tests/unit/unannounced
check_PROGRAMS += tests/unit/upheaval
check_PROGRAMS += tests/unit/config
check_PROGRAMS += tests/unit/mib_lookup tests/unit/mib_text tests/unit/mib_values
check_PROGRAMS += tests/unit/status
check_PROGRAMS += tests/unit/nomad_access
check_PROGRAMS += tests/unit/nomad_json
check_PROGRAMS += tests/unit/nomad_api
check_PROGRAMS += tests/unit/nomad_cgroups
tests_lib_libsupport_a_SOURCES += tests/lib/layouts.c tests/lib/layouts.h
check_PROGRAMS += tests/unit/runtime_layouts tests/unit/runtime_names tests/unit/runtime_sources
endif

EXTRA_DIST += tests/run tests/tally tests/coverage tests/data tests/lib/guest
EXTRA_DIST += tests/cli tests/snmp tests/fault tests/system tests/dist tests/portability tests/valgrind
EXTRA_DIST += tests/runtimes
EXTRA_DIST += tests/lib/agent.sh tests/lib/build.sh tests/lib/cgroups.sh tests/lib/cross.sh
EXTRA_DIST += tests/lib/engines.sh tests/lib/fault.sh tests/lib/guest.sh tests/lib/harness.sh
EXTRA_DIST += tests/lib/machine.sh tests/lib/managers.sh tests/lib/nomad.sh tests/lib/snmp.sh
EXTRA_DIST += tests/lib/traps.sh tests/lib/workloads.sh tests/lib/zabbix.sh

# Builds the tests without running them.
.PHONY: test-programs
test-programs: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)

check-local:
	BUILD='$(abs_builddir)' $(srcdir)/tests/run $(SUITES)

installcheck-local:
	AGENT='$(DESTDIR)$(bindir)/compute-agentx' PKGDATADIR='$(DESTDIR)$(pkgdatadir)' \
		$(srcdir)/tests/run $(srcdir)/tests/dist/installed
include tests/soak/soak.mk
include tests/fuzz/fuzz.mk

.PHONY: coverage
coverage:
	BUILD='$(abs_builddir)/coverage' $(srcdir)/tests/coverage
