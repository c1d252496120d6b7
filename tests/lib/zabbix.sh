# shellcheck shell=bash
# A Zabbix server with its own PostgreSQL and frontend, for root in a network namespace of its own.
# It has one host, node1, which it polls at $SNMP_ADDRESS with the shipped template.

ZABBIX=$WORK/zabbix
ZABBIX_URL=http://127.0.0.1:8080
ZABBIX_SQL=/usr/share/zabbix-server-pgsql
PATH=$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -n 1)

need_zabbix() {
    need_root
    need zabbix_server php postgres psql setpriv curl jq
    [ -d /usr/share/zabbix ] || skip_all "Zabbix's frontend is not installed"
}

# sql [PSQL-OPTION...]: the statements on stdin.
sql() {
    psql -XqAt -v ON_ERROR_STOP=1 -h 127.0.0.1 -U postgres "$@"
}

# The stock data less its hosts and templates, which take half a minute to load.
least_data() {
    zcat $ZABBIX_SQL/data.sql.gz | awk '/^INSERT INTO / {
        wanted = $3 ~ /^(role|role_rule|users|usrgrp|users_groups|hstgrp|config|graph_theme)$/ } wanted'
}

start_database() {
    local as=(setpriv --reuid postgres --regid postgres --clear-groups env -C /)
    install -d -o postgres "$ZABBIX/database"
    "${as[@]}" initdb --no-sync -A trust -E UTF8 "$ZABBIX/database" || return
    spawn "$ZABBIX/database.log" "${as[@]}" postgres -D "$ZABBIX/database" -F -h 127.0.0.1 -k ''
    wait_for 60 sql -c 'SELECT 1' && { zcat $ZABBIX_SQL/schema.sql.gz && least_data; } | sql -1
}

# From a copy, because the path of its configuration is a constant.
start_frontend() {
    cp -rL /usr/share/zabbix "$ZABBIX/frontend"
    sed -i "s|/etc/zabbix/|$ZABBIX/|" "$ZABBIX/frontend/include/classes/core/CConfigFile.php"
    cat >"$ZABBIX/zabbix.conf.php" <<'END'
<?php
$DB = ['TYPE' => 'POSTGRESQL', 'SERVER' => '127.0.0.1', 'DATABASE' => 'postgres',
    'USER' => 'postgres', 'PASSWORD' => '', 'DOUBLE_IEEE754' => true];
$ZBX_SERVER = '127.0.0.1';
$ZBX_SERVER_PORT = '10051';
END
    spawn "$ZABBIX/frontend.log" php -d opcache.enable_cli=1 -d max_execution_time=0 \
        -S "${ZABBIX_URL#http://}" -t "$ZABBIX/frontend"
    wait_for 60 api apiinfo.version '{}' &&
        ZABBIX_TOKEN=$(api user.login '{username: "Admin", password: "zabbix"}')
}

start_server() {
    printf '%s\n' DBHost=127.0.0.1 DBName=postgres DBUser=postgres ListenIP=127.0.0.1 AllowRoot=1 \
        LogType=console "PidFile=$ZABBIX/pid" "SocketDir=$ZABBIX" CacheUpdateFrequency=2 \
        Timeout=2 UnreachableDelay=1 UnavailableDelay=1 \
        Start{Pollers,Preprocessors,DBSyncers,Trappers,Alerters,LLDProcessors,HistoryPollers}=1 \
        Start{Pingers,Discoverers,HTTPPollers,ProxyPollers}=0 >"$ZABBIX/server.conf"
    # Its HA manager can outlive it, and then keeps the database from stopping.
    spawn "$ZABBIX/server.log" unshare --pid --ipc --kill-child \
        env -u MIBDIRS MIBS= zabbix_server -f -c "$ZABBIX/server.conf"
}

# api METHOD PARAMETERS [JQ-OPTION...]: the parameters are a jq expression. Prints the result.
api() {
    jq -n "${@:3}" --arg token "${ZABBIX_TOKEN:-}" "{jsonrpc: \"2.0\", id: 1, method: \"$1\",
        params: ($2)} + if \$token == \"\" then {} else {auth: \$token} end" |
        curl -fsS --noproxy '*' -H 'Content-Type: application/json' --data-binary @- \
            "$ZABBIX_URL/api_jsonrpc.php" | jq -nr 'input | .result // (.error | halt_error)'
}

# shellcheck disable=SC2016
import_template() {
    api configuration.import '{format: "yaml", source: $source, rules: (
        {groups: {createMissing: true}, templates: {createMissing: true, updateExisting: true}} +
        ([("items", "triggers", "graphs", "discoveryRules", "valueMaps", "templateDashboards") |
            {(.): {createMissing: true, updateExisting: true, deleteMissing: true}}] | add))}' \
        --rawfile source <("$AGENT" -c /dev/null print zabbix)
}

# set_macros NAME=VALUE...: all of the host's own, each name without its {$COMPUTE. and }.
# shellcheck disable=SC2016
set_macros() {
    api host.update '{hostid: $host, macros: ($macros | split("\n") | map(
        capture("(?<macro>[^=]*)=(?<value>.*)") | .macro |= "{$COMPUTE.\(.)}"))}' \
        --arg host "$ZABBIX_HOST" --arg macros "$(printf '%s\n' "$@")" >/dev/null
}

# shellcheck disable=SC2016
add_host() {
    ZABBIX_HOST=$(api host.create '{host: "node1", groups: $groups, templates: $templates,
        interfaces: [{type: 2, main: 1, useip: 1, ip: "127.0.0.1", dns: "", port: $port,
            details: {version: 2, bulk: 1, community: "public"}}]}' \
        --arg port "${SNMP_ADDRESS#*:}" \
        --argjson groups "$(api hostgroup.get '{output: [], filter: {name: "Linux servers"}}')" \
        --argjson templates "$(api template.get '{output: []}')" | jq -er '.hostids[0]')
}

# start_zabbix MACRO=VALUE...
start_zabbix() {
    local step
    mkdir "$ZABBIX"
    for step in start_database start_frontend import_template add_host; do
        check "Zabbix: ${step/_/ }" $step || finish
    done
    set_macros "$@"
    start_server
}
