/* Root can read any token and reach any socket, so a check that stayed root would pass them all. */
#include <grp.h>
#include <linux/capability.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/check_parts.h"

#define DROP_IN_LIMIT 65536

static bool drop_in_grants_reading(const struct sysroot *root)
{
    DIR *listing = file_list(root, DROP_IN_DIRECTORY);
    bool granted = false;

    if (!listing)
        return false;
    for (const struct dirent *entry; !granted && (entry = readdir(listing));) {
        char *text = file_slurp(root, DROP_IN_LIMIT, NULL, DROP_IN_DIRECTORY "/%s", entry->d_name);

        granted = text && text_ends_with(entry->d_name, ".conf") &&
                  strstr(text, "\nAmbientCapabilities=CAP_DAC_READ_SEARCH");
        free(text);
    }
    closedir(listing);
    return granted;
}

static bool become(const struct passwd *user, bool may_read_all)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    uid_t uid = user->pw_uid;
    gid_t gid = user->pw_gid;

    if (may_read_all)
        sets[0].effective = sets[0].permitted = 1U << CAP_DAC_READ_SEARCH;
    return prctl(PR_SET_KEEPCAPS, 1L) == 0 && initgroups(user->pw_name, gid) == 0 &&
           setgid(gid) == 0 && setuid(uid) == 0 && syscall(SYS_capset, &header, sets) == 0;
}

/* An operator's own token would hide that the service has none. True if there was any variable. */
static bool forget_nomad_variables(void)
{
    bool found = false;

    for (char **entry = environ; *entry;) {
        if (!text_after(*entry, "NOMAD_") || !strchr(*entry, '=')) {
            entry++;
            continue;
        }
        char *name = mem_strdup(*entry);

        name[strcspn(name, "=")] = '\0';
        unsetenv(name);
        free(name);
        found = true;
        entry = environ;
    }
    return found;
}

static void note_names(struct check *check)
{
    const struct passwd *user = getpwuid(geteuid());
    const struct group *group = getgrgid(getegid());

    text_format(check->user, sizeof check->user, "%u", geteuid());
    text_format(check->group, sizeof check->group, "%u", getegid());
    if (user)
        text_printable(check->user, sizeof check->user, user->pw_name);
    if (group)
        text_printable(check->group, sizeof check->group, group->gr_name);
}

bool check_take_identity(struct check *check)
{
    const char *named = check->options->user;
    const struct passwd *user = getpwnam(named ? named : SERVICE_USER);
    bool is_other = user && user->pw_uid != geteuid();
    bool switches = is_other && geteuid() == 0;
    bool may_read_all = switches && drop_in_grants_reading(check->root);

    if (named && (!user || (is_other && !switches))) {
        log_error("--user %s: %s", named, user ? "only root can do that" : "no such user");
        return false;
    }
    if (switches && !become(user, may_read_all)) {
        log_error("can't become the user %s: %m; --user root checks as root", user->pw_name);
        return false;
    }
    note_names(check);
    if (is_other && !switches) {
        check_report(check, VERDICT_WARNING, "user", "checking as %s, but the service runs as %s",
                     check->user, SERVICE_USER);
        check_fix("run the check with sudo");
        return true;
    }
    bool had_variables = switches && forget_nomad_variables();

    check_report(check, VERDICT_OK, "user", "checking as %s%s%s", check->user,
                 may_read_all ? ", with the drop-in's CAP_DAC_READ_SEARCH" : "",
                 had_variables ? ", without this shell's NOMAD_*" : "");
    return true;
}
