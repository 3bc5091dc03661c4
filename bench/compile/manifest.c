#include "bench/compile/manifest.h"

#include "bench/compile/workspace.h"
#include "results/order.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Each file's path, stamp and hash; the folders; the files there that have the name of one of the first.
#define MANIFEST_TYPE "(a(ayss)aayaay)"

// Larger files, such as the compilers, are known by their stamps alone.
enum { MOST_HASHED_BYTES = 1 << 20 };

struct Inspector {
    GHashTable *hashes;   // Stamp -> the hash of that file's contents.
    GHashTable *verdicts; // Manifest -> whether it holds. Most builds of a sweep have the same one.
};

static GHashTable *path_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

Ingredients ingredients_new(void)
{
    return (Ingredients){g_get_real_time(), path_set_new(), path_set_new()};
}

void ingredients_release(Ingredients *inputs)
{
    g_clear_pointer(&inputs->files, g_hash_table_unref);
    g_clear_pointer(&inputs->folders, g_hash_table_unref);
}

// A line marker is `# 1 "PATH" 1` on entering a file, with ` 3` after that for a system header.
bool ingredients_add_included(Ingredients *inputs, const char *preprocessed, const char *folder, const char *skipped)
{
    static const char marker[] = "\n# 1 \"";
    bool any = false;
    const char *last = preprocessed + strlen(preprocessed);
    for (const char *at = preprocessed; (at = memmem(at, (size_t)(last - at), marker, strlen(marker)));) {
        at += strlen(marker);
        const char *quote = memrchr(at, '"', strcspn(at, "\n"));
        if (!quote || strncmp(quote, "\" 1", 3) != 0 || *at == '<')
            continue;
        any = true;
        g_autofree char *escaped = g_strndup(at, (size_t)(quote - at));
        g_autofree char *name = g_strcompress(escaped);
        g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(path, skipped))
            continue;
        if (strncmp(quote, "\" 1 3", 5) != 0)
            g_hash_table_add(inputs->folders, g_path_get_dirname(path));
        g_hash_table_add(inputs->files, g_steal_pointer(&path));
    }
    return any;
}

Inspector *inspector_new(void)
{
    Inspector *inspector = g_new(Inspector, 1);
    inspector->hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    inspector->verdicts = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return inspector;
}

void inspector_free(Inspector *inspector)
{
    g_hash_table_unref(inspector->hashes);
    g_hash_table_unref(inspector->verdicts);
    g_free(inspector);
}

// No program can set a file's ctime back, so every later change moves the stamp. NULL if there is no such file.
static char *stamp_of(const char *path, struct stat *status)
{
    if (stat(path, status) != 0)
        return NULL;
    return g_strdup_printf("%jx %jx %jx %jx.%lx %jx.%lx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           (uintmax_t)status->st_size, (uintmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                           (uintmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

// "" for a file that is large or unreadable.
static const char *hash_of(Inspector *inspector, const char *path, const char *stamp, const struct stat *status)
{
    char *hash = g_hash_table_lookup(inspector->hashes, stamp);
    g_autofree char *contents = NULL;
    gsize size = 0;
    if (hash || !S_ISREG(status->st_mode) || status->st_size > MOST_HASHED_BYTES ||
        !g_file_get_contents(path, &contents, &size, NULL))
        return hash ? hash : "";
    hash = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)contents, size);
    g_hash_table_insert(inspector->hashes, g_strdup(stamp), hash);
    return hash;
}

static bool older_than(const char *path, gint64 time_us)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    // Some file systems keep times to a second or two.
    const gint64 seconds = status.st_ctim.tv_sec + (status.st_ctim.tv_nsec ? 0 : 2);
    return seconds * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 <= time_us;
}

// Borrows the set's strings. The caller frees the array.
static const char **sorted(GHashTable *set)
{
    guint length = 0;
    const char **paths = (const char **)g_hash_table_get_keys_as_array(set, &length);
    qsort(paths, length, sizeof *paths, compare_texts);
    return paths;
}

// Any tail of a file's path may be how it was included. Returns each tail's first name -> a set of such tails.
static GHashTable *tails_by_head(const char *const *files)
{
    GHashTable *tails = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (; *files; files++) {
        for (const char *tail = *files; (tail = strchr(tail, '/'));) {
            tail++;
            g_autofree char *head = g_strndup(tail, strcspn(tail, "/"));
            GPtrArray *same = g_hash_table_lookup(tails, head);
            if (!same) {
                same = g_ptr_array_new();
                g_hash_table_insert(tails, g_steal_pointer(&head), same);
            }
            g_ptr_array_add(same, (char *)tail);
        }
    }
    return tails;
}

// The files in `folders` that an #include of one of `files` could find in its place, as a new set.
static GHashTable *namesakes(const char *const *files, const char *const *folders)
{
    g_autoptr(GHashTable) tails = tails_by_head(files);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *file = files; *file; file++)
        g_hash_table_add(known, (char *)*file);
    GHashTable *found = path_set_new();
    for (; *folders; folders++) {
        g_autoptr(GDir) folder = g_dir_open(*folders, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            const GPtrArray *same = g_hash_table_lookup(tails, name);
            for (guint i = 0; same && i < same->len; i++) {
                g_autofree char *path = g_build_filename(*folders, same->pdata[i], NULL);
                if (!g_hash_table_contains(known, path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
                    g_hash_table_add(found, g_steal_pointer(&path));
            }
        }
    }
    return found;
}

GBytes *manifest_new(Inspector *inspector, const Ingredients *inputs)
{
    g_autofree const char **files = sorted(inputs->files);
    g_autofree const char **folders = sorted(inputs->folders);
    g_autoptr(GHashTable) found = namesakes(files, folders);
    g_autofree const char **others = sorted(found);
    for (const char **other = others; *other; other++)
        if (!older_than(*other, inputs->started_us))
            return NULL;
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayss)"));
    for (const char **file = files; *file; file++) {
        struct stat status;
        g_autofree char *stamp = stamp_of(*file, &status);
        const char *hash = stamp ? hash_of(inspector, *file, stamp, &status) : NULL;
        if (!hash || !older_than(*file, inputs->started_us))
            return NULL;
        g_variant_builder_add(&list, "(^ayss)", *file, stamp, hash);
    }
    g_autoptr(GVariant) manifest = g_variant_ref_sink(g_variant_new("(a(ayss)^aay^aay)", &list, folders, others));
    return g_variant_get_data_as_bytes(manifest);
}

static bool file_holds(Inspector *inspector, const char *path, const char *old_stamp, const char *old_hash)
{
    struct stat status;
    g_autofree char *stamp = stamp_of(path, &status);
    return stamp && (g_str_equal(stamp, old_stamp) ||
                     (*old_hash && g_str_equal(hash_of(inspector, path, stamp, &status), old_hash)));
}

static bool inspect(Inspector *inspector, GBytes *bytes)
{
    g_autoptr(GVariant) manifest =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(MANIFEST_TYPE), bytes, TRUE));
    g_autoptr(GVariantIter) list = NULL;
    g_autofree const char **folders = NULL, **old_others = NULL;
    g_variant_get(manifest, "(a(ayss)^a&ay^a&ay)", &list, &folders, &old_others);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (const char *path, *stamp, *hash; g_variant_iter_next(list, "(^&ay&s&s)", &path, &stamp, &hash);) {
        if (!file_holds(inspector, path, stamp, hash))
            return false;
        g_ptr_array_add(files, (char *)path);
    }
    g_ptr_array_add(files, NULL);
    g_autoptr(GHashTable) found = namesakes((const char *const *)files->pdata, folders);
    g_autofree const char **others = sorted(found);
    return g_strv_equal(others, old_others);
}

bool manifest_holds(Inspector *inspector, GBytes *manifest)
{
    gpointer verdict = NULL;
    if (!g_hash_table_lookup_extended(inspector->verdicts, manifest, NULL, &verdict)) {
        verdict = GINT_TO_POINTER(inspect(inspector, manifest));
        g_hash_table_insert(inspector->verdicts, g_bytes_ref(manifest), verdict);
    }
    return verdict;
}
