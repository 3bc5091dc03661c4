// Times and counters against what is known of the kernels.
#include "tests/gpu/gpu.h"

static double metric(const Point *point, const char *name)
{
    ck_assert_msg(point_metric(point, name), "no metric '%s'", name);
    return point_metric(point, name)->value;
}

static double cycles_of(const Run *run, const Point *point)
{
    const Round *round = &g_array_index(run->rounds, Round, g_array_index(point->samples, Sample, 0).round);
    return point->time_ns.value * round->sm_clock_hz / 1e9;
}

START_TEST(times_and_counters_are_the_known_ones)
{
    g_autoptr(Run) run = run_suite("tests/gpu/suites/clock.cfg", 0);
    ck_assert_double_eq_tol(cycles_of(run, point_named(run, "spin default cycles=220000")) -
                                cycles_of(run, point_named(run, "spin default cycles=20000")),
                            200000, 2000);

    const Point *triad = point_named(run, "triad default");
    const double n = 16 << 20;
    ck_assert_double_eq(metric(triad, "sm__ctas_launched.sum"), n / 256);
    // With a cold cache, both inputs come from memory.
    ck_assert_double_eq_tol(metric(triad, "dram_read_bytes") / (2 * n * sizeof(float)), 1, 0.03);
    // Restoring an `inout` buffer leaves none of it in L2.
    ck_assert_double_eq_tol(metric(point_named(run, "scale default"), "dram_read_bytes") / (4 << 20), 1, 0.01);
    ck_assert_double_eq_tol(metric(triad, "active_lanes"), 32, 2);
    ck_assert_double_gt(metric(triad, "power"), 5);
    ck_assert_double_eq_tol(metric(triad, "energy") / metric(triad, "power") / (triad->time_ns.value / 1e9), 1, 0.3);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu();
    tcase_add_test(tests, times_and_counters_are_the_known_ones);
}
