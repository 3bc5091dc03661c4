// cubench tune against the scripted worker. With --jobs 4, the first batches have 4, 16 and 80 points.
#include "results/summary.h"
#include "tests/measure/scene.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>

#define TUNE(...) CUBENCH("tune", "-o", "run.h5", "--force", "--no-report", "--jobs", "4", __VA_ARGS__)
#define SOUND "let answer = 0\nlet mishap = 0\n"
#define SLOPE "tune x = 0 .. 59\nlet time = 10000 + 2000 * x\n"

static const json_t *problem_in(const json_t *winners, size_t index)
{
    return json_array_get(json_object_get(winners, "problems"), index);
}

// The winner's value of a parameter, in the first problem of what --format json printed.
static json_int_t winning(const Outcome *outcome, const char *name)
{
    json_auto_t *winners = json_loads(outcome->out, 0, NULL);
    const json_t *params = json_object_get(json_object_get(problem_in(winners, 0), "winner"), "params");
    ck_assert_msg(json_is_integer(json_object_get(params, name)), "no winner in:\n%.3000s", outcome->out);
    return json_integer_value(json_object_get(params, name));
}

START_TEST(slower_points_are_pruned_and_only_finalists_are_ok)
{
    write_scene(SOUND SLOPE "samples = 20");
    g_auto(Outcome) outcome = TUNE("--quiet");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "lowest time among all 60 points");
    ck_assert(g_regex_match_simple("winner +0 ", outcome.out, 0, 0));
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_eq(count_status(run, STATUS_OK), 4);
    ck_assert_uint_eq(count_status(run, STATUS_PRUNED), 56);
    ck_assert_uint_eq(run->builds->len, 1);

    guint samples = 0, last_round = 0;
    const Point *winner = point_named(run, "b default x=0");
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const guint round = g_array_index(point->samples, Sample, 0).round;
        if (point->status == STATUS_OK) {
            ck_assert_uint_eq(round, g_array_index(winner->samples, Sample, 0).round);
            ck_assert_ptr_nonnull(point_metric(point, "instructions"));
        } else {
            samples += point->samples->len;
            last_round = MAX(last_round, round);
        }
    }
    ck_assert_uint_le(samples, 3UL * 56);
    ck_assert_uint_gt(g_array_index(winner->samples, Sample, 0).round, last_round);
    ck_assert_uint_eq(winner->samples->len, 20);

    g_auto(Outcome) replayed = CUBENCH("run", "run.h5", "-o", "again.h5", "--no-report");
    assert_exit(replayed, 0);
}
END_TEST

START_TEST(ties_are_called_ties)
{
    write_scene(SOUND "tune x = 0 .. 9\nlet time = x < 2 ? 10000 + x : 20000");
    g_auto(Outcome) table = TUNE("--quiet");
    ck_assert(g_regex_match_simple("tied +[01] .*\n *tied +[01] .*\n +[2-9] ", table.out, 0, 0));
    ck_assert_ptr_null(strstr(table.out, "winner"));
    g_auto(Outcome) json = TUNE("--format", "json");
    json_auto_t *winners = json_loads(json.out, 0, NULL);
    ck_assert_uint_eq(json_array_size(json_object_get(problem_in(winners, 0), "tied")), 1);
}
END_TEST

START_TEST(a_point_that_fails_never_wins)
{
    const Mishap mishaps[] = {MISHAP_WRONG, MISHAP_WRONG_LATER, MISHAP_FAULT, MISHAP_DEATH};
    g_autofree char *lines = g_strdup_printf(SLOPE "let answer = 0\nlet mishap = x < 6 ? %d : 0", mishaps[_i]);
    write_scene(lines);
    g_auto(Outcome) outcome = TUNE("--format", "json", "--quiet");
    assert_exit(outcome, 1);
    ck_assert_int_eq(winning(&outcome, "x"), 6);
    assert_contains(outcome.err, _i < 2 ? " wrong, such as" : " crashed, such as");
}
END_TEST

// 27 of 60 points give another answer, faster, so in some batches they are the majority.
START_TEST(the_majority_is_that_of_all_points_tried)
{
    write_scene(SLOPE "let answer = x < 27\nlet mishap = 0");
    g_autofree char *seed = g_strdup_printf("%d", _i);
    g_auto(Outcome) outcome = TUNE("--format", "json", "--seed", seed);
    assert_exit(outcome, 1);
    ck_assert_int_eq(winning(&outcome, "x"), 27);
    g_autoptr(Run) run = load_results("run.h5");
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        ck_assert_int_eq(point->status == STATUS_WRONG, point_param(point, "x")->number < 27);
    }
}
END_TEST

START_TEST(with_no_majority_nothing_wins)
{
    write_scene(SLOPE "let answer = x % 3\nlet mishap = 0");
    g_autofree char *seed = g_strdup_printf("%d", _i);
    g_auto(Outcome) outcome = TUNE("--seed", seed);
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "b: no winner");
    assert_contains(outcome.out, "60 wrong");
}
END_TEST

#define BILLION                                                                                                        \
    SOUND "tune x = 0 .. 999\ntune u = 0 .. 999\ntune v = 0 .. 999\n"                                                  \
          "let time = 1000000 + (x - 300) * (x - 300) + (u - 700) * (u - 700) + v * v\n"

START_TEST(a_budget_searches_a_space_too_large_to_list)
{
    write_scene(BILLION "where = x % 2 == 0");
    g_auto(Outcome) refused = TUNE("--quiet");
    assert_exit(refused, 2);
    assert_contains(refused.err, "--budget");

    g_auto(Outcome) outcome = TUNE("--budget", "90", "--format", "json");
    assert_exit(outcome, 0);
    ck_assert_int_le(llabs(winning(&outcome, "x") - 300) + llabs(winning(&outcome, "u") - 700), 150);
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_eq(run->points->len, 90);
    g_auto(Outcome) again = TUNE("--budget", "90");
    g_autoptr(Run) second = load_results("run.h5");
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        ck_assert_double_eq(fmod(point_param(point, "x")->number, 2), 0);
        ck_assert_str_eq(point->launch, ((const Point *)g_ptr_array_index(second->points, i))->launch);
    }
}
END_TEST

START_TEST(each_problem_has_a_winner_however_short_the_time)
{
    write_scene(BILLION "axis n = 1 .. 4\nbytes = n\nwhere = n != 2");
    g_auto(Outcome) outcome = TUNE("--budget", "0.001s", "--format", "json");
    assert_exit(outcome, 0);
    json_auto_t *winners = json_loads(outcome.out, 0, NULL);
    ck_assert_str_eq(json_string_value(json_object_get(problem_in(winners, 1), "problem")), "b n=3");
    ck_assert_ptr_null(problem_in(winners, 3));
}
END_TEST

START_TEST(a_search_in_which_all_fails_gives_up)
{
    write_scene(BILLION "flags = -Dscripted=0");
    g_auto(Outcome) outcome = TUNE("--budget", "1h");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "build_failed, such as");
    assert_contains(outcome.out, "ended early");
}
END_TEST

START_TEST(children_variants_and_flags_compete)
{
    g_autofree char *source = source_path("tests/measure/scripted.cu");
    g_autofree char *suite = g_strdup_printf(
        "[variant plain]\n[variant fast]\ntune level = 1, 2\nflags = -Xptxas -O{level}\n"
        "[bench p]\nsource = \"%s\"\nout y = float[1]\n"
        "[bench p.one]\nvariants = plain\ntune x = 1 .. 3\nlaunch = scripted<<<1, 1>>>(y, 9000 * x, 0, 0)\n"
        "[bench p.two]\nvariants = fast\ntune x = 1 .. 3\nlaunch = scripted<<<1, 1>>>(y, 4000 * level + 900 * x, 0, "
        "0)\n",
        source);
    g_free(test_write("suite.cfg", suite));
    g_auto(Outcome) outcome = TUNE("--format", "c", "--budget", "20");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "#define TUNED_p_level 1\n");
    assert_contains(outcome.out, "#define TUNED_p_x 1\n");
    assert_contains(outcome.out, "#define TUNED_p_BENCH \"p.two\"\n#define TUNED_p_VARIANT \"fast\"\n");
    assert_contains(outcome.err, "9 points");
}
END_TEST

START_TEST(what_the_plan_rules_out_is_not_compiled)
{
    g_autofree char *source = source_path("tests/measure/scripted.cu");
    g_autofree char *suite = g_strdup_printf(
        "[bench b]\nsource = \"%s\"\naxis n = 1, 64\ntune x = 32, 2048\ntune kib = 0, 300\ndefine X = x + kib\n"
        "out y = float[1]\nlaunch = scripted<<<1, n * x, kib * 1024>>>(y, 5000, 0, 0)\n",
        source);
    g_free(test_write("suite.cfg", suite));
    g_auto(Outcome) outcome = TUNE("--quiet");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "b n=64: no winner");
    assert_contains(outcome.out, "left out uncompiled");
    g_autoptr(Run) run = load_results("run.h5");
    ASSERT_FATES(run, {"b default n=1 x=32 kib=0", STATUS_OK, NULL});
    ck_assert(run->points->len == 1 && run->builds->len == 1);
}
END_TEST

START_TEST(a_metric_is_the_objective_in_the_direction_given)
{
    write_scene(SOUND SLOPE);
    g_auto(Outcome) outcome = TUNE("--objective", "instructions:higher", "--format", "json", "--metrics", "none");
    assert_exit(outcome, 0);
    ck_assert_int_eq(winning(&outcome, "x"), 59);
    g_auto(Outcome) absent = TUNE("--objective", "bank_conflicts");
    assert_exit(absent, 1);
    assert_contains(absent.out, "none gave its bank_conflicts");
    g_setenv("SCRIPT_GPU", "denied", TRUE);
    g_auto(Outcome) denied = TUNE("--objective", "instructions");
    assert_exit(denied, 3);
    g_auto(Outcome) timed = TUNE("--quiet");
    assert_exit(timed, 0);
}
END_TEST

static const struct {
    const char *lines, *option, *message;
} refusals[] = {
    {SOUND SLOPE "where = x > 5\nwhere = x < 3", "--seed=2", "suite.cfg:8:9: error: this 'where' leaves"},
    {SOUND SLOPE "where = x > 5\nwhere = x < 3", "--budget=9", "suite.cfg:8:9: error: this 'where' leaves"},
    {BILLION "where = x > 1000", "--budget=9", "no points among 2,000,000 tried"},
    {BILLION "tune w = 1, 2\ndefine W = w", "--budget=9", "takes 1,000,000,000 for each"},
    {SOUND "tune x = 0 .. 9\nlet time = 9000 / (x - x)", "--budget=9", "division by zero"},
    {SOUND SLOPE, "--budget=soon", "'--budget' takes a time"},
    {SOUND SLOPE, "--objective=l1_hit_rate", "say which way"},
    {SOUND SLOPE, "--objective=memory", "is a set"},
    {SOUND SLOPE, "--objective=time:higher", "'--objective' takes"},
    {SOUND SLOPE, "--objective=:lower", "error"},
    {SOUND SLOPE, "--format=yaml", "no format 'yaml'"},
    {SOUND SLOPE, "--device=0,1", "one GPU"},
};

START_TEST(bad_input_is_refused_and_leaves_no_file)
{
    write_scene(refusals[_i].lines);
    g_auto(Outcome) outcome = TUNE(refusals[_i].option);
    assert_exit(outcome, 2);
    assert_contains(outcome.err, refusals[_i].message);
    ck_assert_str_eq(outcome.out, "");
    g_autofree char *path = test_path("run.h5");
    ck_assert(!g_file_test(path, G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(an_interrupted_search_keeps_and_prints_its_best)
{
    const int number = _i ? SIGINT : SIGTERM;
    write_scene(BILLION);
    signal(number, SIG_DFL);
    g_setenv("SCRIPT_DELAY_MS", "20", TRUE);
    g_autofree char *cubench = program_path("cubench");
    const char *const argv[] = {cubench, "tune", "-o", "run.h5", "--budget=1h", "--jobs=4", "--format=json", NULL};
    GPid pid = 0;
    int out = -1, status = 0;
    ck_assert(g_spawn_async_with_pipes(test_folder(), (char **)argv, NULL,
                                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &pid, NULL,
                                       &out, NULL, NULL));
    for (size_t lines = 0; lines < 80; g_usleep(5000)) {
        ck_assert_int_eq(waitpid(pid, &status, WNOHANG), 0);
        json_auto_t *log = read_log();
        lines = json_array_size(log);
    }
    kill(pid, number);
    json_auto_t *winners = json_loadfd(out, 0, NULL);
    ck_assert(waitpid(pid, &status, 0) == pid && WIFSIGNALED(status) && WTERMSIG(status) == number);
    ck_assert(json_is_false(json_object_get(problem_in(winners, 0), "confirmed")));

    g_autoptr(Run) run = load_results("run.h5");
    const json_t *winner = json_object_get(problem_in(winners, 0), "winner");
    ck_assert_double_eq_tol(1000 * json_number_value(json_object_get(winner, "time_us")),
                            summary_best(run->points)->time_ns.value, 1e-3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_test(tests, slower_points_are_pruned_and_only_finalists_are_ok);
    tcase_add_test(tests, ties_are_called_ties);
    tcase_add_loop_test(tests, a_point_that_fails_never_wins, 0, 4);
    tcase_add_loop_test(tests, the_majority_is_that_of_all_points_tried, 1, 13);
    tcase_add_loop_test(tests, with_no_majority_nothing_wins, 1, 5);
    tcase_add_test(tests, a_budget_searches_a_space_too_large_to_list);
    tcase_add_test(tests, each_problem_has_a_winner_however_short_the_time);
    tcase_add_test(tests, a_search_in_which_all_fails_gives_up);
    tcase_add_test(tests, children_variants_and_flags_compete);
    tcase_add_test(tests, what_the_plan_rules_out_is_not_compiled);
    tcase_add_test(tests, a_metric_is_the_objective_in_the_direction_given);
    tcase_add_loop_test(tests, bad_input_is_refused_and_leaves_no_file, 0, G_N_ELEMENTS(refusals));
    tcase_add_loop_test(tests, an_interrupted_search_keeps_and_prints_its_best, 0, 2);
}
