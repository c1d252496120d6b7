FUZZERS = tests/fuzz/cgroup_files tests/fuzz/config tests/fuzz/lookup tests/fuzz/machine
FUZZERS += tests/fuzz/names tests/fuzz/nomad tests/fuzz/sampler
EXTRA_PROGRAMS += $(FUZZERS)
CLEANFILES += $(FUZZERS)
EXTRA_DIST += tests/fuzz/fuzz.h tests/fuzz/run tests/fuzz/seeds tests/fuzz/words

.PHONY: fuzz fuzzers
fuzz:
	BUILD='$(abs_builddir)/fuzz' $(srcdir)/tests/fuzz/run

# Only in a build with libFuzzer's instrumentation, such as tests/fuzz/run makes.
fuzzers: all
	$(MAKE) $(AM_MAKEFLAGS) AM_LDFLAGS=-fsanitize=fuzzer $(FUZZERS)
