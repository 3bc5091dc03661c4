#include "tests/store/saved.h"

#include <math.h>
#include <string.h>

static void assert_round_trip(const Run *run)
{
    g_autofree char *path = save_as(run, "run.h5");
    g_autoptr(Run) loaded = load_or_fail(path);
    g_autofree char *before = dump_run(run);
    g_autofree char *after = dump_run(loaded);
    size_t same = 0;
    while (before[same] && before[same] == after[same])
        same++;
    ck_assert_msg(before[same] == after[same], "saved:\n%.200s\nloaded:\n%.200s", before + same, after + same);
}

static GBytes *saved_bytes(const Run *run)
{
    g_autofree char *path = save_as(run, "run.h5");
    char *contents = NULL;
    size_t size = 0;
    ck_assert(g_file_get_contents(path, &contents, &size, NULL));
    return g_bytes_new_take(contents, size);
}

START_TEST(every_field_of_a_random_run_comes_back)
{
    for (guint32 seed = 0; seed < 40; seed++) {
        g_autoptr(Run) run = sample_random_run(seed);
        assert_round_trip(run);
    }
}
END_TEST

START_TEST(a_run_with_nothing_in_it_comes_back)
{
    g_autoptr(Run) run = run_new();
    run->name = run_text(run, "empty");
    assert_round_trip(run);
}
END_TEST

START_TEST(tables_of_several_chunks_come_back)
{
    g_autoptr(Run) run = sample_sweep(7, 10007);
    assert_round_trip(run);
}
END_TEST

START_TEST(a_built_run_needs_no_device)
{
    g_autoptr(Run) run = sample_run();
    g_array_set_size(run->devices, 0);
    Point *point = sample_point(run, "triad", "release", "n=4", NULL);
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    point->build->host = run_add_blob(run, nothing);
    assert_round_trip(run);
}
END_TEST

START_TEST(saving_what_was_loaded_gives_the_same_bytes)
{
    g_autoptr(Run) run = sample_random_run(7);
    g_autoptr(GBytes) first = saved_bytes(run);
    g_autofree char *path = test_path("run.h5");
    g_autoptr(Run) loaded = load_or_fail(path);
    g_autoptr(GBytes) second = saved_bytes(loaded);
    ck_assert(g_bytes_equal(first, second));
}
END_TEST

START_TEST(a_long_reason_is_stored_once_and_whole)
{
    enum { LENGTH = 100000 };
    g_autoptr(Run) run = sample_sweep(200, 1);
    g_autoptr(GBytes) without = saved_bytes(run);
    g_autofree char *reason = g_strnfill(LENGTH, 'e');
    for (guint i = 0; i < run->points->len; i += 2)
        ((Point *)g_ptr_array_index(run->points, i))->reason = run_text(run, reason);
    g_autoptr(GBytes) with = saved_bytes(run);
    ck_assert_uint_lt(g_bytes_get_size(with), g_bytes_get_size(without) + LENGTH + 4096);
    assert_round_trip(run);
}
END_TEST

START_TEST(builds_and_blobs_that_no_point_needs_are_left_out)
{
    g_autoptr(Run) run = sample_run();
    sample_point(run, "dropped", "release", NULL, NULL);
    const Point *kept = sample_point(run, "kept", "release", NULL, NULL);
    g_ptr_array_remove_index(run->points, 0);
    g_autofree char *path = save_as(run, "run.h5");
    g_autoptr(Run) loaded = load_or_fail(path);
    ck_assert_uint_eq(loaded->builds->len, 1);
    ck_assert_uint_eq(g_hash_table_size(loaded->blobs), 1);
    ck_assert_str_eq(((const Point *)g_ptr_array_index(loaded->points, 0))->build->cubin, kept->build->cubin);
}
END_TEST

START_TEST(a_file_without_error_columns_opens_and_is_saved_with_unknown_errors)
{
    static const char *const paths[] = {"results/reference/suite.h5", "results/reference/faults.h5",
                                        "results/reference/gate.h5"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Run) run = load_or_fail(paths[i]);
        ck_assert_uint_gt(count_status(run, STATUS_OK), 0);
        for (guint j = 0; j < run->points->len; j++) {
            const Point *point = g_ptr_array_index(run->points, j);
            ck_assert_double_nan(point->error_max);
            ck_assert_double_nan(point->error_mean);
        }
        assert_round_trip(run);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_field_of_a_random_run_comes_back);
    tcase_add_test(tests, a_run_with_nothing_in_it_comes_back);
    tcase_add_test(tests, tables_of_several_chunks_come_back);
    tcase_add_test(tests, a_built_run_needs_no_device);
    tcase_add_test(tests, saving_what_was_loaded_gives_the_same_bytes);
    tcase_add_test(tests, a_long_reason_is_stored_once_and_whole);
    tcase_add_test(tests, builds_and_blobs_that_no_point_needs_are_left_out);
    tcase_add_test(tests, a_file_without_error_columns_opens_and_is_saved_with_unknown_errors);
}
