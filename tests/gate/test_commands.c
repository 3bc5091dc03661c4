// `compare` and `history`, as a user runs them.
#include "tests/gate/twins.h"
#include "tests/support/points.h"

// Of 100 points, b1 and b2 are slower, b3 is wrong and b99 is missing.
static void save_twins(void)
{
    g_auto(Twins) twins = twins_timed(100);
    set_time(twins.run, 1, 110e3);
    set_time(twins.run, 2, 150e3);
    point_at(twins.run, 2)->resources.registers = 64;
    sample_fail(twins.run, point_at(twins.run, 3), STATUS_WRONG, "a<b> | \"c\" &\033[0m\nd");
    g_ptr_array_remove_index(twins.run->points, 99);
    twins.run->started = "2026-03-05T00:00:00Z";
    twins.run->git_commit = "0123456789abcdef";
    g_free(save_as(twins.base, "base.h5"));
    g_free(save_as(twins.run, "new.h5"));
}

START_TEST(the_table_puts_the_worst_first_and_stays_short)
{
    save_twins();
    g_auto(Outcome) outcome = CUBENCH("compare", "base.h5", "new.h5");
    assert_exit(outcome, 1);
    ck_assert_msg(g_pattern_match_simple("*failed*b3 *missing*b99 *slower*b2 *+50.0%*registers 32 -> 64*slower*b1 *"
                                         "Gate failed: 1 failed, 1 missing, 2 slower, 96 same; geometric mean +0.51%*",
                                         outcome.out),
                  "%s", outcome.out);
    ck_assert_ptr_null(strchr(outcome.out, '\033'));
    ck_assert_ptr_null(strstr(outcome.out, "b50 "));
    g_auto(Outcome) verbose = CUBENCH("compare", "base.h5", "new.h5", "--verbose");
    assert_contains(verbose.out, "b50 ");
}
END_TEST

START_TEST(points_that_were_filtered_out_are_not_missing)
{
    save_twins();
    g_auto(Outcome) outcome = CUBENCH("compare", "base.h5", "new.h5", "--bench", "b0,b1", "--accept", "slower:b1");
    assert_exit(outcome, 0);
    assert_contains(outcome.out, "Gate passed: 1 same, 1 accepted");
}
END_TEST

START_TEST(json_holds_every_point_and_null_for_what_is_unknown)
{
    save_twins();
    g_auto(Outcome) outcome = CUBENCH("compare", "base.h5", "new.h5", "--format", "json");
    json_t *root = json_loads(outcome.out, 0, NULL);
    int code = 0;
    const char *verdict = NULL;
    double ratio = 0;
    ck_assert_int_eq(json_unpack(root, "{s:{s:i}, s:[{s:n}, {s:s, s:n}, {s:f}]}", "gate", "exit_code", &code, "points",
                                 "ratio", "verdict", &verdict, "time_us", "ratio", &ratio),
                     0);
    ck_assert_int_eq(code, outcome.exit_code);
    ck_assert_str_eq(verdict, "missing");
    ck_assert_double_eq_tol(ratio, 1.5, 1e-9);
    ck_assert_uint_eq(json_array_size(json_object_get(root, "points")), 100);
    json_decref(root);
}
END_TEST

static char *read_junit(void)
{
    char *text = test_read("gate.xml");
    g_autoptr(GError) error = NULL;
    static const GMarkupParser ignore = {0};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&ignore, 0, NULL, NULL);
    if (g_markup_parse_context_parse(parser, text, -1, &error))
        g_markup_parse_context_end_parse(parser, &error);
    assert_no_error(error);
    return text;
}

START_TEST(text_stays_text_in_markdown_and_junit)
{
    save_twins();
    g_auto(Outcome) outcome = CUBENCH("compare", "base.h5", "new.h5", "--format", "md", "--junit", "gate.xml");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "| slower | b2 release n=1 |");
    ck_assert(!strstr(outcome.out, "a<b>") && !strstr(outcome.out, " | \"c"));
    g_autofree char *xml = read_junit();
    assert_contains(xml, "tests=\"100\" failures=\"4\" errors=\"0\"");
    assert_contains(xml, "a&lt;b&gt;");
    ck_assert_ptr_null(strchr(xml, '\033'));
}
END_TEST

START_TEST(comparing_nothing_is_red_in_junit_too)
{
    g_auto(Twins) twins = twins_timed(1);
    point_at(twins.run, 0)->variant = "renamed";
    g_free(save_as(twins.base, "base.h5"));
    g_free(save_as(twins.run, "new.h5"));
    g_auto(Outcome) outcome = CUBENCH("compare", "base.h5", "new.h5", "--accept", "*", "--junit", "gate.xml");
    assert_exit(outcome, 4);
    assert_contains(outcome.out, "nothing was compared");
    g_autofree char *xml = read_junit();
    assert_contains(xml, "errors=\"1\" skipped=\"1\"");
}
END_TEST

START_TEST(bad_input_exits_2_and_replaces_nothing)
{
    static const char *const rows[][7] = {
        {"absent.h5", "compare", "absent.h5", "new.h5"},
        {"notes.txt", "compare", "notes.txt", "new.h5"},
        {"'csv'", "compare", "base.h5", "new.h5", "--format=csv"},
        {"instructions:lower", "compare", "base.h5", "new.h5", "--gate-metric=x"},
        {"--force", "compare", "base.h5", "new.h5", "--junit=notes.txt"},
        {"already uses", "compare", "base.h5", "new.h5", "--junit=./base.h5", "--force"},
        {"cannot write", "compare", "base.h5", "new.h5", "--junit=no/gate.xml"},
        {"'md'", "history", "base.h5", "--format=md"},
        {"no selected point", "history", "base.h5", "--bench=absent"},
        {"notes.txt", "history", "base.h5", "notes.txt"},
    };
    save_twins();
    g_autofree char *path = test_write("notes.txt", "mine");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Outcome) outcome = run_cubench(rows[i] + 1);
        assert_exit(outcome, 2);
        assert_contains(outcome.err, rows[i][0]);
        ck_assert_str_eq(outcome.out, "");
    }
    g_autofree char *text = read_text(path);
    ck_assert_str_eq(text, "mine");
}
END_TEST

START_TEST(history_names_the_commit_of_a_step)
{
    save_twins();
    g_auto(Outcome) table = CUBENCH("history", "new.h5", "base.h5");
    assert_exit(table, 0);
    assert_contains(table.out,
                    "+50.0% at run 2, 2026-03-05T00:00:00Z, commit 0123456789: other code; registers 32 -> 64");
    g_auto(Outcome) json = CUBENCH("history", "new.h5", "base.h5", "--format", "json", "--bench", "b2");
    json_t *root = json_loads(json.out, 0, NULL);
    const char *commit = NULL;
    ck_assert_int_eq(json_unpack(root, "{s:[{s:[{s:s}!]}!]}", "points", "steps", "commit", &commit), 0);
    ck_assert_str_eq(commit, "0123456789abcdef");
    json_decref(root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_table_puts_the_worst_first_and_stays_short);
    tcase_add_test(tests, points_that_were_filtered_out_are_not_missing);
    tcase_add_test(tests, json_holds_every_point_and_null_for_what_is_unknown);
    tcase_add_test(tests, text_stays_text_in_markdown_and_junit);
    tcase_add_test(tests, comparing_nothing_is_red_in_junit_too);
    tcase_add_test(tests, bad_input_exits_2_and_replaces_nothing);
    tcase_add_test(tests, history_names_the_commit_of_a_step);
}
