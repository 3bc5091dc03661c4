#include "results/export/export.h"
#include "results/store/store.h"
#include "results/summary.h"
#include "tests/results/printed.h"
#include "tests/support/sample_run.h"

#include <math.h>
#include <string.h>

static Run *small_run(void)
{
    Run *run = sample_run();
    Point *point = sample_point(run, "triad", "release", "n=1048576 type=float", "shift=-0.5");
    sample_time(run, point, 4620, 20, 2);
    point->bytes = 4620e3;
    sample_errors(point, 2.5, 0);
    sample_metric(run, point, "dram_read_bytes", "B", 8388608);
    point = sample_point(run, "triad", "release", "n=1048576 type=float", "shift==A1");
    sample_fail(run, point, STATUS_BUILD_FAILED, "a.cu: \"x|y\",\n<b>");
    point->resources = (Resources){NAN, NAN, NAN, NAN};
    return run;
}

static json_t *json_of(const Run *run, bool samples)
{
    PRINTED(text, export_json(run, samples, out));
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(root, "%s in:\n%.3000s", error.text, text);
    return root;
}

static json_t *point_at(const json_t *root, size_t index)
{
    return json_array_get(json_object_get(root, "points"), index);
}

// `expected` is an object with some of the members, and ' for ".
static void assert_members(const json_t *object, const char *expected)
{
    g_autofree char *text = g_strdelimit(g_strdup(expected), "'", '"');
    json_auto_t *members = json_loads(text, 0, NULL);
    ck_assert_ptr_nonnull(members);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(members, name, value)
    {
        g_autofree char *found = json_dumps(json_object_get(object, name), JSON_ENCODE_ANY);
        ck_assert_msg(json_equal(json_object_get(object, name), value), "'%s' is %s", name, found);
    }
}

START_TEST(json_has_numbers_as_numbers_and_null_for_what_is_not_known)
{
    g_autoptr(Run) run = small_run();
    json_auto_t *root = json_of(run, false);
    assert_members(json_object_get(root, "run"),
                   "{'name': 'sample', 'seed': 1, 'git_commit': null, 'metric_units': {'dram_read_bytes': 'B'}}");
    assert_members(point_at(root, 0),
                   "{'bench': 'triad', 'variant': 'release', 'params': {'n': 1048576, 'type': 'float', 'shift': -0.5},"
                   " 'status': 'ok', 'reason': null, 'time_us': 4.62, 'ci_low_us': 4.6, 'ci_high_us': 4.64,"
                   " 'samples': 2, 'registers': 32, 'spill_bytes': 0, 'shared_bytes': 0, 'checked': 'truth',"
                   " 'bytes_per_s': 1000000000000, 'flops_per_s': null, 'metrics': {'dram_read_bytes': 8388608}}");
    assert_members(point_at(root, 1), "{'status': 'build_failed', 'time_us': null, 'ci_low_us': null, 'samples': null,"
                                      " 'registers': null, 'checked': null, 'device': null, 'metrics': {}}");
    ck_assert_ptr_null(json_object_get(point_at(root, 0), "samples_us"));
    json_auto_t *raw = json_of(run, true);
    assert_members(point_at(raw, 0), "{'samples': 2, 'samples_us': [4.61, 4.63], 'sample_rounds': [0, 1]}");
}
END_TEST

START_TEST(a_wrong_point_has_no_time_and_a_large_integer_is_exact)
{
    g_autoptr(Run) run = sample_run();
    Point *point = sample_point(run, "triad", "release", "key=9007199254740993", NULL);
    sample_time(run, point, 1000, 1, 2);
    point->status = STATUS_WRONG;
    json_auto_t *root = json_of(run, false);
    assert_members(point_at(root, 0), "{'time_us': null, 'params': {'key': 9007199254740993}}");
}
END_TEST

START_TEST(any_run_is_valid_json_with_its_texts_and_times)
{
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(Run) run = sample_random_run(seed);
        json_auto_t *root = json_of(run, true);
        ck_assert_uint_eq(json_array_size(json_object_get(root, "points")), run->points->len);
        for (guint i = 0; i < run->points->len; i++) {
            const Point *point = g_ptr_array_index(run->points, i);
            ck_assert_str_eq(json_string_value(json_object_get(point_at(root, i), "variant")), point->variant);
            ck_assert_pstr_eq(json_string_value(json_object_get(point_at(root, i), "reason")), point->reason);
            const double time_us = json_number_value(json_object_get(point_at(root, i), "time_us"));
            if (point_has_time(point))
                ck_assert_double_eq_tol(time_us * 1000 / point->time_ns.value, 1, 1e-14);
        }
    }
}
END_TEST

START_TEST(csv_quotes_text_and_disarms_formulas)
{
    g_autoptr(Run) run = small_run();
    PRINTED(text, export_csv(run, false, out));
    ck_assert(g_str_has_prefix(text, "bench,variant,params.n,params.type,params.shift,status,reason,time_us,"));
    assert_contains(
        text,
        ",ratio,metrics.dram_read_bytes,error_max,error_mean\r\ntriad,release,1048576,float,-0.5,ok,,4.62,4.6,4.64,2,");
    assert_contains(text,
                    ",8388608,2.5,0\r\ntriad,release,1048576,float,'=A1,build_failed,\"a.cu: \"\"x|y\"\",\n<b>\",,,,,");
    PRINTED(raw, export_csv(run, true, out));
    ck_assert_str_eq(raw, "bench,variant,params.n,params.type,params.shift,status,round,time_us\r\n"
                          "triad,release,1048576,float,-0.5,ok,0,4.61\r\n"
                          "triad,release,1048576,float,-0.5,ok,1,4.63\r\n");
}
END_TEST

START_TEST(any_run_is_csv_with_rows_of_one_length)
{
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(Run) run = sample_random_run(seed);
        PRINTED(text, export_csv(run, false, out));
        guint rows = 0;
        guint commas = 0;
        guint header_commas = 0;
        bool quoted = false;
        for (const char *at = text; *at; at++) {
            quoted ^= *at == '"';
            commas += !quoted && *at == ',';
            if (!quoted && *at == '\n') {
                header_commas = rows++ ? header_commas : commas;
                ck_assert_uint_eq(commas, (size_t)rows * header_commas);
            }
        }
        ck_assert_uint_eq(rows, run->points->len + 1);
    }
}
END_TEST

START_TEST(markdown_has_the_tables_and_no_markup_of_the_users)
{
    g_autoptr(Run) run = small_run();
    PRINTED(text, export_markdown(run, true, out));
    assert_contains(text, "\n## triad n=1Mi type=float\n\n|  | variant | shift | time |");
    assert_contains(text, "| best | release | -0.5 | 4.62 us |");
    assert_contains(text, "- \\[1\\] a.cu: \"x\\|y\",<br>\\<b\\>\n");
    assert_contains(text, "| 4.61 4.63 |");
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(Run) random = sample_random_run(seed);
        PRINTED(markdown, export_markdown(random, true, out));
        ck_assert_msg(!g_regex_match_simple("<b>|[^\\\\][`_]|\033", markdown, 0, 0), "%.3000s", markdown);
    }
}
END_TEST

START_TEST(the_command_exports_the_newest_run_as_json_unless_told)
{
    g_autoptr(Run) run = sample_sweep(4, 2);
    g_autofree char *path = test_write("runs/sample.h5", "");
    ck_assert(store_save(run, path, NULL));
    g_auto(Outcome) narrowed = CUBENCH("export", "--set", "block=64");
    assert_exit(narrowed, 0);
    json_auto_t *root = json_loads(narrowed.out, 0, NULL);
    assert_members(point_at(root, 0), "{'params': {'n': 65536, 'block': 64}}");
    ck_assert_ptr_null(point_at(root, 1));
    g_auto(Outcome) csv = CUBENCH("export", path, "--format", "csv", "--samples");
    assert_contains(csv.out, "status,round,time_us\r\n");
    g_auto(Outcome) unknown = CUBENCH("export", "--format", "xml");
    assert_exit(unknown, 2);
    assert_contains(unknown.err, "unknown format 'xml'; the formats are json, csv, md");
}
END_TEST

START_TEST(errors_are_exported_under_their_names)
{
    g_autoptr(Run) run = small_run();
    json_auto_t *root = json_of(run, false);
    assert_members(point_at(root, 0), "{'error_max': 2.5, 'error_mean': 0}");
    assert_members(point_at(root, 1), "{'error_max': null, 'error_mean': null}");
    PRINTED(csv, export_csv(run, false, out));
    ck_assert(g_str_has_suffix(csv, ",,,\r\n"));
    PRINTED(markdown, export_markdown(run, false, out));
    assert_contains(markdown, "| error\\_max | error\\_mean |");
    assert_contains(markdown, "| release | -0.5 | 2.5 | 0 | the truth |\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, json_has_numbers_as_numbers_and_null_for_what_is_not_known);
    tcase_add_test(tests, a_wrong_point_has_no_time_and_a_large_integer_is_exact);
    tcase_add_test(tests, any_run_is_valid_json_with_its_texts_and_times);
    tcase_add_test(tests, csv_quotes_text_and_disarms_formulas);
    tcase_add_test(tests, any_run_is_csv_with_rows_of_one_length);
    tcase_add_test(tests, markdown_has_the_tables_and_no_markup_of_the_users);
    tcase_add_test(tests, the_command_exports_the_newest_run_as_json_unless_told);
    tcase_add_test(tests, errors_are_exported_under_their_names);
}
