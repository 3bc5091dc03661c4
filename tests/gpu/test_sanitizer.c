// `cubench debug`, `run --sanitize` and `tune` under the real compute-sanitizer.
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

START_TEST(run_finds_what_a_right_answer_hides)
{
    g_autofree char *suite = source_path("tests/gpu/suites/hazards.cfg");
    g_auto(Outcome) outcome = CUBENCH("run", suite, "--bench", "reverse,peek,stale", "--sanitize", "--metrics", "none",
                                      "-o", "run.h5", "--no-report");
    assert_exit(outcome, 1);
    g_autoptr(Run) run = load_results("run.h5");
    ASSERT_FATES(run, {"reverse * block=256", STATUS_WRONG, "in reverse, write at hazards.cu:8, read at hazards.cu:12"},
                 {"peek * past=1*", STATUS_WRONG, "invalid __global__ read of size 4 bytes in peek, at hazards.cu:20"},
                 {"stale * clears=0", STATUS_WRONG, "memory read of size 4 bytes in stale, at hazards.cu:31"});
    ck_assert(!run->unfinished);
}
END_TEST

START_TEST(a_racy_product_wins_until_it_is_sanitized)
{
    g_autofree char *suite = source_path("tests/gpu/suites/hazards.cfg");
    g_auto(Outcome) outcome = CUBENCH("tune", suite, "--bench", "product", "--metrics", "none", "--format", "c", "-o",
                                      "run.h5", "--no-report");
    assert_exit(outcome, 1);
    assert_contains(outcome.err, "safe=0 was the best until it was sanitized: racecheck: a race on shared memory");
    assert_contains(outcome.err, "read at hazards.cu:47");
    assert_contains(outcome.out, "#define TUNED_product_n_16_safe 1\n");
    assert_contains(outcome.out, "#define TUNED_product_n_64_safe 1\n");
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu_and(TOOL_SANITIZER);
    tcase_add_loop_test(tests, it_names_the_line_of_a_bad_write_and_no_other, 0, G_N_ELEMENTS(modes));
    tcase_add_test(tests, run_finds_what_a_right_answer_hides);
    tcase_add_test(tests, a_racy_product_wins_until_it_is_sanitized);
}
