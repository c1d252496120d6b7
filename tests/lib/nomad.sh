# shellcheck shell=bash
# A real Nomad, server and client in one, in namespaces from which it can reach nothing.
# Source harness.sh, cgroups.sh and snmp.sh first.

export API=http://127.0.0.1:4646
API_OPTIONS=()

# in_private_machine: runs the calling test again as process 1 of new namespaces, where it just
# returns. All that the test starts and mounts goes with them, and the cgroups are removed here.
in_private_machine() {
    if [ "${PRIVATE:-}" ]; then
        ip link set lo up
        mount -t tmpfs -o mode=755 tmpfs /run || give_up "the test has its own /run"
        mount -t tmpfs -o mode=755,size=8g tmpfs "$PRIVATE"
        install -D "$(command -v busybox)" "$PRIVATE/image/bin/busybox"
        return
    fi
    need_root
    need nomad busybox curl jq ip unshare setpriv snmpd
    lock_machine
    if compgen -G "/sys/fs/cgroup/*/nomad" >/dev/null || [ -d /sys/fs/cgroup/nomad.slice ]; then
        skip_all "this machine has Nomad's cgroups already"
    fi
    unset "${!NOMAD_@}" "${!DOCKER_@}"
    export PRIVATE=$WORK/private CONTAINER_PARENT=compute-agentx-test-$$
    mkdir "$PRIVATE" "$WORK/tmp"
    defer wait_for 30 remove_nomads_cgroups
    TMPDIR=$WORK/tmp unshare --net --mount --pid --mount-proc --kill-child "$0" &
    defer stop $!
    wait $!
    exit
}

remove_nomads_cgroups() {
    empty_and_remove /sys/fs/cgroup/{,*/}{nomad,nomad.slice,"$CONTAINER_PARENT"}
}

# In an emulated machine, asking ten times a second would starve what is being waited for.
if [ "${GUEST:-}" ]; then
    sleep() { command sleep 1; }
fi

# api PATH [CURL_OPTION...]
api() {
    curl -fsS --noproxy '*' --max-time 60 "${API_OPTIONS[@]}" "${@:2}" "$API/v1/$1"
}

# start_nomad [CONFIGURATION]: sets NOMAD_PID. INTERVAL is how often Nomad measures.
start_nomad() {
    local data
    data=$(mktemp -d "$PRIVATE/nomad.XXXXXX") && chmod 755 "$data"
    cat >"$WORK/nomad.hcl" <<-END
	data_dir = "$data"
	disable_update_check = true
	consul {
	  auto_advertise = false
	  server_auto_join = false
	  client_auto_join = false
	}
	client {
	  network_interface = "lo"
	  options = {
	    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
	    "driver.allowlist" = "exec,raw_exec,docker"
	  }
	  chroot_env { "$PRIVATE/image/bin" = "/bin" }
	}
	server { heartbeat_grace = "10m" }
	plugin "docker" {
	  config {
	    endpoint = "unix://$PRIVATE/docker.sock"
	    gc { image = false }
	  }
	}
	telemetry {
	  collection_interval = "${INTERVAL:-1s}"
	  in_memory_collection_interval = "3s"
	  prometheus_metrics = true
	  publish_allocation_metrics = true
	  publish_node_metrics = true
	}
	END
    echo "${1:-}" >"$WORK/more.hcl"
    spawn "$WORK/nomad.log" nomad agent -dev -log-level info -config "$WORK/nomad.hcl" \
        -config "$WORK/more.hcl"
    NOMAD_PID=$!
    wait_for 120 api 'agent/health?type=server' || give_up "Nomad starts" "$(tail "$WORK/nomad.log")"
}

stop_nomad() {
    stop "$NOMAD_PID"
}

# task NAME DRIVER RESOURCES SCRIPT [MORE_JSON]
task() {
    jq -n --arg name "$1" --arg driver "$2" --argjson resources "$3" --arg script "$4" \
        --argjson more "${5:-"{}"}" --arg outside "$PRIVATE/image" '
        {Name: $name, Driver: $driver, Resources: $resources, KillTimeout: 1e8,
         LogConfig: {Disabled: true},
         Config: ({command: ((if $driver == "raw_exec" then $outside else "" end) + "/bin/busybox"),
                   args: ["sh", "-c", $script]} +
                  if $driver == "docker" then {image: "busybox:test", network_mode: "none"}
                  else {} end)} + $more'
}

# run_job NAME TASK...: one group, "web". JOB_MORE is more JSON for the job.
run_job() {
    jq -s --arg name "$1" --argjson more "${JOB_MORE:-"{}"}" \
        '{Job: ({ID: $name, Name: $name, TaskGroups: [{Name: "web", Tasks: .}]} + $more)}' \
        <<<"${*:2}" | api jobs -d @- >/dev/null || give_up "Nomad takes the job $1"
}

running_allocations() {
    api 'allocations?namespace=*' | jq '[.[] | select(all((.TaskStates // {"": {}})[];
        .State == "running" or .State == "dead") and .ClientStatus == "running")] | length'
}

# await_allocations COUNT
await_allocations() {
    wait_for 120 prints "$1" running_allocations ||
        give_up "Nomad runs $1 allocations" "$(grep -aE 'WARN|ERROR' "$WORK/nomad.log" | tail)"
}

# metrics LABEL_PATTERN NAME...: Nomad's own figures, in that order.
metrics() {
    api 'metrics?format=prometheus' | awk -F '[{ ]' -v labels="$1" -v names="${*:2}" '
        $0 ~ labels { value[$1] = $NF }
        END { count = split(names, name, " ")
              for (i = 1; i <= count; i++) printf "%.0f\n", value["nomad_client_" name[i]] }'
}

# of_alloc COLUMN NAME
of_alloc() {
    get "ncAlloc$1.$(index_of ncAllocName "$2")" 2>/dev/null
}

# of_task COLUMN NAME
of_task() {
    get "ncTask$1.$(index_of ncTaskName "$2")" 2>/dev/null
}

# source_says STATE PATTERN
source_says() {
    local row
    row=$(index_of ncSourceName nomad)
    [[ $(get "ncSourceState.$row") == "$1" && $(get "ncSourceDetail.$row") =~ $2 ]]
}
