// The paired gate, on simulated rounds.
#include "tests/gate/twins.h"

typedef struct {
    double time_ns, factor; // The new code takes `factor` times as long.
    double tick_ns;
    double threshold;
    guint looks; // Before time is up.
} Scene;

// 50 ns and 0.1% of jitter, with one sample in thirty held up, as read from a clock with a random phase.
static Sample take_sample(GRand *rand, guint round, double time_ns, double tick_ns)
{
    time_ns += hypot(50, time_ns / 1000) * normal(rand);
    if (g_rand_int_range(rand, 0, 30) == 0)
        time_ns += g_rand_double_range(rand, 2e3, 50e3);
    return (Sample){round, tick_ns * floor(time_ns / tick_ns + g_rand_double(rand))};
}

static void measure_pair(const Twins *twins, Comparison *comparison, const Scene *scene, GRand *rand)
{
    GArray *before = g_array_set_size(comparison->base->samples, 0);
    GArray *after = g_array_set_size(comparison->point->samples, 0);
    double drift = 1;
    for (guint look = 0; look < scene->looks; look++) {
        for (guint round = after->len; round < gate_rounds_for_look(look); round++) {
            drift *= g_rand_double_range(rand, 0.997, 1.003);
            const Sample old = take_sample(rand, round, drift * scene->time_ns, scene->tick_ns);
            const Sample new = take_sample(rand, round, drift * scene->time_ns * scene->factor, scene->tick_ns);
            g_array_append_val(before, old);
            g_array_append_val(after, new);
        }
        if (gate_look(twins->run, comparison, look))
            return;
    }
}

typedef struct {
    guint points[VERDICT_COUNT];
    guint alarmed_suites;
} Counts;

static Counts simulate(Scene scene, guint points, guint suites)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_auto(Twins) twins = twins_timed(points);
    twins.options.threshold = scene.threshold;
    g_array_index(twins.run->devices, Device, 0).tick_ns = scene.tick_ns;
    gate_begin(twins.run, twins.base, &twins.options);
    Counts counts = {0};
    for (guint suite = 0; suite < suites; suite++) {
        const guint slower = counts.points[VERDICT_SLOWER];
        for (guint i = 0; i < points; i++) {
            Comparison *comparison = point_at(twins.run, i)->comparison;
            measure_pair(&twins, comparison, &scene, rand);
            counts.points[comparison->verdict]++;
        }
        counts.alarmed_suites += counts.points[VERDICT_SLOWER] > slower;
    }
    return counts;
}

// With no threshold, and noise far above 0.1 us, only the intervals stand between noise and an alarm.
START_TEST(false_alarms_are_bounded_for_the_whole_suite)
{
    const Scene scene = {.time_ns = 2e6, .factor = 1, .tick_ns = _i ? 1000 : 32, .threshold = 0, .looks = 2};
    ck_assert_uint_le(simulate(scene, 10, 1000).alarmed_suites, 10);
    ck_assert_uint_eq(simulate(scene, 1000, 20).alarmed_suites, 0);
}
END_TEST

START_TEST(a_coarse_tick_raises_no_alarm_on_a_short_kernel)
{
    const Scene scene = {.time_ns = 1500, .factor = 1, .tick_ns = 1000, .threshold = 0.005, .looks = 3};
    ck_assert_uint_le(simulate(scene, 10, 300).alarmed_suites, 3);
    ck_assert_uint_eq(simulate(scene, 1000, 3).alarmed_suites, 0);
}
END_TEST

static const struct {
    Scene scene;
    Verdict verdict;
} plants[] = {
    {{44e3, 1.01, 32, 0.005, 6}, VERDICT_SLOWER}, {{13e3, 1.01, 32, 0.005, 6}, VERDICT_SLOWER},
    {{44e3, 0.99, 32, 0.005, 6}, VERDICT_FASTER}, {{44e3, 1.01, 32, 0.02, 6}, VERDICT_SAME},
    {{44e3, 1, 32, 0.005, 2}, VERDICT_SAME},      {{1500, 1, 32, 0.02, 4}, VERDICT_SAME},
    {{1500, 1.03, 32, 0.02, 6}, VERDICT_SAME},    {{1500, 1.2, 32, 0.02, 6}, VERDICT_SLOWER},
    {{0, 1, 32, 0.02, 4}, VERDICT_SAME},          {{50, 10, 32, 0.02, 4}, VERDICT_SLOWER},
    {{1500, 1.2, 1000, 0.02, 6}, VERDICT_SLOWER}, {{44e3, 1.01, 1000, 0.005, 6}, VERDICT_SLOWER},
    {{44e3, 1, 1000, 0.02, 4}, VERDICT_SAME},
};

START_TEST(planted_changes_get_their_verdict)
{
    const Counts counts = simulate(plants[_i].scene, 160, 2);
    ck_assert_uint_ge(counts.points[plants[_i].verdict], 317);
    if (plants[_i].verdict == VERDICT_SLOWER)
        ck_assert_uint_eq(counts.points[VERDICT_SAME], 0);
}
END_TEST

START_TEST(samples_are_paired_by_round)
{
    g_auto(Twins) twins = twins_timed(1);
    sample_time(twins.base, point_at(twins.base, 0), 100e3, 50e3, 30);
    sample_time(twins.run, point_at(twins.run, 0), 110e3, 55e3, 30);
    g_array_remove_index(point_at(twins.base, 0)->samples, 0);
    g_array_remove_index(point_at(twins.run, 0)->samples, 7);
    gate_begin(twins.run, twins.base, &twins.options);
    Comparison *comparison = point_at(twins.run, 0)->comparison;
    ck_assert(gate_look(twins.run, comparison, 0));
    ck_assert_double_eq_tol(comparison->ratio.value, 1.1, 1e-9);
    ck_assert_uint_eq(comparison->base_samples->len, 29);
}
END_TEST

START_TEST(six_rounds_of_a_slow_kernel_decide_and_one_does_not)
{
    g_auto(Twins) twins = twins_timed(2);
    for (guint i = 0; i < 2; i++) {
        sample_time(twins.base, point_at(twins.base, i), 1e9, 1e5, i ? 1 : 6);
        sample_time(twins.run, point_at(twins.run, i), 1.05e9, 3e5, i ? 1 : 6);
    }
    gate_begin(twins.run, twins.base, &twins.options);
    ck_assert(gate_look(twins.run, point_at(twins.run, 0)->comparison, 0));
    ck_assert(!gate_look(twins.run, point_at(twins.run, 1)->comparison, 0));
    gate_finish(twins.run, twins.base, &twins.options);
    assert_verdict(twins.run, 0, "slower");
    assert_verdict(twins.run, 1, "undecided");
}
END_TEST

START_TEST(finishing_overrules_what_cannot_stand)
{
    g_auto(Twins) twins = twins_timed(6);
    share_code(&twins, 0);
    share_code(&twins, 1);
    gate_begin(twins.run, twins.base, &twins.options);
    for (guint i = 0; i < 2; i++)
        point_at(twins.run, i)->comparison->verdict = VERDICT_SAME;
    for (guint i = 2; i < 5; i++)
        ck_assert(gate_look(twins.run, point_at(twins.run, i)->comparison, 0));
    sample_fail(twins.base, point_at(twins.base, 0), STATUS_INFEASIBLE, "on the GPU of that day");
    point_reset(point_at(twins.run, 1));
    sample_fail(twins.run, point_at(twins.run, 2), STATUS_WRONG, "y[0] is 1");
    sample_fail(twins.base, point_at(twins.base, 3), STATUS_BUILD_FAILED, "no such file");
    point_at(twins.run, 4)->warm = true;
    twins.options.metrics = WORDS("instructions:lower");
    gate_finish(twins.run, twins.base, &twins.options);
    const char *const expected[] = {"same", "undecided", "failed", "changed", "changed", "undecided"};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_verdict(twins.run, i, expected[i]);
    assert_why(twins.run, 3, "no such file");
}
END_TEST

START_TEST(identical_points_do_not_widen_the_intervals_of_others)
{
    double highs[2];
    for (guint i = 0; i < 2; i++) {
        g_auto(Twins) twins = twins_timed(i ? 100 : 1);
        for (guint j = 1; j < twins.run->points->len; j++)
            share_code(&twins, j);
        gate_begin(twins.run, twins.base, &twins.options);
        gate_look(twins.run, point_at(twins.run, 0)->comparison, 0);
        highs[i] = point_at(twins.run, 0)->comparison->ratio.high;
    }
    ck_assert_double_eq(highs[0], highs[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, false_alarms_are_bounded_for_the_whole_suite, 0, 2);
    tcase_add_test(tests, a_coarse_tick_raises_no_alarm_on_a_short_kernel);
    tcase_add_loop_test(tests, planted_changes_get_their_verdict, 0, G_N_ELEMENTS(plants));
    tcase_add_test(tests, samples_are_paired_by_round);
    tcase_add_test(tests, six_rounds_of_a_slow_kernel_decide_and_one_does_not);
    tcase_add_test(tests, finishing_overrules_what_cannot_stand);
    tcase_add_test(tests, identical_points_do_not_widen_the_intervals_of_others);
}
