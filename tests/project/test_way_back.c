// From a build to other tools: the lines of show --cmake, and the databases of --write-commands.
#include "tests/project/project.h"

#define WORK "source = k.cu\nout y = float[1]\nlaunch = k<<<1, 1>>>(y)\n"

// Every sort of setting, with text that means something to CMake, a shell or nvcc.
static Run *build_tuned(const char *option, const char *value)
{
    g_free(test_write("my headers/offset.cuh", "#define OFFSET 7\n"));
    g_free(test_write("k.cu", "#include <offset.cuh>\n"
                              "template <int M, int N> struct Pair { static constexpr int sum = M + N; };\n"
                              "static_assert(__cplusplus >= 202002L && sizeof TEXT == 21 && sizeof SHORT == 6);\n"
                              "static_assert(TILE == 8 && PAIR::sum == 10 && ROUNDS == 3 && OFFSET == 7);\n"
                              "#ifdef __CUDACC__\n__global__\n#endif\n"
                              "void k(T *y) { *y = y[TILE] / y[ROUNDS] + SHORT[(int)*y] + TEXT[(int)*y]; }\n"));
    g_free(test_write("tuned.cfg", "[variant plain]\n[variant fast]\nseparable = on\narch = 80-real\n"
                                   "flags = --use_fast_math -Xptxas -O1 -Xptxas --warn-on-spills\n"
                                   "[bench b]\n" WORK "flags = -std=c++20 '-Imy headers' '-DSHORT=\"a;b>c\"'\n"
                                   "tune TILE = 8\ndefine TILE = TILE\ndefine PAIR = Pair<TILE, 2>\nconst ROUNDS = 3\n"
                                   "define T = float\nflags = -DTHREADS=1 -DA=1 -DP=1\nexpect y = min(1, OFFSET)\n"
                                   "define TEXT = \"${x} $<y>;@z@ \\\"#]]\\\\)\"\n"));
    g_auto(Outcome) built = CUBENCH("build", "tuned.cfg", "--arch", "90", "-o", "tuned.h5", "--force", option, value);
    assert_exit(built, 0);
    return load_results("tuned.h5");
}

START_TEST(the_cmake_lines_give_the_same_machine_code)
{
    g_autoptr(Run) tuned = build_tuned(NULL, NULL);
    g_auto(Outcome) all = CUBENCH("show", "tuned.h5", "--cmake");
    assert_contains(all.out, "# These points were compiled in 2 ways");
    assert_contains(all.out, "# b plain TILE=8\n");
    g_auto(Outcome) odd = CUBENCH("show", "tuned.h5", "--cmake", "--cmake-target", "a)");
    assert_exit(odd, 2);

    g_auto(Outcome) lines = CUBENCH("show", "tuned.h5", "--cmake", "--variant", "fast", "--cmake-target", "mine");
    assert_exit(lines, 0);
    g_autofree char *project = g_strconcat("cmake_minimum_required(VERSION 3.22)\nproject(p CUDA)\n"
                                           "find_package(cubench REQUIRED)\nadd_library(mine k.cu)\n",
                                           lines.out, "cubench_add_suite(again SUITE bare.cfg TARGET mine)\n", NULL);
    g_free(test_write("CMakeLists.txt", project));
    g_free(test_write("bare.cfg", "[bench b]\n" WORK));
    g_auto(Outcome) configured = configure_project(".", "Ninja", "-Werror=dev");
    assert_exit(configured, 0);
    g_autoptr(Run) again = build_suite_target("again");
    ck_assert_str_eq(build_at(again, 0)->code_hash, build_at(tuned, 1)->code_hash);
    ck_assert_str_ne(build_at(again, 0)->code_hash, build_at(tuned, 0)->code_hash);
}
END_TEST

START_TEST(a_written_database_serves_clang_and_nvcc)
{
    g_autoptr(Run) tuned = build_tuned("--write-commands", "editor");
    ck_assert_pstr_eq(origin_of(build_at(tuned, 1), "-DTILE=8"), "define TILE, from tuned.cfg:12");
    ck_assert_pstr_eq(origin_of(build_at(tuned, 1), "-rdc=true"), "separable = on, from tuned.cfg:3");

    g_free(test_write("bare.cfg", "[suite]\ncompile_commands = editor/fast\n[bench b]\n" WORK));
    g_auto(Outcome) built = CUBENCH("build", "bare.cfg", "-o", "bare.h5");
    assert_exit(built, 0);
    g_autoptr(Run) again = load_results("bare.h5");
    ck_assert_str_eq(build_at(again, 0)->code_hash, build_at(tuned, 1)->code_hash);

    // Whether this clang knows this toolkit's headers is beside the point.
    g_autofree char *clang = g_find_program_in_path("clang-tidy");
    if (!clang)
        return;
    g_auto(Outcome) read = RUN(clang, "-p", "editor/fast", "--checks=-*,misc-misplaced-const", "--extra-arg=-nocudainc",
                               "--extra-arg=-nocudalib", "k.cu");
    assert_exit(read, 0);
}
END_TEST

START_TEST(a_database_of_another_tool_is_not_replaced)
{
    g_free(test_write("k.cu", ""));
    g_free(test_write("suite.cfg", "[variant release]\n[bench b]\n" WORK));
    g_free(test_write("build/release/compile_commands.json", "[]"));
    g_auto(Outcome) built = CUBENCH("build", "--arch", "90", "--force", "--write-commands", "build");
    assert_exit(built, 2);
    assert_contains(built.err, "cubench did not write it");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_cmake_lines_give_the_same_machine_code);
    tcase_add_test(tests, a_written_database_serves_clang_and_nvcc);
    tcase_add_test(tests, a_database_of_another_tool_is_not_replaced);
}
