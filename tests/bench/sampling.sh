# shellcheck shell=bash
# What a sample costs: the subagent and three other collectors, each once a second, side by side.

WINDOW_SECONDS=2
PEERS=(collectd cgtop netdata)
declare -A PIDS=()

start_collectd() {
    cat >"$WORK/collectd.conf" <<EOF
Hostname "bench"
BaseDir "$WORK"
Interval 1
LoadPlugin cgroups
LoadPlugin unixsock
<Plugin unixsock>
    SocketFile "$WORK/collectd.sock"
    DeleteSocket true
</Plugin>
EOF
    spawn "$WORK/collectd.log" "${IN_VIEW[@]}" collectd -f -C "$WORK/collectd.conf"
}

read_by_collectd() {
    echo LISTVAL | socat - "UNIX-CONNECT:$WORK/collectd.sock" | grep -c cpu-user
}

CGTOP=(systemd-cgtop --batch --raw --depth=9 --iterations)

start_cgtop() {
    spawn /dev/null "${IN_VIEW[@]}" "${CGTOP[@]}" 0 --delay 1
}

read_by_cgtop() {
    "${IN_VIEW[@]}" "${CGTOP[@]}" 1 | grep -c '^[^ ]*[^ ]/'
}

# Only its cgroups plugin runs, with the least history, no alarms and no helper scripts.
start_netdata() {
    local dir=$WORK/netdata
    rm -rf "$dir"
    mkdir -p "$dir"
    touch "$dir/.opt-out-from-anonymous-statistics"
    printf '%s\n' "[global]" "run as user = root" "process scheduling policy = keep" \
        "[db]" "mode = ram" "retention = 60" "update every = 1" \
        "[directories]" {config,cache,lib,log,home,lock}" = $dir" \
        "[web]" "bind to = 127.0.0.1" "[cloud]" "enabled = no" \
        "[health]" "enabled = no" "[ml]" "enabled = no" "[statsd]" "enabled = no" \
        "[plugins]" "cgroups = yes" {proc,diskspace,tc,idlejitter,timex,statsd}" = no" \
        {"netdata monitoring","enable running new plugins",apps,perf,nfacct,slabinfo}" = no" \
        "[plugin:cgroups]" "max cgroups to allow = 100000" \
        "enable by default cgroups matching = !*.service /*/*" \
        "run script to rename cgroups matching = !*" \
        "script to get cgroup network interfaces = /bin/true" >"$dir/netdata.conf"
    spawn "$WORK/netdata.log" "${IN_VIEW[@]}" env DO_NOT_TRACK=1 netdata -D -c "$dir/netdata.conf"
}

read_by_netdata() {
    curl -s --noproxy '*' 'http://127.0.0.1:19999/api/v1/allmetrics?format=json' |
        jq '[.[] | if .context == "services.cpu" then .dimensions[]
            else select(.context | endswith("cgroup.cpu")) end] | length'
}

# has_read PEER COUNT
has_read() {
    [ "$("read_by_$1")" -ge "$2" ]
}

# measure_samples KEY COLLECTOR...: records the milliseconds of CPU that each takes for a pass.
measure_samples() {
    local collector pids=() before after samples round i
    PIDS[ours]=$AGENT_PID
    for collector in "${@:2}"; do
        pids+=("${PIDS[$collector]}")
    done
    for ((round = 0; round < ROUNDS; round++)); do
        samples=$(get ncAgentSamples.0)
        mapfile -t before < <("$TOOLS/cputime" "${pids[@]}")
        sleep $WINDOW_SECONDS
        mapfile -t after < <("$TOOLS/cputime" "${pids[@]}")
        samples=$(($(get ncAgentSamples.0) - samples))
        i=0
        # A collector that falls behind makes fewer passes; only ours is charged for that.
        for collector in "${@:2}"; do
            [[ $collector = ours && $samples -gt 0 && $samples -lt $WINDOW_SECONDS ]] ||
                samples=$WINDOW_SECONDS
            record "$collector/$1" "(${after[i]} - ${before[i]}) / 1000 / $samples"
            i=$((i + 1))
        done
    done
}

# measure_both_states KEY COLLECTOR...: every task running in each second, and then all asleep.
measure_both_states() {
    kill -USR1 "$CROWD_PID"
    sleep "${BUSY_SECONDS:-4}"
    measure_samples "$1/running" "${@:2}"
    record_memory "$1" "$AGENT_PID"
    kill -USR2 "$CROWD_PID"
    sleep 5
    measure_samples "$1/asleep" "${@:2}"
}

bench_shape() {
    local peer state read counts=() able=() worst
    start_crowd "$1" 1000
    start_subagent 1000 -o sampling.interval=1s
    for peer in "${PEERS[@]}"; do
        "start_$peer"
        PIDS[$peer]=$!
    done
    # Netdata takes its time, and shows a cgroup only once it has run.
    kill -USR1 "$CROWD_PID"
    wait_for 90 has_read netdata "$(grep -c '^[^ ]*/' "$WORK/plan")"
    for peer in "${PEERS[@]}"; do
        read=$("read_by_$peer")
        counts+=("$read")
        [ "$read" -lt "$(grep -c '^[^ ]*/' "$WORK/plan")" ] || able+=("$peer")
    done
    measure_both_states "$1" ours "${PEERS[@]}"
    kill -ALRM "$CROWD_PID"
    sleep 2
    measure_samples "$1/resizing" ours "${PEERS[@]}"
    record_memory "$1/resizing" "$AGENT_PID"

    row "1,000 $1" ours "${PEERS[@]}"
    row "cgroups read" "$(($(walk ncAllocCgroup | wc -l) + $(walk ncTaskCpuTime | wc -l)))" "${counts[@]}"
    for state in asleep running resizing; do
        medians "CPU per sample, $state, ms" "$1/$state" ours "${PEERS[@]}"
    done
    for peer in "${PEERS[@]}"; do
        record_memory "$peer/$1" "${PIDS[$peer]}"
    done
    row "private memory, MB" "$(median "$1/memory")" "$(median "collectd/$1/memory")" \
        "$(median "cgtop/$1/memory")" "$(median "netdata/$1/memory")"
    row "at its peak" "$(median "$1/peak")"
    row "after resizing" "$(median "$1/resizing/memory")"
    kill -KILL "${PIDS[netdata]}"
    end "${PIDS[@]}" "$CROWD_PID" 2>/dev/null

    worst=$(for peer in "${able[@]}"; do ratio {ours,"$peer"}/"$1/asleep"; done | sort -g | tail -n 1)
    target "$1 asleep: CPU per sample, over the cheapest of ${able[*]}" "$worst" 0.33
    for state in running resizing; do
        target "$1 $state: CPU per sample, over Netdata's" \
            "$([[ ${able[*]} != *netdata ]] || ratio {ours,netdata}/"$1/$state")" 0.5
    done
    target "$1: private MB with 1,000" "$(median "$1/memory")" 10
}

bench_sampling() {
    local shape
    for shape in ${SHAPES:-services docker nomad pods}; do
        bench_shape "$shape"
    done
}
