// Files that a release wrote open, whole, in every later one.
#include "results/store/store.h"
#include "tests/support/points.h"

typedef struct {
    const char *file;
    guint points, ok, comparisons;
    const char *point; // One that was measured.
    double time_ns;
} Recording;

static const Recording recordings[] = {
    {"results/reference/suite.h5", 68, 68, 0, "triad whole n=16Ki block=64", 1435},
    {"results/reference/faults.h5", 22, 2, 0, "twice default mode=0 block=256", 1546},
    {"results/reference/gate.h5", 6, 6, 6, "chain release n=256Ki block=128", 13506},
};

START_TEST(a_recorded_run_opens_whole)
{
    const Recording *recording = &recordings[_i];
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_load(recording->file, &error);
    assert_no_error(error);
    ck_assert_uint_eq(run->points->len, recording->points);
    ck_assert_uint_eq(count_status(run, STATUS_OK), recording->ok);
    ck_assert_uint_eq(run->comparisons->len, recording->comparisons);
    ck_assert_str_eq(g_array_index(run->devices, Device, 0).name, "NVIDIA H100 80GB HBM3");
    const Point *point = point_named(run, recording->point);
    ck_assert_double_eq_tol(point->time_ns.value, recording->time_ns, 1);
    ck_assert(point->samples->len && point_metric(point, "instructions") && run_blob(run, point->build->cubin));
}
END_TEST

START_TEST(its_plan_can_be_replayed_and_its_report_written)
{
    g_autofree char *path = source_path(recordings[_i].file);
    g_auto(Outcome) planned = CUBENCH("run", path, "--dry-run");
    assert_exit(planned, 0);
    assert_contains(planned.out, recordings[_i].point);
    g_auto(Outcome) reported = CUBENCH("report", path, "-o", "report.html");
    assert_exit(reported, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_recorded_run_opens_whole, 0, G_N_ELEMENTS(recordings));
    tcase_add_loop_test(tests, its_plan_can_be_replayed_and_its_report_written, 0, G_N_ELEMENTS(recordings));
}
