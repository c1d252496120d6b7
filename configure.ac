AC_PREREQ([2.69])
AC_INIT([compute-agentx], [0.1.0])
AC_CONFIG_SRCDIR([src/base/log.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar no-dist-gzip dist-xz -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED

m4_ifndef([PKG_PROG_PKG_CONFIG],
    [m4_fatal([pkg-config is missing: install the Debian package pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"],
    [AC_MSG_ERROR([pkg-config is missing: install the Debian package pkg-config])])

dnl NEED(VARIABLE, pkg-config module, Debian package)
AC_DEFUN([NEED], [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 is missing: install the Debian package $3])])])

NEED([NETSNMP], [netsnmp], [libsnmp-dev])
dnl netsnmp-agent.pc would also link snmpd's own MIB modules, with Perl, sensors and PCI.
NETSNMP_LIBS="`$PKG_CONFIG --libs-only-L netsnmp` -lnetsnmpagent -lnetsnmp"
NEED([INIH], [inih], [libinih-dev])
NEED([JANSSON], [jansson], [libjansson-dev])
NEED([CURL], [libcurl >= 7.66], [libcurl4-openssl-dev])

AS_CASE([$host_cpu], [x86_64|i?86], [x86=yes], [x86=no])
AC_ARG_WITH([libcpuid],
    [AS_HELP_STRING([--without-libcpuid], [take the CPU's name from /proc/cpuinfo, as off x86])],
    [], [with_libcpuid=$x86])
AS_IF([test "$with_libcpuid" = yes], [
    NEED([CPUID], [libcpuid], [libcpuid-dev])
    AC_DEFINE([HAVE_LIBCPUID], [1], [Define to identify the CPU with libcpuid.])])

AC_ARG_WITH([systemd],
    [AS_HELP_STRING([--without-systemd], [do not report readiness or feed the watchdog])],
    [], [with_systemd=check])
AS_IF([test "$with_systemd" = check],
    [PKG_CHECK_EXISTS([libsystemd], [with_systemd=yes],
        [AC_MSG_NOTICE([no readiness or watchdog without the Debian package libsystemd-dev])])])
AS_IF([test "$with_systemd" = yes], [
    NEED([SYSTEMD], [libsystemd], [libsystemd-dev])
    AC_DEFINE([HAVE_LIBSYSTEMD], [1], [Define to report readiness and feed the watchdog.])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes],
    [AC_MSG_WARN([the tests need cmocka: install the Debian package libcmocka-dev])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
