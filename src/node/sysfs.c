#include "node/sysfs.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

char *trim_blanks(char *text)
{
    char *end = text + strlen(text);

    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    return text + strspn(text, " \t");
}

bool sysfs_parse_mask(struct cpuset *set, const char *text)
{
    static const char digits[] = "0123456789abcdef";
    unsigned first_bit = 0;

    *set = (struct cpuset){0};
    for (size_t i = strlen(text); i-- > 0;) {
        const char *digit = strchr(digits, text[i]);

        if (text[i] == ',')
            continue;
        if (!digit)
            return false;
        for (unsigned bit = 0; bit < 4; bit++)
            if ((digit - digits) >> bit & 1)
                cpuset_add(set, first_bit + bit);
        first_bit += 4;
    }
    return first_bit > 0;
}

bool sysfs_read_set(const struct sysroot *root, struct cpuset *set, const char *path)
{
    char text[CPUSET_TEXT_SIZE];

    if (file_read(root, text, sizeof text, "%s", path) < 0)
        return false;
    if (text_ends_with(path, "list"))
        return cpuset_parse(set, text) != CPUSET_MALFORMED;
    return sysfs_parse_mask(set, trim_blanks(text));
}

void sysfs_list_numbered(const struct sysroot *root, struct cpuset *set, const char *directory,
                         const char *prefix)
{
    DIR *listing = file_list(root, "%s", directory);

    *set = (struct cpuset){0};
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *rest = text_after(entry->d_name, prefix);
        uint64_t number;

        if (rest && (rest = text_u64(rest, &number)) && !*rest && number < MAX_CPUS)
            cpuset_add(set, (unsigned)number);
    }
    closedir(listing);
}

double sysfs_cpu_number(const struct sysroot *root, unsigned cpu, const char *name)
{
    uint64_t value;

    return file_read_u64(root, &value, SYSFS_CPUS "/cpu%u/%s", cpu, name) ? (double)value : UNKNOWN;
}

double sysfs_cpu_mhz(const struct sysroot *root, unsigned cpu, const char *name)
{
    return plausible_mhz(floor(sysfs_cpu_number(root, cpu, name) / 1000));
}
