#include "results/temporary.h"

#include "results/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "cubench-temporary-"

bool path_is_plain(const char *path)
{
    return !path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./+-")];
}

const char *temporary_root(void)
{
    const char *root = g_get_tmp_dir();
    return g_path_is_absolute(root) && path_is_plain(root) ? root : "/tmp";
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void folder_remove(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void temporary_sweep(void)
{
    g_autoptr(GDir) root = g_dir_open(temporary_root(), 0, NULL);
    for (const char *name; root && (name = g_dir_read_name(root));) {
        if (!g_pattern_match_simple(FOLDER_PREFIX "??????", name))
            continue;
        g_autofree char *path = g_build_filename(temporary_root(), name, NULL);
        const int folder = open_folder(path);
        if (folder < 0)
            continue;
        // A run's folder is private, which tells it from one that a person gave the same kind of name.
        struct stat status;
        if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & 077) &&
            flock(folder, LOCK_EX | LOCK_NB) == 0)
            folder_remove(path);
        close(folder);
    }
}

Temporary *temporary_new(GError **error)
{
    temporary_sweep();
    // Another run may sweep the folder away before it is locked.
    for (int attempt = 0; attempt < 8; attempt++) {
        g_autofree char *path = g_build_filename(temporary_root(), FOLDER_PREFIX "XXXXXX", NULL);
        if (!g_mkdtemp(path))
            break;
        const int lock = open_folder(path);
        if (lock < 0)
            continue;
        flock(lock, LOCK_EX);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_memdup2(&(Temporary){g_steal_pointer(&path), lock}, sizeof(Temporary));
        close(lock);
    }
    fail_with(error, EXIT_MACHINE,
              "cannot make a temporary folder in '%s': %s; set TMPDIR to a writable folder that has room",
              temporary_root(), g_strerror(errno));
    return NULL;
}

void temporary_free(Temporary *temporary)
{
    folder_remove(temporary->path);
    close(temporary->lock);
    g_free(temporary->path);
    g_free(temporary);
}
