#include "bench/cli/inputs.h"

#include "results/store/place.h"
#include "results/store/store.h"

#include <sys/stat.h>

void input_runs_release(Inputs *inputs)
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

bool inputs_load(Inputs *inputs, const Arguments *arguments, GError **error)
{
    guint points = 0;
    for (GStrv path = inputs->paths; *path; path++) {
        Run *run = store_load(*path, error);
        if (!run)
            return false;
        g_ptr_array_add(inputs->runs, run);
        if (!plan_narrow(run, &arguments->selection, !inputs->paths[1], error))
            return false;
        g_hash_table_remove_all(run->blobs);
        points += run->points->len;
    }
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
