#!/bin/bash
# The subagent, unprivileged, beside a real Nomad: its figures equal Nomad's own, with the API
# open, closed, rotated and gone.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/cgroups.sh"
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/nomad.sh"
need dockerd openssl nsenter
in_private_machine

IDLE='exec sleep 9999'
BUSY_WHEN_TOLD="trap 'seq 200000 | md5sum' USR1; while :; do sleep 9999 & wait; done"
KEYS=$PRIVATE/keys

start_docker() {
    echo '{}' >"$WORK/daemon.json"
    spawn "$WORK/docker.log" dockerd --config-file "$WORK/daemon.json" --iptables=false \
        --bridge=none --ip-forward=false --storage-driver vfs --data-root "$PRIVATE/docker" \
        --exec-opt native.cgroupdriver=cgroupfs --cgroup-parent "/$CONTAINER_PARENT" \
        -H "unix://$PRIVATE/docker.sock"
    tar -C "$PRIVATE/image" -cf "$WORK/image.tar" .
    wait_for 120 curl -fsS --unix-socket "$PRIVATE/docker.sock" --data-binary "@$WORK/image.tar" \
        -H 'Content-Type: application/x-tar' \
        'http://localhost/images/create?fromSrc=-&repo=busybox&tag=test' ||
        give_up "Docker starts" "$(tail "$WORK/docker.log")"
}

run_jobs() {
    run_job shop \
        "$(task init raw_exec '{"CPU": 500, "MemoryMB": 16}' true '{"Lifecycle": {"Hook": "prestart"}}')" \
        "$(task main.v1 exec '{"CPU": 250, "MemoryMB": 64}' "$IDLE")" \
        "$(task 'side car' raw_exec '{"CPU": 123, "MemoryMB": 32}' "$IDLE")"
    run_job pinned "$(task main exec '{"Cores": 1, "MemoryMB": 48}' "$IDLE")"
    api namespace/team -d '{"Name": "team"}'
    JOB_MORE='{"Namespace": "team"}' run_job box "$(task app docker '{"CPU": 321, "MemoryMB": 40}' \
        "$BUSY_WHEN_TOLD")"
    await_allocations 3
}

# Total and usable compute, reservable CPUs; allocated, then available, compute, memory and disk.
nomads_figures() {
    api "node/$NODE" | jq -r '.Attributes | .["cpu.totalcompute", "cpu.usablecompute", "cpu.reservablecores"]'
    metrics 'node_status="ready"' {,un}allocated_{cpu,memory,disk}
}

our_figures() {
    snmpget -v2c -c public -OqvU "$SNMP_ADDRESS" ncNode{TotalMHz,UsableMHz,ReservableCpus}.0 \
        ncResource{Allocated,Available}.{2,3,4}
}

figures_agree() {
    [ "$(our_figures)" = "$(nomads_figures)" ]
}

# compare WHEN
compare() {
    NODE=$(api agent/self | jq -r .stats.client.node_id)
    wait_for 60 figures_agree
    is "$1, the node's figures are Nomad's" "$(our_figures | xargs)" "$(nomads_figures | xargs)"
    note "$(our_figures | xargs)"
}

# expect_source NAME STATE PATTERN
expect_source() {
    eventually "$1" 60 source_says "$2" "$3" || note "$(walk ncSourceDetail)"
}

start_unprivileged() {
    local AGENT=$WORK/unprivileged
    start_agent -o sampling.interval="${GUEST:+1}500ms" "$@"
}

# issue NAME [OPENSSL_OPTION...]
issue() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
        -keyout "$KEYS/$1.key" -out "$KEYS/$1.pem" "${@:2}" 2>/dev/null
    chmod 644 "$KEYS/$1.key"
}

# A new authority, so that nothing from before is accepted. Neither certificate names an address.
issue_all() {
    local name
    issue ca
    for name in server client; do
        issue $name -CA "$KEYS/ca.pem" -CAkey "$KEYS/ca.key" -addext basicConstraints=CA:FALSE \
            -addext "subjectAltName=DNS:$name.global.nomad"
    done
}

# give_token NAME < POLICY: sets ACCESSOR, and keeps the secret for a look at the log.
give_token() {
    jq -Rs --arg name "$1" '{Name: $name, Rules: .}' | api "acl/policy/$1" -d @-
    api acl/token -d "{\"Type\": \"client\", \"Policies\": [\"$1\"]}" >"$KEYS/token.new"
    ACCESSOR=$(jq -r .AccessorID "$KEYS/token.new")
    jq -r .SecretID "$KEYS/token.new" >>"$WORK/secrets"
    mv "$KEYS/token.new" "$KEYS/token"
}

names() {
    walk ncAllocName | cut -d ' ' -f 2- | grep '\.web' | sort | xargs
}

# growth_agrees CGROUP KERNELS_US OUR_US
growth_agrees() {
    local kernel=$(($(CGROUP_TOP='' cgroup_cpu_us "$1") - $2))
    [ "$kernel" -gt 5000 ] && in_range $(($(of_alloc CpuTime 'team/box.web[0]') - $3)) \
        $((kernel * 99 / 100)) $((kernel * 101 / 100))
}

check_container() {
    local container kernel ours
    container=$(of_task Cgroup 'team/box.web[0]/app')
    like "the docker task is read in its container" "$container" \
        "^/$CONTAINER_PARENT/[0-9a-f]{64}$" || return
    is "which has no row of its own" "$(walk ncAllocId | grep -c "${container##*/}")" 0
    kernel=$(CGROUP_TOP='' cgroup_cpu_us "$container") ours=$(of_alloc CpuTime 'team/box.web[0]')
    xargs kill -USR1 <"$(cgroup_mount cpu)$container/cgroup.procs"
    eventually "its allocation counts the container's CPU time once" 30 \
        growth_agrees "$container" "$kernel" "$ours"
}

check_rows() {
    is "the total is Nomad's" "$(get ncNodeTotalSource.0)" nomadApi
    await_samples 2
    is "each allocation is there once, under its name" "$(names)" \
        "default/pinned.web[0] default/shop.web[0] team/box.web[0]"
    is "a finished prestart task sets the reservation" \
        "$(for column in CpuReservedMHz MemReservedMiB DiskReservedMiB; do
            of_alloc $column 'default/shop.web[0]'
        done | xargs)" "500 96 300"
    is "a task keeps the space in its name" \
        "$(of_task CpuReservedMHz 'default/shop.web[0]/side car')" 123
    is "the pinned task has its core" "$(of_alloc CpuList 'default/pinned.web[0]')" 0
    like "the others have the rest" "$(of_task CpuList 'default/shop.web[0]/main.v1')" '^1(-[0-9]+)?$'
    check_container
}

# status_of ADDRESS [COMMAND...]: what "status" shows with that NOMAD_ADDR.
status_of() {
    NOMAD_ADDR=$1 "${@:2}" "$WORK/unprivileged" status -c /dev/null "${STATUS_OPTIONS[@]}" 2>&1
}

# A second network namespace stands for another node, which can reach this one's agent.
from_another_node() {
    local address=http://10.0.0.1:4646 there=(nsenter --net=/run/netns/other) STATUS_OPTIONS=() shown
    ip netns add other
    ip link add name near type veth peer name far netns other
    ip address add 10.0.0.1/24 dev near
    ip link set near up
    ip -n other address add 10.0.0.2/24 dev far
    ip -n other link set far up
    like "NOMAD_ADDR may name any address of this node" "$(status_of $address)" nomadApi
    shown=$(status_of $address "${there[@]}")
    like "another node's is refused" "$shown" 'NOMAD_ADDR names another machine'
    is "and gives no totals" "$(grep -c nomadApi <<<"$shown")" 0
    STATUS_OPTIONS=(-o nomad.address="$address")
    like "a configured address is taken as given" "$(status_of $address "${there[@]}")" nomadApi
}

with_the_api_open() {
    start_unprivileged
    check "without Nomad the source is unused" source_says unused .
    start_nomad $'addresses { http = "0.0.0.0" }\nclient {\n  reserved { cpu = 100 }\n}'
    run_jobs
    compare "with the subagent unconfigured"
    check_rows
    from_another_node

    JOB_MORE='{"Type": "batch", "ParameterizedJob": {}}' run_job report \
        "$(task main raw_exec '{"CPU": 77, "MemoryMB": 11}' "$IDLE")"
    api job/report/dispatch -d '{}' >/dev/null
    api job/pinned -X DELETE >/dev/null
    eventually "a dispatched job belongs to its parent" 60 index_of ncJobName default/report
    eventually "a stopped allocation leaves the total" 60 prints 898 get ncResourceAllocated.2
    compare "after a change"

    kill -STOP "$NOMAD_PID"
    expect_source "a frozen agent shows" failed 'timed out'
    is "and changes no figure" "$(get ncResourceAllocated.2)" 898
    kill -CONT "$NOMAD_PID"
    expect_source "it is asked again when it thaws" ok 'the API'
    stop_agent
    stop_nomad
}

start_closed_nomad() {
    mkdir "$KEYS"
    issue_all
    export API=https://server.global.nomad:4646
    API_OPTIONS=(--resolve server.global.nomad:4646:127.0.0.1 --cacert "$KEYS/ca.pem"
        --cert "$KEYS/client.pem" --key "$KEYS/client.key")
    TLS=(-o nomad.ca-file="$KEYS/ca.pem" -o nomad.cert-file="$KEYS/client.pem"
        -o nomad.key-file="$KEYS/client.key" -o nomad.tls-server-name=server.global.nomad)
    start_nomad "acl { enabled = true }
    tls {
      http = true
      verify_https_client = true
      ca_file = \"$KEYS/ca.pem\"
      cert_file = \"$KEYS/server.pem\"
      key_file = \"$KEYS/server.key\"
    }
    client {
      cpu_total_compute = 9000
      reserved {
        cpu = 500
        memory = 256
        disk = 100
      }
    }"
    wait_for 60 api acl/bootstrap -X POST -o "$WORK/bootstrap" || give_up "ACLs start"
    API_OPTIONS+=(-H "X-Nomad-Token: $(jq -r .SecretID "$WORK/bootstrap")")
    run_jobs
}

with_no_token() {
    start_unprivileged "${TLS[@]}"
    eventually "with no token, the docker task has its job and reservation" 60 \
        prints 321 of_task CpuReservedMHz team/box.web/app
    is "and its memory" "$(of_alloc MemReservedMiB team/box.web)" 40
    check "the job has its name" index_of ncJobName team/box
    expect_source "the source is the metrics" ok metrics
    eventually "allocated disk comes from them too" 60 prints 900 get ncResourceAllocated.4
    stop_agent
}

policy_without() {
    sed "/^$1 /,/^}/d" "$TOP/conf/nomad-policy.hcl"
}

# The shipped policy is the least: it fails without any one of its parts.
with_too_little() {
    start_unprivileged "${TLS[@]}" -o nomad.tls-server-name=another.global.nomad
    expect_source "a certificate for another name is refused" failed 'subject name'
    stop_agent

    give_token no-agent < <(policy_without agent)
    start_unprivileged "${TLS[@]}" -o nomad.token-file="$KEYS/token"
    expect_source "a token needs agent:read" failed '403.*agent:read'
    give_token no-node < <(policy_without node)
    expect_source "a token needs node:read" failed '403.*node:read'
    give_token no-jobs < <(policy_without namespace)
    expect_source "a token needs read-job" failed 'too weak.*read-job'
    eventually "an empty list does not make the node idle" 60 prints 900 get ncResourceAllocated.4
    stop_agent
}

with_a_token() {
    give_token compute-agentx <"$TOP/conf/nomad-policy.hcl"
    start_unprivileged "${TLS[@]}" -o nomad.token-file="$KEYS/token"
    expect_source "the shipped policy is enough" ok 'the API'
    compare "with ACLs, mutual TLS, cpu_total_compute and reserved"
    check_rows

    api "acl/token/$ACCESSOR" -X DELETE
    issue_all
    kill -HUP "$NOMAD_PID"
    wait_for 60 api agent/self || give_up "Nomad takes its new certificate"
    give_token compute-agentx <"$TOP/conf/nomad-policy.hcl"
    run_job late "$(task main raw_exec '{"CPU": 55, "MemoryMB": 12}' "$IDLE")"
    eventually "a new token and certificate need no reload" 60 \
        prints 55 of_task CpuReservedMHz 'default/late.web[0]/main'
    await_allocations 4
    compare "after rotation"
}

through_an_outage() {
    local before late
    before=$(our_figures | xargs)
    disown "$NOMAD_PID"
    kill -KILL "$NOMAD_PID"
    expect_source "an outage shows" failed "can't connect"
    await_samples 2
    is "the figures stay through it" "$(our_figures | xargs)" "$before"
    is "and so do names and reservations" "$(of_alloc CpuReservedMHz 'default/shop.web[0]')" 500
    is "health is degraded" "$(get ncAgentHealth.0)" degraded
    late=$(of_task Cgroup 'default/late.web[0]/main')
    [[ $late == /nomad*/* ]] && wait_for 30 empty_and_remove /sys/fs/cgroup/{,*}"$late"
    eventually "an allocation that goes meanwhile leaves the total" 30 prints 900 get ncResourceAllocated.4
    walk >"$WORK/walk"
    stop_agent
    is "no token is logged or served" "$(cat "$WORK/agent.log" "$WORK/walk" | grep -cFf "$WORK/secrets")" 0
}

printf '#!/bin/sh\nexec setpriv --reuid=65534 --regid=65534 --clear-groups %s "$@"\n' \
    "$WORK/compute-agentx" >"$WORK/unprivileged"
chmod +x "$WORK/unprivileged"
install -m 755 "$AGENT" "$WORK/compute-agentx"
start_docker
start_snmpd "agentXPerms 0777 0755"

# An emulated machine has time only for what depends on the version of cgroups.
[ "${GUEST:-}" ] || with_the_api_open
start_closed_nomad
with_no_token
[ "${GUEST:-}" ] || with_too_little
with_a_token
through_an_outage
finish
