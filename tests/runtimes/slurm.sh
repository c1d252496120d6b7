#!/bin/bash
# Debian's Slurm in the guest, as a cluster of one node that constrains cores and memory.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/guest.sh"
need snmpd slurmd slurmctld sbatch munged
in_guest --systemd --numa
. "$TOP/tests/lib/snmp.sh"
. "$TOP/tests/lib/engines.sh"

mkdir -p /etc/slurm /var/spool/slurm /run/munge "$WORK/state"
printf '%s\n' ClusterName=test "SlurmctldHost=guest(127.0.0.1)" SlurmUser=root MessageTimeout=100 \
    "StateSaveLocation=$WORK/state" SlurmdSpoolDir=/var/spool/slurm MpiDefault=none \
    ProctrackType=proctrack/cgroup TaskPlugin=task/cgroup SelectType=select/cons_tres \
    SelectTypeParameters=CR_Core_Memory CommunicationParameters=NoInAddrAny,NoCtldInAddrAny \
    "NodeName=guest NodeAddr=127.0.0.1 Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=1000" \
    "PartitionName=all Nodes=guest Default=YES" >/etc/slurm/slurm.conf
printf '%s\n' ConstrainCores=yes ConstrainRAMSpace=yes >/etc/slurm/cgroup.conf

# Slurm resolves nothing on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
install -m 600 <(head -c 64 /dev/urandom) "$WORK/munge.key"
spawn "$WORK/slurm.log" munged --foreground --force --key-file "$WORK/munge.key" \
    --seed-file "$WORK/munge.seed"
wait_for 60 munge -n
spawn "$WORK/slurm.log" slurmctld -D
must "slurmd starts" systemctl start slurmd
start_snmpd
start_agent -o sampling.interval=1s
wait_for 120 prints idle sinfo -h -o %t ||
    give_up "the node is idle" "$(tail "$WORK/slurm.log"; journalctl -n 20 -u slurmd)"

# submit OPTION...: sets JOB.
submit() {
    must "Slurm takes a job" sbatch --parsable -D / -o /dev/null "$@"
    JOB=$OUTPUT
    await_alloc "job_$JOB"
}

submit -c 4 --mem 200 --wrap 'sleep 3600'
first=$JOB
eventually "a job reserves its CPUs and memory" 60 \
    prints "slurm 4000 200 200" columns Kind CpuReservedMillicores MemReservedMiB MemLimitMiB
tracks_kernel "its CPU time is the kernel's" CpuTime row_cpu_us

submit -c 2 --mem 100 --wrap 'srun sleep 3600'
eventually "steps are tasks" 120 \
    prints "job_$first/step_batch job_$JOB/step_0 job_$JOB/step_batch" values ncTaskName
allocated() {
    echo "$(get ncResourceAllocated.1) $(get ncResourceAllocated.3)"
}
read -r cpus memory < <(sinfo -h -O CPUsState,AllocMem)
eventually "what is allocated is what Slurm says" 20 prints "${cpus%%/*}000 $memory" allocated
must "Slurm cancels the first" scancel "$first"
eventually "which gives its share back" 120 prints "2000 100" allocated

is "the subagent is healthy" "$(get ncAgentHealth.0)" ok
stop_agent
# Switching the guest off is quicker than stopping what runs in it.
cleanups=()
finish
