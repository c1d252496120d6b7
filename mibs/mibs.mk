snmpmibsdir = $(datadir)/snmp/mibs
dist_snmpmibs_DATA = mibs/NODE-COMPUTE-MIB.txt

# The stand-ins stay out of net-snmp's own directory, where they would hide the real modules.
pkgmibsdir = $(pkgdatadir)/mibs
dist_pkgmibs_DATA = mibs/NODE-COMPUTE-MIB.txt mibs/SNMPv2-CONF.txt mibs/SNMPv2-SMI.txt \
	mibs/SNMPv2-TC.txt
