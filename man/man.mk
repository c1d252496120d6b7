man_MANS = man/compute-agentx.8 man/compute-agentx.conf.5
EXTRA_DIST += man/compute-agentx.8.in man/compute-agentx.conf.5.in
CLEANFILES += $(man_MANS)

fill_in_manual = $(AM_V_GEN)$(MKDIR_P) man && $(SED) -e 's|@VERSION[@]|$(VERSION)|g' \
	-e 's|@sysconfdir[@]|$(sysconfdir)|g' -e 's|@pkgdatadir[@]|$(pkgdatadir)|g' \
	$(srcdir)/$@.in >$@

man/compute-agentx.8: man/compute-agentx.8.in Makefile
	$(fill_in_manual)
man/compute-agentx.conf.5: man/compute-agentx.conf.5.in Makefile
	$(fill_in_manual)
