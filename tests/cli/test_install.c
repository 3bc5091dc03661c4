// cubench away from its build folder: installed, and as part of another project.
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})

START_TEST(the_installed_tree_works_after_a_move)
{
    g_autofree char *build = program_path("..");
    g_autofree char *prefix = test_path("first");
    g_autofree char *moved = test_path("moved here");
    g_auto(Outcome) installed = RUN("cmake", "--install", build, "--prefix", prefix);
    assert_exit(installed, 0);
    ck_assert_int_eq(rename(prefix, moved), 0);

    g_autofree char *cubench = test_path("moved here/bin/cubench");
    g_auto(Outcome) built = RUN(cubench, "build", "moved here/share/cubench/suite.cfg", "--arch", "90", "--dry-run");
    assert_exit(built, 0);

    g_auto(Outcome) linked = RUN("ldd", "moved here/libexec/cubench/cubench-worker");
    assert_contains(linked.out, "moved here/libexec/cubench/libcupti.so");
    g_auto(Outcome) own = RUN("ldd", cubench);
    ck_assert(!strstr(own.out, "libcupti") && !strstr(own.out, "libcuda"));

    g_auto(Outcome) before = CUBENCH("metrics", "dram", "--arch", "90");
    g_auto(Outcome) after = RUN(cubench, "metrics", "dram", "--arch", "90");
    assert_exit(after, before.exit_code);
    ck_assert(g_str_equal(after.out, before.out));
}
END_TEST

START_TEST(no_library_is_taken_from_the_current_folder)
{
    g_free(test_write("libm.so.6", "not a library, though long enough to be read as the header of one, and refused"));
    g_autofree char *worker = program_path("cubench-worker");
    g_auto(Outcome) outcome = RUN(worker);
    assert_contains(outcome.err, "cubench --help");
}
END_TEST

START_TEST(a_parent_project_gains_the_program_and_nothing_else)
{
    g_autofree char *source = source_path(".");
    g_autofree char *define = g_strconcat("-DSOURCE=", source, NULL);
    const char *toolkit = "-DCUDAToolkit_ROOT=" TOOLKIT_ROOT;
    g_free(test_write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\n"
                                        "project(parent C)\n"
                                        "enable_testing()\n"
                                        "add_subdirectory(\"${SOURCE}\" cubench)\n"
                                        "add_custom_target(bench COMMAND cubench::cubench --version)\n"
                                        "if(NOT COMMAND cubench_add_suite)\n"
                                        "    message(FATAL_ERROR \"no cubench_add_suite\")\n"
                                        "endif()\n"
                                        "if(CMAKE_BUILD_TYPE OR TARGET cubench_support OR CPACK_GENERATOR)\n"
                                        "    message(FATAL_ERROR \"cubench changed its parent\")\n"
                                        "endif()\n"));
    g_auto(Outcome) configured = RUN("cmake", "-S", ".", "-B", "build", "-G", "Ninja", define, toolkit);
    assert_exit(configured, 0);
    g_auto(Outcome) steps = RUN("ninja", "-C", "build", "-t", "commands", "bench");
    assert_contains(steps.out, "-o cubench/bin/cubench-worker");
}
END_TEST

START_TEST(a_toolkit_is_found_through_a_script_and_a_link)
{
    g_autofree char *source = source_path(".");
    g_autofree char *real = realpath(TOOLKIT_ROOT "/bin/nvcc", NULL);
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec '%s' \"$@\"\n", real);
    g_autofree char *nvcc = test_write_script("prefix/bin/nvcc", script);
    g_autofree char *link = test_write("prefix/lib/libcudart.so", "");
    ck_assert(unlink(link) == 0 && symlink(CUDART, link) == 0);
    g_autofree char *prefix = g_strconcat("-DCUDAToolkit_ROOT=", test_folder(), "/prefix", NULL);
    g_auto(Outcome) configured = RUN("cmake", "-S", source, "-B", "build", "-G", "Ninja", prefix);
    assert_exit(configured, 0);

    g_autofree char *setup = source_path("scripts/setup.sh");
    g_auto(Outcome) chosen =
        RUN("bash", "-c", "source \"$0\" && [[ $(real_nvcc \"$1\") == \"$2\" ]]", setup, nvcc, real);
    assert_exit(chosen, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_installed_tree_works_after_a_move);
    tcase_add_test(tests, no_library_is_taken_from_the_current_folder);
    tcase_add_test(tests, a_parent_project_gains_the_program_and_nothing_else);
    tcase_add_test(tests, a_toolkit_is_found_through_a_script_and_a_link);
}
