// What `cubench doctor` makes of a machine.
#include "tests/measure/scene.h"

static void assert_line(const Outcome *outcome, const char *pattern)
{
    ck_assert_msg(g_regex_match_simple(pattern, outcome->out, G_REGEX_MULTILINE, 0), "no '%s' in:\n%s", pattern,
                  outcome->out);
}

START_TEST(a_whole_machine_passes_with_each_gpu_described)
{
    g_auto(Outcome) outcome = CUBENCH("doctor");
    assert_exit(outcome, 0);
    assert_line(&outcome, "^ok +nvcc +1\\d\\.\\d+\\.\\d+ at /");
    assert_line(&outcome, "^ok +host compiler .* which nvcc accepts$");
    assert_line(&outcome, "^ok +driver +1\\.0, .* with 2 GPUs$");
    assert_line(&outcome, "^ok +GPU 1 +Scripted GPU, arch 90");
    assert_line(&outcome, "132 SMs at 1.98 GHz");
    assert_line(&outcome, "^ok +GPU 0 counters +readable$");
    assert_line(&outcome, "^ok +compile cache +/");
    assert_line(&outcome, "^suites can run here$");
}
END_TEST

START_TEST(what_a_run_can_do_without_is_only_a_limit)
{
    g_autofree char *file = test_write("a file", "");
    g_free(test_write_script("bin/gnuplot", "#!/bin/sh\necho gnuplot 5.2 patchlevel 8\n"));
    g_autofree char *path = g_strconcat(test_folder(), "/bin:", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
    g_setenv("CUBENCH_CACHE", file, TRUE);
    g_setenv("SCRIPT_GPU", "denied", TRUE);
    g_auto(Outcome) outcome = CUBENCH("doctor");
    assert_exit(outcome, 0);
    assert_line(&outcome, "^limited +GPU 1 counters +timings only:\n +counters need permission$");
    assert_line(&outcome, "^limited +compile cache .*set CUBENCH_CACHE");
    assert_line(&outcome, "^limited +gnuplot .* is 5.2; install gnuplot 5.4");
}
END_TEST

START_TEST(tools_are_found_beside_the_nvcc_behind_a_script)
{
    g_autofree char *nvcc = test_write_script("bin/nvcc", "#!/bin/sh\necho \"#\\$ _HERE_=$PWD/toolkit\"\n");
    g_free(test_write_script("toolkit/compute-sanitizer", "#!/bin/sh\n"));
    g_setenv("CUDACXX", nvcc, TRUE);
    g_setenv("PATH", "/nowhere", TRUE);
    g_auto(Outcome) outcome = CUBENCH("doctor");
    assert_line(&outcome, "^ok +compute-sanitizer .*/toolkit/compute-sanitizer");
}
END_TEST

static const struct {
    const char *variable, *value, *line, *conclusion;
} lacks[] = {
    {"SCRIPT_GPU", "none", "^missing +driver and GPU +no GPU", "'cubench build --arch 90' compiles"},
    {"CUDACXX", "/no/nvcc", "^missing +nvcc +cannot find '/no/nvcc'", "'cubench run FILE.h5' measures"},
    {"CUDAHOSTCXX", "/no/g++", "^missing +host compiler +cannot find .*install g", "'cubench run FILE.h5' measures"},
    {"CUDAHOSTCXX", "/bin/false", "^missing +host compiler +nvcc cannot use", "'cubench run FILE.h5' measures"},
};

START_TEST(what_a_run_needs_exits_3_with_the_remedy)
{
    g_setenv(lacks[_i].variable, lacks[_i].value, TRUE);
    g_auto(Outcome) outcome = CUBENCH("doctor");
    assert_exit(outcome, 3);
    assert_line(&outcome, lacks[_i].line);
    assert_line(&outcome, "^(ok|limited) +compute-sanitizer ");
    assert_contains(outcome.out, lacks[_i].conclusion);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_worker, NULL);
    tcase_add_test(tests, a_whole_machine_passes_with_each_gpu_described);
    tcase_add_test(tests, what_a_run_can_do_without_is_only_a_limit);
    tcase_add_test(tests, tools_are_found_beside_the_nvcc_behind_a_script);
    tcase_add_loop_test(tests, what_a_run_needs_exits_3_with_the_remedy, 0, G_N_ELEMENTS(lacks));
}
