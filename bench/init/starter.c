#include "bench/init/starter.h"

#include "bench/compile/sources.h"
#include "bench/compile/workspace.h"
#include "bench/init/draft.h"
#include "results/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Scan *scan;
    const ScannedKernel *kernel;
} Found;

static GStrv real_folder_parts(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = realpath(folder, NULL);
    return g_strsplit(real && real[1] ? real + 1 : "", "/", -1);
}

// The source as the suite has to name it: from the suite's folder, and quoted if need be.
static char *source_word(const char *source_path, const char *suite_path, GError **error)
{
    g_auto(GStrv) from = real_folder_parts(suite_path), to = real_folder_parts(source_path);
    g_autofree char *name = g_path_get_basename(source_path);
    g_autoptr(GString) path = g_string_new(NULL);
    guint common = 0;
    while (from[common] && to[common] && g_str_equal(from[common], to[common]))
        common++;
    for (guint i = common; from[i]; i++)
        g_string_append(path, "../");
    for (guint i = common; to[i]; i++)
        g_string_append_printf(path, "%s/", to[i]);
    g_string_append(path, name);
    if (strpbrk(path->str, "\"\\\r\n") || !g_utf8_validate(path->str, -1, NULL)) {
        fail_with(error, EXIT_BAD_INPUT, "a suite cannot name '%s'; rename it, or write the suite beside it",
                  path->str);
        return NULL;
    }
    return path_is_plain(path->str) ? g_strdup(path->str) : g_strdup_printf("\"%s\"", path->str);
}

static GArray *defined_kernels(const Sources *sources)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Found));
    for (guint i = 0; i < sources->all->len; i++) {
        const Scan *scan = ((const Source *)g_ptr_array_index(sources->all, i))->scan;
        for (guint k = 0; k < scan->kernels->len; k++) {
            const Found kernel = {scan, &g_array_index(scan->kernels, ScannedKernel, k)};
            if (kernel.kernel->defined)
                g_array_append_val(found, kernel);
        }
    }
    return found;
}

static void append_bench(GString *out, const Found *found, const char *source, bool overloaded)
{
    g_autoptr(GString) name = g_string_new(found->kernel->name);
    g_string_replace(name, "::", "_", 0);
    g_autoptr(GString) bench = g_string_new(NULL);
    g_string_printf(bench, "[bench %s]\nsource = %s\n", name->str, source);
    draft_bench(bench, found->scan, found->kernel);
    if (overloaded) {
        g_string_append(out, "# Several kernels have this name. Give this one its own to launch it.\n# ");
        g_string_replace(g_string_truncate(bench, bench->len - 1), "\n", "\n# ", 0);
        g_string_append_c(bench, '\n');
    }
    g_string_append(out, bench->str);
}

char *starter_suite(const char *source_path, const char *suite_path, GString *listing, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(source_path, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new(), folders = g_ptr_array_new();
    g_ptr_array_add(names, absolute);
    g_autoptr(Sources) sources = sources_read(names, folders);
    g_autoptr(GArray) found = defined_kernels(sources);
    if (!found->len) {
        fail_with(error, EXIT_BAD_INPUT,
                  sources->all->len ? "'%s' defines no __global__ function; name the file that does"
                                    : "cannot read the source '%s'; name a .cu file or a header",
                  source_path);
        return NULL;
    }
    g_autofree char *source = source_word(source_path, suite_path, error);
    if (!source)
        return NULL;

    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < found->len; i++) {
        char *name = (char *)g_array_index(found, Found, i).kernel->name;
        g_hash_table_insert(counts, name, GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1));
    }
    GString *out = g_string_new("# A starting suite. Sizes, data and grids are guesses from each kernel's text.\n\n"
                                "# To compare ways to compile, add variants:\n"
                                "# [variant release]\n# [variant fast]\n# flags = --use_fast_math\n");
    for (guint i = 0; i < found->len; i++) {
        const Found *each = &g_array_index(found, Found, i);
        g_autofree char *spelt = scan_signature(each->scan, each->kernel);
        g_autofree char *signature = g_utf8_make_valid(spelt, -1);
        g_strdelimit(signature, "\r\n", ' ');
        g_string_append_printf(listing, "%s\n", signature);
        g_string_append_printf(out, "\n# %s\n", signature);
        append_bench(out, each, source, GPOINTER_TO_UINT(g_hash_table_lookup(counts, each->kernel->name)) > 1);
    }
    return g_string_free(out, FALSE);
}
