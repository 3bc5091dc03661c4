// What the checks say, and the ways round them that are closed.
#include "bench/check/damage.h"
#include "tests/check/trial.h"

enum { RIGHT, IDLE, ZEROS, COARSE, ONE_OFF, REVERSED, ONE_LOST, REORDERED, RACY };
enum { N = 2048, LONG = 32768 };

static void scale(const Trial *trial, Array y, int how)
{
    static uint64_t launches;
    launches++;
    for (uint64_t i = 0; i < y.count && how != IDLE; i++) {
        const uint64_t from = how == REVERSED ? y.count - 1 - i : how == ONE_LOST && i == 5 ? 6 : i;
        const double x = how == COARSE ? rounded(SCALAR_HALF, x_at(trial, from)) : x_at(trial, from);
        const double race = how == RACY && i % 8 == 0 ? uniform_of_bits(random_bits(launches, i)) : 0;
        const double start = trial->setting.inout ? y_at(trial, i) : 0;
        array_set_real(y, i, how == ZEROS ? 0 : start + (x + race + (how == ONE_OFF && i == 77)) / 1024);
    }
}

// Differences that cancel. REORDERED has other rounding errors.
static void difference(const Trial *trial, Array y, int how)
{
    for (uint64_t i = 0; i < y.count; i++) {
        const double first = x_at(trial, i) * 1.1, second = w_at(trial, i) * 1.1 + (how == ONE_OFF && i == 77);
        array_set_real(y, i, how == REORDERED ? rounded(SCALAR_FLOAT, first) - second : first - second);
    }
}

#define SCALE scale, SCALAR_FLOAT, N, UNIFORM(-1, 1)

static char *verdict_on(Setting setting, int how)
{
    g_autoptr(Trial) trial = trial_new(setting, 1);
    return trial_check(trial, trial_enter(trial, how));
}

#define assert_right(words)                                                                                            \
    do {                                                                                                               \
        g_autofree char *found = words;                                                                                \
        ck_assert_msg(!found, "%s", found);                                                                            \
    } while (0)

#define assert_wrong(words, part)                                                                                      \
    do {                                                                                                               \
        g_autofree char *found = words;                                                                                \
        assert_contains(found, part);                                                                                  \
    } while (0)

START_TEST(the_suggested_tolerance_accepts_the_point)
{
    g_autofree char *words = verdict_on((Setting){SCALE}, COARSE);
    assert_contains(words, "rounding units");
    g_autoptr(GPtrArray) line = captures_of(words, "'tolerance y = ([^']*)' would accept it");
    ck_assert_msg(line->len == 1, "%s", words);
    const Tolerance tolerance = {.stated = true, .relative = g_ascii_strtod(line->pdata[0], NULL)};
    ck_assert_msg(tolerance.relative > 3e-4 && tolerance.relative < 2e-3, "%s", words);
    assert_right(verdict_on((Setting){SCALE, .tolerance = tolerance}, COARSE));
    assert_wrong(verdict_on((Setting){SCALE, .tolerance = tolerance}, ONE_OFF), "y[77] is ");
}
END_TEST

START_TEST(no_tolerance_is_suggested_for_doing_nothing)
{
    assert_wrong(verdict_on((Setting){SCALE}, ZEROS), "would pass a kernel that does no work");
    assert_wrong(verdict_on((Setting){SCALE, .inout = true}, IDLE), "would pass a kernel that does no work");
}
END_TEST

START_TEST(a_tolerance_that_would_pass_no_work_is_tightened)
{
    const Tolerance loose = {.stated = true, .relative = 1e-2, .absolute = 1e-2};
    assert_right(verdict_on((Setting){SCALE, .tolerance = loose}, RIGHT));
    assert_wrong(verdict_on((Setting){SCALE, .tolerance = loose}, ZEROS), "so the default holds");
    assert_wrong(verdict_on((Setting){SCALE, .inout = true, .tolerance = loose}, IDLE), "so the default holds");
}
END_TEST

START_TEST(with_no_truth_changing_nothing_is_wrong)
{
    assert_wrong(verdict_on((Setting){SCALE, .inout = true, .unstated = true}, IDLE), "changes none of its outputs");
    assert_wrong(verdict_on((Setting){SCALE, .unstated = true}, IDLE), "never written");
}
END_TEST

START_TEST(errors_are_in_rounding_units)
{
    g_autoptr(Trial) trial = trial_new((Setting){SCALE, .tolerance = {.stated = true, .relative = 1e-3}}, 1);
    Entrant *exact = trial_enter(trial, RIGHT), *coarse = trial_enter(trial, COARSE);
    double most = NAN, mean = NAN;
    assert_right(trial_check(trial, exact));
    candidate_errors(&exact->candidate, &most, &mean);
    ck_assert(most == 0 && mean == 0);
    assert_right(trial_check(trial, coarse));
    candidate_errors(&coarse->candidate, &most, &mean);
    // A half's rounding unit is 8192 of a float's, and a scale is somewhat more than its value.
    ck_assert_msg(most > 4096 && most <= 8192 && mean > 1024 && mean < most / 2, "%g and %g", most, mean);
}
END_TEST

START_TEST(the_digest_is_of_the_output)
{
    g_autoptr(Trial) trial = trial_new((Setting){SCALE, .tolerance = {.stated = true, .absolute = 0.99 / 1024}}, 1);
    Entrant *exact = trial_enter(trial, RIGHT), *coarse = trial_enter(trial, COARSE);
    assert_right(trial_check(trial, exact));
    assert_right(trial_check(trial, coarse));
    const Answer *first = &judged_of(exact)->answer, *second = &judged_of(coarse)->answer;
    ck_assert(first->hash != second->hash && first->projections[0] != second->projections[0]);
}
END_TEST

static void masked(G_GNUC_UNUSED const Trial *trial, Array y, int how)
{
    for (uint64_t i = 0; i < y.count; i++)
        array_set_real(y, i, i % 4 ? 1 : how == RIGHT ? -INFINITY : how == ZEROS ? 0 : INFINITY);
}

START_TEST(the_digest_sees_infinities)
{
    g_autoptr(Trial) trial = trial_new((Setting){masked, SCALAR_FLOAT, N, UNIFORM(-1, 1), .unstated = true}, 1);
    Entrant *right = trial_enter(trial, RIGHT), *other = trial_enter(trial, _i ? ZEROS : REVERSED);
    assert_right(trial_check(trial, right));
    assert_right(trial_check(trial, other));
    const Answer *first = &judged_of(right)->answer, *second = &judged_of(other)->answer;
    ck_assert_double_gt(fabs(first->projections[0] - second->projections[0]), first->slack);
}
END_TEST

START_TEST(rivals_fall_into_classes)
{
    g_autoptr(Trial) trial = trial_new((Setting){difference, SCALAR_FLOAT, LONG, UNIFORM(1, 2), .unstated = true}, 1);
    const int hows[] = {RIGHT, REORDERED, ONE_OFF, RIGHT, ONE_OFF}, classes[] = {0, 0, 1, 0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(hows); i++) {
        Entrant *entrant = trial_enter(trial, hows[i]);
        assert_right(trial_check(trial, entrant));
        ck_assert_int_eq(judged_of(entrant)->class, classes[i]);
    }
}
END_TEST

START_TEST(a_race_does_not_excuse_itself)
{
    g_autoptr(Trial) trial = trial_new((Setting){SCALE, .unstated = true}, 1);
    Entrant *racy = trial_enter(trial, RACY), *right = trial_enter(trial, RIGHT);
    bool again = false;
    assert_right(trial_check(trial, racy));
    assert_right(trial_check(trial, right));
    ck_assert_int_eq(judged_of(right)->class, 1);
    assert_wrong(trial_time(trial, racy, RACY, &again), "is off by");
}
END_TEST

START_TEST(each_timed_launch_is_checked)
{
    g_autoptr(Trial) trial = trial_new((Setting){SCALE, .unstated = _i}, 1);
    Entrant *entrant = trial_enter(trial, RIGHT);
    bool again = false;
    assert_right(trial_check(trial, entrant));
    assert_right(trial_time(trial, entrant, RIGHT, &again));
    assert_wrong(trial_time(trial, entrant, ONE_OFF, &again), "y[77] is off by 0.00097");
    assert_wrong(trial_time(trial, entrant, IDLE, &again), "unwritten");
}
END_TEST

START_TEST(a_timed_launch_with_other_rounding_is_taken_again)
{
    g_autoptr(Trial) trial = trial_new((Setting){difference, SCALAR_FLOAT, LONG, UNIFORM(1, 2)}, 1);
    Entrant *entrant = trial_enter(trial, RIGHT);
    bool again = false;
    assert_right(trial_check(trial, entrant));
    assert_right(trial_time(trial, entrant, REORDERED, &again));
    ck_assert(again);
    assert_right(trial_time(trial, entrant, REORDERED, &again));
    ck_assert(!again);
}
END_TEST

START_TEST(a_free_order_still_needs_each_value)
{
    g_autoptr(Trial) trial =
        trial_new((Setting){scale, SCALAR_FLOAT, 1000 + (uint64_t)_i, UNIFORM(-1, 1), .unordered = true}, 1);
    Entrant *entrant = trial_enter(trial, REVERSED);
    bool again = false;
    assert_right(trial_check(trial, entrant));
    for (uint64_t i = 1; i < trial->y->array.count; i++)
        ck_assert(y_at(trial, i - 1) <= y_at(trial, i));
    assert_right(trial_time(trial, entrant, RIGHT, &again));
    assert_wrong(trial_time(trial, entrant, ONE_LOST, &again), "holds other values");
    assert_wrong(trial_check(trial, trial_enter(trial, ONE_LOST)), "once sorted, y[");
}
END_TEST

START_TEST(guards_are_no_padding_and_show_any_write)
{
    const Scalar scalar = (Scalar)(SCALAR_HALF + _i);
    g_autoptr(Trial) trial = trial_new((Setting){scale, scalar, 5, UNIFORM(-1, 1)}, 1);
    const Array x = trial->x->array, before = array_at(x, x.data - scalar_bytes(scalar));
    ck_assert(isnan(array_real(x, 5)) && isnan(array_real(before, 0)));
    buffer_set_guard(trial->x, GUARD_POSITIVE);
    ck_assert(array_real(x, 5) > 1e4 && array_real(x, 6) < -1e4 && array_real(before, 0) > 1e4);
    buffer_set_guard(trial->x, GUARD_NEGATIVE);
    ck_assert(array_real(x, 5) < -1e4 && array_real(before, 0) < -1e4);
    assert_right(damage_find(trial->processor, trial->buffers));
    array_set_real(x, 7, 0);
    assert_wrong(damage_find(trial->processor, trial->buffers), "it wrote outside x, at x[7] (1 value)");
    array_set_real(x, 3, 7);
    assert_wrong(damage_find(trial->processor, trial->buffers), "it changed an 'in' buffer: x[3] is 7");
    assert_right(damage_find(trial->processor, trial->buffers));
}
END_TEST

static double ramp(uint64_t index, uint64_t count)
{
    return (double)index / (double)count - 0.3;
}

START_TEST(perturbed_data_keeps_its_range)
{
    g_autoptr(Trial) trial =
        trial_new((Setting){scale, (Scalar)(SCALAR_HALF + _i), N, .fill.kind = FILL_EACH, .each = ramp}, 1);
    const double low = x_at(trial, 0), high = x_at(trial, N - 1), middle = x_at(trial, N / 2);
    buffer_perturb(trial->x, trial->x->array.data, 1, 0.25, false);
    for (uint64_t i = 0; i < N; i++)
        ck_assert(x_at(trial, i) >= low && x_at(trial, i) <= high);
    ck_assert(x_at(trial, N / 2) != middle);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_suggested_tolerance_accepts_the_point);
    tcase_add_test(tests, no_tolerance_is_suggested_for_doing_nothing);
    tcase_add_test(tests, a_tolerance_that_would_pass_no_work_is_tightened);
    tcase_add_test(tests, with_no_truth_changing_nothing_is_wrong);
    tcase_add_test(tests, errors_are_in_rounding_units);
    tcase_add_test(tests, the_digest_is_of_the_output);
    tcase_add_loop_test(tests, the_digest_sees_infinities, 0, 2);
    tcase_add_test(tests, rivals_fall_into_classes);
    tcase_add_test(tests, a_race_does_not_excuse_itself);
    tcase_add_loop_test(tests, each_timed_launch_is_checked, 0, 2);
    tcase_add_test(tests, a_timed_launch_with_other_rounding_is_taken_again);
    tcase_add_loop_test(tests, a_free_order_still_needs_each_value, 23, 26);
    tcase_add_loop_test(tests, perturbed_data_keeps_its_range, 0, 4);
    tcase_add_loop_test(tests, guards_are_no_padding_and_show_any_write, 0, 4);
}
