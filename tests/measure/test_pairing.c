// `run --against`, from the command line to the verdict.
#include "tests/measure/scene.h"

#define SCENE(time, answer, mishap) "let time = " #time "\nlet answer = " #answer "\nlet mishap = " #mishap "\n"
#define USUAL SCENE(50000, 0, 0)

typedef struct {
    const char *base, *now;
    const char *option;
    Verdict verdict;
    int exit_code;
    bool paired;
} Change;

static const Change changes[] = {
    {USUAL, USUAL, NULL, VERDICT_SAME, 0, false},
    {USUAL, USUAL, "--measure-all", VERDICT_SAME, 0, true},
    {USUAL, SCENE(50500, 0, 0), NULL, VERDICT_SAME, 0, true},
    {USUAL, SCENE(50500, 0, 0), "--threshold=0.5%", VERDICT_SLOWER, 1, true},
    {USUAL, SCENE(50500, 0, 0), "--gate-metric=instructions:lower:0.5%", VERDICT_SLOWER, 1, true},
    {USUAL, SCENE(55000, 0, 0), NULL, VERDICT_SLOWER, 1, true},
    {USUAL, SCENE(45000, 0, 0), NULL, VERDICT_FASTER, 0, true},
    {USUAL, SCENE(45000, 1, 0), NULL, VERDICT_CHANGED, 4, false},
    {USUAL "expect y = 0", SCENE(45000, 1, 0) "expect y = 0", NULL, VERDICT_FAILED, 1, false},
    {USUAL, SCENE(45000, 0, 1), NULL, VERDICT_FAILED, 1, false},
    {USUAL, SCENE(45000, 0, 5), NULL, VERDICT_FAILED, 1, false},
    {USUAL "expect y = 0", SCENE(45000, 0, 13) "expect y = 0", NULL, VERDICT_FAILED, 1, true},
    {USUAL, SCENE(45000, 0, 6), NULL, VERDICT_FAILED, 1, false},
    {SCENE(50000, 0, 3), USUAL, NULL, VERDICT_CHANGED, 4, false},
    {SCENE(50000, 0, 5), USUAL, NULL, VERDICT_CHANGED, 4, false},
    {SCENE(50000, 0, 6), USUAL, NULL, VERDICT_CHANGED, 4, false},
    {USUAL "in x = float[8]\nexpect y = x[0]", USUAL "in x = float[9]\nexpect y = x[0]", NULL, VERDICT_CHANGED, 4,
     false},
    {USUAL, SCENE(45000, 1, 0) "tolerance y = any", NULL, VERDICT_CHANGED, 4, false},
    {USUAL, SCENE(45000, 0, 0) "tolerance y = 0.5, 0", NULL, VERDICT_CHANGED, 4, false},
    {USUAL, USUAL "tolerance y = 0.5, 0", NULL, VERDICT_SAME, 0, false},
    {SCENE(50000, 0, 9), SCENE(51000, 0, 9) "max_time = 2ms", NULL, VERDICT_UNDECIDED, 4, true},
};

static void build_baseline(const char *lines)
{
    write_scene(lines);
    g_auto(Outcome) built = CUBENCH("build", "--arch", "90", "-o", "base.h5");
    assert_exit(built, 0);
}

START_TEST(a_change_gets_its_verdict)
{
    const Change *change = &changes[_i];
    build_baseline(change->base);
    write_scene(change->now);
    g_autoptr(Run) run = PLAY(change->exit_code, "--against", "base.h5", change->option);
    const Comparison *comparison = point_named(run, "b default")->comparison;
    ck_assert_str_eq(verdict_names[comparison->verdict], verdict_names[change->verdict]);
    ck_assert_int_eq(comparison->base_samples->len > 0, change->paired);
}
END_TEST

START_TEST(a_point_that_is_infeasible_on_both_sides_is_left_out)
{
    build_baseline("let time = 5000\nlet answer = 0\ntune mishap = 0, 6");
    write_scene(_i ? "let time = 5000\nlet answer = 0\ntune mishap = 6, 0"
                   : "let time = 5001\nlet answer = 0\ntune mishap = 0, 6");
    run_free(PLAY(0, "--against", "base.h5"));
}
END_TEST

START_TEST(a_point_that_a_new_where_rules_out_has_failed)
{
    build_baseline("axis time = 100, 200\nlet answer = 0\nlet mishap = 0");
    write_scene("axis time = 100, 200\nlet answer = 0\nlet mishap = 0\nwhere = time < device.sm_count");
    g_autoptr(Run) run = PLAY(1, "--against", "base.h5");
    ck_assert_int_eq(point_named(run, "b default time=200")->comparison->verdict, VERDICT_FAILED);
}
END_TEST

START_TEST(a_vanished_point_fails_unless_it_was_filtered_out)
{
    build_baseline("axis time = 5000, 6000\nlet answer = 0\nlet mishap = 0");
    run_free(PLAY(0, "--against", "base.h5", "--set", "time=5000"));
    write_scene("axis time = 5000\nlet answer = 0\nlet mishap = 0");
    run_free(PLAY(1, "--against", "base.h5"));
    run_free(PLAY(0, "--against", "base.h5", "--accept", "missing:b*"));
}
END_TEST

START_TEST(a_gate_that_compared_nothing_does_not_pass)
{
    build_baseline("axis time = 5000\nlet answer = 0\nlet mishap = 0");
    run_free(PLAY(4, "--against", "base.h5", "--set", "time=7000"));
}
END_TEST

START_TEST(a_bad_baseline_stops_the_run_before_any_work)
{
    static const char *const baselines[] = {"absent.h5", "suite.cfg", "git:no-such-ref"};
    write_scene(USUAL);
    g_auto(Outcome) outcome = CUBENCH("run", "--against", baselines[_i], "-o", "run.h5");
    assert_exit(outcome, 2);
    g_autofree char *output = test_path("run.h5");
    ck_assert(!g_file_test(output, G_FILE_TEST_EXISTS));
    json_auto_t *log = read_log();
    ck_assert_uint_le(json_array_size(log), 1);
}
END_TEST

static void git(const char *const *arguments)
{
    g_auto(Outcome) outcome = run_program(arguments);
    assert_exit(outcome, 0);
}
#define GIT(...)                                                                                                       \
    git((const char *const[]){"git", "-c", "user.name=test", "-c", "user.email=test@example.com", __VA_ARGS__, NULL})

START_TEST(a_commit_is_a_baseline)
{
    write_scene(USUAL);
    GIT("init", "-q");
    GIT("add", "suite.cfg");
    GIT("commit", "-qm", "First");
    run_free(PLAY(0, "--against", "git:HEAD"));
    write_scene(SCENE(55000, 0, 0));
    g_autoptr(Run) run = PLAY(1, "--against", "git:HEAD");
    ck_assert_double_eq_tol(point_named(run, "b default")->comparison->ratio.value, 1.1, 0.002);
    ck_assert(run->git_commit && run->git_dirty);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_loop_test(tests, a_change_gets_its_verdict, 0, G_N_ELEMENTS(changes));
    tcase_add_loop_test(tests, a_point_that_is_infeasible_on_both_sides_is_left_out, 0, 2);
    tcase_add_test(tests, a_point_that_a_new_where_rules_out_has_failed);
    tcase_add_test(tests, a_vanished_point_fails_unless_it_was_filtered_out);
    tcase_add_test(tests, a_gate_that_compared_nothing_does_not_pass);
    tcase_add_loop_test(tests, a_bad_baseline_stops_the_run_before_any_work, 0, 3);
    tcase_add_test(tests, a_commit_is_a_baseline);
}
