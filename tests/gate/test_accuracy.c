// Errors in the gate. Tests that loop over 0 and 1 run the stored and then the paired gate.
#include "tests/gate/twins.h"
#include "tests/support/points.h"

#include <string.h>

// Every point has errors of 2 and 0.5 in the baseline, and of 4000 and 900 in the new run.
static Twins twins_less_accurate(guint count)
{
    const Twins twins = twins_timed(count);
    for (guint i = 0; i < count; i++) {
        sample_errors(point_at(twins.base, i), 2, 0.5);
        sample_errors(point_at(twins.run, i), 4000, 900);
    }
    return twins;
}

static ExitCode gate(Twins *twins, bool paired)
{
    if (!paired)
        return twins_compare(twins);
    gate_begin(twins->run, twins->base, &twins->options);
    for (guint i = 0; i < twins->run->points->len; i++)
        gate_look(twins->run, point_at(twins->run, i)->comparison, 0);
    gate_finish(twins->run, twins->base, &twins->options);
    return gate_exit_code(twins->run);
}

START_TEST(only_a_severalfold_growth_is_a_change)
{
    static const struct {
        double base_max, base_mean, max, mean;
        const char *verdict;
    } cases[] = {
        {0, 0, 0, 0, "same"},          {0, 0, 16, 1, "same"},         {0, 0, 16.1, 1, "changed"},
        {0, 0, 16, 1.1, "changed"},    {100, 10, 400, 40, "same"},    {100, 10, 401, 10, "changed"},
        {100, 10, 100, 41, "changed"}, {0.1, 0.1, 3, 3, "same"}, // One output element.
        {0.1, 0.1, 3, 1.5, "changed"}, {0.1, 0.1, 17, 17, "changed"}, {4000, 900, 2, 0.5, "same"},
        {NAN, NAN, 4000, 900, "same"}, {2, 0.5, NAN, NAN, "same"},
    };
    g_auto(Twins) twins = twins_timed(G_N_ELEMENTS(cases));
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        sample_errors(point_at(twins.base, i), cases[i].base_max, cases[i].base_mean);
        sample_errors(point_at(twins.run, i), cases[i].max, cases[i].mean);
    }
    ck_assert_int_eq(gate(&twins, _i), EXIT_UNDECIDED);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_verdict(twins.run, i, cases[i].verdict);
}
END_TEST

START_TEST(growth_overrules_a_speedup_and_weakens_no_verdict)
{
    g_auto(Twins) twins = twins_less_accurate(4);
    set_time(twins.run, 0, 50e3);
    set_time(twins.run, 1, 200e3);
    point_at(twins.run, 2)->status = STATUS_WRONG;
    point_at(twins.run, 3)->resources.registers = 64;
    twins.options.metrics = WORDS("registers:lower");
    ck_assert_int_eq(gate(&twins, _i), EXIT_FAILED);
    const char *const expected[] = {"changed", "slower", "failed", "slower"};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_verdict(twins.run, i, expected[i]);
        assert_why(twins.run, i, "its error grew: error_max 2 -> 4000, error_mean 0.5 -> 900");
    }
    assert_why(twins.run, 0, "other code");
    ck_assert_double_eq_tol(point_at(twins.run, 0)->comparison->ratio.value, 0.5, 0.01);
}
END_TEST

START_TEST(growth_needs_a_truth_other_code_and_the_same_data)
{
    g_auto(Twins) twins = twins_less_accurate(4);
    point_at(twins.base, 0)->checked = CHECKED_RIVALS;
    point_at(twins.run, 1)->checked = CHECKED_RIVALS;
    share_code(&twins, 2);
    point_at(twins.run, 3)->data_key = run_text(twins.run, "other data");
    gate(&twins, _i);
    for (guint i = 0; i < 4; i++) {
        assert_verdict(twins.run, i, i < 3 ? "same" : "changed");
        ck_assert_ptr_null(strstr(point_at(twins.run, i)->comparison->why, "error"));
    }
}
END_TEST

START_TEST(a_gate_passes_if_the_growth_of_every_point_is_accepted)
{
    g_auto(Twins) twins = twins_less_accurate(2);
    twins.options.accepts = WORDS("changed:*");
    ck_assert_int_eq(gate(&twins, _i), EXIT_PASSED);
    assert_verdict(twins.run, 0, "changed");
}
END_TEST

START_TEST(errors_are_gated_as_metrics)
{
    g_auto(Twins) twins = twins_timed(7);
    static const double figures[][4] = {{2, 1, 2.9, 1}, {2, 1, 3.1, 1}, {2, 1, 2, 1.1},  {0, 0, 0, 0},
                                        {0, 0, 0.5, 0}, {2, 1, 2, 1},   {NAN, NAN, 2, 1}};
    for (guint i = 0; i < G_N_ELEMENTS(figures); i++) {
        sample_errors(point_at(twins.base, i), figures[i][0], figures[i][1]);
        sample_errors(point_at(twins.run, i), figures[i][2], figures[i][3]);
    }
    point_at(twins.run, 5)->checked = CHECKED_RIVALS;
    twins.options.metrics = WORDS("error_max:lower:50%", "error_mean:lower");
    g_auto(GStrv) counters = gate_metric_names(&twins.options);
    ck_assert_ptr_null(counters[0]);
    ck_assert_int_eq(gate(&twins, _i), EXIT_FAILED);
    const char *const expected[] = {"same", "slower", "slower", "same", "slower", "undecided", "undecided"};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_verdict(twins.run, i, expected[i]);
    assert_why(twins.run, 1, "gated error_max 2 -> 3.1");
    assert_why(twins.run, 2, "gated error_mean 1 -> 1.1");
    assert_why(twins.run, 5, "it has no 'error_max' against an 'expect' or a 'reference'");
    assert_why(twins.run, 6, "the baseline has no 'error_max'");
}
END_TEST

START_TEST(compare_judges_the_errors_of_two_files)
{
    g_auto(Twins) twins = twins_less_accurate(1);
    g_free(save_as(twins.base, "base.h5"));
    g_free(save_as(twins.run, "new.h5"));
    g_auto(Outcome) plain = CUBENCH("compare", "base.h5", "new.h5");
    assert_exit(plain, 4);
    assert_contains(plain.out, "error_max 2 -> 4000");
    g_auto(Outcome) accepted = CUBENCH("compare", "base.h5", "new.h5", "--accept", "changed:b0");
    assert_exit(accepted, 0);
    g_auto(Outcome) gated = CUBENCH("compare", "base.h5", "new.h5", "--gate-metric", "error_mean:lower:10%");
    assert_exit(gated, 1);
    assert_contains(gated.out, "gated error_mean 0.5 -> 900");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_a_severalfold_growth_is_a_change, 0, 2);
    tcase_add_loop_test(tests, growth_overrules_a_speedup_and_weakens_no_verdict, 0, 2);
    tcase_add_loop_test(tests, growth_needs_a_truth_other_code_and_the_same_data, 0, 2);
    tcase_add_loop_test(tests, a_gate_passes_if_the_growth_of_every_point_is_accepted, 0, 2);
    tcase_add_loop_test(tests, errors_are_gated_as_metrics, 0, 2);
    tcase_add_test(tests, compare_judges_the_errors_of_two_files);
}
