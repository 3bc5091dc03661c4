// What generated code does, as far as the host can run it.
#include "bench/protocol/wrapper.h"
#include "tests/compile/compiled.h"

#include <dlfcn.h>

// Compiles the build's wrapper for the host, with a file of tests/compile after it, and runs that.
static void run_on_host(const Build *build, const char *name)
{
    g_autoptr(GString) slots = g_string_new("-DSLOTS=");
    for (guint i = 0; i < build->slots->len; i++)
        g_string_append_printf(slots, "%s%s", i ? "," : "", (const char *)build->slots->pdata[i]);
    g_autofree char *folder = source_path("tests/compile"), *program = test_path("program");
    g_autofree char *text = g_strdup_printf("#include <on_host.hpp>\n%s#include <%s>\n", build->wrapper, name);
    write_file("program.cpp", text);
    g_auto(Outcome) compiled = run_program((const char *const[]){"g++", "-O1", "-U_FORTIFY_SOURCE", "-I", folder,
                                                                 slots->str, "program.cpp", "-o", program, NULL});
    assert_exit(compiled, 0);
    g_auto(Outcome) ran = run_program((const char *const[]){program, NULL});
    assert_exit(ran, 0);
}

START_TEST(formulas_give_the_same_answers_together_and_alone)
{
    write_file("k.cu", "__global__ void k(float *) {}\n");
    g_autoptr(Run) run = compile_text(
        "[bench a]\nsource = k.cu\naxis n = 5000\nin x = float[n]\nlaunch = k<<<1, 1>>>(x)\n"
        "out total = float[9]\nexpect sum(total) = sum(j, n, x[j])\n"
        "out wide = int[9]\nexpect sum(wide) = sum(j, n, 2000000000)\n"
        "out nested = int[3]\n"
        "expect nested = i % 2 ? sum(a, 2, sum(b, 40, 1)) : sum(a, 40, sum(b, 33, i)) + sum(a, sum(b, 32, 2), 1)\n"
        "out lambda = int[3]\n"
        "expect lambda = [&] { auto row = [](int) { return sum(k, 34, k); }; return sum(j, 33, row(j)) + i; }()\n"
        "out mixed = double[3]\n"
        "expect mixed = min(-1, 1u) + max(0.5f, -n) + ceil_div(i, 3) + ceil_div(-5, 2) + sqrt(9) + log2(16.0f)\n");
    assert_built(point_of(run, NULL, NULL));
    run_on_host(point_of(run, NULL, NULL)->formulas, "formulas.cpp");
}
END_TEST

START_TEST(formulas_take_any_type_and_share_a_build_across_sizes)
{
    write_file("k.cu", "#define min(a, b) wrong\n#define n wrong\n__device__ float helper(float v) { return v; }\n"
                       "__global__ void k(void *) {}\n");
    g_autoptr(Run) run = compile_text(
        "[bench a]\nsource = k.cu\naxis T = half, bfloat16, uint8_t\naxis n = 8, 16\nin x = T[n] each(i % 7)\n"
        "in v = float4[n] each(make_float4(x[i], 0, 0, 1))\nout y = T[n]\n"
        "in to = uint64_t[2] each(i ? (uint64_t)&y[i] : (uint64_t) & x [n - 1])\nlaunch = k<<<1, 1>>>(y)\n"
        "expect y = helper(2 * x[i] + 1) + min(*(x + 1), n) + max((T)1.0f, 2) + sqrt((T)v[i].x) + sum(j, n, x[j])\n");
    for (guint i = 0; i < run->points->len; i++)
        assert_built((const Point *)run->points->pdata[i]);
    ck_assert_uint_eq(run->builds->len, 1 + 3);
}
END_TEST

// The sines and cosines of an `expect` are renamed, in the sources too.
START_TEST(formulas_compile_with_libraries_that_have_their_own_sines)
{
    write_file("k.cu", "#include <complex>\n#include <cuda/std/cmath>\n#include <cuda/std/complex>\n"
                       "#include <cuda_bf16.h>\n#include <random>\n#include <thrust/complex.h>\n#include <valarray>\n"
                       "struct Turn { float sin, cos; };\nusing std::cos;\n"
                       "double on_host(int k) { return std::sin(k) + sin(std::complex<double>(k)).real(); }\n"
                       "__device__ double wave(double a)\n{\n    Turn turn = {sinf(a), cosf(1)};\n    double s, c;\n"
                       "    sincos(a, &s, &c);\n"
                       "    return turn.sin + std::sin(a) + cuda::std::cos(a) + cos(2.) + s + sinpi(a) +\n"
                       "           thrust::cos(thrust::complex<float>(a)).real();\n}\n"
                       "__global__ void k(void *) {}\n");
    g_autoptr(Run) run = compile_text("[bench a]\nsource = k.cu\nin sin = float[8]\nout y = float[8]\n"
                                      "launch = k<<<1, 1>>>(y)\nexpect y = wave(i) + sin[i] * cos(i)\n");
    assert_built(point_of(run, NULL, NULL));
    assert_contains(point_of(run, NULL, NULL)->formulas->wrapper, "cubench_angle_move");
}
END_TEST

START_TEST(a_struct_is_laid_out_and_its_misfits_are_found)
{
    write_file("k.cu", "struct Inner { float scale; unsigned char byte; };\n"
                       "struct Options { int n; Inner inner; const float *x; double pair[2]; bool flag; };\n"
                       "__global__ void k(float *, const Options) {}\n");
    g_autoptr(Run) run = compile_text("[bench a]\nsource = k.cu\nout y = float[1]\n"
                                      "launch = k<<<1, 1>>>(y, {1, {2, 3}, y, 4, 5, 1})\n");
    assert_built(point_of(run, NULL, NULL));
    run_on_host(point_of(run, NULL, NULL)->build, "pack.cpp");
}
END_TEST

struct CallHost {
    int *y;
    int seen[3];
    char *words[3];
};

static void invoke_three_times(CallHost *host, CallInvoke invoke, CallClosure *closure)
{
    for (size_t i = 0; i < G_N_ELEMENTS(host->words); i++) {
        host->words[i] = g_strdup(invoke(closure));
        host->seen[i] = *host->y;
    }
}

// Opens a shared object as host code, whose slots may be `y` and `n`.
static const char *open_on_host(const Run *run, const Build *build, int64_t n, CallHost *host)
{
    g_autofree char *path = test_path(build->host);
    GBytes *bytes = run_blob(run, build->host);
    g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(library, "%s", dlerror());
    uint64_t slots[2];
    for (guint i = 0; i < build->slots->len; i++)
        slots[i] = g_str_equal(build->slots->pdata[i], "y") ? (uintptr_t)host->y : (uint64_t)n;
    return ((CallOpen)dlsym(library, CALL_OPEN_NAME))(-1, slots, NULL, invoke_three_times, host);
}

START_TEST(a_call_sees_its_setup_and_reports_what_goes_wrong)
{
    write_file("k.cu", "#include <stdexcept>\nenum cublasStatus_t { FINE, NOT_SUPPORTED = 15 };\n"
                       "__constant__ int level;\n__global__ void k(int *y) { *y = level; }\n"
                       "cublasStatus_t work(int *y, int turn) {\n  *y = turn;\n"
                       "  if (turn == 6) throw std::runtime_error(\"six\");\n"
                       "  return turn == 5 ? NOT_SUPPORTED : FINE;\n}\n"
                       "void elsewhere();\nint main() { elsewhere(); return 0; }\n");
    write_file("truth.cpp", "void truth(int *y, int n) { *y = -n; }\n");
    g_autoptr(Run) run = compile_text("[variant separable]\nseparable = on\n[bench a]\nsource = truth.cpp, k.cu\n"
                                      "axis n = 7\nout y = int[1]\nsymbol level = int[1] constant(1)\n"
                                      "setup = if (n < 0) throw 1; int turn = ceil_div(n, 2);\n"
                                      "call = if (n == 0) k<<<1, 1, 0, stream>>>(y); work(y, turn++)\n"
                                      "reference = host truth(y, n)\n");
    const Point *point = point_of(run, NULL, NULL);
    ck_assert_str_eq(kernel_of(point, 0)->signature, "k(int *)");
    ck_assert_double_gt(point->resources.registers, 0);

    int y = 0;
    CallHost host = {.y = &y};
    assert_contains(open_on_host(run, point->build, -1, &host), "C++ exception");
    ck_assert_int_eq(y, 0);
    ck_assert_pstr_eq(open_on_host(run, point->build, 7, &host), NULL);
    ck_assert(host.seen[0] == 4 && host.seen[1] == 5 && host.seen[2] == 6);
    ck_assert_pstr_eq(host.words[0], NULL);
    ck_assert_pstr_eq(host.words[1], "the call returned an error: cublasStatus_t 15");
    ck_assert_pstr_eq(host.words[2], "C++ exception: six");
    g_free(host.words[1]);
    g_free(host.words[2]);

    ck_assert_pstr_eq(open_on_host(run, point->reference, 7, &host), NULL);
    ck_assert_int_eq(y, -7);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, formulas_give_the_same_answers_together_and_alone);
    tcase_add_test(tests, formulas_compile_with_libraries_that_have_their_own_sines);
    tcase_add_test(tests, formulas_take_any_type_and_share_a_build_across_sizes);
    tcase_add_test(tests, a_struct_is_laid_out_and_its_misfits_are_found);
    tcase_add_test(tests, a_call_sees_its_setup_and_reports_what_goes_wrong);
}
