# What "compute-agentx print" knows besides the MIB. A kit's name is its file's, less the extension,
# and its first line is a comment that says what it is. Run scripts/update-kits after editing one.
KITS = conf/snmpd.conf
KITS += conf/snmpd-view.conf
KITS += conf/zabbix.yaml
KITS += conf/snmp-exporter.yml
KITS += conf/snmp-exporter-0.22.yml
KITS += conf/snmp-generator.yml
KITS += conf/collectd.conf
KITS += conf/nagios.cfg
KITS += conf/icinga.conf
KITS += conf/mrtg.cfg
KITS += conf/mrtg-job.cfg
KITS += conf/librenms.yaml
KITS += conf/telegraf.conf

kitsdir = $(pkgdatadir)/kits
dist_kits_DATA = $(KITS)

# The program carries its own copies, so that it prints the same wherever it is run from.
PRINTED_MIB = mibs/NODE-COMPUTE-MIB.txt
nodist_libcore_a_SOURCES = print_files.c
CLEANFILES += print_files.c

print_files.c: scripts/embed-kits $(PRINTED_MIB) $(KITS) conf/conf.mk
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) scripts/embed-kits $(PRINTED_MIB) $(KITS)) >$@.tmp
	$(AM_V_at)mv $@.tmp $@
