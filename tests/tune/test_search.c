// The search alone, on scores that are known beforehand.
#include "bench/tune/budget.h"
#include "bench/tune/shuffle.h"
#include "tests/support/support.h"
#include "tests/tune/landscape.h"

#include <math.h>

// A valley between two knobs, a cliff, a corner that fails, and ripples. Its least is 1, at (13, 7, 30, 2, 1, any).
static double rugged(const uint64_t *settings)
{
    const double a = (double)settings[0], b = (double)settings[1], c = (double)settings[2];
    if (a + c > 55)
        return NAN;
    const double valley = pow((a + b - 20) / 12, 2) + pow((a - 13) / 25, 2) + pow((c - 30) / 25, 2);
    return exp(valley) * (settings[3] == 2 ? 1 : 1.15) * (settings[4] ? 1 : 3) * (1 + 0.002 * fmod(a * b + 4, 5));
}

static double bowl(const uint64_t *settings)
{
    double sum = 1;
    for (int i = 0; i < 3; i++)
        sum += pow((double)settings[i] / 1000 - 0.3 * (i + 1), 2);
    return sum;
}

// Asks in batches of 7 until the search is exhausted, and tells each point's score.
static GArray *walk(Landscape *landscape, const GArray *regions, uint32_t seed, bool guided, guint most)
{
    g_autoptr(Search) search = search_new(regions, &landscape->sieve, seed, guided);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint told = 0; !search_exhausted(search) && told < most;) {
        uint64_t number = 0;
        while (numbers->len < told + 7 && search_ask(search, &number))
            g_array_append_val(numbers, number);
        for (; told < numbers->len; told++)
            search_tell(search, told, landscape_score(landscape, g_array_index(numbers, uint64_t, told)));
    }
    return numbers;
}

START_TEST(a_shuffle_has_each_number_once)
{
    for (uint64_t size = 1; size < 300; size += 1 + size / 8) {
        g_autofree bool *seen = g_new0(bool, size);
        for (uint64_t position = 0; position < size; position++) {
            const uint64_t number = shuffle_at(position, size, size + 5);
            ck_assert(number < size && !seen[number]);
            seen[number] = true;
        }
    }
}
END_TEST

// Scores that are all alike, all failures, negative or far apart must not lose a point or give one twice.
START_TEST(every_admitted_point_is_given_once_whatever_the_scores)
{
    const char *const shapes[] = {"1", "1 1", "5 1 7", "3 4 5", "90 90"};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(Landscape) landscape = landscape_new(shapes[_i % 5]);
    const uint64_t size = (const uint64_t[]){1, 1, 35, 60, 8100}[_i % 5];
    for (uint64_t number = 0; number < size; number += (uint64_t)g_rand_int_range(random, 1, size > 60 ? 400 : 3)) {
        const double scores[] = {g_rand_double_range(random, -5, 5), 0, NAN, exp(g_rand_double_range(random, 0, 60)),
                                 g_rand_boolean(random) ? NAN : 1};
        landscape_record(landscape, number, scores[_i / 5 % 5]);
    }
    g_autoptr(GArray) numbers = walk(landscape, landscape->regions, 1, _i < 25, G_MAXUINT);
    for (guint i = 0; i < numbers->len; i++)
        ck_assert(g_hash_table_remove(landscape->recorded, GSIZE_TO_POINTER(g_array_index(numbers, uint64_t, i))));
    ck_assert_uint_eq(g_hash_table_size(landscape->recorded), 0);
}
END_TEST

START_TEST(the_seed_and_the_scores_decide_the_points)
{
    g_autoptr(Landscape) landscape = landscape_new("32 16 40 4 2 8");
    landscape->formula = rugged;
    g_autoptr(GArray) first = walk(landscape, landscape->regions, 3, true, 28);
    g_autoptr(GArray) again = walk(landscape, landscape->regions, 3, true, 28);
    g_autoptr(GArray) other = walk(landscape, landscape->regions, 4, true, 28);
    ck_assert_mem_eq(first->data, again->data, 28 * sizeof(uint64_t));
    ck_assert_mem_ne(first->data, other->data, 28 * sizeof(uint64_t));
}
END_TEST

// One point in some 3,000 is that good.
START_TEST(it_comes_within_a_percent_of_the_best_of_a_million_rugged_points)
{
    g_autoptr(Landscape) landscape = landscape_new("32 16 40 4 2 8");
    landscape->formula = rugged;
    ck_assert_uint_le(landscape_climb(landscape, (uint32_t)_i, 16, 1.01, 200), 160);
}
END_TEST

START_TEST(it_closes_in_on_the_best_of_a_billion_points)
{
    g_autoptr(Landscape) landscape = landscape_new("1000 1000 1000");
    landscape->formula = bowl;
    ck_assert_uint_le(landscape_climb(landscape, 1, 16, 1.0005, 200), 96);
}
END_TEST

START_TEST(a_region_of_one_point_is_tried_at_once)
{
    g_autoptr(Landscape) landscape = landscape_new("1000 1000 1000");
    landscape->formula = bowl;
    g_autoptr(GArray) regions = g_array_copy(landscape->regions);
    const Region library = {"library", "variant", NULL, 0};
    g_array_append_val(regions, library);
    g_autoptr(GArray) numbers = walk(landscape, regions, 1, true, 21);
    ck_assert_uint_eq(g_array_index(numbers, uint64_t, 1), 1000000000);
}
END_TEST

START_TEST(a_budget_is_a_time_or_a_number_of_points)
{
    Budget budget;
    ck_assert(budget_parse("1.5min", &budget, NULL) && budget.seconds == 90 && !budget.points);
    ck_assert(budget_parse("200", &budget, NULL) && budget.seconds == 0 && budget.points == 200);
    const char *const bad[] = {"0", "0s", "-5s", "1.5", "5m", "s", "infs", "0x10s", "1e3s", "100001", "5 s"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        ck_assert_msg(!budget_parse(bad[i], &budget, NULL), "'%s' passed", bad[i]);
}
END_TEST

START_TEST(batches_fill_the_compilers_and_keep_to_the_budget)
{
    const Budget points = {.points = 100}, time = {.seconds = 10};
    ck_assert_uint_eq(budget_room(points, 0, 16).points, 16);
    ck_assert_uint_eq(budget_room(points, 32, 16).builds, 16);
    ck_assert_uint_gt(budget_room(points, 32, 16).points, 16);
    ck_assert_uint_eq(budget_room(points, 97, 16).points, 3);
    ck_assert_uint_eq(budget_room(points, 100, 16).points, 0);
    ck_assert_uint_eq(budget_affordable(time, 8, (Pace){16, 1}, 16), 32);
    ck_assert_uint_eq(budget_affordable(time, 9.75, (Pace){16, 1}, 16), 0);
    ck_assert_uint_eq(budget_affordable(time, 11, (Pace){0, 0.1}, 16), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_shuffle_has_each_number_once);
    tcase_add_loop_test(tests, every_admitted_point_is_given_once_whatever_the_scores, 0, 30);
    tcase_add_test(tests, the_seed_and_the_scores_decide_the_points);
    tcase_add_loop_test(tests, it_comes_within_a_percent_of_the_best_of_a_million_rugged_points, 1, 3);
    tcase_add_test(tests, it_closes_in_on_the_best_of_a_billion_points);
    tcase_add_test(tests, a_region_of_one_point_is_tried_at_once);
    tcase_add_test(tests, a_budget_is_a_time_or_a_number_of_points);
    tcase_add_test(tests, batches_fill_the_compilers_and_keep_to_the_budget);
}
