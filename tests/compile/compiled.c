#include "tests/compile/compiled.h"

#include "bench/suite/plan.h"

Run *compile_file(const char *path, GError **error)
{
    g_autoptr(SuiteFile) suite = suite_file_load(path, &(Project){0}, error);
    g_autoptr(Run) run = run_new();
    if (!suite || !plan_expand(suite, &(Selection){0}, "90", 0, run, error))
        return NULL;
    const CompileOptions options = {.truth_arch = plan_truth_arch(run, "90", 0)};
    return compile_run(suite, run, &options, error) ? g_steal_pointer(&run) : NULL;
}

Run *compile_as(const char *name, const char *suite_text)
{
    g_autofree char *path = test_write(name, suite_text);
    g_autoptr(GError) error = NULL;
    Run *run = compile_file(path, &error);
    assert_no_error(error);
    return run;
}

Run *compile_text(const char *suite_text)
{
    return compile_as("suite.cfg", suite_text);
}

void write_file(const char *name, const char *text)
{
    g_free(test_write(name, text));
}

const Point *point_of(const Run *run, const char *bench, const char *variant)
{
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if ((!bench || g_str_equal(point->bench, bench)) && (!variant || g_str_equal(point->variant, variant)))
            return point;
    }
    g_error("no point of bench '%s' in variant '%s'", bench ? bench : "", variant ? variant : "");
}

const Kernel *kernel_of(const Point *point, guint index)
{
    assert_built(point);
    ck_assert_uint_lt(index, point->build->kernels->len);
    return &g_array_index(point->build->kernels, Kernel, index);
}

bool was_cached(const Run *run, const Run *earlier)
{
    return g_str_equal(point_of(run, NULL, NULL)->build->commands, point_of(earlier, NULL, NULL)->build->commands);
}
