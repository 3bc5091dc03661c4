// `cubench debug` under the real compute-sanitizer.
#include "tests/gpu/gpu.h"

static const struct {
    int mode, exit_code;
    const char *words;
} modes[] = {
    {0, 0, "ERROR SUMMARY: 0 errors"},
    {1, 1, "faults.cu:15"}, // The bad address.
    {5, 1, "faults.cu:27"}, // One element past the end.
};

START_TEST(it_names_the_line_of_a_bad_write_and_no_other)
{
    g_autofree char *words =
        g_strdup_printf("--bench twice --set mode=%d --set block=256 --tool sanitizer", modes[_i].mode);
    g_auto(Outcome) outcome = debug_suite("tests/yardstick/faults.cfg", words);
    assert_contains(outcome.out, modes[_i].words);
    assert_exit(outcome, modes[_i].exit_code);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu_and(TOOL_SANITIZER);
    tcase_add_loop_test(tests, it_names_the_line_of_a_bad_write_and_no_other, 0, G_N_ELEMENTS(modes));
}
