// The fuzzers' seeds, which include every input that once broke a reader.
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

START_TEST(each_reader_survives_its_seeds_and_takes_some)
{
    g_autoptr(GPtrArray) seeds = target_seeds(&targets[_i]);
    guint taken = 0;
    for (guint i = 0; i < seeds->len; i++)
        taken += targets[_i].read(g_ptr_array_index(seeds, i));
    ck_assert_msg(taken >= 3, "'%s' took %u of its %u seeds", targets[_i].name, taken, seeds->len);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_reader_survives_its_seeds_and_takes_some, 0, TARGET_COUNT);
}
