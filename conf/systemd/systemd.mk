# systemd looks below lib/ whatever the architecture's libdir is.
unitdir = $(prefix)/lib/systemd/system
nodist_unit_DATA = conf/systemd/compute-agentx.service
dropindir = $(pkgdatadir)
nodist_dropin_DATA = conf/systemd/read-names.conf

$(nodist_unit_DATA) $(nodist_dropin_DATA): Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SED) -e 's|@bindir[@]|$(bindir)|g' \
		-e 's|@sysconfdir[@]|$(sysconfdir)|g' -e 's|@pkgdatadir[@]|$(pkgdatadir)|g' \
		$(srcdir)/$@.in >$@
conf/systemd/compute-agentx.service: conf/systemd/compute-agentx.service.in
conf/systemd/read-names.conf: conf/systemd/read-names.conf.in
CLEANFILES += $(nodist_unit_DATA) $(nodist_dropin_DATA)

sysusersdir = $(prefix)/lib/sysusers.d
dist_sysusers_DATA = conf/systemd/sysusers.d/compute-agentx.conf
tmpfilesdir = $(prefix)/lib/tmpfiles.d
dist_tmpfiles_DATA = conf/systemd/tmpfiles.d/compute-agentx.conf
snmpdunitdir = $(unitdir)/snmpd.service.d
dist_snmpdunit_DATA = conf/systemd/snmpd.service.d/compute-agentx.conf

EXTRA_DIST += conf/systemd/compute-agentx.service.in conf/systemd/read-names.conf.in
