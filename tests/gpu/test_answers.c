// Right kernels pass and broken ones fail, with no `tolerance` line to help.
#include "tests/gpu/gpu.h"

static void assert_only_right_points_pass(const Run *run)
{
    g_autoptr(GString) surprises = g_string_new(NULL);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const Param *how = point_param(point, "how");
        g_autofree char *name = point_name(point);
        if (point->status != (!how || g_str_has_prefix(how->text, "Right") ? STATUS_OK : STATUS_WRONG))
            g_string_append_printf(surprises, "\n%s: %s: %.200s", name, status_names[point->status],
                                   point->reason ? point->reason : "");
    }
    ck_assert_msg(!surprises->len, "%.3000s", surprises->str);
}

START_TEST(ordinary_bugs_fail)
{
    g_autoptr(Run) run = run_suite("tests/gpu/suites/answers.cfg", 1);
    assert_only_right_points_pass(run);
    assert_contains(point_named(run, "queue default how=NoReset")->reason, "on other data");
    assert_contains(point_named(run, "smooth default how=ReadsPastEnd")->reason, "outside a buffer");
    assert_contains(point_named(run, "untouched default how=Idle")->reason, "changes none of its outputs");
    assert_contains(point_named(run, "rms_norm default T=bfloat16 how=TooLarge")->reason, "too large");
}
END_TEST

START_TEST(state_padding_and_order_hide_nothing)
{
    g_autoptr(Run) run = run_suite("tests/gpu/suites/evasions.cfg", 1);
    assert_only_right_points_pass(run);
    const Point *right = point_named(run, "product default how=Right");
    const Point *coarse = point_named(run, "product default how=Coarse");
    ck_assert(right->error_mean > 0 && right->error_mean < 10 && right->error_max > right->error_mean);
    ck_assert(coarse->error_mean > 100 * right->error_mean && coarse->checked == CHECKED_TRUTH);
    ck_assert_int_eq(point_named(run, "nothing_kept default")->checked, CHECKED_TRUTH);
    assert_contains(coarse->reason, "'tolerance c = 0.00");
}
END_TEST

static const char *const collections[] = {"fields", "methods", "physics", "solvers"};

START_TEST(kernels_of_many_fields_are_judged_rightly)
{
    g_autofree char *suite = g_strdup_printf("tests/gpu/suites/%s.cfg", collections[_i]);
    g_autoptr(Run) run = run_suite(suite, 1);
    assert_only_right_points_pass(run);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu();
    tcase_add_test(tests, ordinary_bugs_fail);
    tcase_add_loop_test(tests, kernels_of_many_fields_are_judged_rightly, 0, G_N_ELEMENTS(collections));
    tcase_add_test(tests, state_padding_and_order_hide_nothing);
}
