#include "bench/compile/compile.h"

#include "bench/compile/batch.h"
#include "bench/compile/notes.h"

#include <math.h>

static Resources largest_resources(const Build *build)
{
    Resources most = {NAN, NAN, NAN, NAN};
    for (guint i = 0; i < build->kernels->len; i++) {
        const Resources *used = &g_array_index(build->kernels, Kernel, i).resources;
        most = (Resources){fmax(most.registers, used->registers), fmax(most.spill_bytes, used->spill_bytes),
                           fmax(most.stack_bytes, used->stack_bytes), fmax(most.shared_bytes, used->shared_bytes)};
    }
    return most;
}

bool compile_run(const SuiteFile *suite, Run *run, const CompileOptions *options, GError **error)
{
    g_autoptr(Batch) batch = batch_new(run);
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        const Recipes recipes = point_recipes(suite, point, options->truth_arch);
        point->build = batch_add(batch, recipes.build, PURPOSE_WORK);
        point->formulas = batch_add(batch, recipes.formulas, PURPOSE_FORMULAS);
        point->reference = batch_add(batch, recipes.reference, PURPOSE_REFERENCE);
    }
    if (!batch_compile(batch, options->jobs, options->monitor, error))
        return false;
    for (guint i = 0; i < run->points->len; i++) {
        Point *point = g_ptr_array_index(run->points, i);
        point->resources = largest_resources(point->build);
        point_reset(point);
    }
    note_idle_settings(run);
    return true;
}
