// Every way to pass data and to launch work.
#include "tests/gpu/gpu.h"

static double time_of(const Run *run, const char *name)
{
    return point_named(run, name)->time_ns.value;
}

START_TEST(data_and_launches_of_every_shape_run)
{
    g_autofree char *suite = source_path("tests/gpu/suites/shapes.cfg");
    g_auto(Outcome) outcome = CUBENCH("run", suite, "-o", "run.h5", "--no-report");
    assert_exit(outcome, 1);
    g_autoptr(Run) run = load_results("run.h5");
    const bool has_clusters = g_array_index(run->devices, Device, 0).cc >= 90;
    ASSERT_FATES(run, {"by_value * count=70000", STATUS_BUILD_FAILED, "value 5 between the braces of argument 2"},
                 {"shared * n=1Mi", STATUS_INFEASIBLE, "4194304 dynamic bytes"},
                 {"cooperative * waves=100", STATUS_INFEASIBLE, "fit at once"},
                 {"cluster * size=3", STATUS_INFEASIBLE, "no multiple"},
                 {"cluster * size=4", has_clusters ? STATUS_OK : STATUS_INFEASIBLE, NULL},
                 {"instances * size=3", STATUS_BUILD_FAILED, "three is not allowed"},
                 {"instances * size=1Mi", STATUS_INFEASIBLE, "shared"},
                 {"registers * block=1024", STATUS_INFEASIBLE, "threads fit"},
                 {"memory * n=1024Gi", STATUS_INFEASIBLE, "no room for the buffer 'x': it takes 1 TiB"});

    // Run on its own output, `grows` would double its time with each sample.
    ck_assert_uint_eq(point_named(run, "in_place.many default")->samples->len, 200);
    ck_assert_double_eq_tol(time_of(run, "in_place.many default") / time_of(run, "in_place.few default"), 1, 0.05);
    ck_assert_double_gt(time_of(run, "cache default cache=cold"), 1.3 * time_of(run, "cache default cache=warm"));

    assert_contains(outcome.err, "a kernel speaks");
    ck_assert_ptr_null(strstr(outcome.out, "a kernel speaks"));
}
END_TEST

START_TEST(calls_are_timed_only_if_the_stamps_enclose_them)
{
    g_autoptr(Run) run = run_suite("tests/gpu/suites/calls.cfg", 1);
    ASSERT_FATES(run, {"ways * way=3", STATUS_WRONG, "no work in 'stream'"},
                 {"ways * way=4", STATUS_WRONG, "ordered with 'stream'"},
                 {"ways * way=5", STATUS_CRASHED, "a planted exception"},
                 {"ways * way=6", STATUS_CRASHED, "Segmentation fault"}, {"ways * way=7", STATUS_INFEASIBLE, NULL},
                 {"setups * spoils=1", STATUS_WRONG, "in its 'setup'"});
    const Point *captured = point_named(run, "ways default way=0");
    ck_assert_int_eq(captured->timed, TIMED_GRAPH);
    ck_assert_int_eq(point_named(run, "ways default way=1")->timed, TIMED_STREAM);
    ck_assert_int_eq(point_named(run, "ways default way=2")->timed, TIMED_STREAM);
    ck_assert_int_eq(point_named(run, "ways default way=8")->timed, TIMED_STREAM);
    ck_assert_int_eq(point_named(run, "ways default way=9")->timed, TIMED_STREAM);
    ck_assert_double_le(time_of(run, "warm default cache=warm"), 1.1 * time_of(run, "warm default cache=cold"));
    ck_assert_int_eq(point_named(run, "mixed.launch default")->timed, TIMED_STREAM);
    ck_assert_double_ge(time_of(run, "ways default way=1"), 0.9 * captured->time_ns.value);
    ck_assert_uint_eq(captured->steps->len, 1);
    ck_assert_double_eq(captured->resources.shared_bytes, 0);
    ck_assert_ptr_nonnull(point_metric(captured, "instructions"));

    const char *const pipelines[] = {"pipeline default cache=cold", "pipeline default cache=warm"};
    for (size_t i = 0; i < G_N_ELEMENTS(pipelines); i++) {
        const Point *pipeline = point_named(run, pipelines[i]);
        ck_assert_uint_eq(pipeline->steps->len, 2);
        ck_assert_double_eq_tol(g_array_index(pipeline->steps, Step, 0).share, 0.5, 0.1);
        ck_assert_double_eq_tol(
            point_metric(pipeline, "instructions")->value / point_metric(captured, "instructions")->value, 2, 0.3);
    }
}
END_TEST

START_TEST(every_compile_setting_runs)
{
    g_autoptr(Run) run = run_suite("tests/yardstick/flags.cfg", 0);
    const bool ampere = g_array_index(run->devices, Device, 0).cc / 10 == 8;
    ASSERT_FATES(run, {"relax ampere *", ampere ? STATUS_OK : STATUS_INFEASIBLE, ampere ? NULL : "arch 80-real"});
    const double whole_ns = time_of(run, "relax whole block=256");
    ck_assert_double_eq_tol(time_of(run, "relax lto block=256") / whole_ns, 1, 0.1);
    ck_assert_double_gt(time_of(run, "relax separable block=256"), 1.5 * whole_ns);
    ck_assert_double_gt(time_of(run, "relax debug block=256"), 5 * whole_ns);
    ck_assert_double_gt(point_named(run, "relax ptx block=256")->resources.registers, 0);
}
END_TEST

START_TEST(symbols_are_filled_however_the_code_is_linked)
{
    g_autoptr(Run) run = run_suite("tests/gpu/suites/symbols.cfg", 0);
    ck_assert_uint_eq(run->points->len, 6);
    assert_fates(run, NULL, 0);
}
END_TEST

START_TEST(separable_ptx_is_linked_by_the_driver)
{
    g_autofree char *suite = source_path("tests/gpu/suites/linked.cfg");
    g_auto(Outcome) built = CUBENCH("build", suite, "-o", "built.h5");
    assert_exit(built, 0);
    g_setenv("PATH", "/nowhere", TRUE);
    g_setenv("CUDACXX", "/nowhere/nvcc", TRUE);
    g_auto(Outcome) outcome = CUBENCH("run", "built.h5", "-o", "run.h5", "--no-report");
    assert_exit(outcome, 0);
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_int_eq(point_named(run, "relax ptx")->checked, CHECKED_RIVALS);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu();
    tcase_add_test(tests, data_and_launches_of_every_shape_run);
    tcase_add_test(tests, calls_are_timed_only_if_the_stamps_enclose_them);
    tcase_add_test(tests, every_compile_setting_runs);
    tcase_add_test(tests, symbols_are_filled_however_the_code_is_linked);
    tcase_add_test(tests, separable_ptx_is_linked_by_the_driver);
}
