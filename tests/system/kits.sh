#!/bin/bash
# The kits that are generated, and those whose managers can't be run here.

# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
. "$TOP/tests/lib/snmp.sh"
need prometheus-snmp-generator yq tomlq

cp -r --no-preserve=mode "$TOP/conf" "$WORK/conf"
rm "$WORK"/conf/snmp-exporter*.yml
check "the generator accepts its kit" "$TOP/scripts/update-kits" "$WORK/conf"
check "snmp_exporter's files are current (if not, run scripts/update-kits)" \
    diff -r "$TOP/conf" "$WORK/conf"
is "the newer format has the modules of the older, which is run" \
    "$(yq -S .modules "$TOP/conf/snmp-exporter.yml")" \
    "$(yq -S 'map_values(del(.version, .auth))' "$TOP/conf/snmp-exporter-0.22.yml")"
is "and their credentials apart" "$(yq -c 'del(.modules)' "$TOP/conf/snmp-exporter.yml")" \
    '{"auths":{"compute_agentx":{"version":2,"community":"public"}}}'

# What LibreNMS's discovery_schema.json asks of a sensor.
# shellcheck disable=SC2016
check "LibreNMS's sensors have the keys and forms that it allows" yq -e '
    .modules.sensors | (keys - ["state", "percent", "count"] == []) and all(.[].data[];
        (keys - ["oid", "value", "num_oid", "index", "group", "descr", "warn_limit", "high_limit",
            "state_name", "states"] == [])
        and (.oid | test("^NODE-COMPUTE-MIB::\\w+$"))
        and (.num_oid | test("^(\\.\\d+)+\\.\\{\\{ \\$index }}$"))
        and (.descr | type == "string"))' "$TOP/conf/librenms.yaml"
is "and its states are the MIB's" \
    "$(yq -r '[.modules.sensors.state.data[0].states[] | "\(.descr)(\(.value))"] | join(", ")' \
        "$TOP/conf/librenms.yaml")" \
    "$(snmptranslate -Td NODE-COMPUTE-MIB::ncAgentHealth | sed -n 's/.*SYNTAX.*{\(.*\)}.*/\1/p')"

check "Telegraf's fields need no MIB, and each table has a name to tag its rows" tomlq -e '
    .inputs.snmp[0] | all(.field[], .table[].field[];
        (keys - ["is_tag"] == ["name", "oid"]) and (.oid | test("^(\\.\\d+)+$")))
    and all(.table[]; (has("oid") | not) and .field[0].is_tag)' "$TOP/conf/telegraf.conf"
finish
