# Prometheus snmp_exporter 0.22 and older: snmp.yml
# Generated from snmp-generator.yml by scripts/update-kits.
compute_agentx:
  version: 2
  auth:
    community: public
  walk:
  - 1.3.6.1.4.1.8072.9999.9999.23194.2.2
  - 1.3.6.1.4.1.8072.9999.9999.23194.3.1
  - 1.3.6.1.4.1.8072.9999.9999.23194.6.1
  - 1.3.6.1.4.1.8072.9999.9999.23194.6.2
  get:
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.14.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.16.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.17.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.19.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.20.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.21.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.22.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.5.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.1.6.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.8.1.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.8.10.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.8.4.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.8.7.0
  - 1.3.6.1.4.1.8072.9999.9999.23194.8.8.0
  metrics:
  - name: ncNodeTotalMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.14
    type: gauge
    help: The node's whole compute, in the unit that reservations are made in - 1.3.6.1.4.1.8072.9999.9999.23194.1.14
  - name: ncNodeUsableMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.16
    type: gauge
    help: 'The compute that workloads may reserve: the reservable CPUs'' share of
      ncNodeTotalMHz, less [node] reserved-mhz, and never below 0 - 1.3.6.1.4.1.8072.9999.9999.23194.1.16'
  - name: ncNodeReservableCpus
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.17
    type: gauge
    help: The number of CPUs in ncNodeReservableList - 1.3.6.1.4.1.8072.9999.9999.23194.1.17
  - name: ncNodeMHzSeconds
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.19
    type: counter
    help: 'The work done by the whole node: each CPU''s busy seconds times its share
      of ncNodeTotalMHz - 1.3.6.1.4.1.8072.9999.9999.23194.1.19'
  - name: ncNodeCurrentMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.20
    type: gauge
    help: The mean clock of the online CPUs now - 1.3.6.1.4.1.8072.9999.9999.23194.1.20
  - name: ncNodeStealPercent
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.21
    type: gauge
    help: The share of all the CPUs' time in the last interval that the hypervisor
      gave to others. - 1.3.6.1.4.1.8072.9999.9999.23194.1.21
  - name: ncNodeWaitPercent
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.22
    type: gauge
    help: 'CPU pressure: the share of the last interval in which some runnable thread
      was waiting for a CPU - 1.3.6.1.4.1.8072.9999.9999.23194.1.22'
  - name: ncNodeCpus
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.5
    type: gauge
    help: The logical CPUs that are online - 1.3.6.1.4.1.8072.9999.9999.23194.1.5
  - name: ncNodeCores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.6
    type: gauge
    help: The physical cores that have a CPU online. - 1.3.6.1.4.1.8072.9999.9999.23194.1.6
  - name: ncNumaId
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.2
    type: gauge
    help: The kernel's id of the NUMA node - 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.2
    indexes:
    - labelname: ncNumaIndex
      type: gauge
  - name: ncNumaCpus
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.3
    type: gauge
    help: The NUMA node's online CPUs; 0 if it has only memory. - 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.3
    indexes:
    - labelname: ncNumaIndex
      type: gauge
  - name: ncNumaCpuList
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.4
    type: DisplayString
    help: The NUMA node's online CPUs - 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.4
    indexes:
    - labelname: ncNumaIndex
      type: gauge
  - name: ncNumaMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.5
    type: gauge
    help: The NUMA node's online CPUs' share of ncNodeTotalMHz. - 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.5
    indexes:
    - labelname: ncNumaIndex
      type: gauge
  - name: ncNumaMemoryMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.6
    type: gauge
    help: The NUMA node's memory. - 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.6
    indexes:
    - labelname: ncNumaIndex
      type: gauge
  - name: ncNumaFreeMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.7
    type: gauge
    help: The NUMA node's unused memory - 1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.7
    indexes:
    - labelname: ncNumaIndex
      type: gauge
  - name: ncResourceUnits
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.3
    type: DisplayString
    help: 'The unit of this row''s amounts: ''millicores'', ''MHz'' or ''MiB''. -
      1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.3'
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceTotal
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.4
    type: gauge
    help: All that the node has, in ncResourceUnits. - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.4
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceUsable
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.5
    type: gauge
    help: 'What workloads may reserve, in ncResourceUnits: the total, less what is
      set aside for the system. - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.5'
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceAllocated
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.6
    type: gauge
    help: The sum of all reservations, in ncResourceUnits - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.6
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceAllocatedPercent
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.7
    type: gauge
    help: ncResourceAllocated as a share of ncResourceUsable; 0 where nothing is usable
      - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.7
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceAvailable
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.8
    type: gauge
    help: 'What can still be reserved, in ncResourceUnits: usable less allocated,
      and never below 0. - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.8'
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceUsed
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.9
    type: gauge
    help: 'What the whole node really consumes, in ncResourceUnits: CPU over the last
      interval, memory and disk at the last sample - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.9'
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceUsedPercent
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.10
    type: gauge
    help: ncResourceUsed as a share of ncResourceTotal. - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.10
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceUsed5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.11
    type: gauge
    help: The 5-minute mean of ncResourceUsed, in ncResourceUnits. - 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.11
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncResourceUsedPeak
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.12
    type: gauge
    help: The highest ncResourceUsed of the last 5 minutes, in ncResourceUnits. -
      1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.12
    indexes:
    - labelname: ncResourceIndex
      type: gauge
    lookups:
    - labels:
      - ncResourceIndex
      labelname: ncResourceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2
      type: DisplayString
  - name: ncJobKind
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.3
    type: EnumAsInfo
    help: What placed the job's allocations. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.3
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
    enum_values:
      1: other
      2: nomad
      3: kubernetes
      4: slurm
      5: mesos
      6: libvirt
      7: proxmox
      8: docker
      9: podman
      10: lxc
      11: nspawn
      12: systemd
  - name: ncJobAllocs
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.4
    type: gauge
    help: The job's allocations on this node now, with those that [sampling] min-age
      still hides. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.4
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobDiscontinuityTime
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.5
    type: gauge
    help: 'The value of sysUpTime when the job''s counters began: when the row appeared
      or came back, or the subagent started - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.5'
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMillicores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.102
    type: gauge
    help: The CPU that the job used in the last interval - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.102
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMillicores5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.103
    type: gauge
    help: The 5-minute mean of ncJobCpuMillicores. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.103
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMillicoresPeak
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.104
    type: gauge
    help: The highest ncJobCpuMillicores of the last 5 minutes. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.104
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.107
    type: gauge
    help: 'The compute that the job used in the last interval: each allocation''s
      CPU use times its clock, as in ncAllocCpuMHz. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.107'
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMHz5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.108
    type: gauge
    help: The 5-minute mean of ncJobCpuMHz. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.108
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMHzPeak
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.109
    type: gauge
    help: The highest ncJobCpuMHz of the last 5 minutes. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.109
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuReservedMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.110
    type: gauge
    help: The compute that is reserved for the job; 0 if none is, and absent if that
      is unknown - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.110
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuReservedMillicores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.111
    type: gauge
    help: The reservation of ncJobCpuReservedMHz in millicores, converted by the clock
      of ncJobCpuMHz; 0 if there is none. - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.111
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuOfReservedPercent
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.112
    type: gauge
    help: The job's 5-minute mean CPU use as a share of its reservation; absent if
      it has none - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.112
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuTime
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.116
    type: counter
    help: The CPU time that the job has used - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.116
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuMHzSeconds
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.120
    type: counter
    help: 'The work that the job has done: CPU seconds times the clock of ncJobCpuMHz,
      from 0 - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.120'
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuThrottled5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.125
    type: gauge
    help: Throttled periods as a share of the quota's periods over the last 5 minutes;
      0 if none elapsed - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.125
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobCpuWait5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.128
    type: gauge
    help: The share of the last 5 minutes in which some thread was runnable but not
      running - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.128
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobMemWorkingSetMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.203
    type: gauge
    help: The job's memory less its inactive file pages, which the kernel can easily
      take back - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.203
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobMemReservedMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.206
    type: gauge
    help: The memory that is reserved for the job; 0 if none is, and absent if that
      is unknown - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.206
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncJobMemOomKills
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.208
    type: counter
    help: The job's processes that the kernel has killed for want of memory - 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.208
    indexes:
    - labelname: ncJobIndex
      type: gauge
    lookups:
    - labels:
      - ncJobIndex
      labelname: ncJobName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2
      type: DisplayString
  - name: ncNamespaceKind
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.3
    type: EnumAsInfo
    help: The scheduler that the namespace belongs to. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.3
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
    enum_values:
      1: other
      2: nomad
      3: kubernetes
      4: slurm
      5: mesos
      6: libvirt
      7: proxmox
      8: docker
      9: podman
      10: lxc
      11: nspawn
      12: systemd
  - name: ncNamespaceAllocs
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.4
    type: gauge
    help: The namespace's allocations on this node now. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.4
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceDiscontinuityTime
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.5
    type: gauge
    help: 'The value of sysUpTime when the namespace''s counters began: when the row
      appeared or came back, or the subagent started - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.5'
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMillicores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.102
    type: gauge
    help: The CPU that the namespace used in the last interval - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.102
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMillicores5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.103
    type: gauge
    help: The 5-minute mean of ncNamespaceCpuMillicores. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.103
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMillicoresPeak
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.104
    type: gauge
    help: The highest ncNamespaceCpuMillicores of the last 5 minutes. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.104
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.107
    type: gauge
    help: 'The compute that the namespace used in the last interval: each allocation''s
      CPU use times its clock, as in ncAllocCpuMHz. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.107'
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMHz5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.108
    type: gauge
    help: The 5-minute mean of ncNamespaceCpuMHz. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.108
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMHzPeak
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.109
    type: gauge
    help: The highest ncNamespaceCpuMHz of the last 5 minutes. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.109
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuReservedMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.110
    type: gauge
    help: The compute that is reserved for the namespace; 0 if none is, and absent
      if that is unknown - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.110
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuReservedMillicores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.111
    type: gauge
    help: The reservation of ncNamespaceCpuReservedMHz in millicores, converted by
      the clock of ncNamespaceCpuMHz; 0 if there is none. - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.111
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuOfReservedPercent
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.112
    type: gauge
    help: The namespace's 5-minute mean CPU use as a share of its reservation; absent
      if it has none - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.112
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuTime
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.116
    type: counter
    help: The CPU time that the namespace has used - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.116
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuMHzSeconds
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.120
    type: counter
    help: 'The work that the namespace has done: CPU seconds times the clock of ncNamespaceCpuMHz,
      from 0 - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.120'
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuThrottled5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.125
    type: gauge
    help: Throttled periods as a share of the quota's periods over the last 5 minutes;
      0 if none elapsed - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.125
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceCpuWait5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.128
    type: gauge
    help: The share of the last 5 minutes in which some thread was runnable but not
      running - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.128
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceMemWorkingSetMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.203
    type: gauge
    help: The namespace's memory less its inactive file pages, which the kernel can
      easily take back - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.203
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceMemReservedMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.206
    type: gauge
    help: The memory that is reserved for the namespace; 0 if none is, and absent
      if that is unknown - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.206
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncNamespaceMemOomKills
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.208
    type: counter
    help: The namespace's processes that the kernel has killed for want of memory
      - 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.208
    indexes:
    - labelname: ncNamespaceIndex
      type: gauge
    lookups:
    - labels:
      - ncNamespaceIndex
      labelname: ncNamespaceName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2
      type: DisplayString
  - name: ncAgentHealth
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.1
    type: gauge
    help: The one value to check - 1.3.6.1.4.1.8072.9999.9999.23194.8.1
    enum_values:
      1: ok
      2: degraded
      3: stalled
  - name: ncAgentAlarms
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.10
    type: gauge
    help: The rows of ncAlarmTable - 1.3.6.1.4.1.8072.9999.9999.23194.8.10
  - name: ncAgentSampleAgeMs
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.4
    type: gauge
    help: The time since the last sample was taken. - 1.3.6.1.4.1.8072.9999.9999.23194.8.4
  - name: ncAgentAllocs
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.7
    type: gauge
    help: The rows of ncAllocTable - 1.3.6.1.4.1.8072.9999.9999.23194.8.7
  - name: ncAgentAllocsDropped
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.8
    type: gauge
    help: The allocations that have no row because a limit, such as [sampling] max-allocations,
      was reached - 1.3.6.1.4.1.8072.9999.9999.23194.8.8
compute_agentx_allocs:
  version: 2
  auth:
    community: public
  walk:
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.6
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.10
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.13
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.2
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.20
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.25
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.28
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.3
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.4
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.8
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.3
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.6
  - 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.7
  metrics:
  - name: ncAllocJobIndex
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.6
    type: gauge
    help: The ncJobIndex of the allocation's job. - 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.6
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuReservedMHz
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.10
    type: gauge
    help: The compute that is reserved for the allocation; 0 if none is, and absent
      if that is unknown - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.10
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuLimitMillicores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.13
    type: gauge
    help: The tightest CPU quota that binds the allocation, those of the cgroups above
      it included; 0 if there is none - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.13
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuMillicores
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.2
    type: gauge
    help: The CPU that the allocation used in the last interval - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.2
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuMHzSeconds
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.20
    type: counter
    help: 'The work that the allocation has done: CPU seconds times the clock of ncAllocCpuMHz,
      from 0 - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.20'
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuThrottled5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.25
    type: gauge
    help: Throttled periods as a share of the quota's periods over the last 5 minutes;
      0 if none elapsed - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.25
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuWait5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.28
    type: gauge
    help: The share of the last 5 minutes in which some thread was runnable but not
      running - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.28
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuMillicores5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.3
    type: gauge
    help: The 5-minute mean of ncAllocCpuMillicores. - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.3
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuMillicoresPeak
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.4
    type: gauge
    help: The highest ncAllocCpuMillicores of the last 5 minutes. - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.4
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocCpuMHz5Min
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.8
    type: gauge
    help: The 5-minute mean of ncAllocCpuMHz. - 1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.8
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocMemWorkingSetMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.3
    type: gauge
    help: The allocation's memory less its inactive file pages, which the kernel can
      easily take back - 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.3
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocMemReservedMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.6
    type: gauge
    help: The memory that is reserved for the allocation; 0 if none is, and absent
      if that is unknown. - 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.6
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
  - name: ncAllocMemLimitMiB
    oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.7
    type: gauge
    help: The tightest memory limit that binds the allocation, those of the cgroups
      above it included; 0 if there is none - 1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.7
    indexes:
    - labelname: ncAllocIndex
      type: gauge
    lookups:
    - labels:
      - ncAllocIndex
      labelname: ncAllocName
      oid: 1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2
      type: DisplayString
