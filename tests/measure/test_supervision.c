// Whatever a worker does, only the point that caused it pays.
#include "tests/measure/scene.h"

#define PLAIN "let time = 5000\nlet answer = 0\n"

START_TEST(each_mishap_costs_only_its_own_point)
{
    write_scene(PLAIN "tune mishap = 1, 2, 3, 4, 0, 5, 6, 7, 10\ntimeout = 0.2s");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"* mishap=1", STATUS_CRASHED, "a scripted fault"}, {"* mishap=2", STATUS_TIMEOUT, "after 0.2 s"},
                 {"* mishap=3", STATUS_CRASHED, "Killed"}, {"* mishap=4", STATUS_WRONG, "a scripted error"},
                 {"* mishap=5", STATUS_WRONG, "right at first"}, {"* mishap=6", STATUS_INFEASIBLE, "limit"},
                 {"* mishap=7", STATUS_WRONG, "right at first"}, {"* mishap=10", STATUS_CRASHED, NULL});
    ck_assert_double_eq_tol(point_named(run, "b default mishap=0")->time_ns.value, 5000, 5);
    ck_assert_double_nan(point_named(run, "b default mishap=5")->time_ns.value);
    ck_assert_uint_eq(point_named(run, "b default mishap=5")->samples->len, 0);
}
END_TEST

START_TEST(the_faults_of_a_large_problem_do_not_each_open_all_of_it)
{
    write_scene("tune time = 1000 .. 1499\nlet answer = 0\nlet mishap = time % 10 == 5 ? 1 : 0");
    g_setenv("SCRIPT_LOG_OPENS", "1", TRUE);
    g_autoptr(Run) run = PLAY(1, "suite.cfg", "--metrics", "none");
    ASSERT_FATES(run, {"* time=*5", STATUS_CRASHED, "a scripted fault"});
    json_auto_t *log = read_log();
    json_int_t opened = 0;
    for (size_t i = 0; i < json_array_size(log); i++)
        opened += json_integer_value(json_object_get(json_array_get(log, i), "opened"));
    ck_assert(opened > 500 && opened < 5000);
}
END_TEST

START_TEST(damage_that_no_point_repeats_passes_none)
{
    write_scene(PLAIN "tune mishap = 0, 11");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"*", STATUS_WRONG, "none repeats it"});
}
END_TEST

START_TEST(a_result_that_is_left_from_other_data_fails)
{
    write_scene(_i ? PLAIN "tune mishap = 13, 0\nexpect y = 0"
                   : "let answer = 0\ntune time, mishap = (1, 13), (2, 0), (3, 0)");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"* mishap=13", STATUS_WRONG, "not on other data after timing: y[0] is 1, and"});
}
END_TEST

START_TEST(a_fault_on_perturbed_data_is_not_blamed)
{
    write_scene("let answer = 0\ntune time = 1000, 2000, 3000\nlet mishap = 14");
    g_autoptr(Run) run = PLAY(0, "suite.cfg", "--metrics", "none");
    ck_assert_uint_eq(count_status(run, STATUS_OK), 3);
}
END_TEST

START_TEST(a_point_has_its_error)
{
    write_scene("let time = 5000\nlet mishap = 0\ntune answer = 0, -3, -5000\nexpect y = 0");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"* answer=-5000", STATUS_WRONG, "'tolerance y = 0.002' would accept it"});
    ck_assert_double_eq(point_named(run, "b default answer=0")->error_max, 0);
    ck_assert_double_eq(point_named(run, "b default answer=-3")->error_max, 6);
    ck_assert_double_eq(point_named(run, "b default answer=-3")->error_mean, 6);
    ck_assert_double_gt(point_named(run, "b default answer=-5000")->error_max, 9000);
}
END_TEST

// The digest is of the point's own output, so the baseline's tolerance still holds.
START_TEST(a_loosened_tolerance_does_not_pass_the_stored_gate)
{
    write_scene(PLAIN "let mishap = 0\nexpect y = 0");
    g_auto(Outcome) base = CUBENCH("run", "-o", "base.h5", "--no-report");
    assert_exit(base, 0);
    write_scene("let time = 5000\nlet answer = -50000\nlet mishap = 0\nexpect y = 0\ntolerance y = 0.1");
    run_free(PLAY(0, "suite.cfg"));
    g_auto(Outcome) compared = CUBENCH("compare", "base.h5", "run.h5", "--format", "json");
    assert_exit(compared, 4);
    assert_contains(compared.out, "its answer in 'y' differs");
}
END_TEST

START_TEST(a_fault_in_the_truth_is_named_as_such)
{
    write_scene(PLAIN "axis mishap = 12, 0\nexpect y = 0");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"* mishap=12", STATUS_CRASHED, "in its 'expect' or 'reference'"});
}
END_TEST

START_TEST(infeasible_points_fail_a_run_only_if_their_bench_has_no_other)
{
    write_scene(PLAIN "tune mishap = 0, 6");
    run_free(PLAY(0, "suite.cfg"));
    run_free(PLAY(1, "suite.cfg", "--set", "mishap=6"));
}
END_TEST

START_TEST(rivals_outside_the_majority_are_wrong)
{
    write_scene("let mishap = 0\ntune time, answer = (1000, 7), (2000, 3), (3000, 3), (4000, 9), (5000, 3)");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"* answer=7", STATUS_WRONG, "most rivals give"},
                 {"* answer=9", STATUS_WRONG, "most rivals give"});
    ck_assert_int_eq(point_named(run, "b default time=2000 answer=3")->checked, CHECKED_RIVALS);
}
END_TEST

START_TEST(with_no_majority_all_rivals_are_wrong)
{
    write_scene("let mishap = 0\ntune answer = 1, 2\ntune time = 1000, 2000");
    g_autoptr(Run) run = PLAY(1, "suite.cfg");
    ASSERT_FATES(run, {"*", STATUS_WRONG, "no majority"});
}
END_TEST

START_TEST(a_point_says_what_it_was_checked_against)
{
    write_scene(PLAIN "let mishap = 0");
    g_autoptr(Run) alone = PLAY(0, "suite.cfg");
    ck_assert_int_eq(point_named(alone, "b default")->checked, CHECKED_NONE);
    write_scene(PLAIN "let mishap = 0\nexpect y = 0");
    g_autoptr(Run) stated = PLAY(0, "suite.cfg");
    ck_assert_int_eq(point_named(stated, "b default")->checked, CHECKED_TRUTH);
}
END_TEST

START_TEST(denied_counters_cost_no_timings)
{
    write_scene(PLAIN "let mishap = 0");
    g_autoptr(Run) counted = PLAY(0, "suite.cfg");
    ck_assert_double_eq(point_metric(point_named(counted, "b default"), "instructions")->value, 5000);

    g_setenv("SCRIPT_GPU", "denied", TRUE);
    g_autoptr(Run) by_default = PLAY(0, "suite.cfg");
    ck_assert(has_note(by_default, "counters need permission"));
    g_autoptr(Run) by_name = PLAY(3, "suite.cfg", "--metrics", "memory");
    ck_assert_int_eq(point_named(by_name, "b default")->status, STATUS_OK);
    g_autoptr(Run) none = PLAY(0, "suite.cfg", "--metrics", "none");
    ck_assert(!has_note(none, "permission"));
}
END_TEST

START_TEST(a_disturbed_point_keeps_its_samples_and_says_why)
{
    static const char *const cases[][2] = {{"shared", "another process"}, {"hot", "throttled by heat"}};
    write_scene(PLAIN "let mishap = 0");
    g_setenv("SCRIPT_GPU", cases[_i][0], TRUE);
    g_autoptr(Run) run = PLAY(0, "suite.cfg");
    assert_contains(point_named(run, "b default")->disturbance, cases[_i][1]);
    ck_assert_double_eq_tol(point_named(run, "b default")->time_ns.value, 5000, 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_test(tests, each_mishap_costs_only_its_own_point);
    tcase_add_test(tests, the_faults_of_a_large_problem_do_not_each_open_all_of_it);
    tcase_add_test(tests, damage_that_no_point_repeats_passes_none);
    tcase_add_loop_test(tests, a_result_that_is_left_from_other_data_fails, 0, 2);
    tcase_add_test(tests, a_fault_on_perturbed_data_is_not_blamed);
    tcase_add_test(tests, a_point_has_its_error);
    tcase_add_test(tests, a_loosened_tolerance_does_not_pass_the_stored_gate);
    tcase_add_test(tests, a_fault_in_the_truth_is_named_as_such);
    tcase_add_test(tests, infeasible_points_fail_a_run_only_if_their_bench_has_no_other);
    tcase_add_test(tests, rivals_outside_the_majority_are_wrong);
    tcase_add_test(tests, with_no_majority_all_rivals_are_wrong);
    tcase_add_test(tests, a_point_says_what_it_was_checked_against);
    tcase_add_test(tests, denied_counters_cost_no_timings);
    tcase_add_loop_test(tests, a_disturbed_point_keeps_its_samples_and_says_why, 0, 2);
}
