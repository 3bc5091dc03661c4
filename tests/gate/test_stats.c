#include "results/stats.h"
#include "tests/gate/twins.h"

START_TEST(quantiles_match_scipy_far_into_the_tails)
{
    static const double rows[][3] = {
        {0.025, 1, 12.7062047362},  {0.025, 3, 3.18244630528},   {0.025, 11, 2.20098516009},
        {0.25, 4.5, 0.73286668624}, {1e-6, 11, 9.04327592127},   {1e-10, 3, 2225.76928468},
        {1e-15, 23, 18.7346439179}, {1e-10, 100, 7.08337548140}, {0.025, INFINITY, 1.959966},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        ck_assert_double_eq_tol(student_quantile(rows[i][0], rows[i][1]) / rows[i][2], 1, 1e-6);
    ck_assert_double_nan(student_quantile(0.025, 0));
}
END_TEST

START_TEST(a_fifth_is_trimmed_from_each_end)
{
    const double times[] = {1e9, 3, 4, 5, 6, 7, 8, -1e9, 2, 9};
    const Estimate estimate = estimate_time(times, G_N_ELEMENTS(times), 0);
    ck_assert_double_eq_tol(estimate.value, 5.5, 1e-12);
    // The winsorized squares add up to 42.5, six values are kept, and t(5) is 2.5706.
    ck_assert_double_eq_tol(estimate.high - estimate.value, 2.5706 * sqrt(42.5 / 30), 1e-3);
}
END_TEST

START_TEST(too_few_values_give_no_interval)
{
    ck_assert_double_nan(estimate_time(NULL, 0, 32).value);
    const Estimate one = estimate_time((double[]){7}, 1, 32);
    ck_assert_double_eq(one.value, 7);
    ck_assert_double_nan(one.low);
}
END_TEST

START_TEST(equal_samples_are_no_surer_than_the_tick)
{
    const double times[] = {1024, 1024, 1024, 1024, 1024, 1024};
    ck_assert_double_eq_tol(mean_of(times, 6, 32).error, 32.0 / 6, 1e-9);
    ck_assert_double_eq_tol(mean_of(times, 6, 1024).error, 1024.0 / 6, 1e-9);
}
END_TEST

START_TEST(a_coarse_tick_leaves_the_mean_unbiased_and_outliers_out)
{
    double times[100];
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        times[i] = i < 81 ? 1000 : i < 90 ? 2000 : 50000;
    ck_assert(tick_is_coarse(1000) && !tick_is_coarse(32));
    ck_assert_double_eq_tol(estimate_time(times, G_N_ELEMENTS(times), 1000).value, 1100, 1e-9);
}
END_TEST

START_TEST(intervals_cover_the_truth)
{
    static const struct {
        double time_ns, jitter_ns, tick_ns;
    } clocks[] = {{1500, 50, 32}, {1300, 50, 1000}, {1e7, 2e4, 1000}};
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    const double tick_ns = clocks[_i].tick_ns;
    guint covered = 0;
    for (guint trial = 0; trial < 2000; trial++) {
        double times[20];
        for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
            const double time_ns = clocks[_i].time_ns + clocks[_i].jitter_ns * normal(rand);
            times[i] = tick_ns * floor(time_ns / tick_ns + g_rand_double(rand));
        }
        const Estimate estimate = estimate_time(times, G_N_ELEMENTS(times), tick_ns);
        covered += estimate.low <= clocks[_i].time_ns && clocks[_i].time_ns <= estimate.high;
    }
    ck_assert_uint_ge(covered, 1860);
    ck_assert_uint_le(covered, 1970);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, quantiles_match_scipy_far_into_the_tails);
    tcase_add_test(tests, a_fifth_is_trimmed_from_each_end);
    tcase_add_test(tests, too_few_values_give_no_interval);
    tcase_add_test(tests, equal_samples_are_no_surer_than_the_tick);
    tcase_add_test(tests, a_coarse_tick_leaves_the_mean_unbiased_and_outliers_out);
    tcase_add_loop_test(tests, intervals_cover_the_truth, 0, 3);
}
