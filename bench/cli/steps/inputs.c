#include "bench/cli/steps/inputs.h"

#include "results/store/place.h"
#include "results/store/store.h"

#include <sys/stat.h>

void inputs_release(Inputs *inputs)
{
    g_clear_pointer(&inputs->paths, g_strfreev);
    g_clear_pointer(&inputs->runs, g_ptr_array_unref);
}

bool inputs_find(Inputs *inputs, const Arguments *arguments, GError **error)
{
    g_autofree char *newest = arguments->files[0] ? NULL : store_newest(error);
    inputs->paths = g_strdupv(newest ? (char *[]){newest, NULL} : arguments->files);
    inputs->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    return inputs->paths[0];
}

bool load_series(GStrv paths, const Selection *selection, bool must_match, GPtrArray *runs, GError **error)
{
    for (GStrv path = paths; *path; path++) {
        Run *run = store_load(*path, error);
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
        if (!plan_narrow(run, selection, must_match, error))
            return false;
        // Machine code is most of a file, and would add up over a long series.
        g_hash_table_remove_all(run->blobs);
    }
    return true;
}

bool inputs_load(Inputs *inputs, const Arguments *arguments, GError **error)
{
    if (!load_series(inputs->paths, &arguments->selection, !inputs->paths[1], inputs->runs, error))
        return false;
    guint points = 0;
    for (guint i = 0; i < inputs->runs->len; i++)
        points += ((const Run *)g_ptr_array_index(inputs->runs, i))->points->len;
    return points || fail_with(error, EXIT_BAD_INPUT,
                               "no point is selected; check the files, and any --bench, --variant or --set");
}

bool inputs_check_output(const Inputs *inputs, const char *path, bool may_replace, GError **error)
{
    struct stat output;
    if (stat(path, &output) != 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
               fail_with(error, EXIT_BAD_INPUT, "cannot create '%s'; name a file in a folder that exists", path);
    }
    for (GStrv each = inputs->paths; *each; each++)
        if (place_is_same(*each, path))
            return fail_with(error, EXIT_BAD_INPUT, "'%s' is an input; choose another name with -o", path);
    if (!S_ISREG(output.st_mode))
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is not a regular file; give a file's name", path);
    return may_replace ||
           fail_with(error, EXIT_BAD_INPUT, "'%s' exists; choose another name, or replace it with --force", path);
}

Run *load_selected(const char *path, const Arguments *arguments, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : store_newest(error);
    g_autoptr(Run) run = chosen ? store_load(chosen, error) : NULL;
    return run && plan_narrow(run, &arguments->selection, true, error) ? g_steal_pointer(&run) : NULL;
}
