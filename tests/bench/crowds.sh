# shellcheck shell=bash
# The workloads, and a view of the machine in which theirs are the only cgroups.

CGROUP_ROOTS=()

# Sets IN_VIEW, the command that runs a program there. Its mounts are private.
open_view() {
    local mount
    CGROUP_ROOTS=("${CGROUP_MOUNTS[@]/%//$CGROUP_TOP}")
    mkdir -p "$SYSROOT/var" "$WORK/empty"
    spawn "$WORK/view.log" unshare --mount --propagation private sleep infinity
    wait_for 10 prints sleep cat "/proc/$!/comm" || give_up "can make a mount namespace"
    IN_VIEW=(nsenter --mount --target $!)
    while read -r mount; do
        if [ -d "$mount/$CGROUP_TOP" ]; then
            # A new v1 cpuset then has its parent's CPUs.
            [ ! -f "$mount/cpuset.mems" ] || echo 1 >"$mount/$CGROUP_TOP/cgroup.clone_children"
            "${IN_VIEW[@]}" mount --no-mtab --bind "$mount/$CGROUP_TOP" "$mount"
        else
            "${IN_VIEW[@]}" mount --no-mtab --bind "$WORK/empty" "$mount"
        fi
    done < <(awk '$3 ~ /^cgroup2?$/ && $2 ~ "^/sys/fs/cgroup" { print $2 }' /proc/self/mounts)
    "${IN_VIEW[@]}" mount --no-mtab --bind "$SYSROOT/var" /var
    [ ${#CGROUP_ROOTS[@]} != 1 ] || echo +cpu +cpuset +memory >"${CGROUP_ROOTS[0]}/cgroup.subtree_control"
}

# plan SHAPE FIRST LAST: the lines for crowd, with the files that name the workloads in $WORK/names.
# Each allocation is a job of its own. "mixed" takes the other shapes in turn.
plan() {
    awk -v shape="$1" -v first="$2" -v last="$3" -v hierarchies=${#CGROUP_ROOTS[@]} \
        -v names="$WORK/names" '
        function hex(digits, text) {
            while (digits--) text = text sprintf("%x", int(rand() * 16))
            return text
        }
        function uuid() { return hex(8) "-" hex(4) "-" hex(4) "-" hex(4) "-" hex(12) }
        function home(path) { if (!homes[path]++) print path, 0, 0, 0 }
        function service(n) {
            home("system.slice")
            print "system.slice/worker-" n ".service", 0, 0, 1
        }
        function docker(n, id) {
            home("docker")
            print "docker/" (id = hex(64)), 500, 256, 1
            print "lib/docker/containers/" id, "shop-worker-" n >names
        }
        function passing() {
            home("passing")
            print "passing/" hex(64), 500, 256, 1
        }
        function nomad(id, top, end) {
            home(top = hierarchies == 1 ? "nomad.slice" : "nomad")
            end = hierarchies == 1 ? ".scope" : ""
            print top "/" (id = uuid()) ".server" end, 500, 256, 1
            print top "/" id ".sidecar" end, 100, 64, 1
        }
        function container(path, name, task, millicores, mib, id) {
            print path "/" (id = hex(64)), millicores, mib, 1
            print "log/containers/" name "_shop_" task "-" id ".log" >names
        }
        function pod(n, id, path, name) {
            home("kubepods")
            print (path = "kubepods/pod" (id = uuid())), 600, 320, 0
            print "log/pods/shop_" (name = "worker" n "-7d9f8b6c5d-x2k4q") "_" id >names
            container(path, name, "server", 500, 256)
            container(path, name, "sidecar", 100, 64)
        }
        BEGIN {
            srand(first)
            printf "" >names
            split("services docker nomad pods", shapes)
            for (n = first; n <= last; n++) {
                each = shape == "mixed" ? shapes[n % 4 + 1] : shape
                if (each == "services") service(n)
                if (each == "docker") docker(n)
                if (each == "passing") passing()
                if (each == "nomad") nomad()
                if (each == "pods") pod(n)
            }
        }'
}

# run_crowd KEEP PLAN: its id is in $!.
run_crowd() {
    "$TOOLS/crowd" "$1" "${CGROUP_ROOTS[@]}" <"$2" >"$2.log" 2>&1 &
    defer stop $!
}

crowd_is_settled() {
    [ -s "$WORK/plan.log" ]
}

# start_crowd SHAPE COUNT: sets CROWD_PID.
start_crowd() {
    plan "$1" 1 "$2" >"$WORK/plan"
    rm -rf "$SYSROOT"/var/{lib,log} "$WORK/plan.log"
    cut -d' ' -f1 "$WORK/names" | (cd "$SYSROOT/var" && xargs -r mkdir -p)
    awk -v var="$SYSROOT/var" '$2 { file = var "/" $1 "/config.v2.json"
        printf "{\"Name\":\"/%s\",\"Config\":{\"Labels\":{}}}\n", $2 >file; close(file) }' "$WORK/names"
    run_crowd 0 "$WORK/plan"
    export CROWD_PID=$!
    wait_for 600 crowd_is_settled
    grep -q ^ready "$WORK/plan.log" || give_up "$2 $1 start" "$(<"$WORK/plan.log")"
}

# end PID...: however long it takes.
end() {
    kill "$@"
    wait "$@" 2>/dev/null
}

# spawn_subagent [OPTION...]: sets AGENT_PID.
spawn_subagent() {
    spawn "$WORK/agent.log" "${IN_VIEW[@]}" "$AGENT" -c /dev/null -x "$SOCKET" "$@"
    export AGENT_PID=$!
}

# start_subagent COUNT [OPTION...]: and wait until it has rates for that many allocations.
start_subagent() {
    spawn_subagent "${@:2}"
    wait_for 60 prints "$1" get ncAgentAllocs.0 ||
        give_up "$1 allocations are served" "$(tail "$WORK/agent.log")"
    await_samples 1
}
