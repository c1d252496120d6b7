#!/bin/bash
# rpmbuild makes a package from the tarball.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/build.sh"

need rpmbuild rpm
make_tarball
# The libraries may have come from another package manager, which rpm can't see.
step "rpmbuild builds it" rpmbuild -tb --nodeps --define "_topdir $WORK/rpm" \
    --define "_dbpath $WORK/rpm/db" --define "optflags -O0" --define "debug_package %nil" "$TARBALL"
query() {
    rpm --dbpath "$WORK/rpm/db" -qp "$@" "$WORK"/rpm/RPMS/*/compute-agentx-[0-9]*.rpm
}
like "it has the program" "$(query --list)" /usr/bin/compute-agentx
is "its configuration is kept on upgrade" "$(query --configfiles)" /etc/compute-agentx.conf
like "it requires net-snmp's library" "$(query --requires)" libnetsnmpagent
finish
