# LibreNMS: sensors for Linux devices (not run: written to its discovery schema and source)
# Merge it into resources/definitions/os_discovery/linux.yaml, and save what
# "compute-agentx print mib" writes as mibs/NODE-COMPUTE-MIB.
#
# Megahertz are of class "count": for "frequency", LibreNMS sets alarm limits 5% either side of the
# first reading.
modules:
    sensors:
        state:
            data:
                -
                    oid: NODE-COMPUTE-MIB::ncAgentHealth
                    value: NODE-COMPUTE-MIB::ncAgentHealth
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.8.1.{{ $index }}'
                    index: 'ncAgentHealth.{{ $index }}'
                    group: Compute
                    descr: 'compute-agentx'
                    state_name: ncAgentHealth
                    states:
                        - { value: 1, generic: 0, descr: ok }
                        - { value: 2, generic: 1, descr: degraded }
                        - { value: 3, generic: 2, descr: stalled }
        percent:
            data:
                -
                    oid: NODE-COMPUTE-MIB::ncResourceTable
                    value: NODE-COMPUTE-MIB::ncResourceAllocatedPercent
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.7.{{ $index }}'
                    index: 'ncResourceAllocatedPercent.{{ $index }}'
                    group: Compute
                    descr: '{{ NODE-COMPUTE-MIB::ncResourceName }} allocated'
                    warn_limit: 90
                    high_limit: 101
                -
                    oid: NODE-COMPUTE-MIB::ncJobTable
                    value: NODE-COMPUTE-MIB::ncJobCpuThrottled5Min
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.125.{{ $index }}'
                    index: 'ncJobCpuThrottled5Min.{{ $index }}'
                    group: Jobs
                    descr: '{{ NODE-COMPUTE-MIB::ncJobName }} throttled'
                    warn_limit: 25
                    high_limit: 50
                -
                    oid: NODE-COMPUTE-MIB::ncJobTable
                    value: NODE-COMPUTE-MIB::ncJobCpuWait5Min
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.128.{{ $index }}'
                    index: 'ncJobCpuWait5Min.{{ $index }}'
                    group: Jobs
                    descr: '{{ NODE-COMPUTE-MIB::ncJobName }} waiting'
                -
                    oid: NODE-COMPUTE-MIB::ncJobTable
                    value: NODE-COMPUTE-MIB::ncJobCpuOfReservedPercent
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.112.{{ $index }}'
                    index: 'ncJobCpuOfReservedPercent.{{ $index }}'
                    group: Jobs
                    descr: '{{ NODE-COMPUTE-MIB::ncJobName }} use of reservation'
        count:
            data:
                -
                    oid: NODE-COMPUTE-MIB::ncAgentAlarms
                    value: NODE-COMPUTE-MIB::ncAgentAlarms
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.8.10.{{ $index }}'
                    index: 'ncAgentAlarms.{{ $index }}'
                    group: Compute
                    descr: 'Alarms'
                    warn_limit: 1
                -
                    oid: NODE-COMPUTE-MIB::ncResourceTable
                    value: NODE-COMPUTE-MIB::ncResourceUsed5Min
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.11.{{ $index }}'
                    index: 'ncResourceUsed5Min.{{ $index }}'
                    group: Compute
                    descr: '{{ NODE-COMPUTE-MIB::ncResourceName }} used, {{ NODE-COMPUTE-MIB::ncResourceUnits }}'
                -
                    oid: NODE-COMPUTE-MIB::ncJobTable
                    value: NODE-COMPUTE-MIB::ncJobCpuMHz5Min
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.108.{{ $index }}'
                    index: 'ncJobCpuMHz5Min.{{ $index }}'
                    group: Jobs
                    descr: '{{ NODE-COMPUTE-MIB::ncJobName }} MHz'
                -
                    oid: NODE-COMPUTE-MIB::ncJobTable
                    value: NODE-COMPUTE-MIB::ncJobMemWorkingSetMiB
                    num_oid: '.1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.203.{{ $index }}'
                    index: 'ncJobMemWorkingSetMiB.{{ $index }}'
                    group: Jobs
                    descr: '{{ NODE-COMPUTE-MIB::ncJobName }} working set, MiB'
