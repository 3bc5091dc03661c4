#include "bench/cli/steps/replay.h"

#include "bench/cli/steps/git.h"
#include "bench/cli/steps/prepare.h"
#include "results/occupancy.h"
#include "results/shard.h"
#include "results/store/store.h"

#include <stdio.h>
#include <string.h>

#define COMMIT_PREFIX "git:"

void loaded_release(Loaded *loaded)
{
    g_clear_pointer(&loaded->run, run_free);
    g_clear_pointer(&loaded->suite, suite_file_free);
}

void loaded_move(Loaded *to, Loaded *from)
{
    loaded_release(to);
    *to = *from;
    *from = (Loaded){0};
}

bool is_results_file(const char *path)
{
    if (g_str_has_suffix(path, ".h5"))
        return true;
    static const char signature[] = "\211HDF";
    char start[sizeof signature] = "";
    // A pipe can be read only once, and can only be a suite.
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const bool matches = fgets(start, sizeof start, file) && g_str_equal(start, signature);
    fclose(file);
    return matches;
}

bool loaded_read(const char *path, Loaded *loaded, GError **error)
{
    const Run *run = loaded->run = store_load(path, error);
    if (!run)
        return false;
    if (!run->suite_text || !run->suite_path)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' holds no suite; make it again with 'cubench build'", path);
    loaded->suite = suite_file_parse(run->suite_path, run->suite_text, strlen(run->suite_text), error);
    g_prefix_error(error, "the suite in '%s' cannot be read:\n", path);
    return loaded->suite;
}

bool replay_load(const char *path, const Arguments *arguments, Loaded *loaded, GError **error)
{
    const char *option = arguments->arch               ? "--arch"
                         : arguments->project.commands ? "--compile-commands"
                         : arguments->project.target   ? "--cmake-target"
                                                       : NULL;
    if (option)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is compiled already; give %s to 'cubench build'", path, option);
    if (!loaded_read(path, loaded, error) || !plan_narrow(loaded->run, &arguments->selection, true, error))
        return false;
    Run *run = loaded->run;
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        point_reset(point);
        point->comparison = NULL;
    }
    // Notes on a measurement go with it; those on the code stay true.
    if (run->devices->len)
        g_ptr_array_set_size(run->notes, 0);
    g_ptr_array_set_size(run->comparisons, 0);
    g_array_set_size(run->devices, 0);
    g_array_set_size(run->rounds, 0);
    run->baseline = NULL;
    run_set_occupancy(run);
    return true;
}

bool baseline_is_commit(const char *against)
{
    return g_str_has_prefix(against, COMMIT_PREFIX);
}

bool baseline_load(const Arguments *arguments, Loaded *base, GError **error)
{
    if (!g_file_test(arguments->against, G_FILE_TEST_EXISTS) && !is_results_file(arguments->against))
        return fail_with(error, EXIT_BAD_INPUT,
                         "there is no file '%s'; for a branch or a commit, write '" COMMIT_PREFIX "%s'",
                         arguments->against, arguments->against);
    return loaded_read(arguments->against, base, error) && plan_narrow(base->run, &arguments->selection, false, error);
}

bool baseline_build(const Arguments *arguments, const Run *run, GHashTable *shards, int64_t cc, Monitor *monitor,
                    Loaded *base, GError **error)
{
    g_autoptr(GitTree) tree = git_tree_new(run->suite_path, arguments->against + strlen(COMMIT_PREFIX), error);
    if (!tree)
        return false;
    // A bench or a variant that the command line names may be new since then.
    const Selection values = {.sets = arguments->selection.sets};
    base->run = run_new();
    base->run->git_commit = run_text(base->run, tree->commit);
    const Project project = {arguments->project.commands, arguments->project.target, tree->copy, tree->checkout};
    base->suite = suite_file_load(tree->suite_path, &project, error);
    const bool planned = base->suite && plan_expand(base->suite, &values, arguments->arch, cc, base->run, error) &&
                         plan_narrow(base->run, &arguments->selection, false, error);
    if (planned && shards)
        shard_keep_baseline(base->run, run->shard, shards);
    if (planned && prepare_code(base->suite, arguments, cc, monitor, base->run, error))
        return true;
    g_prefix_error(error, "in the baseline '%s':\n", arguments->against);
    return false;
}
