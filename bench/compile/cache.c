#include "bench/compile/cache.h"

#include "results/order.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

// An entry is a checksum in hex, and then its manifest and its value.
#define ENTRY_TYPE "(ayv)"
enum { CHECKSUM_CHARS = 32, NAME_CHARS = 64 };

// Entries are spread over folders by their first digit. Each has its share of the limit, so a run lists only the
// folders that it wrote to.
enum { SHELVES = 16 };

struct Cache {
    char *folder;
    char *program; // Identifies this build of cubench, whose wrappers and readers shape every entry.
    guint64 most_bytes;
    bool grown[SHELVES];
    Inspector *inspector;
    char *trouble;
};

Cache *cache_open(guint64 most_bytes)
{
    const char *chosen = g_getenv("CUBENCH_CACHE");
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){
        .folder = chosen && *chosen ? g_strdup(chosen) : g_build_filename(g_get_user_cache_dir(), "cubench", NULL),
        .program = g_strdup_printf(CUBENCH_VERSION " %jd %jd.%ld", (intmax_t)program.st_size,
                                   (intmax_t)program.st_mtim.tv_sec, program.st_mtim.tv_nsec),
        .most_bytes = most_bytes,
        .inspector = inspector_new(),
    };
    return cache;
}

static char *shelf_path(const Cache *cache, int shelf)
{
    return g_strdup_printf("%s/%x", cache->folder, (unsigned)shelf);
}

static char *entry_path(const Cache *cache, const char *key, int *shelf)
{
    g_autofree char *whole = g_strconcat(cache->program, "\n", key, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    *shelf = g_ascii_xdigit_value(name[0]);
    g_autofree char *folder = shelf_path(cache, *shelf);
    return g_build_filename(folder, name, NULL);
}

GVariant *cache_get(Cache *cache, const char *key)
{
    int shelf = 0;
    g_autofree char *path = entry_path(cache, key, &shelf);
    char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        return NULL;
    g_autoptr(GBytes) file = g_bytes_new_take(contents, size);
    if (size < CHECKSUM_CHARS)
        return NULL;
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(file, CHECKSUM_CHARS, size - CHECKSUM_CHARS);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, body);
    if (memcmp(contents, checksum, CHECKSUM_CHARS) != 0)
        return NULL;

    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), body, TRUE));
    g_autoptr(GVariant) stored = NULL;
    g_autoptr(GVariant) value = NULL;
    g_variant_get(entry, "(@ayv)", &stored, &value);
    // A copy, which the inspector can keep without keeping the entry.
    g_autoptr(GBytes) manifest = g_bytes_new(g_variant_get_data(stored), g_variant_get_size(stored));
    if (!manifest_holds(cache->inspector, manifest))
        return NULL;
    utimensat(AT_FDCWD, path, NULL, 0);
    return g_steal_pointer(&value);
}

void cache_put(Cache *cache, const char *key, GVariant *value, const Ingredients *inputs)
{
    g_autoptr(GBytes) manifest = manifest_new(cache->inspector, inputs);
    if (!manifest)
        return;
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new("(@ayv)", g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, manifest, TRUE), value));
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(entry);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, body);
    g_autoptr(GString) file = g_string_new(checksum);
    g_string_append_len(file, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));

    int shelf = 0;
    g_autofree char *path = entry_path(cache, key, &shelf);
    g_autofree char *folder = shelf_path(cache, shelf);
    g_autoptr(GError) error = NULL;
    // With no old entry to protect, the new one is renamed into place without a sync. Its checksum guards a crash.
    g_unlink(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        g_set_error_literal(&error, G_FILE_ERROR, G_FILE_ERROR_FAILED, g_strerror(errno));
    else
        g_file_set_contents_full(path, file->str, (gssize)file->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &error);
    cache->grown[shelf] = true;
    if (error && !cache->trouble)
        cache->trouble = g_strdup_printf("cannot write to the compile cache '%s' (%s), so the next run will compile "
                                         "again; set CUBENCH_CACHE to another folder",
                                         cache->folder, error->message);
}

const char *cache_folder(const Cache *cache)
{
    return cache->folder;
}

const char *cache_trouble(const Cache *cache)
{
    return cache->trouble;
}

typedef struct {
    char *path;
    gint64 used_ns;
    guint64 bytes;
} Stored;

static gint newest_first(gconstpointer a, gconstpointer b)
{
    const gint64 first = ((const Stored *)a)->used_ns, second = ((const Stored *)b)->used_ns;
    return ORDER_OF(second, first);
}

static void trim_shelf(const Cache *cache, int shelf)
{
    g_autofree char *folder = shelf_path(cache, shelf);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Stored));
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        // Only entries, and what killed runs left of them: the folder may hold a user's files too.
        if (strspn(name, "0123456789abcdef") != NAME_CHARS || stat(path, &status) != 0)
            continue;
        const Stored stored = {g_steal_pointer(&path), status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
                               (guint64)status.st_size};
        g_array_append_val(entries, stored);
    }
    g_array_sort(entries, newest_first);
    guint64 total = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Stored *stored = &g_array_index(entries, Stored, i);
        total += stored->bytes;
        if (total > cache->most_bytes / SHELVES)
            g_unlink(stored->path);
        g_free(stored->path);
    }
}

void cache_close(Cache *cache)
{
    for (int shelf = 0; shelf < SHELVES; shelf++)
        if (cache->grown[shelf])
            trim_shelf(cache, shelf);
    inspector_free(cache->inspector);
    g_free(cache->folder);
    g_free(cache->program);
    g_free(cache->trouble);
    g_free(cache);
}
