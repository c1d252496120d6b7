check_PROGRAMS += tests/soak/churn
tests_soak_churn_LDADD = $(CORE_LIBS)
EXTRA_DIST += tests/soak/run

.PHONY: soak
soak: all tests/soak/churn
	BUILD='$(abs_builddir)' $(srcdir)/tests/soak/run
