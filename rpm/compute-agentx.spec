Name:           compute-agentx
Version:        0.1.0
Release:        1%{?dist}
Summary:        SNMP subagent for compute capacity and per-allocation usage
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.xz

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(inih)
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(libcurl)
BuildRequires:  pkgconfig(libsystemd)
BuildRequires:  pkgconfig(netsnmp)
BuildRequires:  systemd-rpm-macros
%ifarch %{ix86} x86_64
BuildRequires:  pkgconfig(libcpuid)
%endif
Requires(post): systemd
Requires(preun): acl
Recommends:     net-snmp

%description
compute-agentx adds NODE-COMPUTE-MIB to snmpd over AgentX: the node's CPU
topology, its compute in MHz, how much of it is allocated, and what each
Nomad allocation, Kubernetes pod, Slurm job, container, virtual machine and
systemd service really uses, read from its cgroups.

%prep
%setup -q

%build
%configure
%make_build

%install
%make_install
mkdir -p %{buildroot}%{_sysconfdir}/%{name}

%post
systemd-sysusers %{name}.conf || :
systemd-tmpfiles --create %{name}.conf || :
%{?systemd_post:%systemd_post %{name}.service}

%preun
%{?systemd_preun:%systemd_preun %{name}.service}
if [ "$1" = 0 ]; then
    for path in /var/agentx /var/agentx/master; do
        setfacl -x user:%{name} "$path" 2>/dev/null || :
        setfacl -x mask:: "$path" 2>/dev/null || :
    done
fi

%postun
%{?systemd_postun_with_restart:%systemd_postun_with_restart %{name}.service}

%files
%license LICENSE
%doc README.md docs
%config(noreplace) %{_sysconfdir}/%{name}.conf
%dir %{_sysconfdir}/%{name}
%{_bindir}/%{name}
%{_datadir}/%{name}
%{_datadir}/bash-completion/completions/%{name}
%{_datadir}/snmp/mibs/NODE-COMPUTE-MIB.txt
%{_mandir}/man?/%{name}*
%{_prefix}/lib/systemd/system/%{name}.service
%{_prefix}/lib/systemd/system/snmpd.service.d
%{_prefix}/lib/sysusers.d/%{name}.conf
%{_prefix}/lib/tmpfiles.d/%{name}.conf
