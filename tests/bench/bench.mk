BENCH_TOOLS = tests/bench/cputime tests/bench/crowd tests/bench/poller tests/bench/tdata
EXTRA_PROGRAMS += $(BENCH_TOOLS)
CLEANFILES += $(BENCH_TOOLS)
tests_bench_cputime_LDADD =
tests_bench_crowd_LDADD = libcore.a
tests_bench_poller_LDADD = libcore.a $(NETSNMP_LIBS)
tests_bench_tdata_LDADD = $(NETSNMP_LIBS)

EXTRA_DIST += tests/bench/run tests/bench/pass_persist.py tests/bench/figures.sh
EXTRA_DIST += tests/bench/crowds.sh tests/bench/requests.sh tests/bench/sampling.sh
EXTRA_DIST += tests/bench/scale.sh

.PHONY: bench
bench: all $(BENCH_TOOLS)
	$(srcdir)/scripts/install-packages test bench
	BUILD='$(abs_builddir)' $(srcdir)/tests/bench/run $(PARTS)
