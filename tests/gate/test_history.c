#include "results/gate/history.h"
#include "tests/gate/twins.h"

enum { POINTS = 40 };

// Daily runs, newest first, that differ by 0.35%. The first point's time grows by `factor` every `every` runs.
static GPtrArray *series(guint count, guint every, double factor, guint32 seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    for (guint day = 0; day < count; day++) {
        Run *run = run_of(POINTS, "code");
        const guint steps = day / every;
        run->started = run_printf(run, "2026-03-%02uT00:00:00Z", day + 1);
        point_at(run, 0)->resources.registers += steps;
        for (guint i = 0; i < POINTS; i++)
            set_time(run, i, 50e3 * (i ? 1 : pow(factor, steps)) * (1 + 0.0035 * normal(rand)));
        g_ptr_array_insert(runs, 0, run);
    }
    return runs;
}

static const Trend *trend_at(const History *history, guint index)
{
    return g_ptr_array_index(history->trends, index);
}

START_TEST(a_planted_step_is_found_at_its_run_and_nowhere_else)
{
    g_autoptr(GPtrArray) runs = series(20, 13, 1.03, (guint32)_i);
    g_autoptr(History) history = history_new(runs, NAN);
    const Trend *trend = trend_at(history, 0);
    ck_assert_uint_eq(trend->shifts->len, 1);
    const Shift *shift = &g_array_index(trend->shifts, Shift, 0);
    ck_assert_uint_eq(g_array_index(trend->readings, Reading, shift->reading).run, 13);
    ck_assert_double_eq_tol(shift->ratio, 1.03, 0.006);
    ck_assert_double_eq_tol(g_array_index(trend->readings, Reading, 19).level_ns, 51.5e3, 250);
    ck_assert_str_eq(shift->why, "registers 32 -> 33");
    for (guint i = 1; i < POINTS; i++)
        ck_assert(trend_at(history, i)->shifts->len == 0 && trend_at(history, i)->verdict == VERDICT_SAME);
}
END_TEST

START_TEST(five_slowdowns_of_one_percent_add_up)
{
    const guint every = 1 + (guint)_i % 5;
    g_autoptr(GPtrArray) runs = series(6 * every, every, 1.01, (guint32)_i);
    g_autoptr(History) history = history_new(runs, NAN);
    ck_assert_int_eq(trend_at(history, 0)->verdict, VERDICT_SLOWER);
    ck_assert_double_eq_tol(trend_at(history, 0)->ratio, 1.051, 0.015);
}
END_TEST

START_TEST(no_one_run_is_blamed_for_a_steady_slope)
{
    g_autoptr(GPtrArray) runs = series(12, 1, 1.005, (guint32)_i);
    g_autoptr(History) history = history_new(runs, NAN);
    ck_assert_int_eq(trend_at(history, 0)->verdict, VERDICT_SLOWER);
    ck_assert_uint_eq(trend_at(history, 0)->shifts->len, 0);
}
END_TEST

START_TEST(each_of_several_steps_is_found)
{
    g_autoptr(GPtrArray) runs = series(12, 3, 1.05, 1);
    g_autoptr(History) history = history_new(runs, NAN);
    const GArray *shifts = trend_at(history, 0)->shifts;
    ck_assert_uint_eq(shifts->len, 3);
    for (guint i = 0; i < shifts->len; i++)
        ck_assert_uint_eq(g_array_index(shifts, Shift, i).reading, 3 * i + 3);
}
END_TEST

START_TEST(gpu_models_are_never_mixed)
{
    g_autoptr(GPtrArray) runs = series(4, 2, 2, 1);
    for (guint i = 0; i < 2; i++)
        g_array_index(((Run *)g_ptr_array_index(runs, i))->devices, Device, 0).name = "NVIDIA A100";
    g_autoptr(History) history = history_new(runs, NAN);
    ck_assert_uint_eq(history->trends->len, POINTS + POINTS);
    ck_assert_str_eq(trend_at(history, POINTS)->gpu, "NVIDIA A100");
    for (guint i = 0; i < history->trends->len; i++)
        ck_assert(trend_at(history, i)->readings->len == 2 && trend_at(history, i)->verdict == VERDICT_SAME);
}
END_TEST

START_TEST(disturbed_and_failed_runs_make_no_step)
{
    g_autoptr(GPtrArray) runs = series(6, 6, 1, 1);
    set_time(g_ptr_array_index(runs, 0), 0, 90e3);
    point_at(g_ptr_array_index(runs, 0), 0)->disturbance = "another process";
    set_time(g_ptr_array_index(runs, 1), 0, 1e3);
    point_at(g_ptr_array_index(runs, 1), 0)->status = STATUS_WRONG;
    g_autoptr(History) history = history_new(runs, NAN);
    ck_assert_uint_eq(trend_at(history, 0)->readings->len, 5);
    ck_assert_uint_eq(trend_at(history, 0)->shifts->len, 0);
    ck_assert_int_eq(trend_at(history, 0)->verdict, VERDICT_UNDECIDED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_planted_step_is_found_at_its_run_and_nowhere_else, 0, 10);
    tcase_add_loop_test(tests, five_slowdowns_of_one_percent_add_up, 0, 10);
    tcase_add_loop_test(tests, no_one_run_is_blamed_for_a_steady_slope, 0, 10);
    tcase_add_test(tests, each_of_several_steps_is_found);
    tcase_add_test(tests, gpu_models_are_never_mixed);
    tcase_add_test(tests, disturbed_and_failed_runs_make_no_step);
}
