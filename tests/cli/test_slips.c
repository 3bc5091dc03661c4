// Slips of the hand, and the terminal.
#include "results/error.h"
#include "tests/support/support.h"

static const struct {
    const char *words[7];
    const char *message;
} slips[] = {
    {{"run"}, "there is no 'suite.cfg' here; name a suite, or write one with 'cubench init"},
    {{"run", "k.cu"}, "'k.cu' is a source, not a suite"},
    {{"tune", "k.cu"}, "'k.cu' is a source, not a suite"},
    {{"debug", "k.cu"}, "'k.cu' is a source, not a suite"},
    {{"build", "run.h5"}, "'run.h5' is a results file"},
    {{"run", "k.cfg", "--against", "main"}, "write 'git:main'"},
    {{"build", "k.cfg", "--arch=90", "-o", "k.cu", "--force"}, "named like a source, and would hold a results file"},
    {{"build", "k.cfg", "--arch=90", "-o", "k.CSV"}, "end its name with .h5, or see 'cubench help export'"},
    {{"report", "run.h5", "-o", "k.pdf"}, "end its name with .html, or see 'cubench help plot'"},
    {{"init", "k.cu", "-o", "run.h5", "--force"}, "end its name with .cfg"},
    {{"compare", "run.h5", "run.h5", "--junit", "k.cu", "--force"}, "end its name with .xml"},
    {{"compare", "run.h5", "run.h5", "--gate-metric", "instrutions:lower"}, "did you mean 'instructions'?"},
};

START_TEST(a_slip_of_the_hand_is_explained_and_costs_no_file)
{
    static const char source[] = "__global__ void k() {}\n";
    g_autofree char *path = test_write("k.cu", source);
    g_free(test_write("k.cfg", "[bench k]\nsource = k.cu\nlaunch = k<<<1, 1>>>()\n"));
    g_auto(Outcome) outcome = run_cubench(slips[_i].words);
    assert_exit(outcome, EXIT_BAD_INPUT);
    assert_contains(outcome.err, slips[_i].message);
    g_autofree char *kept = read_text(path);
    ck_assert_str_eq(kept, source);
}
END_TEST

START_TEST(history_counts_a_file_once)
{
    g_autofree char *recorded = source_path("results/reference/suite.h5");
    g_auto(Outcome) once = CUBENCH("history", recorded, "--format=json");
    g_auto(Outcome) twice = CUBENCH("history", recorded, recorded, "--format=json");
    assert_exit(twice, EXIT_PASSED);
    ck_assert(g_str_equal(once.out, twice.out));
}
END_TEST

START_TEST(the_table_fits_a_narrow_terminal)
{
    g_autofree char *cubench = program_path("cubench");
    g_autofree char *recorded = source_path("results/reference/suite.h5");
    g_setenv("PROGRAM", cubench, TRUE);
    g_setenv("RECORDED", recorded, TRUE);
    g_auto(Outcome) outcome = run_program((const char *const[]){
        "script", "-qec", "stty cols 90; \"$PROGRAM\" show \"$RECORDED\" --bench triad --set n=16Ki", "/dev/null",
        NULL});
    assert_exit(outcome, EXIT_PASSED);
    assert_contains(outcome.out, "DRAM");
    ck_assert_ptr_null(strstr(outcome.out, "instrs"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_slip_of_the_hand_is_explained_and_costs_no_file, 0, G_N_ELEMENTS(slips));
    tcase_add_test(tests, history_counts_a_file_once);
    tcase_add_test(tests, the_table_fits_a_narrow_terminal);
}
