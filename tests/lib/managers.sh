# shellcheck shell=bash
# Real managers that poll 127.0.0.1:161 each second with the shipped kits, for a test in a network
# namespace of its own. NAME_start starts one, and NAME_values reads back what it has recorded.

KITS=$TOP/conf
PLUGINS=/usr/lib/nagios/plugins

# scrape MODULE
scrape() {
    curl -fsS --noproxy '*' -m 10 "http://127.0.0.1:9116/snmp?target=127.0.0.1&module=$1"
}

scrape_forever() {
    local metrics
    while sleep 1; do
        metrics=$(scrape compute_agentx) && echo "$metrics" | sed "/^#/d; s/^/$(now_ms) /"
    done
}

exporter_start() {
    spawn "$WORK/exporter.log" prometheus-snmp-exporter --web.listen-address=127.0.0.1:9116 \
        --config.file="$KITS/snmp-exporter-0.22.yml"
    wait_for 30 scrape compute_agentx || give_up "snmp_exporter starts" "$(<"$WORK/exporter.log")"
    spawn "$WORK/scrapes" scrape_forever
}

# exporter_values METRIC JOB-INDEX
exporter_values() {
    awk -v series="$1{ncJobIndex=\"$2\"" 'index($2, series) == 1 { print $NF }' "$WORK/scrapes"
}

# exporter_rates JOB-INDEX: in millicores, as Prometheus has it: a counter that fell rose from 0.
exporter_rates() {
    awk -v series="ncJobCpuTime{ncJobIndex=\"$1\"" 'index($2, series) == 1 {
        if (then) print ($NF < last ? $NF : $NF - last) / ($1 - then)
        then = $1; last = $NF + 0 }' "$WORK/scrapes"
}

collectd_start() {
    sed 's/Interval 60/Interval 1/; s/Timeout 1/Timeout 0.2/' "$KITS/collectd.conf" \
        >"$WORK/collectd-kit.conf"
    cat >"$WORK/collectd.conf" <<EOF
Hostname "manager"
BaseDir "$WORK"
LoadPlugin csv
<Plugin csv>
  DataDir "$WORK/collectd"
  StoreRates true
</Plugin>
Include "$WORK/collectd-kit.conf"
EOF
    spawn "$WORK/collectd.log" env MIBS= collectd -f -C "$WORK/collectd.conf"
}

# collectd_values SERIES: of whichever job, resource or namespace it belongs to.
collectd_values() {
    cat "$WORK"/collectd/localhost/*/"$1"-????-??-?? | awk -F , '$2 ~ /^-?[0-9]/ { print $2 }'
}

# nagios_start JOB-INDEX: a minute there lasts a second.
nagios_start() {
    local dir=$WORK/nagios template
    install -d -o nagios "$dir" "$dir/results"
    install -m 644 "$KITS/nagios.cfg" "$dir/kit.cfg"
    echo "\$USER1\$=$PLUGINS" >"$dir/resource.cfg"
    {
        printf '%s\n' 'define host {' 'use compute-node,linux-server' 'host_name node1' \
            'address 127.0.0.1' 'check_command null' '}'
        for template in cpu of-reserved throttled wait; do
            printf '%s\n' 'define service {' "use compute-job-$template" 'host_name node1' \
                "service_description $template" "_JOB $1" '}'
        done
    } >"$dir/node.cfg"
    sed -E 's/(check_interval\s+)10/\12/; s/(notifications_enabled\s+)1/\10/' \
        /etc/nagios4/objects/templates.cfg >"$dir/templates.cfg"
    {
        printf 'cfg_file=%s\n' /etc/nagios4/objects/{commands,contacts,timeperiods}.cfg \
            "$dir"/{templates,kit,node}.cfg /etc/nagios-plugins/config/ping.cfg
        printf "%s=$dir/%s\n" resource_file resource.cfg log_file log lock_file lock temp_file temp \
            status_file status object_cache_file objects check_result_path results \
            query_socket query command_file commands service_perfdata_file perfdata
        printf '%s\n' nagios_user=nagios nagios_group=nagios interval_length=1 check_workers=1 \
            process_performance_data=1 enable_notifications=0 check_for_updates=0 use_syslog=0 \
            check_external_commands=0 retain_state_information=0 "temp_path=$dir" \
            "service_perfdata_file_template=\$SERVICESTATE\$ \$SERVICEPERFDATA\$"
    } >"$dir/nagios.cfg"
    spawn "$WORK/nagios.log" nagios4 "$dir/nagios.cfg"
}

# icinga_start JOB-INDEX: over SNMPv3, as the user of docs/managers.md.
icinga_start() {
    local dir=$WORK/icinga name defines=()
    install -d -o nagios "$dir"
    install -m 644 "$KITS/icinga.conf" "$dir/kit.conf"
    cat >"$dir/icinga2.conf" <<EOF
const PluginDir = "$PLUGINS"
include <itl>
include <plugins>
object CheckerComponent "checker" {}
object PerfdataWriter "perfdata" {
  service_temp_path = "$dir/services"
  service_perfdata_path = "$dir/perfdata"
  host_temp_path = "$dir/hosts"
  host_perfdata_path = "$dir/hosts"
  service_format_template = "\$service.state\$ \$service.perfdata\$"
  rotation_interval = 1s
}
template Service "generic-service" { check_interval = 2s; retry_interval = 2s }
include "kit.conf"
object Host "node1" {
  check_command = "dummy"
  address = "127.0.0.1"
  vars.compute_node = true
  vars.compute_jobs["shop"] = "$1"
  vars.snmp_version = "3"
  vars.snmpv3_user = "monitor"
  vars.snmpv3_auth_key = "an authentication phrase"
  vars.snmpv3_priv_key = "a privacy phrase"
}
EOF
    for name in Data Log Cache Spool InitRun; do
        defines+=("-D${name}Dir=$dir")
    done
    spawn "$WORK/icinga.log" icinga2 daemon -c "$dir/icinga2.conf" "${defines[@]}"
}

# check_results MANAGER LABEL: a line of state and value for each check that Nagios or Icinga made.
check_results() {
    sed -n "s/^\([A-Z]*\) $2=\([0-9]*\).*/\1 \2/p" "$WORK/$1"/perfdata*
}

# mrtg_start JOB-INDEX...: it polls at each mrtg_poll.
mrtg_start() {
    local index
    mkdir "$WORK/mrtg"
    printf '%s\n' "WorkDir: $WORK/mrtg" "Include: $KITS/mrtg.cfg" >"$WORK/mrtg.cfg"
    for index; do
        sed "s/{index}/$index/g; s/{title}/shop/g" "$KITS/mrtg-job.cfg" >"$WORK/mrtg-$index.cfg"
        echo "Include: $WORK/mrtg-$index.cfg" >>"$WORK/mrtg.cfg"
    done
}

mrtg_poll() {
    local log
    LANG=C mrtg --lock-file "$WORK/mrtg.lock" --confcache-file "$WORK/mrtg.ok" "$WORK/mrtg.cfg" \
        >>"$WORK/mrtg.log" 2>&1
    for log in "$WORK"/mrtg/*.log; do
        head -n 1 "$log" >>"${log%.log}.polls"
    done
}

# mrtg_values TARGET: a line of its two values for each poll.
mrtg_values() {
    cut -d ' ' -f 2- "$WORK/mrtg/$1.polls"
}
