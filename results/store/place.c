#include "results/store/place.h"

#include "results/error.h"
#include "results/store/sidecar.h"
#include "results/store/store.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUNS_FOLDER "runs"
#define SUFFIX ".h5"

// Leaves room, within the 255 bytes of a file's name, for the time and a number.
enum { LONGEST_STEM_BYTES = 160 };

static char *follow_links(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
}

bool place_is_same(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    struct stat a_status, b_status;
    if (stat(a, &a_status) == 0 && stat(b, &b_status) == 0)
        return a_status.st_dev == b_status.st_dev && a_status.st_ino == b_status.st_ino;
    g_autofree char *a_path = g_canonicalize_filename(a, NULL);
    g_autofree char *b_path = g_canonicalize_filename(b, NULL);
    return g_str_equal(a_path, b_path);
}

// A rename would put a file in the place of a device such as /dev/null.
static bool check_replaceable(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return true;
    return fail_with(error, EXIT_BAD_INPUT, "cannot write results to '%s', which is %s; give a file's name", path,
                     S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
}

static bool refuse_unwritable(const char *path, int cause, GError **error)
{
    return fail_with(error, EXIT_MACHINE, "cannot write '%s': %s; choose with -o a writable folder that has room", path,
                     g_strerror(cause));
}

static bool refuse_busy(const char *path, GError **error)
{
    return fail_with(error, EXIT_BAD_INPUT,
                     "another cubench is writing '%s'; wait for it, or choose another name. If it was killed on "
                     "another machine, pass --force",
                     path);
}

static bool write_all(int file, GBytes *contents)
{
    size_t left = 0;
    for (const char *data = g_bytes_get_data(contents, &left); left;) {
        const ssize_t written = write(file, data, left);
        if (written < 0)
            return false;
        data += written;
        left -= (size_t)written;
    }
    return true;
}

// g_file_set_contents() would leave, if it were killed, a file that nothing can tell from one in use.
bool place_write(const char *path, GBytes *contents, GError **error)
{
    if (!check_replaceable(path, error))
        return false;
    g_autofree char *target = follow_links(path);
    g_autofree char *part = sidecar_part_path(target);
    struct stat status;
    const int file =
        sidecar_create(part, stat(target, &status) == 0 ? status.st_mode & ACCESSPERMS : DEFFILEMODE, true);
    if (file < 0)
        return errno == EEXIST ? refuse_busy(path, error) : refuse_unwritable(path, errno, error);
    const int cause = write_all(file, contents) && fsync(file) == 0 && rename(part, target) == 0 ? 0 : errno;
    if (cause)
        unlink(part);
    close(file);
    return !cause || refuse_unwritable(path, cause, error);
}

void store_unclaim(Claim *claim)
{
    if (claim->lock >= 0) {
        unlink(claim->marker);
        close(claim->lock);
    }
    g_free(claim->path);
    g_free(claim->marker);
    g_free(claim->part);
    g_free(claim);
}

// Sets `*cause` to errno if it fails: EBUSY if the name is claimed, and EEXIST if it is a file's.
static Claim *try_claim(const char *path, bool force, int *cause)
{
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    sidecar_sweep(folder);
    g_autoptr(Claim) claim = g_new(Claim, 1);
    *claim = (Claim){.path = g_strdup(path), .marker = sidecar_claim_path(target), .part = sidecar_part_path(target)};
    claim->lock = sidecar_claim(claim->marker, force);
    struct stat status;
    if (claim->lock < 0)
        *cause = errno == EEXIST ? EBUSY : errno;
    else if (lstat(path, &status) != 0)
        *cause = errno == ENOENT && *path ? 0 : errno;
    else
        *cause = !force ? EEXIST : access(path, W_OK) == 0 ? 0 : errno;
    return *cause ? NULL : g_steal_pointer(&claim);
}

static Claim *claim_requested(const char *path, bool force, GError **error)
{
    int cause = 0;
    Claim *claim = check_replaceable(path, error) ? try_claim(path, force, &cause) : NULL;
    if (cause == EBUSY)
        refuse_busy(path, error);
    else if (cause == EEXIST)
        fail_with(error, EXIT_BAD_INPUT, "'%s' exists; choose another name, or replace it with --force", path);
    else if (cause == ENOENT || cause == ENOTDIR || cause == ENAMETOOLONG)
        fail_with(error, EXIT_BAD_INPUT, "cannot create '%s': %s; name a file in a folder that exists", path,
                  g_strerror(cause));
    else if (cause)
        refuse_unwritable(path, cause, error);
    return claim;
}

static char *plain_stem(const char *suite_name)
{
    g_autofree char *name = g_utf8_make_valid(suite_name, -1);
    GString *stem = g_string_new(NULL);
    for (const char *at = name; *at && stem->len < LONGEST_STEM_BYTES; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool plain = g_unichar_isalnum(c) || (stem->len && (c == '-' || c == '.'));
        g_string_append_unichar(stem, plain ? c : '_');
    }
    return g_string_free(stem, FALSE);
}

static Claim *claim_new(const char *suite_name, GError **error)
{
    g_autofree char *stem = plain_stem(suite_name);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    g_autofree char *path = g_strdup_printf(RUNS_FOLDER "/%s-%s" SUFFIX, stem, time);
    int cause = mkdir(RUNS_FOLDER, ACCESSPERMS) == 0 || errno == EEXIST ? 0 : errno;
    Claim *claim = cause ? NULL : try_claim(path, false, &cause);
    for (guint number = 2; cause == EEXIST || cause == EBUSY; number++) {
        g_free(path);
        path = g_strdup_printf(RUNS_FOLDER "/%s-%s-%u" SUFFIX, stem, time, number);
        claim = try_claim(path, false, &cause);
    }
    if (cause)
        refuse_unwritable(path, cause, error);
    return claim;
}

Claim *store_claim(const char *requested, const char *suite_name, bool force, GError **error)
{
    return requested ? claim_requested(requested, force, error) : claim_new(suite_name, error);
}

char *store_newest(GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(RUNS_FOLDER, 0, NULL);
    char *newest = NULL;
    double newest_time = 0;
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(RUNS_FOLDER, name, NULL);
        struct stat status;
        if (!g_str_has_suffix(name, SUFFIX) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
            continue;
        const double time = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
        if (!newest || time > newest_time || (time == newest_time && strverscmp(path, newest) > 0)) {
            g_free(newest);
            newest = g_steal_pointer(&path);
            newest_time = time;
        }
    }
    if (!newest)
        fail_with(error, EXIT_BAD_INPUT,
                  "no results file in '" RUNS_FOLDER "/'; name one, or make one with 'cubench run SUITE.cfg'");
    return newest;
}
