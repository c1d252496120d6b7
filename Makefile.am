AM_CPPFLAGS = -include config.h -I$(srcdir)/src \
	-DSYSCONFDIR='"$(sysconfdir)"' -DPKGDATADIR='"$(pkgdatadir)"' \
	$(NETSNMP_CFLAGS) $(INIH_CFLAGS) $(JANSSON_CFLAGS) $(CURL_CFLAGS) $(CPUID_CFLAGS) \
	$(SYSTEMD_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr
CORE_LIBS = libcore.a $(NETSNMP_LIBS) $(INIH_LIBS) $(JANSSON_LIBS) $(CURL_LIBS) $(CPUID_LIBS) \
	$(SYSTEMD_LIBS) -lm

EXTRA_DIST = CHANGELOG.md LICENSE README.md scripts
EXTRA_DIST += docs
EXTRA_DIST += .clang-format .clang-tidy .shellcheckrc .ci rpm
EXTRA_DIST += debian/changelog debian/clean debian/control debian/copyright debian/dirs debian/docs
EXTRA_DIST += debian/postrm debian/prerm debian/rules debian/source
CLEANFILES =
BUILT_SOURCES =
EXTRA_PROGRAMS =

include mibs/mibs.mk
include conf/conf.mk
nomaddir = $(pkgdatadir)
dist_nomad_DATA = conf/nomad-policy.hcl
include src/sources.mk
include tests/tests.mk
include tests/bench/bench.mk
include conf/systemd/systemd.mk

# For scripts/lint, quoted for the shell.
.PHONY: print-cflags
print-cflags: config.h $(BUILT_SOURCES)
	@printf "'%s' " $(DEFS) -I. $(AM_CPPFLAGS) $(AM_CFLAGS)
include conf/config.mk
include man/man.mk
