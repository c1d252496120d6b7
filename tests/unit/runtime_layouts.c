/* Every runtime's cgroup layouts in one tree, and what the schedulers among them reserve. */
#include <string.h>

#include "../lib/layouts.h"
#include "base/kind.h"

#define BURSTABLE "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod"
#define MISMATCHED(uid, id)                                                                        \
    "/system.slice/containerd.service/kubepods-burstable-pod" uid ".slice:cri-containerd:" id
#define STATIC_UID "0123456789abcdef0123456789abcdef"
#define QEMU "/usr/bin/qemu-system-x86_64|-m|size=2097152k|-smp|2,sockets=2|-name|"

/* Each has used one second, in its cgroup and in the one inside, which may be a task. */
static const struct workload {
    enum kind kind;
    const char *name, *job, *cgroup, *inside, *task;
    const char *command; /* of its process */
} workloads[] = {
    {KIND_KUBERNETES, "shop/web-7d4b9c8f6d-x2x9z", "shop/web", "/kubepods/burstable/pod" UID("01"),
     ID("01"), "app", NULL},
    {KIND_KUBERNETES, "shop/db-0", "shop/db", "/kubepods/pod" UID("02"), "crio-" ID("02"), "app",
     NULL},
    {KIND_KUBERNETES, "ops/log-zt7hs", "ops/log", BURSTABLE SLICE_UID("03") ".slice",
     "cri-containerd-" ID("03") ".scope", "app", NULL},
    {KIND_KUBERNETES, "ops/dns", NULL, "/kubepods.slice/kubepods-pod" SLICE_UID("04") ".slice",
     "crio-" ID("04") ".scope/container", "app", NULL},
    {KIND_KUBERNETES, "kube-system/etcd-node1", "kube-system/etcd", BURSTABLE STATIC_UID ".slice",
     "docker-" ID("05") ".scope", "app", NULL},
    {KIND_KUBERNETES, "ops/odd", NULL, MISMATCHED(SLICE_UID("06"), ID("06")), NULL, "app", NULL},
    {KIND_KUBERNETES, "ops/spare", NULL, "/kubelet/kubepods/besteffort/pod" UID("07"),
     "crio-conmon-" ID("07"), NULL, NULL},
    {KIND_KUBERNETES, "ops/kind", NULL,
     "/kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-pod" SLICE_UID("08") ".slice", NULL,
     NULL, NULL},
    {KIND_DOCKER, "plain", NULL, "/docker/" ID("11"), NULL, NULL, NULL},
    {KIND_DOCKER, "kind-node", NULL, "/system.slice/docker-" ID("12") ".scope",
     "kubelet/kubepods/pod" UID("12"), NULL, NULL},
    {KIND_DOCKER, "nested", NULL, "/any/parent/" ID("13"), "docker/" ID("14"), NULL, NULL},
    {KIND_PODMAN, "runc", NULL, "/libpod_parent/libpod-" ID("21"), NULL, NULL, NULL},
    {KIND_PODMAN, "crun", NULL, "/machine.slice/libpod-" ID("22") ".scope", "container", NULL,
     NULL},
    {KIND_PODMAN, "split", NULL, "/system.slice/quad.service/libpod-payload-" ID("23"), NULL, NULL,
     NULL},
    {KIND_PODMAN, "store", NULL, "/machine.slice/machine-libpod_pod_" ID("31") ".slice",
     "libpod-" ID("24") ".scope/container", "till", NULL},
    {KIND_PODMAN, "depot", NULL, "/libpod_parent/" ID("32"), "libpod-" ID("25"), "lift", NULL},
    {KIND_SLURM, "job_42", NULL, "/slurm/uid_1000/job_42", "step_batch/task_0", "step_batch", NULL},
    {KIND_SLURM, "job_43", NULL, "/slurm_n1/uid_1000/job_43", "step_0", "step_0", NULL},
    {KIND_SLURM, "job_44", NULL, "/system.slice/n1_slurmstepd.scope/job_44", "step_0/user/task_0",
     "step_0", NULL},
    {KIND_SLURM, "job_3385", NULL, "/system.slice/slurmstepd.scope/sEKNKTV3WPV500", "step_0/slurm",
     "step_0", "slurmstepd: [3385.0]"},
    {KIND_MESOS, UID("41"), NULL, "/mesos/" UID("41"), "leaf", NULL, NULL},
    {KIND_MESOS, UID("42"), NULL, "/mesos/" UID("42"), "mesos/" UID("43"), UID("43"), NULL},
    {KIND_LIBVIRT, "vm_1", NULL, "/machine.slice/machine-qemu\\x2d1\\x2dvm1.scope",
     "libvirt/emulator", NULL, QEMU "guest=vm_1,debug-threads=on"},
    {KIND_LIBVIRT, "vm1", NULL, "/machine.slice/machine-a.slice/machine-qemu\\x2d2\\x2dvm1.scope",
     "vcpu0", NULL, QEMU "guest=vm1"},
    {KIND_LIBVIRT, "2-tier", NULL, "/machine/qemu-3-2-tier.libvirt-qemu", NULL, NULL, NULL},
    {KIND_LIBVIRT, "my-ct", NULL, "/machine.slice/machine-lxc\\x2d77\\x2dmy\\x2dct.scope", NULL,
     NULL, NULL},
    {KIND_PROXMOX, "mail", NULL, "/qemu.slice/100.scope", NULL, NULL, "/usr/bin/kvm|-name|mail"},
    {KIND_PROXMOX, "wiki", NULL, "/lxc/101", "ns/system.slice/cron.service", NULL, NULL},
    {KIND_LXC, "project_a-long-name", NULL, "/lxc.payload.project_a-long-name",
     "system.slice/cron.service", NULL, NULL},
    {KIND_LXC, "old", NULL, "/lxc/old", NULL, NULL, NULL},
    {KIND_LXC, "three", NULL, "/lxc.payload/three", NULL, NULL, NULL},
    {KIND_NSPAWN, "demo", NULL, "/machine.slice/systemd-nspawn@demo.service",
     "payload/system.slice/cron.service", NULL, NULL},
    {KIND_NSPAWN, "a-b", NULL, "/machine.slice/machine-a\\x2db.scope", "payload", NULL, NULL},
    {KIND_NSPAWN, "bare", NULL, "/machine.slice/bare.scope", "supervisor", NULL, NULL},
    {KIND_SYSTEMD, "cpu.service", NULL, "/system.slice/_cpu.service", NULL, NULL, NULL},
    {KIND_SYSTEMD, "my-web@x-y-z.service", "my-web@.service",
     "/system.slice/system-my\\x2dweb.slice/my-web@x\\x2dy-z.service", NULL, NULL, NULL},
    {KIND_SYSTEMD, "lim.service", NULL, "/a.slice/a-b.slice/lim.service", "x.slice/inner.service",
     NULL, NULL},
    {KIND_NOMAD, "51515151-411", NULL, "/nomad.slice/share.slice/" UID("51") ".app.scope", NULL,
     "app", NULL},
};

static const char *const no_workloads[] = {
    "/init.scope",
    "/system.slice/boot.mount",
    "/system.slice/quad.service/runtime",
    "/system.slice/slurmstepd.scope/system",
    "/user.slice/user-1000.slice/session-1.scope",
    USER_MANAGER "/app.slice/pipewire.service",
    "/libpod_parent/conmon",
    "/machine.slice/libpod-conmon-" ID("22") ".scope",
    "/machine.slice/nerdctl-" ID("61") ".scope",
    "/docker/buildkit",
    "/mesos/agent",
    "/lxc.monitor.old",
    "/lxc.monitor/101",
    "/lxc.pivot",
    "/batch/job_7",
    "/other/pod" UID("62"),
};

static void put_pod_logs(struct tree *tree, const char *pod, const char *uid, const char *id)
{
    int slash = (int)strcspn(pod, "/");

    scratch_mkdir(tree->scratch, fmt("/var/log/pods/%.*s_%s_%s", slash, pod, pod + slash + 1, uid));
    scratch_write(tree->scratch,
                  fmt("/var/log/containers/%s_%.*s_app-%s.log", pod + slash + 1, slash, pod, id),
                  "\n");
}

static void put_names(struct tree *tree)
{
    static const char *const pods[][2] = {
        {UID("01"), ID("01")},  {UID("02"), ID("02")}, {UID("03"), ID("03")}, {UID("04"), ID("04")},
        {STATIC_UID, ID("05")}, {UID("06"), ID("06")}, {UID("07"), ID("07")}, {UID("08"), ID("08")},
    };

    for (size_t i = 0; i < LENGTH(pods); i++)
        put_pod_logs(tree, workloads[i].name, pods[i][0], pods[i][1]);
    scratch_write(tree->scratch, "/proc/sys/kernel/hostname", "node1\n");
    layout_docker(tree, "/var/lib/docker", ID("11"), "plain");
    layout_docker(tree, "/var/lib/docker", ID("12"), "kind-node");
    layout_docker(tree, "/var/lib/docker", ID("13"), "nested");
    scratch_write(tree->scratch, "/store/db.sql", "{\"id\":\"" ID("31") "\",\"name\":\"store\"}");
    scratch_write(tree->scratch, "/store/libpod/bolt_state.db",
                  "%65500s{\"id\":\"" ID("32") "\",\"name\":\"depot\"}", "");
    scratch_write(tree->scratch, "/var/lib/lxc/101/config",
                  "lxc.arch = amd64\nlxc.uts.name = wiki\n");
}

static void put_workload(struct tree *tree, const struct workload *workload, int pid)
{
    char path[PATH_MAX], id[NAME_SIZE];

    text_format(path, sizeof path, "%s%s%s", workload->cgroup, workload->inside ? "/" : "",
                workload->inside ? workload->inside : "");
    layout_path(tree, path);
    tree_put(tree, workload->cgroup, .cpu_us = 1000000);
    tree_put(tree, path, .cpu_us = 1000000, .procs = fmt("%d\n", pid));
    if (workload->command)
        layout_process(tree, pid, 1, 0, path, workload->command);
    if (workload->kind == KIND_PODMAN) {
        text_format(id, sizeof id, "%.64s", strrchr(path, '-') + 1);
        layout_conmon(tree, path, pid, 0, id, workload->task ? workload->task : workload->name);
    }
}

static void each_workload_appears_once_under_its_name(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        count_t root_us = LENGTH(workloads) * 1000000, sum_us = 0;

        tree_begin(tree, layout, 4, 2000);
        tree_put(tree, "/", .cpu_us = root_us);
        put_names(tree);
        for (size_t i = 0; i < LENGTH(no_workloads); i++)
            layout_path(tree, no_workloads[i]);
        for (size_t i = 0; i < LENGTH(workloads); i++)
            put_workload(tree, &workloads[i], 100 + 2 * (int)i);
        tree_sample(tree, 1);

        for (const struct workload *each = workloads; each < workloads + LENGTH(workloads);
             each++) {
            const struct workload_row *row = tree_row(tree, TABLE_ALLOC, each->name);

            assert_int_equal(row->kind, each->kind);
            assert_string_equal(layout_job(tree, each->name), each->job ? each->job : each->name);
            assert_int_equal(row->parts, each->task != NULL);
            if (each->task)
                tree_row(tree, TABLE_TASK, fmt("%s/%s", each->name, each->task));
            sum_us += row->usage.cpu_time_us;
        }
        assert_int_equal(tree_count(tree, TABLE_ALLOC), LENGTH(workloads));
        assert_int_equal(sum_us, root_us);
        assert_int_equal(tree_count(tree, TABLE_NAMESPACE), 3);
        assert_source(tree, SOURCE_DOCKER, SOURCE_OK, "/var/lib/docker");
        assert_source(tree, SOURCE_PODMAN, SOURCE_OK, "conmon");
        assert_source(tree, SOURCE_KUBERNETES, SOURCE_OK, "/var/log/pods");
    }
}

static void assert_reserves(const struct tree *tree, const char *name, gauge_t millicores,
                            gauge_t memory_mib, gauge_t disk_mib)
{
    const struct workload_row *row = tree_row(tree, TABLE_ALLOC, name);

    assert_int_equal(row->usage.cpu_reserved_millicores, millicores);
    assert_int_equal(row->usage.mem_reserved_mib, memory_mib);
    assert_int_equal(row->disk_reserved_mib, disk_mib);
}

static void schedulers_reserve_and_engines_do_not(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        bool v2 = layout == LAYOUT_V2;

        tree_begin(tree, layout, 4, 2000);
        put_names(tree);
        tree_put(tree, "/kubepods/burstable/pod" UID("02"), .shares = 512, .weight = 20,
                 .limit_mib = 64);
        tree_put(tree, "/kubepods/besteffort/pod" UID("07"), .shares = 2, .weight = 1);
        tree_put(tree, "/mesos/m", .shares = 1126, .weight = 110, .limit_mib = 160);
        tree_put(tree, "/slurm/uid_1/job_1", .cpus = "0-3", .limit_mib = 512);
        tree_put(tree, "/slurm/uid_1/job_2", .only = "cpu cpuacct memory");
        tree_put(tree, "/docker/" ID("11"), .shares = 512, .weight = 20, .limit_mib = 64);
        tree_put(tree, "/lxc.payload.c", .shares = 512, .weight = 20, .limit_mib = 64);
        tree_sample(tree, 1);

        /* Weight 20 is 501 to 526 shares. */
        assert_reserves(tree, "shop/db-0", v2 ? 501 : 500, GAUGE_ABSENT, GAUGE_ABSENT);
        assert_reserves(tree, "ops/spare", 0, GAUGE_ABSENT, GAUGE_ABSENT);
        assert_reserves(tree, "m", 1100, 160, GAUGE_ABSENT);
        assert_reserves(tree, "job_1", 4000, 512, 0);
        assert_reserves(tree, "job_2", GAUGE_ABSENT, GAUGE_ABSENT, 0);
        assert_reserves(tree, "plain", 0, 0, 0);
        assert_reserves(tree, "c", 0, 0, 0);
    }
}

static void mismatched_drivers_count_the_containers_not_the_empty_slice(void **state)
{
    struct tree *tree = *state;

    EACH_LAYOUT (layout) {
        tree_begin(tree, layout, 4, 2000);
        put_names(tree);
        tree_put(tree, BURSTABLE SLICE_UID("06") ".slice", .shares = 512, .weight = 20);
        tree_put(tree, "/system.slice/containerd.service", .cpu_us = 4000);
        tree_put(tree, MISMATCHED(SLICE_UID("06"), ID("06")), .cpu_us = 1000);
        tree_put(tree, MISMATCHED(SLICE_UID("06"), ID("09")), .cpu_us = 2000);
        tree_sample(tree, 1);

        const struct usage *usage = &tree_row(tree, TABLE_ALLOC, "ops/odd")->usage;
        assert_int_equal(tree_count(tree, TABLE_ALLOC), 1);
        assert_int_equal(usage->cpu_time_us, 3000);
        assert_near(usage->cpu_reserved_millicores, 500, 1);
    }
}

static void a_vm_reserves_once_it_has_its_process(void **state)
{
    static const char scope[] = "/machine.slice/machine-qemu\\x2d1\\x2dvm1.scope";
    struct tree *tree = *state;

    tree_begin(tree, LAYOUT_V2, 4, 2000);
    layout_path(tree, scope);
    tree_sample(tree, 1);
    assert_reserves(tree, "vm1", GAUGE_ABSENT, GAUGE_ABSENT, 0);
    uint32_t index = tree_row(tree, TABLE_ALLOC, "vm1")->index.first;

    layout_process(tree, 10, 1, 0, scope, "/usr/bin/swtpm|socket");
    layout_process(tree, 11, 1, 64055, scope, QEMU "guest=vm_1");
    tree_put(tree, scope, .procs = "9\n10\n11\n");
    tree_sample(tree, 5);
    assert_reserves(tree, "vm_1", 2000, 2048, 0);
    assert_int_equal(tree_row(tree, TABLE_ALLOC, "vm_1")->index.first, index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(each_workload_appears_once_under_its_name),
        tree_test(schedulers_reserve_and_engines_do_not),
        tree_test(mismatched_drivers_count_the_containers_not_the_empty_slice),
        tree_test(a_vm_reserves_once_it_has_its_process),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
