# Zabbix 6.0 and newer: a template with discovery, triggers, graphs and a dashboard
# An item's key is its object in NODE-COMPUTE-MIB. The first of each sort is written out under an
# &anchor, and the rest take what they do not state from it with <<. Each {...} in a list stays on
# one line, as Zabbix's parser requires.
zabbix_export:
  version: '6.0'
  groups:
  - {name: Templates/Operating systems, uuid: 846977d1dfed4968bc5f8bdb363285bc}
  templates:
  - uuid: a5e1500c9f5042a8a5ccee4c678d6fcb
    template: compute-agentx
    name: Node compute by SNMP
    description: Capacity, reservations and each job's use, from compute-agentx. Needs SNMPv2c or v3.
    groups:
    - name: Templates/Operating systems

    macros:
    - {macro: '{$COMPUTE.INTERVAL}', value: 1m, description: Time between polls.}
    - {macro: '{$COMPUTE.DISCOVERY}', value: 10m, description: Time between discoveries.}
    - {macro: '{$COMPUTE.STALE}', value: 5m, description: A figure this old counts as gone.}
    - {macro: '{$COMPUTE.KEEP}', value: 1d, description: How long a job that has left is kept.}
    - {macro: '{$COMPUTE.JOBS}', value: '.*', description: Jobs to discover; a regex on the name.}
    - {macro: '{$COMPUTE.SERVICES}', value: '^$', description: The same for systemd services.}
    - {macro: '{$COMPUTE.ALLOCATIONS}', value: '^$', description: The same for allocations.}
    - {macro: '{$COMPUTE.ALLOCATED.MAX}', value: '95', description: Percent; context is a resource.}
    - {macro: '{$COMPUTE.USED.MAX}', value: '90', description: Percent; context is a resource.}
    - {macro: '{$COMPUTE.THROTTLED.MAX}', value: '25', description: Percent; context is a job.}
    - {macro: '{$COMPUTE.WAIT.MAX}', value: '50', description: Percent; context is a job.}

    items:
    - &gauge
      uuid: 83cc3c3fe1304212b9147bfb1f3d9069
      name: 'Node: allocations'
      key: ncAgentAllocs.0
      snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.7.0
      type: SNMP_AGENT
      delay: '{$COMPUTE.INTERVAL}'
      history: 7d
      preprocessing:
      # What the node does not know is absent. That is a gap, not a broken item.
      - &absent
        type: CHECK_NOT_SUPPORTED
        parameters: ['']
        error_handler: DISCARD_VALUE
      tags:
      - {tag: component, value: compute}
    - {<<: *gauge, name: 'Node: alarms', key: ncAgentAlarms.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.10.0, uuid: 40f5ce5b98ef4ec4af7fa93e53284d9e}
    - {<<: *gauge, name: 'Node: allocations dropped', key: ncAgentAllocsDropped.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.8.0, uuid: 7e4351c87d1a4b9a9dc9281d410f541e}
    - {<<: *gauge, name: 'Node: logical CPUs', key: ncNodeCpus.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.5.0, uuid: b662c078e033479e8f55cd9253910450}
    - {<<: *gauge, name: 'Node: total compute', key: ncNodeTotalMHz.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.14.0, units: '!MHz', uuid: 88ac9992fa6647dba29502f6e9c3120e}
    - {<<: *gauge, name: 'Node: mean clock', key: ncNodeCurrentMHz.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.20.0, units: '!MHz', uuid: 75935ef497f941948e85efe1662884b2}
    - {<<: *gauge, name: 'Node: CPU steal', key: ncNodeStealPercent.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.21.0, units: '%', uuid: 6c37bbbc643a4195969982cca593d098}
    - {<<: *gauge, name: 'Node: CPU pressure', key: ncNodeWaitPercent.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.22.0, units: '%', uuid: b6837ef58a9b4f069f8f028c37fc3d60}
    - {<<: *gauge, name: 'Node: source of total compute', key: ncNodeTotalSource.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.15.0, valuemap: {name: Source of total}, uuid: a29504c5ff1a49378aa46ae75ef0640f}
    - {<<: *gauge, name: 'Node: cores', delay: 1h, key: ncNodeCores.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.6.0, uuid: 51e36dc07d3b454e9161c229296d621f}
    - {<<: *gauge, name: 'Node: sockets', delay: 1h, key: ncNodeSockets.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.7.0, uuid: 40ea3a46e92f44f195a3f59e186f2e94}
    - &label
      <<: *gauge
      uuid: 067471acc1834976b397a6b095c298e0
      name: 'Node: CPU model'
      key: ncNodeModel.0
      snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.1.1.0
      delay: 1h
      value_type: CHAR
      trends: '0'
    - {<<: *label, name: 'Subagent: version', key: ncAgentVersion.0, snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.2.0, uuid: 254eb0e7da0e483480c526892ed2325f}
    - <<: *gauge
      uuid: 068c0f1e7e2344b78aebd38facb4e0c5
      name: 'Subagent: health'
      key: ncAgentHealth.0
      snmp_oid: 1.3.6.1.4.1.8072.9999.9999.23194.8.1.0
      valuemap: {name: Health}
      preprocessing:
      - {<<: *absent, error_handler: CUSTOM_VALUE, error_handler_params: '0'}

    # Tables whose rows come and go by the minute are one walk each, kept as text.
    - &report
      <<: *gauge
      uuid: 699b0868731b4a9495cf0aba1907614b
      name: Busiest jobs
      key: ncTopTable
      # ncTopName ncTopCpuMillicores5Min
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.6.3.1.2,{#USE},1.3.6.1.4.1.8072.9999.9999.23194.6.3.1.5]'
      value_type: TEXT
      trends: '0'
      history: 1d
      preprocessing:
      - *absent
      - type: JAVASCRIPT
        parameters:
        - |
          return JSON.parse(value).map(function (row) {
              return ('       ' + (row['{#USE}'] || '?')).slice(-7) + '  ' + row['{#NAME}'];
          }).join('\n') || 'no figures';
    - <<: *report
      uuid: 6e2c628655fc470094718489ad9fbf76
      name: Raised alarms
      key: ncAlarmTable
      # ncAlarmSubject ncAlarmValue ncAgentAlarms, which tells no alarms from no subagent
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.7.1.1.4,{#VALUE},1.3.6.1.4.1.8072.9999.9999.23194.7.1.1.5,{#COUNT},1.3.6.1.4.1.8072.9999.9999.23194.8.10]'
      preprocessing:
      - *absent
      - type: JAVASCRIPT
        parameters:
        - |
          var types = {2: 'throttled', 3: 'waiting', 4: 'overReservation', 5: 'memory', 6: 'allocated'};
          return value == '[]' ? 'unknown' : JSON.parse(value).filter(function (row) {
              return row['{#NAME}'];
          }).map(function (row) {
              return (types[parseInt(row['{#SNMPINDEX}'])] || 'other') + ' ' +
                  (row['{#VALUE}'] || '?') + '%  ' + row['{#NAME}'];
          }).join('\n') || 'none';
    - <<: *report
      uuid: 1e45d7142f904586b4b1320b9c74334c
      name: Failed sources
      key: ncSourceTable
      # ncSourceName ncSourceState ncSourceDetail
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.8.100.1.2,{#STATE},1.3.6.1.4.1.8072.9999.9999.23194.8.100.1.3,{#DETAIL},1.3.6.1.4.1.8072.9999.9999.23194.8.100.1.5]'
      delay: '{$COMPUTE.DISCOVERY}'
      preprocessing:
      - *absent
      - type: JAVASCRIPT
        parameters:
        - |
          return value == '[]' ? 'unknown' : JSON.parse(value).filter(function (row) {
              return row['{#STATE}'] == 5;
          }).map(function (row) { return row['{#NAME}'] + ': ' + row['{#DETAIL}']; }).join('\n') || 'none';

    discovery_rules:
    - &rule
      uuid: feb45e3beb1a4fab874d79dbfcc513c1
      name: Resources
      key: ncResourceEntry
      # ncResourceName ncResourceUnits
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.2,{#UNITS},1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.3]'
      type: SNMP_AGENT
      delay: '{$COMPUTE.DISCOVERY}'
      lifetime: '{$COMPUTE.KEEP}'
      preprocessing:
      # Zabbix would expand a macro in a workload's name, can't quote one that ends in a backslash,
      # and refuses a graph's name past 128 characters. A row that came between the walks of two
      # columns waits for the next discovery.
      - type: JAVASCRIPT
        parameters:
        - |
          var kinds = 'other nomad kubernetes slurm mesos libvirt proxmox docker podman lxc nspawn systemd';
          return JSON.stringify(JSON.parse(value).filter(function (row) {
              if (!row['{#NAME}'] || Object.keys(row).length < 3)
                  return false;
              var name = row['{#NAME}'].replace(/[{$\\]/g, encodeURIComponent);
              row['{#NAME}'] = name;
              row['{#UNITS}'] = row['{#UNITS}'] == 'millicores' ? 'mCPU' : row['{#UNITS}'];
              row['{#KIND}'] = kinds.split(' ')[row['{#KIND}'] - 1] || 'other';
              row['{#LABEL}'] = name.length > 80 ? name.slice(0, 68) + '~' + row['{#SNMPINDEX}'] : name;
              return true;
          }));
      item_prototypes:
      - &resource
        <<: *gauge
        uuid: 1daab85f6cd44af787d6f361ae6aa31d
        name: 'Resource {#NAME}: usable'
        key: 'ncResourceUsable[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.5.{#SNMPINDEX}'
        units: '!{#UNITS}'
        tags:
        - {tag: resource, value: '{#NAME}'}
      - {<<: *resource, name: 'Resource {#NAME}: allocated', key: 'ncResourceAllocated[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.6.{#SNMPINDEX}', uuid: fdd9ac61fc424007a0c9bec16b3ff83a}
      - {<<: *resource, name: 'Resource {#NAME}: used', key: 'ncResourceUsed5Min[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.11.{#SNMPINDEX}', uuid: 4c9656a6fcc14c62b8e7aa574e854311}
      - {<<: *resource, name: 'Resource {#NAME}: peak', key: 'ncResourceUsedPeak[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.12.{#SNMPINDEX}', uuid: 4b89a922efa54f299b36a6a7028a1d21}
      - {<<: *resource, name: 'Resource {#NAME}: allocated share', units: '%', key: 'ncResourceAllocatedPercent[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.7.{#SNMPINDEX}', uuid: 6e6a62ae89b24e17a20a149a57a0a2bf}
      - {<<: *resource, name: 'Resource {#NAME}: used share', units: '%', key: 'ncResourceUsedPercent[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.3.1.1.10.{#SNMPINDEX}', uuid: a1a5292476d5405e8685dd9b86c7061f}
      trigger_prototypes:
      - uuid: 6f35a47c5dd244749b92e54ce1e66454
        name: 'Resource {#NAME} is almost all allocated'
        priority: WARNING
        expression: >-
          last(/compute-agentx/ncResourceAllocatedPercent[{#SNMPINDEX}])>{$COMPUTE.ALLOCATED.MAX:"{#NAME}"}
          and nodata(/compute-agentx/ncResourceAllocatedPercent[{#SNMPINDEX}],{$COMPUTE.STALE})=0
        recovery_mode: RECOVERY_EXPRESSION
        recovery_expression: >-
          last(/compute-agentx/ncResourceAllocatedPercent[{#SNMPINDEX}])<=0.9*{$COMPUTE.ALLOCATED.MAX:"{#NAME}"}
          or nodata(/compute-agentx/ncResourceAllocatedPercent[{#SNMPINDEX}],{$COMPUTE.STALE})=1
      - uuid: 6c155e8d6545492eae955fdb5ed69935
        name: 'Resource {#NAME} is almost all used'
        priority: AVERAGE
        expression: >-
          min(/compute-agentx/ncResourceUsedPercent[{#SNMPINDEX}],15m)>{$COMPUTE.USED.MAX:"{#NAME}"}
          and nodata(/compute-agentx/ncResourceUsedPercent[{#SNMPINDEX}],{$COMPUTE.STALE})=0
        recovery_mode: RECOVERY_EXPRESSION
        recovery_expression: >-
          min(/compute-agentx/ncResourceUsedPercent[{#SNMPINDEX}],15m)<=0.9*{$COMPUTE.USED.MAX:"{#NAME}"}
          or nodata(/compute-agentx/ncResourceUsedPercent[{#SNMPINDEX}],{$COMPUTE.STALE})=1
      graph_prototypes:
      - &graph
        uuid: 0ea80b59473e481fa0bbd2b06f03822c
        name: 'Resource {#NAME}'
        ymin_type_1: FIXED
        show_work_period: 'NO'
        show_triggers: 'NO'
        graph_items:
        - &use
          color: 2E9FD8
          drawtype: GRADIENT_LINE
          item: {host: compute-agentx, key: 'ncResourceUsed5Min[{#SNMPINDEX}]'}
        - &peak
          sortorder: '1'
          color: 9C7BD9
          item: {host: compute-agentx, key: 'ncResourceUsedPeak[{#SNMPINDEX}]'}
        - &reserved
          sortorder: '2'
          color: F2A33C
          drawtype: BOLD_LINE
          item: {host: compute-agentx, key: 'ncResourceAllocated[{#SNMPINDEX}]'}
        - &limit
          sortorder: '3'
          color: E45959
          drawtype: BOLD_LINE
          item: {host: compute-agentx, key: 'ncResourceUsable[{#SNMPINDEX}]'}

    - <<: *rule
      uuid: 8465fadf66114976aeb1361604b8a41a
      name: Jobs
      key: ncJobEntry
      # ncJobName ncJobKind
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.2,{#KIND},1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.3]'
      filter:
        evaltype: FORMULA
        formula: (A and B) or (C and D)
        conditions:
        - {formulaid: A, macro: '{#KIND}', value: ^systemd$, operator: NOT_MATCHES_REGEX}
        - {formulaid: B, macro: '{#NAME}', value: '{$COMPUTE.JOBS}'}
        - {formulaid: C, macro: '{#KIND}', value: ^systemd$}
        - {formulaid: D, macro: '{#NAME}', value: '{$COMPUTE.SERVICES}'}
      item_prototypes:
      - &job
        <<: *gauge
        uuid: 08e1e8077a684da58e348e4f5fffc6bf
        name: 'Job {#LABEL}: allocations'
        key: 'ncJobAllocs[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.4.{#SNMPINDEX}'
        tags:
        - {tag: job, value: '{#LABEL}'}
        - {tag: kind, value: '{#KIND}'}
      - &rate
        <<: *job
        uuid: eb855d74850749bdac858010e7ab1ea5
        name: 'Job {#LABEL}: CPU used'
        key: 'ncJobCpuTime[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.116.{#SNMPINDEX}'
        value_type: FLOAT
        units: '!mCPU'
        preprocessing:
        # Zabbix drops the step in which a counter starts again, so a restart draws no spike.
        - *absent
        - {type: CHANGE_PER_SECOND, parameters: ['']}
        - {type: MULTIPLIER, parameters: ['0.001']}
      - &bytes
        <<: *job
        uuid: a80cf26ee161491da3014fc65d3fd2ee
        name: 'Job {#LABEL}: memory used'
        key: 'ncJobMemWorkingSetMiB[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.203.{#SNMPINDEX}'
        units: B
        preprocessing:
        - *absent
        - {type: MULTIPLIER, parameters: ['1048576']}
      - <<: *job
        uuid: 92eaf76a0d744732ad1b2f0d53b6a065
        name: 'Job {#LABEL}: OOM kills'
        key: 'ncJobMemOomKills[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.208.{#SNMPINDEX}'
        preprocessing:
        - *absent
        - {type: SIMPLE_CHANGE, parameters: ['']}
      - {<<: *bytes, name: 'Job {#LABEL}: memory reserved', key: 'ncJobMemReservedMiB[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.206.{#SNMPINDEX}', uuid: 2bb015b83ec349eca0194509b4cdb820}
      - {<<: *job, name: 'Job {#LABEL}: CPU reserved', units: '!mCPU', key: 'ncJobCpuReservedMillicores[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.111.{#SNMPINDEX}', uuid: bf551837f0c440fc90f81c8db44cb46d}
      - {<<: *job, name: 'Job {#LABEL}: CPU peak', units: '!mCPU', key: 'ncJobCpuMillicoresPeak[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.104.{#SNMPINDEX}', uuid: 183b4dcdacb84740ac986a7d16b1efbb}
      - {<<: *job, name: 'Job {#LABEL}: compute used', units: '!MHz', key: 'ncJobCpuMHz5Min[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.108.{#SNMPINDEX}', uuid: 4bff204c0fa24c3a987b4396d623375a}
      - {<<: *job, name: 'Job {#LABEL}: CPU throttled', units: '%', key: 'ncJobCpuThrottled5Min[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.125.{#SNMPINDEX}', uuid: 7e3fbb1ad9334b979afabe192b8dd60a}
      - {<<: *job, name: 'Job {#LABEL}: CPU wait', units: '%', key: 'ncJobCpuWait5Min[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.1.1.128.{#SNMPINDEX}', uuid: c1638ef168c044dfa576f966829a52dc}
      trigger_prototypes:
      - uuid: 64df1126402149e49267ec0ec8bb1794
        name: 'Job {#LABEL} is throttled by its CPU quota'
        priority: WARNING
        expression: >-
          last(/compute-agentx/ncJobCpuThrottled5Min[{#SNMPINDEX}])>{$COMPUTE.THROTTLED.MAX:"{#NAME}"}
          and nodata(/compute-agentx/ncJobCpuThrottled5Min[{#SNMPINDEX}],{$COMPUTE.STALE})=0
        recovery_mode: RECOVERY_EXPRESSION
        recovery_expression: >-
          last(/compute-agentx/ncJobCpuThrottled5Min[{#SNMPINDEX}])<=0.9*{$COMPUTE.THROTTLED.MAX:"{#NAME}"}
          or nodata(/compute-agentx/ncJobCpuThrottled5Min[{#SNMPINDEX}],{$COMPUTE.STALE})=1
      # Throttling counts as waiting too, so only the wait beyond it is starvation.
      - uuid: 392e03bc065f4a31aeed8a636229486e
        name: 'Job {#LABEL} is starved of CPU'
        priority: WARNING
        expression: >-
          last(/compute-agentx/ncJobCpuWait5Min[{#SNMPINDEX}])>{$COMPUTE.WAIT.MAX:"{#NAME}"}
          and nodata(/compute-agentx/ncJobCpuWait5Min[{#SNMPINDEX}],{$COMPUTE.STALE})=0
          and (nodata(/compute-agentx/ncJobCpuThrottled5Min[{#SNMPINDEX}],{$COMPUTE.STALE})=1
          or last(/compute-agentx/ncJobCpuThrottled5Min[{#SNMPINDEX}])=0)
        recovery_mode: RECOVERY_EXPRESSION
        recovery_expression: >-
          last(/compute-agentx/ncJobCpuWait5Min[{#SNMPINDEX}])<=0.9*{$COMPUTE.WAIT.MAX:"{#NAME}"}
          or nodata(/compute-agentx/ncJobCpuWait5Min[{#SNMPINDEX}],{$COMPUTE.STALE})=1
      - uuid: c58c2adaf4de4d43a164d4873a4f7e56
        name: 'Job {#LABEL} had a process killed for want of memory'
        priority: AVERAGE
        expression: >-
          max(/compute-agentx/ncJobMemOomKills[{#SNMPINDEX}],10m)>0
          and nodata(/compute-agentx/ncJobMemOomKills[{#SNMPINDEX}],10m)=0
      graph_prototypes:
      - <<: *graph
        uuid: 92a524dcb9944688b6a3198bb3f70af7
        name: '{#LABEL} ({#KIND}): CPU'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncJobCpuTime[{#SNMPINDEX}]'}}
        - {<<: *peak, item: {host: compute-agentx, key: 'ncJobCpuMillicoresPeak[{#SNMPINDEX}]'}}
        - {<<: *reserved, item: {host: compute-agentx, key: 'ncJobCpuReservedMillicores[{#SNMPINDEX}]'}}
      - <<: *graph
        uuid: 0cea5b4219de4341b0bace2ef4470ba3
        name: '{#LABEL} ({#KIND}): contention'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncJobCpuWait5Min[{#SNMPINDEX}]'}}
        - {<<: *limit, item: {host: compute-agentx, key: 'ncJobCpuThrottled5Min[{#SNMPINDEX}]'}}
      - <<: *graph
        uuid: b3dd58d305b54c5dbc42b628c332c447
        name: '{#LABEL} ({#KIND}): memory'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncJobMemWorkingSetMiB[{#SNMPINDEX}]'}}
        - {<<: *reserved, item: {host: compute-agentx, key: 'ncJobMemReservedMiB[{#SNMPINDEX}]'}}

    - <<: *rule
      uuid: d1615f3f11b047c682b308174d348ace
      name: Namespaces
      key: ncNamespaceEntry
      trigger_prototypes: []
      # ncNamespaceName ncNamespaceKind
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.2,{#KIND},1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.3]'
      item_prototypes:
      - <<: *rate
        uuid: 3f9cff8623ab47799df391b2e103226f
        name: 'Namespace {#LABEL}: CPU used'
        key: 'ncNamespaceCpuTime[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.116.{#SNMPINDEX}'
        tags: &namespace
        - {tag: namespace, value: '{#LABEL}'}
      - {<<: *job, name: 'Namespace {#LABEL}: CPU reserved', units: '!mCPU', tags: *namespace, key: 'ncNamespaceCpuReservedMillicores[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.111.{#SNMPINDEX}', uuid: 2995b8f601c443928f48c84d30b25d52}
      - {<<: *job, name: 'Namespace {#LABEL}: compute used', units: '!MHz', tags: *namespace, key: 'ncNamespaceCpuMHz5Min[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.108.{#SNMPINDEX}', uuid: b8efd7e9165d4bb19d722a71b394854a}
      - {<<: *bytes, name: 'Namespace {#LABEL}: memory used', tags: *namespace, key: 'ncNamespaceMemWorkingSetMiB[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.203.{#SNMPINDEX}', uuid: 5f8b2534140649c9820ba3bc18bba192}
      - {<<: *bytes, name: 'Namespace {#LABEL}: memory reserved', tags: *namespace, key: 'ncNamespaceMemReservedMiB[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.6.2.1.206.{#SNMPINDEX}', uuid: ee32c96bad09470a85c5052b8ae2a628}
      graph_prototypes:
      - <<: *graph
        uuid: 76890953540945468e12facecbcd8dcb
        name: 'Namespace {#LABEL} ({#KIND}): CPU'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncNamespaceCpuTime[{#SNMPINDEX}]'}}
        - {<<: *reserved, item: {host: compute-agentx, key: 'ncNamespaceCpuReservedMillicores[{#SNMPINDEX}]'}}
      - <<: *graph
        uuid: 98a0a2a1b1354319b11d9681c425c234
        name: 'Namespace {#LABEL} ({#KIND}): memory'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncNamespaceMemWorkingSetMiB[{#SNMPINDEX}]'}}
        - {<<: *reserved, item: {host: compute-agentx, key: 'ncNamespaceMemReservedMiB[{#SNMPINDEX}]'}}

    - <<: *rule
      uuid: b49c4cbbb54d4d1d87dd4a391f0393ec
      name: Allocations
      key: ncAllocEntry
      trigger_prototypes: []
      # ncAllocName ncAllocKind
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.2,{#KIND},1.3.6.1.4.1.8072.9999.9999.23194.4.1.1.3]'
      lifetime: 1h
      filter:
        conditions:
        - {formulaid: A, macro: '{#NAME}', value: '{$COMPUTE.ALLOCATIONS}'}
      item_prototypes:
      - &allocation
        <<: *gauge
        uuid: fe94cf11396f4db6897a54832f0cd9d5
        name: 'Allocation {#LABEL}: CPU used'
        key: 'ncAllocCpuMillicores5Min[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.3.{#SNMPINDEX}'
        units: '!mCPU'
        tags: &alloc
        - {tag: allocation, value: '{#LABEL}'}
      - {<<: *allocation, name: 'Allocation {#LABEL}: CPU limit', key: 'ncAllocCpuLimitMillicores[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.13.{#SNMPINDEX}', uuid: 6dd7ecdf48b74271bd8fc34f8d612304}
      - {<<: *allocation, name: 'Allocation {#LABEL}: CPU throttled', units: '%', key: 'ncAllocCpuThrottled5Min[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.4.2.1.25.{#SNMPINDEX}', uuid: 8390000e7e36458d93b2f477211fcc50}
      - {<<: *bytes, name: 'Allocation {#LABEL}: memory used', tags: *alloc, key: 'ncAllocMemWorkingSetMiB[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.3.{#SNMPINDEX}', uuid: c1e5b413607d4deaa18d870e81232391}
      - {<<: *bytes, name: 'Allocation {#LABEL}: memory limit', tags: *alloc, key: 'ncAllocMemLimitMiB[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.4.3.1.7.{#SNMPINDEX}', uuid: 508e5ae3b2c64fc5a542cc5661e21151}
      graph_prototypes:
      - <<: *graph
        uuid: 76b5444ffa4147bb96618edaca7a6ce7
        name: 'Allocation {#LABEL} ({#SNMPINDEX}): CPU'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncAllocCpuMillicores5Min[{#SNMPINDEX}]'}}
        - {<<: *limit, item: {host: compute-agentx, key: 'ncAllocCpuLimitMillicores[{#SNMPINDEX}]'}}
      - <<: *graph
        uuid: 6f2eb5dc8ce248e4b603e1a7cfc05317
        name: 'Allocation {#LABEL} ({#SNMPINDEX}): memory'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncAllocMemWorkingSetMiB[{#SNMPINDEX}]'}}
        - {<<: *limit, item: {host: compute-agentx, key: 'ncAllocMemLimitMiB[{#SNMPINDEX}]'}}

    - <<: *rule
      uuid: 8a1358d6cfe44f34a2ce81a68e8c3d28
      name: NUMA nodes
      key: ncNumaEntry
      trigger_prototypes: []
      # ncNumaId ncNumaCpus
      snmp_oid: 'discovery[{#NAME},1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.2,{#CPUS},1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.3]'
      item_prototypes:
      - <<: *bytes
        uuid: 091bd7a165294465822de12aba645e33
        name: 'NUMA node {#NAME}: memory'
        key: 'ncNumaMemoryMiB[{#SNMPINDEX}]'
        snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.6.{#SNMPINDEX}'
        tags: &numa
        - {tag: numa, value: '{#NAME}'}
      - {<<: *bytes, name: 'NUMA node {#NAME}: free memory', tags: *numa, key: 'ncNumaFreeMiB[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.7.{#SNMPINDEX}', uuid: 51412ba9c3e44c4183e6f7d4a75e6ab0}
      - {<<: *job, name: 'NUMA node {#NAME}: compute', units: '!MHz', tags: *numa, key: 'ncNumaMHz[{#SNMPINDEX}]', snmp_oid: '1.3.6.1.4.1.8072.9999.9999.23194.2.2.1.5.{#SNMPINDEX}', uuid: 45adf0a41b3149a5adb087ddd7423473}
      graph_prototypes:
      - <<: *graph
        uuid: 72225493abc74318bfb192e36a60b868
        name: 'NUMA node {#NAME}: memory'
        graph_items:
        - {<<: *use, item: {host: compute-agentx, key: 'ncNumaFreeMiB[{#SNMPINDEX}]'}}
        - {<<: *limit, item: {host: compute-agentx, key: 'ncNumaMemoryMiB[{#SNMPINDEX}]'}}

    dashboards:
    - uuid: d1c13973b16d4957a8b6e90138c11809
      name: Compute
      auto_start: 'NO'
      pages:
      - name: Overview
        widgets:
        - &tile
          type: ITEM
          name: Subagent
          width: '4'
          height: '2'
          fields:
          - {type: ITEM, name: itemid, value: {host: compute-agentx, key: ncAgentHealth.0}}
          - &value
            type: INTEGER
            name: show
            value: '2'
          - &whole
            type: INTEGER
            name: decimal_places
            value: '0'
        - {<<: *tile, name: Logical CPUs, x: '4', fields: [*value, *whole, {type: ITEM, name: itemid, value: {host: compute-agentx, key: ncNodeCpus.0}}]}
        - {<<: *tile, name: Total compute, x: '8', fields: [*value, *whole, {type: ITEM, name: itemid, value: {host: compute-agentx, key: ncNodeTotalMHz.0}}]}
        - {<<: *tile, name: CPU pressure, x: '12', fields: [*value, *whole, {type: ITEM, name: itemid, value: {host: compute-agentx, key: ncNodeWaitPercent.0}}]}
        - {<<: *tile, name: Allocations, x: '16', fields: [*value, *whole, {type: ITEM, name: itemid, value: {host: compute-agentx, key: ncAgentAllocs.0}}]}
        - {<<: *tile, name: Alarms, x: '20', fields: [*value, *whole, {type: ITEM, name: itemid, value: {host: compute-agentx, key: ncAgentAlarms.0}}]}
        - &grid
          type: GRAPH_PROTOTYPE
          name: Resources
          'y': '10'
          width: '18'
          height: '10'
          fields:
          - {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: 'Resource {#NAME}'}}
          - &two_rows
            type: INTEGER
            name: rows
            value: '2'
        - {<<: *grid, name: CPU by job, 'y': '2', width: '24', height: '8', fields: [*two_rows, {type: INTEGER, name: columns, value: '3'}, {type: INTEGER, name: show_legend, value: '0'}, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: '{#LABEL} ({#KIND}): CPU'}}]}
        - &text
          type: PLAIN_TEXT
          name: 'Busiest jobs: mCPU over 5 minutes'
          x: '18'
          'y': '10'
          width: '6'
          height: '5'
          fields:
          - {type: ITEM, name: itemids, value: {host: compute-agentx, key: ncTopTable}}
          - &latest
            type: INTEGER
            name: show_lines
            value: '1'
          - &one_column
            type: INTEGER
            name: style
            value: '1'
        - {<<: *text, name: Raised alarms, 'y': '15', fields: [*latest, *one_column, {type: ITEM, name: itemids, value: {host: compute-agentx, key: ncAlarmTable}}]}
      - name: Jobs
        widgets:
        - {<<: *grid, name: CPU, 'y': '0', width: '24', fields: [*two_rows, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: '{#LABEL} ({#KIND}): CPU'}}]}
        - {<<: *grid, name: Throttling and waiting, 'y': '10', width: '24', fields: [*two_rows, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: '{#LABEL} ({#KIND}): contention'}}]}
        - {<<: *grid, name: Memory, 'y': '20', width: '24', fields: [*two_rows, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: '{#LABEL} ({#KIND}): memory'}}]}
      - name: Namespaces
        widgets:
        - {<<: *grid, name: CPU, 'y': '0', width: '24', fields: [*two_rows, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: 'Namespace {#LABEL} ({#KIND}): CPU'}}]}
        - {<<: *grid, name: Memory, 'y': '10', width: '24', fields: [*two_rows, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: 'Namespace {#LABEL} ({#KIND}): memory'}}]}
      - name: NUMA
        widgets:
        - {<<: *grid, name: Free memory, 'y': '0', width: '24', fields: [*two_rows, {type: GRAPH_PROTOTYPE, name: graphid, value: {host: compute-agentx, name: 'NUMA node {#NAME}: memory'}}]}

    valuemaps:
    - uuid: 5b624b0f825f4455a652c175001d2318
      name: Health
      mappings: [{value: '0', newvalue: absent}, {value: '1', newvalue: ok},
        {value: '2', newvalue: degraded}, {value: '3', newvalue: stalled}]
    - uuid: a37e02258736406495dccd6ff77a2a77
      name: Source of total
      mappings: [{value: '1', newvalue: other}, {value: '2', newvalue: configured},
        {value: '3', newvalue: nomadApi}, {value: '4', newvalue: nomadRule},
        {value: '5', newvalue: hardware}, {value: '6', newvalue: unknown}]

  triggers:
  - uuid: ebbb7fd185f54c8e8bc4e472d077d13a
    name: compute-agentx is not answering
    priority: AVERAGE
    description: The subagent or snmpd is down, or a view hides the tree. Run compute-agentx check.
    expression: >-
      max(/compute-agentx/ncAgentHealth.0,#2)=0
      or nodata(/compute-agentx/ncAgentHealth.0,{$COMPUTE.STALE})=1
  - {name: compute-agentx has stalled, priority: AVERAGE, expression: 'min(/compute-agentx/ncAgentHealth.0,#2)=3', uuid: d0b4bf0899c44c659ba97002528c7a21}
  - {name: compute-agentx is degraded, priority: WARNING, description: 'The item "Failed sources" says why, and so does compute-agentx check.', expression: 'count(/compute-agentx/ncAgentHealth.0,#2,"eq",2)=2', uuid: 8e3a39c012884ffd95689e203aa96cd8}
  - {name: An allocation is close to its memory limit, priority: WARNING, description: 'The item "Raised alarms" names it.', expression: 'find(/compute-agentx/ncAlarmTable,,"regexp","(?m)^memory ")=1', uuid: 152eff4be96841e6b4ff2e73cc252e69}
  - {name: The number of online CPUs has changed, priority: INFO, expression: 'change(/compute-agentx/ncNodeCpus.0)<>0', uuid: 03aa5cc6d44247e09b5be406bdf80076}
