// Code that does not compile, and machines that cannot compile.
#include "bench/compile/toolchain.h"
#include "results/error.h"
#include "tests/compile/compiled.h"

#define BENCH(name, lines) "[bench " name "]\nsource = k.cu\nout y = int[1]\n" lines "\n"
#define ONE_BENCH BENCH("a", "launch = fine<<<1, 1>>>(y)")

static void write_kernels(void)
{
    write_file("k.cu", "__global__ void fine(int *y) { *y = 1; }\n"
                       "template <int N> __global__ void sized(int *y) {\n"
                       "  static_assert(N > 0, \"N must be positive\");\n"
                       "  __shared__ int s[N];\n  s[threadIdx.x] = 1;\n  __syncthreads();\n  *y = s[*y];\n}\n"
                       "__global__ void twin(int *) {}\n__global__ void twin(float *) {}\n");
}

static void assert_fails(const Point *point, Status status, const char *part)
{
    ck_assert_str_eq(status_names[point->status], status_names[status]);
    assert_contains(point->reason, part);
    ck_assert_msg(!strstr(point->reason, "cubench-temporary-"), "a temporary path in: %s", point->reason);
}

START_TEST(a_bad_instance_costs_only_its_own_points)
{
    write_kernels();
    g_autoptr(Run) run = compile_text(BENCH("a", "tune N = 0, 8, 16Ki\nlaunch = sized<N><<<1, 1>>>(y)"));
    assert_fails(run->points->pdata[0], STATUS_BUILD_FAILED, "k.cu(3): error: static assertion failed");
    assert_built((const Point *)run->points->pdata[1]);
    assert_fails(run->points->pdata[2], STATUS_INFEASIBLE, "65536 bytes, 49152 max");
}
END_TEST

START_TEST(a_kernel_that_cannot_be_named_lists_what_there_is)
{
    write_kernels();
    write_file("mine.cuh", "constexpr auto mine = static_cast<void (*)(float *)>(twin);\n");
    g_autoptr(Run) run = compile_text(BENCH("unknown", "launch = fin<<<1, 1>>>(y)")     //
                                      BENCH("overloaded", "launch = twin<<<1, 1>>>(y)") //
                                      BENCH("deduced", "launch = sized<<<1, 1>>>(y)")   //
                                      "[bench remedy]\nsource = k.cu, mine.cuh\nout y = int[1]\n"
                                      "launch = mine<<<1, 1>>>(y)\n");
    assert_fails(point_of(run, "unknown", NULL), STATUS_BUILD_FAILED, "suite.cfg(4): error");
    assert_contains(point_of(run, "unknown", NULL)->reason, "fine(int *y)\n  sized<int N>(int *y)");
    assert_fails(point_of(run, "overloaded", NULL), STATUS_BUILD_FAILED, "'twin' is overloaded");
    assert_fails(point_of(run, "deduced", NULL), STATUS_BUILD_FAILED, "give them all");
    ck_assert_str_eq(kernel_of(point_of(run, "remedy", NULL), 0)->symbol, "_Z4twinPf");
}
END_TEST

START_TEST(errors_in_the_suites_cpp_name_its_line_wherever_it_moves)
{
#define BROKEN                                                                                                         \
    BENCH("expect", "launch = fine<<<1, 1>>>(y)\nexpect y = (1 +\n  nothing)")                                         \
    BENCH("reference", "launch = fine<<<1, 1>>>(y)\nreference = sized<16Ki><<<1, 1>>>(y)")                             \
    BENCH("setup", "setup = int a = nothing;\ncall = fine<<<1, a>>>(y)")
    write_kernels();
    g_autoptr(Run) run = compile_text(BROKEN);
    assert_fails(point_of(run, "expect", NULL), STATUS_BUILD_FAILED, "an 'expect' or 'each' does not compile");
    assert_contains(point_of(run, "expect", NULL)->reason, "suite.cfg(5): error");
    assert_fails(point_of(run, "reference", NULL), STATUS_BUILD_FAILED, "the 'reference' does not compile");
    assert_fails(point_of(run, "setup", NULL), STATUS_BUILD_FAILED, "suite.cfg(15): error");

    g_autoptr(Run) moved = compile_text("\n\n" BROKEN);
    assert_contains(point_of(moved, "expect", NULL)->reason, "suite.cfg(7): error");
    ck_assert_str_eq(point_of(moved, "expect", NULL)->formulas->commands,
                     point_of(run, "expect", NULL)->formulas->commands);
}
END_TEST

START_TEST(a_define_that_cannot_win_is_an_error)
{
    write_file("k.cu", "#define HEADER \"n.h\"\n#include HEADER\n__global__ void k(int *y) { *y = N; }\n");
    write_file("n.h", "#undef N\n#define N 1\n");
    g_autoptr(Run) run = compile_text(BENCH("a", "define N = 2\nlaunch = k<<<1, 1>>>(y)"));
    assert_fails(point_of(run, NULL, NULL), STATUS_BUILD_FAILED, "overrides 'define N'");
}
END_TEST

START_TEST(an_unknown_arch_lists_the_known_ones)
{
    write_kernels();
    g_autoptr(Run) run = compile_text("[variant future]\narch = 990\n" ONE_BENCH);
    assert_fails(point_of(run, NULL, NULL), STATUS_BUILD_FAILED, "builds for ");
    assert_contains(point_of(run, NULL, NULL)->reason, " 90 ");
}
END_TEST

static void assert_machine_lacks(const char *part)
{
    g_autofree char *path = test_write("suite.cfg", ONE_BENCH);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(compile_file(path, &error));
    ck_assert_int_eq(error->code, EXIT_MACHINE);
    assert_contains(error->message, part);
}

START_TEST(missing_compilers_are_named_with_the_remedy)
{
    write_kernels();
    g_setenv("CUDAHOSTCXX", "no-such-g++", TRUE);
    assert_machine_lacks("cannot find the host compiler 'no-such-g++'");
    g_unsetenv("CUDAHOSTCXX");
    g_setenv("CUDACXX", "/no/such/nvcc", TRUE);
    assert_machine_lacks("'/no/such/nvcc', which CUDACXX names");
    g_setenv("CUDACXX", "true", TRUE);
    assert_machine_lacks("does not answer as nvcc does");
}
END_TEST

START_TEST(a_full_disk_is_not_blamed_on_the_code)
{
    write_kernels();
    g_autoptr(Toolchain) usual = toolchain_find(NULL, NULL, NULL, NULL);
    g_autofree char *script = g_strdup_printf(
        "#!/bin/sh\ncase \"$*\" in *unit0*) echo x | cat >/dev/full; exit;; esac\nexec '%s' \"$@\"\n", usual->nvcc);
    g_autofree char *cramped = test_write_script("cramped-nvcc", script);
    g_setenv("CUDACXX", cramped, TRUE);
    assert_machine_lacks("there is no room; free some space, or set TMPDIR");
}
END_TEST

START_TEST(an_unusable_temporary_folder_is_not_blamed_on_the_compiler)
{
    g_free(test_write("suite.cfg", "[bench b]\nsource = <cstdio>\ncall = puts(\"\")\n"));
    g_setenv("TMPDIR", "/no/such/folder", TRUE);
    g_setenv("CUBENCH_CACHE", test_folder(), TRUE);
    g_auto(Outcome) outcome = CUBENCH("build", "--arch", "90");
    assert_exit(outcome, 3);
    assert_contains(outcome.err, "cannot make a temporary folder in '/no/such/folder'");
}
END_TEST

START_TEST(a_host_compiler_that_nvcc_rejects_is_explained)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolchain) usual = toolchain_find(NULL, NULL, NULL, &error);
    ck_assert(usual && toolchain_check_host(usual, &error));

    write_kernels();
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec '%s' -U__GNUC__ -D__GNUC__=99 \"$@\"\n", usual->host);
    g_autofree char *future = test_write_script("future-g++", script);
    g_setenv("CUDAHOSTCXX", future, TRUE);
    assert_machine_lacks("does not accept the host compiler");
    g_autoptr(Toolchain) rejected = toolchain_find(NULL, NULL, NULL, &error);
    ck_assert(rejected && !toolchain_check_host(rejected, &error));
    assert_contains(error->message, "are not supported");
}
END_TEST

START_TEST(a_sources_own_constant_cannot_be_replaced)
{
    write_file("k.cu", "constexpr int TILE = 4;\n__global__ void fine(int *y) { *y = TILE; }\n");
    g_autoptr(Run) run = compile_text(BENCH("macro", "define TILE = 8\nlaunch = fine<<<1, 1>>>(y)") //
                                      BENCH("constant", "const TILE = 8\nlaunch = fine<<<1, 1>>>(y)"));
    assert_fails(point_of(run, "macro", NULL), STATUS_BUILD_FAILED, "the source declares 'TILE' itself");
    assert_fails(point_of(run, "constant", NULL), STATUS_BUILD_FAILED, "the source declares 'TILE' itself");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sources_own_constant_cannot_be_replaced);
    tcase_add_test(tests, a_bad_instance_costs_only_its_own_points);
    tcase_add_test(tests, a_kernel_that_cannot_be_named_lists_what_there_is);
    tcase_add_test(tests, errors_in_the_suites_cpp_name_its_line_wherever_it_moves);
    tcase_add_test(tests, a_define_that_cannot_win_is_an_error);
    tcase_add_test(tests, an_unknown_arch_lists_the_known_ones);
    tcase_add_test(tests, missing_compilers_are_named_with_the_remedy);
    tcase_add_test(tests, a_full_disk_is_not_blamed_on_the_code);
    tcase_add_test(tests, an_unusable_temporary_folder_is_not_blamed_on_the_compiler);
    tcase_add_test(tests, a_host_compiler_that_nvcc_rejects_is_explained);
}
