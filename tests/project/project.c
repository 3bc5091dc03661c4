#include "tests/project/project.h"

Outcome configure_project(const char *source, const char *generator, const char *option)
{
    g_autofree char *own_build = program_path("..");
    g_autofree char *prefix = test_path("installed here");
    g_auto(Outcome) installed = RUN("cmake", "--install", own_build, "--prefix", prefix);
    assert_exit(installed, 0);
    g_autofree char *search = g_strconcat("-DCMAKE_PREFIX_PATH=", prefix, NULL);
    const char *nvcc = "-DCMAKE_CUDA_COMPILER=" NVCC;
    return RUN("cmake", "-S", source, "-B", "build", "-G", generator, search, nvcc, option);
}

Run *build_suite_target(const char *name)
{
    g_auto(Outcome) built = RUN("cmake", "--build", "build", "--target", name);
    assert_exit(built, 0);
    g_autofree char *file = g_strdup_printf("build/%s-built.h5", name);
    return load_results(file);
}

const Build *build_at(const Run *run, guint point)
{
    ck_assert_uint_lt(point, run->points->len);
    return ((const Point *)g_ptr_array_index(run->points, point))->build;
}

const char *origin_of(const Build *build, const char *flag)
{
    for (guint i = 0; i < build->flags->len; i++)
        if (g_str_equal(g_array_index(build->flags, Flag, i).text, flag))
            return g_array_index(build->flags, Flag, i).origin;
    return NULL;
}
