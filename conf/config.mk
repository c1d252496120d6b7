EXTRA_DIST += conf/compute-agentx.conf

installed_config = $(DESTDIR)$(sysconfdir)/compute-agentx.conf

# An operator's file is never replaced, and is removed only if it was never edited.
.PHONY: install-config uninstall-config
install-data-local: install-config
install-config:
	$(MKDIR_P) '$(DESTDIR)$(sysconfdir)'
	test -e '$(installed_config)' || test -L '$(installed_config)' || \
		$(INSTALL_DATA) $(srcdir)/conf/compute-agentx.conf '$(installed_config)'

uninstall-local: uninstall-config
uninstall-config:
	! cmp -s $(srcdir)/conf/compute-agentx.conf '$(installed_config)' || rm '$(installed_config)'

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = conf/completion/compute-agentx
