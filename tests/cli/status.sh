#!/bin/bash
# "status" over real cgroups: to a pipe, as JSON, and in a real terminal.
# shellcheck source=tests/lib/harness.sh
. "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=tests/lib/cgroups.sh
. "$TOP/tests/lib/cgroups.sh"
need jq tmux

mkdir "$WORK/empty"
"$AGENT" status -c /dev/null --sysroot "$WORK/empty" -o sampling.interval=100ms >"$WORK/out" 2>&1
is "a machine with no files still has a status" $? 0
like "and no allocations" "$(<"$WORK/out")" "No allocations"
"$AGENT" status -c /dev/null --sysroot "$WORK/empty" -o sampling.interval=100ms >/dev/full 2>"$WORK/err"
is "a full disk is a failure" $? 1
like "that names its cause" "$(<"$WORK/err")" "No space left"

need_cgroups
long='an-idle-service-with-a-name-that-no-narrow-terminal-has-room-for.service'
cgroup_create system.slice/busy.service
cgroup_quota system.slice/busy.service 100
cgroup_spin system.slice/busy.service
for name in "$long" $'a"\033[31m.service'; do
    cgroup_create "system.slice/$name"
    cgroup_run "system.slice/$name" sleep 600
done
wait_for 10 grep -q . "$(cgroup_dir cpu system.slice/$'a"\033[31m.service')/cgroup.procs"
status=("$AGENT" status -c /dev/null --sysroot "$SYSROOT" -o node.total-mhz=5000)

text=$(LC_ALL=C.UTF-8 "${status[@]}")
like "the node's compute is shown" "$text" "5000 MHz in total \(configured\)"
is "each resource has two bars" "$(grep -cE '(allocated|used) +[#.]{40} ' <<<"$text")" 6
like "the busiest allocation is first, with its limit and throttling" \
    "$(grep -A1 ^NAME <<<"$text" | tail -n 1)" '^busy.service +systemd +0\.[0-9]+ +0\.10 +[0-9]+%'
like "a pipe gets whole names" "$text" "$long"
is "and only printable ASCII, whatever the names" "$(grep -c '[^ -~]' <<<"$text")" 0

before=$(cgroup_cpu_us system.slice/busy.service)
"${status[@]}" --json >"$WORK/json"
after=$(cgroup_cpu_us system.slice/busy.service)
busy() {
    jq -r '.ncAllocCpuTable[] | select(.ncAllocCpuName == "busy.service") | '"$1" "$WORK/json"
}
between "JSON has the kernel's CPU time" "$(busy .ncAllocCpuTime)" "$before" "$after"
between "and a rate within the quota" "$(busy .ncAllocCpuMillicores)" 1 150
is "a ratio to no reservation is absent" "$(busy 'has("ncAllocCpuOfReservedPercent")')" false
is "every key is a name in the MIB" "$(jq -r '[.. | objects | keys[]] | unique[]' "$WORK/json" |
    grep -vxFf <(cut -d' ' -f1 "$TOP/tests/data/mib.txt"))" ""
is "--watch --json writes a line for each sample" \
    "$("${status[@]}" --watch --json -o sampling.interval=100ms 2>/dev/null | head -n 3 |
        jq -sc 'map(.ncAgentSamples)')" "[2,3,4]"

terminal() {
    LC_ALL=C.UTF-8 tmux -f /dev/null -S "$WORK/tmux" "$@"
}
# shows SESSION REGEX
shows() {
    terminal capture-pane -p -t "$1" | grep -qE "$2"
}
colours() {
    terminal capture-pane -ep -t "$1" | grep -c $'\033\\['
}
defer terminal kill-server
terminal new -d -s colour -x 130 -y 30 env -u NO_COLOR "${status[@]}" --watch -o sampling.interval=60s
terminal new -d -s plain -x 80 -y 30 env NO_COLOR=1 "${status[@]}" --watch -o sampling.interval=200ms

eventually "a wide terminal gets every column" 20 shows colour '^NAME +KIND .* MEM-LIMIT$'
between "and colour" "$(colours colour)" 1 30
terminal resize-window -t colour -x 44 -y 30
eventually "a resized one is drawn again at once" 20 shows colour '^NAME +CPUS +LIMIT +THROTTLED$'
check "with long names cut in the middle" shows colour '^an-idle.*….*service '

eventually "an ordinary terminal shows the allocations" 20 shows plain '^busy.service '
is "NO_COLOR is honoured" "$(colours plain)" 0
cgroup_create system.slice/late.service
cgroup_run system.slice/late.service sleep 600
eventually "--watch shows a new allocation" 20 shows plain '^late.service '
is "in place" "$(terminal capture-pane -p -S - -t plain | grep -c ^NAME)" 1
finish
