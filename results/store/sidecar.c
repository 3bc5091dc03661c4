#include "results/store/sidecar.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX ".cubench-"
#define CLAIM ".claim"
#define PART ".part"

// The output's own name may leave no room for more.
static char *path_beside(const char *output, const char *suffix)
{
    g_autofree char *folder = g_path_get_dirname(output);
    g_autofree char *name = g_path_get_basename(output);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
    return g_strconcat(folder, "/" PREFIX, hash, suffix, NULL);
}

char *sidecar_claim_path(const char *output)
{
    return path_beside(output, CLAIM);
}

char *sidecar_part_path(const char *output)
{
    return path_beside(output, PART);
}

// It may have been removed, and even made anew, between being opened and being locked.
static bool is_at(int file, const char *path)
{
    struct stat opened;
    struct stat named;
    return fstat(file, &opened) == 0 && lstat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

static bool names_another_machine(int claim)
{
    char name[HOST_NAME_MAX + 1] = "";
    return read(claim, name, sizeof name - 1) > 0 && !g_str_equal(name, g_get_host_name());
}

static void remove_abandoned(const char *path, bool insist)
{
    const int file = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    const int refusal = flock(file, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    const bool abandoned =
        insist ? refusal != EWOULDBLOCK : !refusal && !(g_str_has_suffix(path, CLAIM) && names_another_machine(file));
    if (abandoned && is_at(file, path))
        unlink(path);
    close(file);
}

int sidecar_create(const char *path, mode_t mode, bool insist)
{
    for (;;) {
        remove_abandoned(path, insist);
        const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file < 0)
            return -1;
        flock(file, LOCK_EX);
        if (is_at(file, path))
            return file;
        close(file);
    }
}

int sidecar_claim(const char *path, bool insist)
{
    const int file = sidecar_create(path, DEFFILEMODE, insist);
    if (file < 0 || write(file, g_get_host_name(), strlen(g_get_host_name())) >= 0)
        return file;
    const int cause = errno;
    unlink(path);
    close(file);
    errno = cause;
    return -1;
}

void sidecar_sweep(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, PREFIX))
            continue;
        const int stem = (int)(strlen(PREFIX) + strcspn(name + strlen(PREFIX), "."));
        g_autofree char *claim = g_strdup_printf("%s/%.*s" CLAIM, folder, stem, name);
        g_autofree char *part = g_strdup_printf("%s/%.*s" PART, folder, stem, name);
        remove_abandoned(claim, false);
        if (access(claim, F_OK) != 0)
            remove_abandoned(part, false);
    }
}
