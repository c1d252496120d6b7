#include "node/identity.h"

#include <string.h>
#include <sys/utsname.h>

#ifdef HAVE_LIBCPUID
#include <libcpuid.h>
#endif

#include "node/sysfs.h"

#define DMI_PRODUCT "/sys/class/dmi/id/product_name"
#define DMI_VENDOR "/sys/class/dmi/id/sys_vendor"

/* The first text that is found in its file names the hypervisor. */
static const struct {
    const char *path, *text, *hypervisor;
} signs[] = {
    {"/sys/hypervisor/type", "xen", "xen"},
    {"/proc/sysinfo", "Control Program: KVM", "kvm"},
    {"/proc/sysinfo", "Control Program: z/VM", "zvm"},
    {"/proc/sysinfo", "LPAR Name:", "prsm"},
    {DMI_PRODUCT, ".metal", "none"},
    {DMI_PRODUCT, "KVM", "kvm"},
    {DMI_PRODUCT, "VMware", "vmware"},
    {DMI_PRODUCT, "VirtualBox", "virtualbox"},
    {DMI_PRODUCT, "Parallels", "parallels"},
    {DMI_PRODUCT, "BHYVE", "bhyve"},
    {DMI_PRODUCT, "HVM domU", "xen"},
    {DMI_VENDOR, "QEMU", "qemu"},
    {DMI_VENDOR, "Amazon EC2", "kvm"},
    {DMI_PRODUCT, "Virtual Machine", "hyperv"},
};

static const char *hypervisor_from_files(const struct sysroot *root, const struct cpuinfo *info)
{
    char text[16384];

    for (size_t i = 0; i < LENGTH(signs); i++)
        if (file_read(root, text, sizeof text, "%s", signs[i].path) > 0 &&
            strstr(text, signs[i].text))
            return signs[i].hypervisor;
    if (info->hypervisor_flag)
        return "other";
    return info->has_flags ? "none" : "";
}

static void read_arch(char arch[static NAME_SIZE], const struct sysroot *root)
{
    struct utsname system;
    char text[4096];
    char *value = text;

    if (root->live && uname(&system) == 0) {
        value = system.machine;
    } else if (file_read(root, text, sizeof text, "/proc/sys/kernel/arch") <= 0) {
        /* This is where hwloc-gather-topology records uname's answer. */
        file_read(root, text, sizeof text, "/proc/hwloc-nofile-info");
        value = strstr(text, "Architecture: ");
        if (!value)
            return;
        value += strlen("Architecture: ");
        value[strcspn(value, "\n")] = '\0';
    }
    text_printable(arch, NAME_SIZE, value);
}

#ifdef HAVE_LIBCPUID
void identity_from_cpuid(struct node_state *state, struct cpu_raw_data_t *registers, bool live)
{
    static const char *const hypervisors[] = {
        [HYPERVISOR_BHYVE] = "bhyve",   [HYPERVISOR_HYPERV] = "hyperv",
        [HYPERVISOR_KVM] = "kvm",       [HYPERVISOR_PARALLELS] = "parallels",
        [HYPERVISOR_QEMU] = "qemu",     [HYPERVISOR_VIRTUALBOX] = "virtualbox",
        [HYPERVISOR_VMWARE] = "vmware", [HYPERVISOR_XEN] = "xen",
    };
    struct cpu_id_t id;

    cpuid_set_warn_function(NULL);
    if (cpu_identify(registers, &id) != 0)
        return;
    const char *brand = trim_blanks(id.brand_str);
    if (*brand)
        text_printable(state->model, NAME_SIZE, brand);
    text_printable(state->vendor, NAME_SIZE, trim_blanks(id.vendor_str));

    /* The library asks the CPU that it runs on, whatever registers it is given. */
    if (!live || !id.flags[CPU_FEATURE_HYPERVISOR])
        return;
    size_t which = (size_t)cpuid_get_hypervisor(registers, &id);
    if (which < LENGTH(hypervisors) && hypervisors[which])
        text_printable(state->hypervisor, NAME_SIZE, hypervisors[which]);
}
#endif

void identity_read(struct node_state *state, const struct sysroot *root, const struct cpuinfo *info)
{
    memcpy(state->model, info->model, NAME_SIZE);
    memcpy(state->vendor, info->vendor, NAME_SIZE);
    text_printable(state->hypervisor, NAME_SIZE, hypervisor_from_files(root, info));
    read_arch(state->arch, root);
#ifdef HAVE_LIBCPUID
    struct cpu_raw_data_t registers;

    if (root->live && cpuid_get_raw_data(&registers) == 0)
        identity_from_cpuid(state, &registers, true);
#endif
}
