// What `run` and `build` do with files, and with a machine that lacks something.
#include "tests/measure/scene.h"

#define USUAL "let time = 5000\nlet answer = 0\nlet mishap = 0\n"

static guint files_in(const char *name, const char *suffix)
{
    g_autofree char *path = test_path(name);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint count = 0;
    for (const char *entry = NULL; folder && (entry = g_dir_read_name(folder));)
        count += g_str_has_suffix(entry, suffix) ? 1 : 0;
    return count;
}

START_TEST(no_run_replaces_an_earlier_one)
{
    write_scene(USUAL);
    for (int i = 0; i < 3; i++) {
        g_auto(Outcome) outcome = CUBENCH("run");
        assert_exit(outcome, 0);
        assert_contains(outcome.out, "5.00 us");
    }
    ck_assert_uint_eq(files_in("runs", ".h5"), 3);
    ck_assert_uint_eq(files_in("runs", ".html"), 3);

    run_free(PLAY(0, "suite.cfg"));
    g_auto(Outcome) again = CUBENCH("run", "-o", "run.h5");
    assert_exit(again, 2);
    assert_contains(again.err, "--force");
    g_auto(Outcome) input = CUBENCH("run", "run.h5", "-o", "./run.h5", "--force");
    assert_exit(input, 2);
    g_auto(Outcome) baseline = CUBENCH("run", "--against", "run.h5", "-o", "run.h5", "--force");
    assert_exit(baseline, 2);
    run_free(load_results("run.h5"));
}
END_TEST

START_TEST(a_built_file_runs_without_nvcc_gnuplot_or_its_suite)
{
    write_scene(USUAL);
    g_auto(Outcome) built = CUBENCH("build", "--arch", "90", "-o", "built.h5");
    assert_exit(built, 0);
    g_free(test_write("suite.cfg", "gone"));
    g_setenv("PATH", "/nowhere", TRUE);
    g_setenv("CUDACXX", "/nowhere/nvcc", TRUE);
    g_auto(Outcome) outcome = CUBENCH("run", "built.h5", "-o", "run.h5");
    assert_exit(outcome, 0);
    assert_contains(outcome.err, "gnuplot");
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_int_eq(point_named(run, "b default")->status, STATUS_OK);
}
END_TEST

START_TEST(without_a_gpu_it_exits_3_and_leaves_no_file)
{
    write_scene(USUAL);
    g_setenv("SCRIPT_GPU", "none", TRUE);
    g_auto(Outcome) outcome = _i ? CUBENCH("run", "--arch", "90") : CUBENCH("run");
    assert_exit(outcome, 3);
    assert_contains(outcome.err, "no GPU");
    g_auto(Outcome) built = CUBENCH("build");
    assert_exit(built, 3);
    assert_contains(built.err, "--arch");
    ck_assert_uint_eq(files_in("runs", ""), 0);
}
END_TEST

START_TEST(the_real_worker_says_that_there_is_no_such_gpu)
{
    write_scene(USUAL);
    g_unsetenv("CUBENCH_WORKER");
    g_auto(Outcome) outcome = CUBENCH("run", "--device", "99");
    assert_exit(outcome, 3);
    assert_contains(outcome.err, "no GPU");
}
END_TEST

START_TEST(a_wrong_suite_comes_before_the_lack_of_a_gpu)
{
    static const char *const cases[][2] = {
        {USUAL "metrics = memroy", "did you mean 'memory'"},
        {"let time = 1 / answer\nlet answer = 0\nlet mishap = 0", "suite.cfg:3:"},
    };
    write_scene(cases[_i][0]);
    g_setenv("SCRIPT_GPU", "none", TRUE);
    g_auto(Outcome) outcome = CUBENCH("run");
    assert_exit(outcome, 2);
    assert_contains(outcome.err, cases[_i][1]);
}
END_TEST

START_TEST(without_nvcc_it_exits_3_and_leaves_no_file)
{
    write_scene(USUAL);
    g_setenv("CUDACXX", "/nowhere/nvcc", TRUE);
    g_auto(Outcome) outcome = CUBENCH("run");
    assert_exit(outcome, 3);
    assert_contains(outcome.err, "nvcc");
    ck_assert_uint_eq(files_in("runs", ""), 0);
}
END_TEST

START_TEST(a_gate_option_without_a_baseline_is_refused)
{
    write_scene(USUAL);
    g_auto(Outcome) outcome = CUBENCH("run", "--threshold", "1%");
    assert_exit(outcome, 2);
    assert_contains(outcome.err, "--against");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_test(tests, no_run_replaces_an_earlier_one);
    tcase_add_test(tests, a_built_file_runs_without_nvcc_gnuplot_or_its_suite);
    tcase_add_loop_test(tests, without_a_gpu_it_exits_3_and_leaves_no_file, 0, 2);
    tcase_add_test(tests, the_real_worker_says_that_there_is_no_such_gpu);
    tcase_add_loop_test(tests, a_wrong_suite_comes_before_the_lack_of_a_gpu, 0, 2);
    tcase_add_test(tests, without_nvcc_it_exits_3_and_leaves_no_file);
    tcase_add_test(tests, a_gate_option_without_a_baseline_is_refused);
}
