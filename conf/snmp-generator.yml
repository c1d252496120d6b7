# Prometheus snmp_exporter: generator.yml, for any version
# It names objects, so give the generator the MIB that "compute-agentx print mib" writes, and the
# base modules, in MIBDIRS. From 0.23 on, add an "auths" section, or load one from another file.
#
# The index stays as a label beside the name: a row that leaves during a scrape loses its name, and
# two such rows would otherwise be one series, which fails the scrape.
modules:
  # The node, its jobs and its namespaces. These series outlive a redeployment.
  compute_agentx:
    walk:
      - ncAgentHealth
      - ncAgentAllocs
      - ncAgentAllocsDropped
      - ncAgentAlarms
      - ncAgentSampleAgeMs
      - ncNodeCpus
      - ncNodeCores
      - ncNodeReservableCpus
      - ncNodeTotalMHz
      - ncNodeUsableMHz
      - ncNodeCurrentMHz
      - ncNodeMHzSeconds
      - ncNodeStealPercent
      - ncNodeWaitPercent
      - ncNumaTable
      - ncResourceTable
      - ncJobTable
      - ncNamespaceTable
    lookups:
      - source_indexes: [ncResourceIndex]
        lookup: ncResourceName
      - source_indexes: [ncJobIndex]
        lookup: ncJobName
      - source_indexes: [ncNamespaceIndex]
        lookup: ncNamespaceName
    overrides:
      ncResourceIndex: {ignore: true}
      ncResourceName: {ignore: true}
      ncNumaIndex: {ignore: true}
      ncJobIndex: {ignore: true}
      ncJobName: {ignore: true}
      ncJobKind: {type: EnumAsInfo}
      ncJobCpuTime32: {ignore: true}
      ncNamespaceIndex: {ignore: true}
      ncNamespaceName: {ignore: true}
      ncNamespaceKind: {type: EnumAsInfo}
      ncNamespaceCpuTime32: {ignore: true}

  # Each allocation, with new series at each redeployment. Its time counters are left out: when the
  # subagent restarts they go back to the kernel's values, and rate() takes a fall to be from 0.
  compute_agentx_allocs:
    walk:
      - ncAllocJobIndex
      - ncAllocCpuMillicores
      - ncAllocCpuMillicores5Min
      - ncAllocCpuMillicoresPeak
      - ncAllocCpuMHz5Min
      - ncAllocCpuMHzSeconds
      - ncAllocCpuReservedMHz
      - ncAllocCpuLimitMillicores
      - ncAllocCpuThrottled5Min
      - ncAllocCpuWait5Min
      - ncAllocMemWorkingSetMiB
      - ncAllocMemReservedMiB
      - ncAllocMemLimitMiB
    lookups:
      - source_indexes: [ncAllocIndex]
        lookup: ncAllocName
