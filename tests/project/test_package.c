// find_package(cubench) and cubench_add_suite(), from a project outside the tree.
#include "tests/project/project.h"

static void configure_outside(const char *generator, const char *option)
{
    g_autofree char *source = source_path("tests/project/outside");
    g_auto(Outcome) configured = configure_project(source, generator, option);
    assert_exit(configured, 0);
}

static void assert_test_ends(const char *test, const char *ending, bool passes)
{
    g_autofree char *only = g_strdup_printf("^%s$", test);
    g_autofree char *line = g_strdup_printf("Test +#\\d+: %s \\.+[ *]+%s", test, ending);
    g_auto(Outcome) tested = RUN("ctest", "--test-dir", "build", "--output-on-failure", "-R", only);
    ck_assert_msg(g_regex_match_simple(line, tested.out, G_REGEX_RAW, 0), "not %s:\n%.3000s", ending, tested.out);
    ck_assert_int_eq(tested.exit_code == 0, passes);
}

static void check_definitions_and_options(void)
{
    g_autoptr(Run) plain = build_suite_target("bench_plain");
    g_autoptr(Run) longer = build_suite_target("bench_longer");
    g_autoptr(Run) fast = build_suite_target("bench_fast");
    const Build *build = build_at(plain, 0);
    ck_assert_str_ne(build_at(longer, 0)->code_hash, build->code_hash);
    ck_assert_str_ne(build_at(fast, 0)->code_hash, build->code_hash);
    ck_assert_str_eq(build->arch, "80");
    ck_assert_pstr_eq(origin_of(build, "-DSTEPS=2"), "kernel.cu in target plain");
    ck_assert(origin_of(build, "-DNDEBUG") && origin_of(build, "-O3") && origin_of(build, "-std=c++14"));
    ck_assert(origin_of(build, "--extended-lambda"));
    ck_assert(origin_of(build_at(fast, 0), "-Xptxas=-O2") && origin_of(build_at(fast, 0), "-Xptxas=--warn-on-spills"));
    ck_assert(!strstr(build->commands, "-Wstrict-prototypes") && !strstr(build->commands, "C_ALONE"));

    g_autofree char *database = test_read("build/compile_commands.json");
    assert_contains(database, "-Wstrict-prototypes");
}

static void check_tests(void)
{
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    assert_test_ends("bench_plain", "Skipped", true);

    g_autofree char *worker = program_path("scripted-worker");
    g_autofree char *uuid = g_uuid_string_random();
    g_setenv("CUBENCH_WORKER", worker, TRUE);
    g_setenv("SCRIPT_UUID", uuid, TRUE);
    assert_test_ends("bench_longer", "Passed", true);
    g_autoptr(Run) gated = load_results("build/bench_longer.h5");
    assert_contains(gated->baseline, "bench_plain-built.h5");

    assert_test_ends("bench_crash", "Failed", false);
    g_auto(Outcome) shown = CUBENCH("show", "build/bench_crash.h5");
    assert_contains(shown.out, "compile_commands.json --cmake-target plain --tool sanitizer");

    // A GPU that cannot be used is not a machine without one.
    g_setenv("SCRIPT_GPU", "none", TRUE);
    assert_test_ends("bench_plain", "Failed", false);
    g_unsetenv("CUBENCH_WORKER");

    g_auto(Outcome) lost = RUN("sed", "-i", "s|/nvcc |/gone/nvcc |", "build/compile_commands.json");
    assert_exit(lost, 0);
    assert_test_ends("bench_plain", "Not Run", false);
}

START_TEST(a_suite_has_the_cuda_flags_of_its_target_and_skips_only_without_a_gpu)
{
    g_setenv("CUDAFLAGS", "--extended-lambda", TRUE);
    configure_outside("Ninja", "-DCMAKE_BUILD_TYPE=Release");
    check_definitions_and_options();
    check_tests();
}
END_TEST

START_TEST(a_variant_wins_over_the_target_under_make)
{
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    configure_outside("Unix Makefiles", "-DCMAKE_CUDA_HOST_COMPILER=g++");
    g_autoptr(Run) run = build_suite_target("bench_linked");
    const Build *project = build_at(run, 0), *whole = build_at(run, 1);
    ck_assert_pstr_eq(origin_of(project, "-rdc=true"), "separable = on, from kernel.cu in target linked");
    ck_assert_str_eq(project->arch, "90-real");
    assert_contains(project->compiler, "g++");
    ck_assert(!origin_of(whole, "-rdc=true") && !origin_of(whole, "-DSTEPS=2"));
    ck_assert_pstr_eq(origin_of(whole, "-DSTEPS=4"), "variants.cfg:5");

    g_autoptr(Run) headers = build_suite_target("bench_headers");
    ck_assert(origin_of(build_at(headers, 0), "-DFROM_BASE=1"));
}
END_TEST

START_TEST(a_wrong_call_is_explained)
{
    static const char *const calls[][2] = {
        {"b SUITE suite.cfg TARGET kernel", "are: kernels"},
        {"b SUITE other.cfg TARGET kernels", "other.cfg'"},
        {"b SUITE suite.cfg", "expected"},
        {"b SUITE suite.cfg TARGET kernels BASELINE", "expected"},
    };
    g_free(test_write("suite.cfg", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *text = g_strdup_printf("cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\n"
                                                "find_package(cubench REQUIRED)\nadd_library(kernels INTERFACE)\n"
                                                "cubench_add_suite(%s)\n",
                                                calls[i][0]);
        g_free(test_write("CMakeLists.txt", text));
        g_auto(Outcome) configured = configure_project(".", "Ninja", "-DCMAKE_CUDA_ARCHITECTURES=90");
        assert_exit(configured, 1);
        g_autoptr(GString) words = g_string_new(configured.err);
        g_string_replace(words, "\n  ", " ", 0);
        assert_contains(words->str, calls[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_suite_has_the_cuda_flags_of_its_target_and_skips_only_without_a_gpu);
    tcase_add_test(tests, a_variant_wins_over_the_target_under_make);
    tcase_add_test(tests, a_wrong_call_is_explained);
}
