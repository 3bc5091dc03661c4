#include "cupti/counters.h"
#include "cupti/sets.h"
#include "cupti/status.h"
#include "tests/support/support.h"

static const struct {
    int result;
    const char *remedy;
} failures[] = {
    {35, "NVreg_RestrictProfilingToAdminUsers=0"},
    {26, "dcgmi profile --pause"},
    {39, "outside ncu and nsys"},
};

START_TEST(cupti_errors_name_their_remedy)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!cupti_check((CUptiResult)failures[_i].result, "cuptiSomething", &error));
    ck_assert_int_eq(error->code, EXIT_MACHINE);
    assert_contains(error->message, failures[_i].remedy);
}
END_TEST

START_TEST(another_error_names_the_call)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!cupti_check(CUPTI_ERROR_UNKNOWN, "cuptiSomething", &error));
    assert_contains(error->message, "cuptiSomething gave CUPTI_ERROR_UNKNOWN");
}
END_TEST

START_TEST(counters_without_a_gpu_fail_cleanly)
{
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    g_autoptr(GError) error = NULL;
    g_autoptr(Counters) counters = counters_new(0);
    ck_assert(!counters_open(counters, (const char *const[]){"overview", NULL}, &error));
    ck_assert_int_eq(error->code, EXIT_MACHINE);
    assert_contains(error->message, "no GPU");
}
END_TEST

static const struct {
    const char *word;
    const char *message; // NULL if the word is good.
} words[] = {
    {"stalls", NULL},
    {"energy", NULL},
    {"none", NULL},
    {"l2_hit_rate", NULL},
    {"sm__cycles_elapsed.avg.per_second", NULL},
    {"memroy", "did you mean 'memory'?"},
    {"bank_conflict", "did you mean 'bank_conflicts'?"},
    {"dram__bytes", "'dram__bytes.sum'"},
    {"dram__bytes.sum extra", "unknown metric"},
    {"", "unknown metric ''"},
};

START_TEST(a_word_is_checked_without_a_chip)
{
    g_autoptr(GError) error = NULL;
    ck_assert(metric_word_check(words[_i].word, &error) == !words[_i].message);
    if (words[_i].message)
        assert_contains(error->message, words[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cupti_errors_name_their_remedy, 0, G_N_ELEMENTS(failures));
    if (cupti_usable(NULL))
        tcase_add_test(tests, another_error_names_the_call);
    tcase_add_test(tests, counters_without_a_gpu_fail_cleanly);
    tcase_add_loop_test(tests, a_word_is_checked_without_a_chip, 0, G_N_ELEMENTS(words));
}
