// cubench run, with --sanitize or the key.
#include "bench/cli/steps/tools.h"
#include "tests/sanitize/stand_in.h"

#include <signal.h>
#include <sys/wait.h>

#define RUN(...) CUBENCH("run", "-o", "run.h5", "--force", "--no-report", __VA_ARGS__)

// A point's time tells the stand-in which it is: 1101 for x=1 n=1. The larger problem comes first.
#define GRID SOUND "axis n = 2, 1\ntune x = 1 .. 3\nin data = float[n]\nlet time = 1000 + 100 * x + n\n"
#define RACE "racecheck: a race on shared memory in reverse(float *, const float *), write at hazards.cu:8"

START_TEST(clean_points_share_one_process_for_each_check)
{
    write_scene(GRID);
    g_autoptr(Run) plain = PLAY(0, "--quiet");
    ck_assert_uint_eq(tool_starts("check"), 0);
    g_autoptr(Run) run = PLAY(0, "--sanitize");
    ck_assert_uint_eq(count_status(run, STATUS_OK), 6);
    ck_assert(!run->unfinished && !has_note(run, "not sanitized"));
    ck_assert_uint_eq(tool_starts("check"), 3);
    ck_assert_uint_eq(tool_starts("(mem|race)check 3 \"poisoned\":true"), 2);
    ck_assert_uint_eq(tool_starts("initcheck 3 \"poisoned\":false"), 1);
}
END_TEST

START_TEST(the_key_chooses_the_checks_and_the_option_overrides_it)
{
    write_scene(GRID "sanitize = race, init");
    g_autoptr(Run) keyed = PLAY(0, "--quiet");
    ck_assert(tool_starts("check") == 2 && tool_starts("memcheck") == 0);
    write_scene(GRID "sanitize = none");
    g_autoptr(Run) forced = PLAY(0, "--sanitize");
    ck_assert_uint_eq(tool_starts("check"), 5);
}
END_TEST

START_TEST(a_race_condemns_its_tunes_on_every_problem_and_no_others)
{
    write_scene(GRID);
    g_autoptr(Run) plain = PLAY(0, "--quiet");
    g_setenv("FIND_racecheck", "1201", TRUE);
    g_auto(Outcome) outcome = RUN("--sanitize");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "--set x=2 --tool sanitizer -- --tool racecheck");
    g_autoptr(Run) run = load_results("run.h5");
    ASSERT_FATES(run, {"b default n=1 x=2", STATUS_WRONG, RACE},
                 {"b default n=2 x=2", STATUS_WRONG, "read at hazards.cu:12; found on b n=1"});
    ck_assert_uint_eq(run->builds->len, plain->builds->len);
    ck_assert_str_eq(point_named(run, "b default n=1 x=2")->build->cubin,
                     point_named(plain, "b default n=1 x=2")->build->cubin);
}
END_TEST

START_TEST(a_bad_address_condemns_only_the_sizes_that_have_it)
{
    write_scene(GRID);
    g_setenv(_i ? "FIND_initcheck" : "FIND_memcheck", "1101|1301|1302", TRUE);
    g_autoptr(Run) run = PLAY(1, "--sanitize");
    const char *reason = _i ? "initcheck: uninitialized __global__ memory read" : "at hazards.cu:20";
    ASSERT_FATES(run, {"b default n=1 x=1", STATUS_WRONG, reason}, {"b default n=? x=3", STATUS_WRONG, reason});
}
END_TEST

START_TEST(an_axis_that_leaves_the_size_alone_is_checked_at_each_value)
{
    write_scene(SOUND "axis n = 1, 2\naxis mode = 1, 2\nin data = float[n]\nlet time = 1000 + 100 * mode + n");
    g_setenv("FIND_racecheck", "1201", TRUE);
    g_autoptr(Run) run = PLAY(1, "--sanitize");
    ASSERT_FATES(run, {"b default n=? mode=2", STATUS_WRONG, RACE});
}
END_TEST

START_TEST(a_stored_file_names_the_kernel_and_says_how_to_get_lines)
{
    write_scene(GRID "sanitize = memory");
    g_auto(Outcome) built = CUBENCH("build", "--arch", "90", "-o", "built.h5");
    assert_exit(built, 0);
    g_setenv("FIND_memcheck", "1101", TRUE);
    g_autoptr(Run) run = PLAY(1, "built.h5");
    ASSERT_FATES(run, {"b default n=1 x=1", STATUS_WRONG, "int, int); for source lines, run the suite"});
}
END_TEST

START_TEST(a_finding_fails_the_gate_even_on_identical_code)
{
    write_scene(GRID);
    g_auto(Outcome) base = CUBENCH("run", "-o", "base.h5", "--no-report");
    g_setenv("FIND_racecheck", "1201", TRUE);
    g_autoptr(Run) run = PLAY(1, "--sanitize", "--against", "base.h5");
    ck_assert_int_eq(point_named(run, "b default n=2 x=2")->comparison->verdict, VERDICT_FAILED);
    ck_assert_int_eq(point_named(run, "b default n=2 x=1")->comparison->verdict, VERDICT_SAME);
}
END_TEST

START_TEST(each_shard_checks_its_own_points)
{
    write_scene(GRID);
    g_setenv("FIND_racecheck", "120.", TRUE);
    g_auto(Outcome) first = CUBENCH("run", "--sanitize", "--shard", "1/2", "-o", "1.h5");
    g_auto(Outcome) second = CUBENCH("run", "--sanitize", "--shard", "2/2", "-o", "2.h5");
    g_auto(Outcome) merged = CUBENCH("merge", "1.h5", "2.h5", "-o", "run.h5");
    g_autoptr(Run) run = load_results("run.h5");
    ASSERT_FATES(run, {"b default n=? x=2", STATUS_WRONG, RACE});
}
END_TEST

static const struct {
    const char *mishap, *message;
} mishaps[] = {
    {"refuse", "(Error: Device not supported.); 'cubench debug --tool sanitizer'"},
    {"die", "it died: Killed"},
    {"silent", "it exited with code 0 and no verdict"},
    {"crowd", "but not when each point was launched alone"},
};

START_TEST(a_tool_that_fails_is_an_error_and_resuming_completes_the_run)
{
    write_scene(GRID);
    g_setenv("MISHAP", mishaps[_i].mishap, TRUE);
    g_auto(Outcome) outcome = RUN("--sanitize");
    assert_exit(outcome, 3);
    assert_contains(outcome.err, mishaps[_i].message);
    g_autoptr(Run) kept = load_results("run.h5");
    ck_assert(count_status(kept, STATUS_OK) == 6 && kept->unfinished && has_note(kept, "not sanitized"));
    ck_assert_uint_le(tool_starts("check"), 6);

    g_unsetenv("MISHAP");
    g_setenv("FIND_racecheck", "1201", TRUE);
    g_auto(Outcome) resumed = CUBENCH("run", "suite.cfg", "--resume", "run.h5", "--no-report");
    assert_exit(resumed, 1);
    g_autoptr(Run) run = load_results("run.h5");
    ASSERT_FATES(run, {"b default n=? x=2", STATUS_WRONG, RACE});
    ck_assert(!run->unfinished && !has_note(run, "not sanitized"));
}
END_TEST

START_TEST(a_gpu_that_admits_one_process_gets_one_at_a_time)
{
    write_scene(GRID);
    g_setenv("MISHAP", "exclusive", TRUE);
    g_autoptr(Run) run = PLAY(0, "--sanitize", "--set", "x=1");
    ck_assert_uint_gt(tool_starts("check"), 3);
}
END_TEST

START_TEST(a_check_that_does_not_end_is_an_error)
{
    write_scene(GRID "timeout = 0.05s");
    g_setenv("MISHAP", "hang", TRUE);
    g_auto(Outcome) outcome = RUN("--sanitize", "--set", "x=1");
    assert_exit(outcome, 3);
    assert_contains(outcome.err, "by racecheck: it was still running after 11.5 s; add a smaller problem");
}
END_TEST

START_TEST(an_interruption_ends_the_tool_at_once)
{
    write_scene(GRID);
    g_setenv("MISHAP", "hang", TRUE);
    signal(SIGINT, SIG_DFL);
    g_autofree char *cubench = program_path("cubench");
    const char *const argv[] = {cubench, "run", "-o", "run.h5", "--sanitize", NULL};
    GPid pid = 0;
    ck_assert(g_spawn_async(test_folder(), (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                            NULL, NULL, &pid, NULL));
    for (; !tool_starts("racecheck"); g_usleep(5000))
        ck_assert_int_eq(waitpid(pid, NULL, WNOHANG), 0);
    g_autoptr(GTimer) timer = g_timer_new();
    kill(pid, SIGINT);
    const int status = status_of(pid);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    ck_assert_double_lt(g_timer_elapsed(timer, NULL), 5);
    g_autofree char *log = test_read("tool.log");
    g_autoptr(GPtrArray) tools = captures_of(log, "racecheck.* pid=(\\d+)");
    ck_assert_int_ne(kill((pid_t)g_ascii_strtoll(g_ptr_array_index(tools, 0), NULL, 10), 0), 0);
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert(run->unfinished && count_status(run, STATUS_OK) == 6);
}
END_TEST

START_TEST(a_missing_tool_is_an_error_before_any_work_if_it_was_asked_for)
{
    g_autofree char *stand_in = test_path("bin/compute-sanitizer"), *results = test_path("run.h5");
    ck_assert_int_eq(remove(stand_in), 0);
    write_scene(GRID "sanitize = race");
    for (const char *const *command = (const char *const[]){"run", "tune", NULL}; *command; command++) {
        g_auto(Outcome) outcome = CUBENCH(*command, "-o", "run.h5");
        assert_exit(outcome, 3);
        assert_contains(outcome.err, "cuda-sanitizer-api");
        ck_assert(!strstr(outcome.err, "compiling") && !g_file_test(results, G_FILE_TEST_EXISTS));
    }
    write_scene(GRID);
    g_auto(Outcome) unasked = CUBENCH("tune", "-o", "run.h5", "--no-report");
    assert_exit(unasked, 0);
    assert_contains(unasked.out, "compute-sanitizer was not found");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_stand_in, NULL);
    tcase_add_test(tests, clean_points_share_one_process_for_each_check);
    tcase_add_test(tests, the_key_chooses_the_checks_and_the_option_overrides_it);
    tcase_add_test(tests, a_race_condemns_its_tunes_on_every_problem_and_no_others);
    tcase_add_loop_test(tests, a_bad_address_condemns_only_the_sizes_that_have_it, 0, 2);
    tcase_add_test(tests, an_axis_that_leaves_the_size_alone_is_checked_at_each_value);
    tcase_add_test(tests, a_stored_file_names_the_kernel_and_says_how_to_get_lines);
    tcase_add_test(tests, a_finding_fails_the_gate_even_on_identical_code);
    tcase_add_test(tests, each_shard_checks_its_own_points);
    tcase_add_loop_test(tests, a_tool_that_fails_is_an_error_and_resuming_completes_the_run, 0, G_N_ELEMENTS(mishaps));
    tcase_add_test(tests, a_gpu_that_admits_one_process_gets_one_at_a_time);
    tcase_add_test(tests, a_check_that_does_not_end_is_an_error);
    tcase_add_test(tests, an_interruption_ends_the_tool_at_once);
    // A real one in the toolkit's folder cannot be hidden.
    g_autofree char *real = tool_find(TOOL_SANITIZER, NULL);
    if (!real)
        tcase_add_test(tests, a_missing_tool_is_an_error_before_any_work_if_it_was_asked_for);
}
