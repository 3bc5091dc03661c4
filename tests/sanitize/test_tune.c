// How cubench tune sanitizes its winners.
#include "bench/protocol/channel.h"
#include "tests/sanitize/stand_in.h"

#define TUNE(...) CUBENCH("tune", "-o", "run.h5", "--force", "--no-report", __VA_ARGS__)

// A point's time tells the stand-in which it is: 13001 for x=3 n=1.
#define SLOPE SOUND "axis n = 1, 2\ntune x = 0 .. 29\nin data = float[n]\nlet time = 10000 + 1000 * x + n\n"

// The checks that the first problem's winner passed, as JSON. The caller frees them.
static char *sanitized(const Outcome *outcome)
{
    json_auto_t *winners = json_loads(outcome->out, 0, NULL);
    const json_t *problem = json_array_get(json_object_get(winners, "problems"), 0);
    g_autoptr(GString) text = message_text(json_object_get(problem, "sanitized"));
    return g_strdup(text->str);
}

START_TEST(a_winner_is_checked_once_on_its_smallest_problem)
{
    write_scene(SLOPE);
    g_auto(Outcome) outcome = TUNE("--quiet");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "memcheck, racecheck and initcheck found nothing");
    ck_assert(tool_starts("check") == 3 && tool_starts("check 1 ") == 3);
    write_scene(SLOPE "sanitize = none");
    g_auto(Outcome) unchecked = TUNE("--quiet");
    assert_exit(unchecked, 0);
    ck_assert(tool_starts("check") == 3 && !strstr(unchecked.out, "sanitize"));
}
END_TEST

static const struct {
    const char *format, *pattern;
} formats[] = {
    {"table", "(?s)b n=1: .*winner +6 .*b n=2: .*winner +6 .*x=0 was the best until it was sanitized: racecheck"},
    {"c", "(?s)TUNED_b_n_1_x 6\n.*TUNED_b_n_2_x 6\n"},
    {"json", "(?s)\"race\".*\"n\": 1,\\s+\"x\": 6.*\"race\".*\"n\": 2,\\s+\"x\": 6"},
};

// The first six are more than the finalists.
START_TEST(the_best_point_with_no_finding_wins)
{
    write_scene(SLOPE);
    g_setenv("FIND_racecheck", "1[0-5]001", TRUE);
    g_auto(Outcome) outcome = TUNE("--format", formats[_i].format);
    assert_exit(outcome, 1);
    ck_assert_msg(g_regex_match_simple(formats[_i].pattern, outcome.out, 0, 0), "%.3000s", outcome.out);
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_eq(count_status(run, STATUS_WRONG), 12);
    ck_assert_ptr_nonnull(point_metric(point_named(run, "b default n=2 x=6"), "instructions"));
}
END_TEST

START_TEST(a_fault_that_all_points_share_leaves_no_winner)
{
    write_scene(SLOPE);
    g_setenv("FIND_racecheck", "[0-9]+", TRUE);
    g_auto(Outcome) outcome = TUNE("--set", "n=1");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "b n=1: no winner");
    assert_contains(outcome.out, "24 wrong");
}
END_TEST

START_TEST(a_slow_check_is_cut_short_and_named)
{
    write_scene(SLOPE);
    g_setenv("MISHAP", "hang", TRUE);
    g_auto(Outcome) outcome = TUNE("--format", "json");
    assert_exit(outcome, 0);
    assert_contains(outcome.err, "and 1 more, by racecheck: it was still running after 5 s; --sanitize");
    g_autofree char *checks = sanitized(&outcome);
    ck_assert_str_eq(checks, "[\"memory\",\"init\"]");
}
END_TEST

START_TEST(a_race_counts_although_its_check_does_not_end)
{
    write_scene(SLOPE);
    g_setenv("MISHAP", "hang", TRUE);
    g_setenv("FIND_racecheck", "10001", TRUE);
    g_auto(Outcome) outcome = TUNE("--set", "x=0,1", "--format", "c");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "TUNED_b_n_2_x 1\n");
    assert_contains(outcome.err, "write at hazards.cu:8");
}
END_TEST

START_TEST(a_tool_that_cannot_work_is_an_error_only_if_it_was_asked_for)
{
    write_scene(SLOPE);
    g_setenv("MISHAP", "refuse", TRUE);
    g_auto(Outcome) outcome = TUNE("--format", "json", _i ? "--sanitize" : NULL);
    assert_exit(outcome, _i ? 3 : 0);
    assert_contains(outcome.err, "Device not supported");
    g_autofree char *checks = sanitized(&outcome);
    ck_assert_str_eq(checks, "[]");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_stand_in, NULL);
    tcase_add_test(tests, a_winner_is_checked_once_on_its_smallest_problem);
    tcase_add_loop_test(tests, the_best_point_with_no_finding_wins, 0, G_N_ELEMENTS(formats));
    tcase_add_test(tests, a_fault_that_all_points_share_leaves_no_winner);
    tcase_add_test(tests, a_slow_check_is_cut_short_and_named);
    tcase_add_test(tests, a_race_counts_although_its_check_does_not_end);
    tcase_add_loop_test(tests, a_tool_that_cannot_work_is_an_error_only_if_it_was_asked_for, 0, 2);
}
