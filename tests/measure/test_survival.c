// Interruptions, resuming, and sharing the work or the GPU.
#include "bench/protocol/channel.h"
#include "tests/measure/scene.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>

#define EIGHT_PROBLEMS "axis time = 1000 .. 8000 step 1000\nlet answer = 0\ntune mishap = 0, 8\n"

static GPid start_run(const char *output)
{
    g_autofree char *cubench = program_path("cubench");
    const char *const argv[] = {cubench, "run", "suite.cfg", "-o", output, "--no-report", "-q", NULL};
    GPid pid = 0;
    ck_assert(g_spawn_async(test_folder(), (char **)argv, NULL,
                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                            NULL, &pid, NULL));
    return pid;
}

// Leaves run.h5 as a run that the signal stopped once the worker had taken so many samples.
static void interrupt_run(int number, size_t samples)
{
    signal(number, SIG_DFL);
    g_setenv("SCRIPT_DELAY_MS", "150", TRUE);
    const GPid pid = start_run("run.h5");
    while (log_length() <= samples)
        g_usleep(5000);
    kill(pid, number);
    const int status = status_of(pid);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == number);
    g_unsetenv("SCRIPT_DELAY_MS");
}

START_TEST(resuming_measures_only_what_is_left)
{
    write_scene(EIGHT_PROBLEMS "samples = 5");
    interrupt_run(_i ? SIGINT : SIGTERM, 20);
    g_autoptr(Run) before = load_results("run.h5");
    const guint left = count_status(before, STATUS_BUILT);
    ck_assert(left && count_status(before, STATUS_OK));

    const size_t lines = log_length();
    g_auto(Outcome) outcome =
        _i ? CUBENCH("run", "--resume", "run.h5") : CUBENCH("run", "suite.cfg", "--resume", "run.h5");
    assert_exit(outcome, 0);
    ck_assert_uint_le(log_length() - lines, 1 + 5UL * left);
    g_autoptr(Run) after = load_results("run.h5");
    ck_assert_uint_eq(count_status(after, STATUS_OK), 16);
    ck_assert_str_eq(after->started, before->started);
    for (guint i = 0; i < after->points->len; i++) {
        const Point *point = g_ptr_array_index(after->points, i);
        ck_assert_double_eq_tol(point->time_ns.value, point_param(point, "time")->number, 5);
        ck_assert_ptr_nonnull(point_metric(point, "instructions"));
    }
}
END_TEST

START_TEST(a_long_problem_keeps_the_samples_that_it_had)
{
    write_scene("let time = 50000000\nlet answer = 0\nlet mishap = 0\nsamples = 100");
    interrupt_run(SIGTERM, 10);
    g_autoptr(Run) before = load_results("run.h5");
    const guint kept = point_named(before, "b default")->samples->len;
    ck_assert_uint_ge(kept, 4);
    g_auto(Outcome) compared = CUBENCH("compare", "run.h5", "run.h5");
    assert_exit(compared, 4);
    const size_t lines = log_length();
    g_auto(Outcome) outcome = CUBENCH("run", "--resume", "run.h5", "--no-report");
    assert_exit(outcome, 0);
    ck_assert_uint_le(log_length() - lines, 1 + 100 - kept + 1);
    g_autoptr(Run) after = load_results("run.h5");
    ck_assert_uint_eq(point_named(after, "b default")->samples->len, 100);
}
END_TEST

START_TEST(resuming_refuses_another_suite_code_or_gpu)
{
    write_scene(EIGHT_PROBLEMS);
    run_free(PLAY(0, "suite.cfg"));
    g_auto(Outcome) narrowed = CUBENCH("run", "suite.cfg", "--resume", "run.h5", "--set", "mishap=0");
    assert_exit(narrowed, 2);
    g_setenv("NVCC_APPEND_FLAGS", "-G", TRUE);
    g_auto(Outcome) code = CUBENCH("run", "suite.cfg", "--resume", "run.h5");
    assert_exit(code, 2);
    assert_contains(code.err, "the code of");
    g_unsetenv("NVCC_APPEND_FLAGS");
    write_scene(EIGHT_PROBLEMS "samples = 9");
    g_auto(Outcome) suite = CUBENCH("run", "suite.cfg", "--resume", "run.h5");
    assert_exit(suite, 2);
    assert_contains(suite.err, "the suite or its data");
    g_setenv("SCRIPT_GPU", "other", TRUE);
    g_auto(Outcome) gpu = CUBENCH("run", "--resume", "run.h5");
    assert_exit(gpu, 2);
    assert_contains(gpu.err, "another GPU model");
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_eq(count_status(run, STATUS_OK), 16);
}
END_TEST

START_TEST(one_command_line_both_starts_and_resumes)
{
    write_scene(EIGHT_PROBLEMS);
    for (int i = 0; i < 2; i++) {
        g_auto(Outcome) outcome = CUBENCH("run", "suite.cfg", "--resume", "run.h5", "--no-report");
        assert_exit(outcome, 0);
    }
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_eq(run->rounds->len, 8UL * point_named(run, "b default time=1000 mishap=0")->samples->len);
}
END_TEST

START_TEST(problems_are_spread_over_the_gpus_whole)
{
    write_scene("axis time = 1000 .. 8000 step 1000\nlet answer = 0\ntune mishap = 0, 1, 8");
    g_setenv("SCRIPT_DELAY_MS", "50", TRUE);
    g_autoptr(Run) run = PLAY(1, "--device", _i ? "all" : "1,0");
    ASSERT_FATES(run, {"* mishap=1", STATUS_CRASHED, NULL});
    ck_assert_uint_eq(run->devices->len, 2);
    guint used[2] = {0};
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        ck_assert_uint_eq(point->device, ((const Point *)g_ptr_array_index(run->points, i - i % 3))->device);
        ck_assert(point->status != STATUS_OK || fabs(point->time_ns.value - point_param(point, "time")->number) < 5);
        used[point->device]++;
    }
    ck_assert(used[0] && used[1]);
}
END_TEST

START_TEST(a_list_of_devices_is_checked)
{
    static const char *const lists[] = {"0,0", "-1", "first", "0,"};
    write_scene(EIGHT_PROBLEMS);
    g_auto(Outcome) outcome = CUBENCH("run", "--device", lists[_i]);
    assert_exit(outcome, 2);
    assert_contains(outcome.err, "--device takes");
}
END_TEST

// Only the first run has a second point in its problems.
START_TEST(two_runs_on_one_gpu_take_turns)
{
    write_scene(EIGHT_PROBLEMS);
    g_setenv("SCRIPT_DELAY_MS", "50", TRUE);
    const GPid first = start_run("first.h5");
    while (log_length() < 2)
        g_usleep(5000);
    g_auto(Outcome) second = CUBENCH("run", "--set", "mishap=0", "--no-report");
    assert_exit(second, 0);
    ck_assert_int_eq(status_of(first), 0);
    json_auto_t *log = read_log();
    const size_t samples = 8UL * 6;
    ck_assert_uint_eq(json_array_size(log), 2 + 3 * samples);
    for (size_t i = json_array_size(log) - samples; i < json_array_size(log); i++)
        ck_assert_int_eq(json_integer_value(json_array_get(log, i)), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_loop_test(tests, resuming_measures_only_what_is_left, 0, 2);
    tcase_add_test(tests, a_long_problem_keeps_the_samples_that_it_had);
    tcase_add_test(tests, resuming_refuses_another_suite_code_or_gpu);
    tcase_add_test(tests, one_command_line_both_starts_and_resumes);
    tcase_add_loop_test(tests, problems_are_spread_over_the_gpus_whole, 0, 2);
    tcase_add_loop_test(tests, a_list_of_devices_is_checked, 0, 4);
    tcase_add_test(tests, two_runs_on_one_gpu_take_turns);
}
