// The order of samples, and when they stop.
#include "bench/measure/stopping.h"
#include "bench/protocol/channel.h"
#include "tests/measure/scene.h"

#include <math.h>

START_TEST(rivals_are_interleaved_in_a_new_order_each_round)
{
    write_scene("tune time = 1000 .. 8000 step 1000\nlet answer = 0\nlet mishap = 0\nsamples = 10");
    g_autoptr(Run) run = PLAY(0, "suite.cfg");
    ck_assert_uint_eq(run->rounds->len, 10);
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        ck_assert_uint_eq(point->samples->len, 10);
        for (guint round = 0; round < 10; round++)
            ck_assert_uint_eq(g_array_index(point->samples, Sample, round).round, round);
        ck_assert_double_eq_tol(point->time_ns.value, point_param(point, "time")->number, 5);
    }
    ck_assert_double_eq(g_array_index(run->rounds, Round, 9).overhead_ns, SCRIPT_OVERHEAD_NS);
    json_auto_t *log = read_log();
    json_auto_t *orders = json_object();
    g_autoptr(GString) order = g_string_new(NULL);
    EACH_ITEM (id, log) {
        if (json_is_integer(id))
            g_string_append_c(order, (char)('a' + json_integer_value(id)));
        if (order->len == run->points->len) {
            json_object_set_new(orders, order->str, json_true());
            g_string_truncate(order, 0);
        }
    }
    ck_assert_uint_eq(json_object_size(orders), 10);
}
END_TEST

START_TEST(a_noisy_point_gets_more_samples_than_a_steady_one)
{
    write_scene("let time = 100000\nlet answer = 0\ntune mishap = 0, 9\nprecision = 1%");
    g_autoptr(Run) run = PLAY(0, "suite.cfg");
    const Point *noisy = point_named(run, "b default mishap=9");
    ck_assert_uint_gt(noisy->samples->len, 5UL * point_named(run, "b default mishap=0")->samples->len);
    ck_assert_double_le((noisy->time_ns.high - noisy->time_ns.low) / 2, 0.01 * noisy->time_ns.value);
}
END_TEST

START_TEST(one_rival_that_no_graph_holds_puts_all_in_a_stream)
{
    write_scene("let time = 1000\nlet answer = 0\ntune mishap = 0, 8");
    g_autoptr(Run) run = PLAY(0, "suite.cfg");
    ck_assert_int_eq(point_named(run, "b default mishap=0")->timed, TIMED_STREAM);
}
END_TEST

START_TEST(a_very_short_kernel_stops_at_the_floor)
{
    const Stopping stopping = {.precision = 0.005, .max_time_s = 2};
    ck_assert_uint_eq(samples_wanted(&stopping, (Standing){100, {10, -60, 80}, 25e3}), 100);
    ck_assert_uint_gt(samples_wanted(&stopping, (Standing){100, {10, -100, 120}, 25e3}), 100);
}
END_TEST

START_TEST(sampling_ends_within_its_time_however_noisy)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int trial = 0; trial < 1000; trial++) {
        const Stopping stopping = {.precision = 0.005, .max_time_s = g_rand_double_range(random, 0.001, 5)};
        const double cost_ns = exp(g_rand_double_range(random, log(25e3), log(10e9)));
        Standing standing = {0, {cost_ns, 0, 2 * cost_ns}, cost_ns};
        for (guint wanted = 0; (wanted = samples_wanted(&stopping, standing)) != standing.count;) {
            ck_assert_uint_gt(wanted, standing.count);
            standing.count = wanted;
        }
        ck_assert_uint_eq(standing.count, MAX(3, (guint)(stopping.max_time_s * 1e9 / cost_ns)));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_test(tests, rivals_are_interleaved_in_a_new_order_each_round);
    tcase_add_test(tests, a_noisy_point_gets_more_samples_than_a_steady_one);
    tcase_add_test(tests, one_rival_that_no_graph_holds_puts_all_in_a_stream);
    tcase_add_test(tests, a_very_short_kernel_stops_at_the_floor);
    tcase_add_test(tests, sampling_ends_within_its_time_however_noisy);
}
