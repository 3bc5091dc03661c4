#include "results/summary.h"
#include "tests/support/sample_run.h"
#include "tests/support/support.h"

#include <math.h>

static Point *timed(Run *run, const char *variant, const char *tunes, double time_ns, double margin_ns)
{
    Point *point = sample_point(run, "relax", variant, "n=4", tunes);
    sample_time(run, point, time_ns, margin_ns, 2);
    return point;
}

START_TEST(only_an_ok_point_can_be_best_or_tied)
{
    g_autoptr(Run) run = sample_run();
    Point *wrong = timed(run, "a", "block=1", 1000, 10);
    wrong->status = STATUS_WRONG;
    timed(run, "a", "block=2", 1000, 10)->status = STATUS_PRUNED;
    ck_assert_ptr_null(summary_best(run->points));
    ck_assert(!summary_tied(wrong, NULL));
    timed(run, "a", "block=3", 2000, 10);
    const Point *best = timed(run, "a", "block=4", 1010, 10);
    ck_assert_ptr_eq(summary_best(run->points), best);
    ck_assert(!summary_tied(wrong, best));
}
END_TEST

START_TEST(overlapping_intervals_and_the_clocks_resolution_make_ties)
{
    g_autoptr(Run) run = sample_run();
    const Point *best = timed(run, "a", NULL, 10000, 10);
    ck_assert(summary_tied(timed(run, "b", NULL, 10200, 195), best));
    ck_assert(!summary_tied(timed(run, "c", NULL, 10200, 185), best));
    ck_assert(summary_tied(timed(run, "d", NULL, 10049, 1), best));
    ck_assert(!summary_tied(timed(run, "e", NULL, 10051, NAN), best));
}
END_TEST

START_TEST(throughput_is_held_against_the_devices_peak)
{
    g_autoptr(Run) run = sample_run();
    Point *point = timed(run, "a", NULL, 1000, 1);
    point->bytes = 1.675e6;
    point->flops = 6.69e6;
    point->output_bytes = 50 << 20;
    Throughput rate = summary_throughput(run, point);
    ck_assert_double_eq_tol(rate.bytes, 1.675e12, 1);
    ck_assert_double_eq_tol(rate.bytes_share, 0.5, 1e-9);
    ck_assert_double_eq_tol(rate.flops_share, 0.1, 1e-9);
    ck_assert_double_nan(rate.items);
    ck_assert(rate.fits_l2 && !rate.above_peak);

    point->bytes *= 3;
    point->output_bytes++;
    rate = summary_throughput(run, point);
    ck_assert(!rate.fits_l2 && rate.above_peak);
    point->warm = true;
    ck_assert(!summary_throughput(run, point).above_peak);
}
END_TEST

START_TEST(no_throughput_comes_of_a_wrong_point_or_of_no_time)
{
    g_autoptr(Run) run = sample_run();
    Point *point = timed(run, "a", NULL, 0, 1);
    point->bytes = 1000;
    ck_assert_double_nan(summary_throughput(run, point).bytes);
    point->time_ns.value = 1000;
    point->status = STATUS_WRONG;
    ck_assert_double_nan(summary_throughput(run, point).bytes);
}
END_TEST

START_TEST(a_variant_costs_the_geometric_mean_over_matching_points)
{
    g_autoptr(Run) run = sample_run();
    sample_fail(run, sample_point(run, "relax", "ampere", "n=4", "block=1"), STATUS_INFEASIBLE, "another arch");
    timed(run, "whole", "block=1", 1000, 1);
    timed(run, "whole", "block=2", 2000, 1);
    timed(run, "whole", "block=3", 10, 1);
    timed(run, "debug", "block=2", 16000, 1)->resources.registers = 72;
    timed(run, "debug", "block=1", 2000, 1);
    timed(run, "debug", "block=3", 10, 1)->status = STATUS_WRONG;
    timed(run, "debug", "block=4", 10, 1);
    g_autoptr(GArray) costs = summary_variant_costs(run);
    ck_assert_uint_eq(costs->len, 1);
    const VariantCost *cost = &g_array_index(costs, VariantCost, 0);
    ck_assert_str_eq(cost->variant, "debug");
    ck_assert_str_eq(cost->base_variant, "whole");
    ck_assert_uint_eq(cost->pairs, 2);
    ck_assert_double_eq_tol(cost->ratio, 4, 1e-12);
    ck_assert(cost->least_ratio == 2 && cost->most_ratio == 8);
    ck_assert(cost->registers == 72 && cost->base_registers == 32);
    ck_assert(!cost->tied && !cost->same_code);
}
END_TEST

START_TEST(each_value_of_a_variants_list_is_a_variant)
{
    g_autoptr(Run) run = sample_run();
    sample_params(run, sample_point(run, "relax", "older", NULL, NULL), PARAM_VARIANT, "arch=90");
    sample_params(run, sample_point(run, "relax", "older", NULL, NULL), PARAM_VARIANT, "arch=80");
    g_autoptr(GArray) costs = summary_variant_costs(run);
    ck_assert_uint_eq(costs->len, 1);
    const VariantCost *cost = &g_array_index(costs, VariantCost, 0);
    ck_assert_str_eq(cost->variant, "older arch=80");
    ck_assert_str_eq(cost->base_variant, "older arch=90");
    ck_assert(cost->same_code && !cost->tied && isnan(cost->ratio));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_an_ok_point_can_be_best_or_tied);
    tcase_add_test(tests, overlapping_intervals_and_the_clocks_resolution_make_ties);
    tcase_add_test(tests, throughput_is_held_against_the_devices_peak);
    tcase_add_test(tests, no_throughput_comes_of_a_wrong_point_or_of_no_time);
    tcase_add_test(tests, a_variant_costs_the_geometric_mean_over_matching_points);
    tcase_add_test(tests, each_value_of_a_variants_list_is_a_variant);
}
