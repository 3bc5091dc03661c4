// `cubench debug` under the real ncu.
#include "tests/gpu/gpu.h"

static const struct {
    const char *suite, *selection;
    guint kernels;
} points[] = {
    {"tests/yardstick/faults.cfg", "--bench twice --set mode=0 --set block=256", 1},
    {"tests/gpu/suites/calls.cfg", "--bench mixed.call", 1},
    {"tests/gpu/suites/calls.cfg", "--bench pipeline --set cache=cold", 2},
};

START_TEST(it_profiles_the_points_kernels_and_no_others)
{
    g_autofree char *words = g_strconcat(points[_i].selection, " --tool ncu -- --metrics gpu__time_duration.sum", NULL);
    g_auto(Outcome) outcome = debug_suite(points[_i].suite, words);
    assert_exit(outcome, 0);
    g_auto(GStrv) parts = g_strsplit(outcome.out, "==PROF== Profiling ", -1);
    ck_assert_uint_eq(g_strv_length(parts), 1 + points[_i].kernels);
    for (char **part = parts + 1; *part; part++)
        ck_assert_msg(g_str_has_prefix(*part, "\"twice"), "%.100s", *part);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu_and(TOOL_NCU);
    tcase_add_loop_test(tests, it_profiles_the_points_kernels_and_no_others, 0, G_N_ELEMENTS(points));
}
