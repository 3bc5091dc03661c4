// Fills, conversions and the vote.
#include "bench/check/buffer.h"
#include "bench/check/tolerance.h"
#include "bench/check/vote.h"
#include "tests/support/support.h"

START_TEST(every_16_bit_float_survives_a_round_trip)
{
    const Scalar scalar = _i ? SCALAR_BFLOAT16 : SCALAR_HALF;
    guint changed = 0;
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        const double value = real_of_bits(scalar, bits);
        const uint64_t back = bits_of_real(scalar, value);
        if (isnan(value) ? !isnan(real_of_bits(scalar, back)) : back != bits)
            changed++;
    }
    ck_assert_uint_eq(changed, 0);
    ck_assert(real_of_bits(SCALAR_HALF, 0x3c01) == 1 + 0x1p-10 && real_of_bits(SCALAR_HALF, 1) == 0x1p-24);
    ck_assert(isinf(real_of_bits(scalar, bits_of_real(scalar, 1e300))));
}
END_TEST

START_TEST(a_permutation_has_each_index_once)
{
    static const uint64_t counts[] = {1, 2, 3, 4, 255, 256, 1000};
    const FillPass fill = {{NULL, counts[_i], SCALAR_I32}, FILL_PERMUTATION, .key = 7};
    g_autofree bool *seen = g_new0(bool, counts[_i]);
    for (uint64_t i = 0; i < counts[_i]; i++) {
        const uint64_t place = fill_bits(&fill, i);
        ck_assert(place < counts[_i] && !seen[place]);
        seen[place] = true;
    }
}
END_TEST

START_TEST(random_fills_have_their_range_and_spread)
{
    enum { COUNT = 20000 };
    const FillPass integers = {{NULL, COUNT, SCALAR_I8}, FILL_UNIFORM, 1, .integers = {-3, 4}};
    const FillPass normal = {{NULL, COUNT, SCALAR_FLOAT}, FILL_NORMAL, 2, .reals = {5, 2}};
    double least = 0, most = 0, sum = 0, squares = 0;
    for (uint64_t i = 0; i < COUNT; i++) {
        const double whole = (double)(int64_t)fill_bits(&integers, i);
        const double real = real_of_bits(SCALAR_FLOAT, fill_bits(&normal, i));
        least = fmin(least, whole);
        most = fmax(most, whole);
        sum += real;
        squares += (real - 5) * (real - 5);
    }
    ck_assert(least == -3 && most == 4);
    ck_assert_double_eq_tol(sum / COUNT, 5, 0.05);
    ck_assert_double_eq_tol(sqrt(squares / COUNT), 2, 0.05);
}
END_TEST

START_TEST(perturbing_leaves_indices_and_bounds_alone)
{
    float from[] = {3, 0, 1e-42F, INFINITY, 0.99F, 0.3F}, to[G_N_ELEMENTS(from)];
    const Array array = {(unsigned char *)to, G_N_ELEMENTS(from), SCALAR_FLOAT};
    const PerturbPass pass = {array, (unsigned char *)from, (uint64_t)_i, 0.25, 0x1p-126, {0, 1}, true};
    for (uint64_t i = 0; i < array.count; i++)
        array_set_bits(array, i, perturbed_bits(&pass, i));
    ck_assert(to[0] == 3 && to[1] == 0 && to[2] == from[2] && isinf(to[3]));
    ck_assert(to[4] <= 1 && to[5] != from[5] && fabsf(to[5] / from[5] - 1) < 0.5F);
}
END_TEST

START_TEST(each_buffer_has_its_own_vote)
{
    Ballot ballots[] = {{0, .class = 1}, {0, .class = 0}, {0, .class = 1},
                        {2, .class = 0}, {2, .class = 1}, {5, .class = 3}};
    const VoteOutcome outcomes[] = {VOTE_AGREES, VOTE_OUTVOTED, VOTE_AGREES, VOTE_SPLIT, VOTE_SPLIT, VOTE_ALONE};
    const int64_t others[] = {1, 1, 1, 1, 0, 3};
    vote_count(ballots, G_N_ELEMENTS(ballots));
    for (size_t i = 0; i < G_N_ELEMENTS(ballots); i++)
        ck_assert_msg(ballots[i].outcome == outcomes[i] && ballots[i].other == others[i], "ballot %zu", i);
}
END_TEST

START_TEST(a_looser_tolerance_is_recognized)
{
    const Tolerance usual = {0}, any = {.any = true}, exact = {.stated = true};
    const Tolerance tight = {.stated = true, .relative = 1e-6}, as_usual = {.stated = true, .relative = 1e-4};
    ck_assert(!tolerance_is_looser(SCALAR_FLOAT, usual, usual) && !tolerance_is_looser(SCALAR_FLOAT, usual, tight));
    ck_assert(tolerance_is_looser(SCALAR_FLOAT, usual, any) && !tolerance_is_looser(SCALAR_FLOAT, any, usual));
    ck_assert(tolerance_is_looser(SCALAR_FLOAT, exact, usual) && !tolerance_is_looser(SCALAR_I32, exact, usual));
    // It drops the limit on the mean.
    ck_assert(tolerance_is_looser(SCALAR_FLOAT, usual, as_usual));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_16_bit_float_survives_a_round_trip, 0, 2);
    tcase_add_loop_test(tests, a_permutation_has_each_index_once, 0, 7);
    tcase_add_test(tests, random_fills_have_their_range_and_spread);
    tcase_add_loop_test(tests, perturbing_leaves_indices_and_bounds_alone, 0, 8);
    tcase_add_test(tests, each_buffer_has_its_own_vote);
    tcase_add_test(tests, a_looser_tolerance_is_recognized);
}
