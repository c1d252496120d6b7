#!/bin/bash
# Walks through a real snmpd, of a made-up machine on which every object has an instance.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/agent.sh"
. "$TOP/tests/lib/machine.sh"

need snmpd snmpget socat jq
ID=11111111-b9cd-4ec3-1041-ce594a31b272
V1=(-v1 -c public)
V2=(-v2c -c public)
V3=(-v3 -u poller -l authPriv -a SHA -A test-passphrase -x AES -X test-passphrase)

# Only Nomad's API gives an allocation every kind of reservation.
serve_nomad_api() {
    jq -n --arg id $ID '{stats: {client: {node_id: $id}}}' >"$WORK/self.json"
    jq -n '{Attributes: {"cpu.totalcompute": "8000", "cpu.usablecompute": "8000"},
        NodeResources: {Cpu: {ReservableCpuCores: [0, 1, 2, 3]}, Memory: {MemoryMB: 8192},
            Disk: {DiskMB: 50000}}}' >"$WORK/node.json"
    jq -n --arg id $ID '[{ID: $id, Namespace: "default", Name: "shop.web[0]", JobID: "shop",
        DesiredStatus: "run", ClientStatus: "running", AllocatedResources: {Shared: {DiskMB: 300},
            Tasks: {main: {Cpu: {CpuShares: 250}, Memory: {MemoryMB: 64}}}}}]' \
        >"$WORK/allocations.json"
    cat >"$WORK/api" <<'END'
read -r _ path _
sed -n '/^\r$/q'
case $path in
*/allocations*) reply=allocations ;;
/v1/node/*) reply=node ;;
*) reply=self ;;
esac
printf 'HTTP/1.0 200 OK\r\nX-Nomad-Index: 1\r\n\r\n'
cat "${0%/*}/$reply.json"
END
    API_PORT=$(free_port)
    spawn "$WORK/api.log" socat "TCP-LISTEN:$API_PORT,bind=127.0.0.1,fork" "EXEC:sh $WORK/api"
    wait_for 10 socat -u /dev/null "TCP:127.0.0.1:$API_PORT"
}

machine_begin
machine_write /sys/devices/cpu_core/cpus 0-1
machine_write /sys/devices/cpu_atom/cpus 2-3
# Ticks that stand still give no rates.
ln -sf /proc/stat "$MACHINE/proc/stat"
machine_services 1 3
TASK=nomad.slice/share.slice/$ID.main.scope
machine_cgroups "$TASK"
for cgroup in "$TASK" system.slice/w1.service; do
    machine_write "/sys/fs/cgroup/$cgroup/cpu.pressure" "some avg10=0.00 total=5"
    machine_write "/sys/fs/cgroup/$cgroup/memory.peak" 20971520
    machine_write "/sys/fs/cgroup/$cgroup/cpuset.cpus.effective" 0-1
done
machine_write /sys/fs/cgroup/system.slice/w2.service/cpu.stat "usage_usec 9007199254740993"
serve_nomad_api
start_snmpd "createUser poller SHA test-passphrase AES" "rouser poller priv" \
    "rwcommunity private 127.0.0.1"

start_settled() {
    start_agent --sysroot "$MACHINE" -o sampling.interval=100ms -o node.disk-path=/proc \
        -o "nomad.address=http://127.0.0.1:$API_PORT" -o alarms.hold=0s -o alarms.memory-percent=5
    wait_for 20 index_of ncAllocName "default/shop.web[0]" ||
        give_up "the allocation is named" "$(walk ncSourceDetail)"
    await_samples 3
}

# ask TOOL ARGUMENT...: with errors, and without the values that move by themselves.
ask() {
    { "$1" -Ir -OsbU "${@:2}" 2>&1 || echo "failed"; } | sed -E '/^End of MIB|No more variables/d
        s/^((nc\w+(AgeSeconds|Time[sS]tamp|DiscontinuityTime|Since)|ncAgent(Sample\w+|AllocsLastChange))\.\S+ = \S+).*/\1/
        s/^((ncCpuBusyPercent|ncNode(MHzSeconds|StealPercent))\.\S+ = \S+).*/\1/
        s/^(ncResourceUsed\w*\.[124] = \S+).*/\1/'
}

same() {
    check "$1" diff "$WORK/bulk" "$2"
}

start_settled
ask snmpbulkwalk "${V2[@]}" -Cr50 "$SNMP_ADDRESS" "$ROOT_OID" >"$WORK/bulk"
is "a bulk walk is in order, and of the MIB's types" "$(grep -vE '^nc\S+ = [^W]' "$WORK/bulk")" ""
same "a v2c walk has the same" <(ask snmpwalk "${V2[@]}" "$SNMP_ADDRESS" "$ROOT_OID")
same "so has a v3 walk" <(ask snmpwalk "${V3[@]}" "$SNMP_ADDRESS" "$ROOT_OID")
same "and a v3 bulk walk" <(ask snmpbulkwalk "${V3[@]}" -Cr7 "$SNMP_ADDRESS" "$ROOT_OID")
check "a v1 walk lacks only the Counter64s" diff <(grep -v Counter64 "$WORK/bulk") \
    <(ask snmpwalk "${V1[@]}" "$SNMP_ADDRESS" "$ROOT_OID")
check "a Counter64 is exact" grep -q "^ncAllocCpuTime.* 9007199254740993$" "$WORK/bulk"

mapfile -t instances < <(cut -d ' ' -f 1 "$WORK/bulk")
in_batches() {
    local at
    for ((at = 2; at <= $#; at += 100)); do
        ask "$1" "${V2[@]}" "$SNMP_ADDRESS" "${@:at:100}"
    done
}
same "GET agrees with the walk" <(in_batches snmpget "${instances[@]}")
same "so does GETNEXT, from each instance" \
    <(in_batches snmpgetnext "$ROOT_OID" "${instances[@]:0:${#instances[@]}-1}")

# Both lists have a line of OID and name for each object. snmpbulkwalk has checked the types.
mapfile -t readable < <(snmptranslate -Tp "$ROOT_OID" | grep -e '-- -R-- ' | grep -oE 'nc\w+')
paste -d ' ' <(snmptranslate -On -IR "${readable[@]}" | grep .) <(printf '%s\n' "${readable[@]}") |
    sort >"$WORK/defined"
paste -d ' ' <(snmpbulkwalk "${V2[@]}" -Onqb "$SNMP_ADDRESS" "$ROOT_OID" | cut -d ' ' -f 1) \
    <(printf '%s\n' "${instances[@]}") |
    awk 'NF == 2 { dot = index($2, ".")
        print substr($1, 1, length($1) - length($2) + dot - 1), substr($2, 1, dot - 1) }' |
    sort -u >"$WORK/served"
between "the MIB has its objects" "$(wc -l <"$WORK/defined")" 200 1000
is "every object served is in the MIB" "$(comm -13 "$WORK/defined" "$WORK/served")" ""
is "every object in the MIB is served" "$(comm -23 "$WORK/defined" "$WORK/served")" ""

odd_requests() {
    local odd=("$ROOT_OID" "$ROOT_OID".{0,1.5,1.5.0.0,1.99.0,4.1.1.2.{0,2147483648,4294967295},99})
    in_batches snmpget "${odd[@]}"
    in_batches snmpgetnext "${odd[@]:0:${#odd[@]}-1}" "${ROOT_OID%.*}"
    ask snmpbulkget "${V2[@]}" -Cn1 -Cr5 "$SNMP_ADDRESS" ncNodeCpus ncAllocName ncTaskName
    ask snmpset -v2c -c private "$SNMP_ADDRESS" ncNodeCpus.0 u 1
}
odd_requests >"$WORK/odd"
like "an unknown object is noSuchObject" "$(<"$WORK/odd")" "ncNode.99.0 = No Such Object"
like "an unknown row is noSuchInstance" "$(<"$WORK/odd")" "2147483648 = No Such Instance"
like "nothing can be written" "$(<"$WORK/odd")" "notWritable"

# The ordinary handler is reached through pipes, and the fast path reads none.
reads_for_a_walk() {
    local task before=0
    for task in "/proc/$AGENT_PID"/task/*; do
        [ "$(<"$task/comm")" != agentx ] || break
    done
    before=$(awk '$1 == "syscr:" { print $2 }' "$task/io")
    walk >/dev/null
    awk -v before="$before" '$1 == "syscr:" { print $2 - before }' "$task/io"
}
between "those answers took the fast path" "$(reads_for_a_walk)" 0 20
stop_agent

COMPUTE_AGENTX_NO_FAST_PATH=1 start_settled
between "these take the ordinary handler" "$(reads_for_a_walk)" ${#instances[@]} 100000
same "its walk is identical" <(ask snmpbulkwalk "${V2[@]}" -Cr50 "$SNMP_ADDRESS" "$ROOT_OID")
same "so are its GETs" <(in_batches snmpget "${instances[@]}")
check "and its answers to odd requests" diff "$WORK/odd" <(odd_requests)
stop_agent
finish
