#include "cupti/status.h"
#include "tests/support/support.h"

START_TEST(the_sets_are_listed_without_a_worker)
{
    g_setenv("CUBENCH_WORKER", "absent", TRUE);
    g_auto(Outcome) outcome = CUBENCH("metrics");
    assert_exit(outcome, EXIT_PASSED);
    assert_contains(outcome.out, "overview: ");
    assert_contains(outcome.out, "\n  achieved_occupancy ");
    assert_contains(outcome.out, "\nenergy: ");
    assert_contains(outcome.out, "\nnone: ");
}
END_TEST

START_TEST(a_pattern_narrows_the_sets_and_cupti_metrics)
{
    g_auto(Outcome) outcome = CUBENCH("metrics", "DRAM*read", "--arch", "sm_90a");
    assert_exit(outcome, EXIT_PASSED);
    assert_contains(outcome.out, "\n  dram_read_bytes ");
    assert_contains(outcome.out, "GH100");
    assert_contains(outcome.out, "\n  dram__bytes_read.sum\n");
    ck_assert(!strstr(outcome.out, "dram_write_bytes") && !strstr(outcome.out, "dram__bytes_write"));
}
END_TEST

START_TEST(a_whole_name_gives_its_spellings)
{
    g_auto(Outcome) outcome = CUBENCH("metrics", "dram__bytes_op_read", "--arch", "gb202");
    assert_exit(outcome, EXIT_PASSED);
    assert_contains(outcome.out, "dram__bytes_op_read.sum.per_second (byte/second)");
}
END_TEST

START_TEST(an_unknown_chip_is_bad_input)
{
    g_auto(Outcome) outcome = CUBENCH("metrics", "dram", "--arch", "35");
    assert_exit(outcome, EXIT_BAD_INPUT);
    assert_contains(outcome.err, "GH100");
}
END_TEST

START_TEST(without_a_gpu_the_remedy_is_an_architecture)
{
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    g_auto(Outcome) outcome = CUBENCH("metrics", "dram");
    assert_exit(outcome, EXIT_MACHINE);
    assert_contains(outcome.err, "--arch 90");
}
END_TEST

void add_tests(TCase *tests)
{
    if (!cupti_usable(NULL))
        skip_tests("this toolkit's CUPTI needs a driver");
    tcase_add_test(tests, the_sets_are_listed_without_a_worker);
    tcase_add_test(tests, a_pattern_narrows_the_sets_and_cupti_metrics);
    tcase_add_test(tests, a_whole_name_gives_its_spellings);
    tcase_add_test(tests, an_unknown_chip_is_bad_input);
    tcase_add_test(tests, without_a_gpu_the_remedy_is_an_architecture);
}
