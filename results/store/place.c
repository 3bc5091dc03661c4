#include "results/store/place.h"

#include "results/error.h"
#include "results/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUNS_FOLDER "runs"
#define SUFFIX ".h5"

// Leaves room, within the 255 bytes of a file's name, for the time, a number and a temporary file's ending.
enum { LONGEST_STEM_BYTES = 160 };

static char *follow_links(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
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

static bool refuse_unwritable(const char *path, const char *cause, GError **error)
{
    return fail_with(error, EXIT_MACHINE, "cannot write '%s': %s; choose with -o a writable folder that has room", path,
                     cause);
}

bool place_write(const char *path, GBytes *contents, GError **error)
{
    if (!check_replaceable(path, error))
        return false;
    g_autofree char *target = follow_links(path);
    struct stat status;
    const mode_t mode = stat(target, &status) == 0 ? status.st_mode & ACCESSPERMS : DEFFILEMODE;
    g_autoptr(GError) failure = NULL;
    if (g_file_set_contents_full(target, g_bytes_get_data(contents, NULL), (gssize)g_bytes_get_size(contents),
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, (int)mode, &failure))
        return true;
    // GLib's message names its temporary file, and ends with the system's words.
    const char *last_part = g_strrstr(failure->message, ": ");
    return refuse_unwritable(path, last_part ? last_part + 2 : failure->message, error);
}

// Returns 0, or errno.
static int create_empty(const char *path, bool may_exist)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (may_exist ? 0 : O_EXCL), DEFFILEMODE);
    if (file < 0)
        return errno;
    close(file);
    return 0;
}

static bool claim_requested(const char *path, bool force, GError **error)
{
    if (!check_replaceable(path, error))
        return false;
    const int failure = create_empty(path, force);
    if (failure == EEXIST)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' exists; choose another name, or replace it with --force", path);
    if (failure == ENOENT || failure == ENOTDIR || failure == EISDIR || failure == ENAMETOOLONG)
        return fail_with(error, EXIT_BAD_INPUT, "cannot create '%s': %s; name a file in a folder that exists", path,
                         g_strerror(failure));
    if (failure)
        return refuse_unwritable(path, g_strerror(failure), error);
    // Saving makes a second file beside this one.
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    return access(folder, W_OK) == 0 || refuse_unwritable(path, g_strerror(errno), error);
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

static char *claim_new(const char *suite_name, GError **error)
{
    g_autofree char *stem = plain_stem(suite_name);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    char *path = g_strdup_printf(RUNS_FOLDER "/%s-%s" SUFFIX, stem, time);
    int failure = mkdir(RUNS_FOLDER, ACCESSPERMS) == 0 || errno == EEXIST ? create_empty(path, false) : errno;
    for (guint number = 2; failure == EEXIST; number++) {
        g_free(path);
        path = g_strdup_printf(RUNS_FOLDER "/%s-%s-%u" SUFFIX, stem, time, number);
        failure = create_empty(path, false);
    }
    if (failure) {
        refuse_unwritable(path, g_strerror(failure), error);
        g_clear_pointer(&path, g_free);
    }
    return path;
}

char *store_claim(const char *requested, const char *suite_name, bool force, GError **error)
{
    if (!requested)
        return claim_new(suite_name, error);
    return claim_requested(requested, force, error) ? g_strdup(requested) : NULL;
}

void store_unclaim(const char *path)
{
    g_autofree char *target = follow_links(path);
    struct stat status;
    if (stat(target, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0)
        unlink(target);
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
