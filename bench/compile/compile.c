#include "bench/compile/compile.h"

#include "bench/compile/batch.h"
#include "bench/compile/notes.h"

#include <math.h>

struct Compilation {
    const SuiteFile *suite;
    CompileOptions options;
    Batch *batch;
    GPtrArray *waiting; // Point.
};

static Resources largest_resources(const Build *build)
{
    Resources most = {NAN, NAN, NAN, NAN};
    for (guint i = 0; i < build->kernels->len; i++)
        most = resources_most(most, g_array_index(build->kernels, Kernel, i).resources);
    return most;
}

Compilation *compilation_new(const SuiteFile *suite, Run *run, const CompileOptions *options)
{
    Compilation *compilation = g_new(Compilation, 1);
    *compilation = (Compilation){suite, *options, batch_new(run), g_ptr_array_new()};
    return compilation;
}

void compilation_free(Compilation *compilation)
{
    batch_free(compilation->batch);
    g_ptr_array_unref(compilation->waiting);
    g_free(compilation);
}

void compilation_add(Compilation *compilation, Point *point)
{
    Recipes recipes = point_recipes(compilation->suite, point, compilation->options.truth_arch);
    if (compilation->options.amend)
        compilation->options.amend(&recipes, point);
    point->build = batch_add(compilation->batch, recipes.build, PURPOSE_WORK);
    point->formulas = batch_add(compilation->batch, recipes.formulas, PURPOSE_FORMULAS);
    point->reference = batch_add(compilation->batch, recipes.reference, PURPOSE_REFERENCE);
    g_ptr_array_add(compilation->waiting, point);
}

bool compilation_finish(Compilation *compilation, GError **error)
{
    if (!batch_compile(compilation->batch, &compilation->options, error))
        return false;
    for (guint i = 0; i < compilation->waiting->len; i++) {
        Point *point = g_ptr_array_index(compilation->waiting, i);
        point->resources = largest_resources(point->build);
        point_reset(point);
    }
    g_ptr_array_set_size(compilation->waiting, 0);
    return true;
}

bool compile_run(const SuiteFile *suite, Run *run, const CompileOptions *options, GError **error)
{
    g_autoptr(Compilation) compilation = compilation_new(suite, run, options);
    for (guint i = 0; i < run->points->len; i++)
        compilation_add(compilation, g_ptr_array_index(run->points, i));
    if (!compilation_finish(compilation, error))
        return false;
    note_idle_settings(run);
    return true;
}
