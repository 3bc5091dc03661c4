// Kernels, in every way that they can be compiled.
#include "bench/compile/cubin.h"
#include "tests/compile/compiled.h"

#include <math.h>

#define THREE_WAYS "[variant whole]\n[variant separable]\nseparable = on\n[variant lto]\nlto = on\n"

START_TEST(each_variant_gets_the_code_that_it_asks_for)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = compile_file("tests/yardstick/flags.cfg", &error);
    assert_no_error(error);
    static const struct {
        const char *variant, *arch;
        bool cubin;
        guint modules;
    } rows[] = {{"whole", "90", true, 1}, {"separable", "90", true, 2},    {"lto", "90", true, 1},
                {"debug", "90", true, 1}, {"ptx", "80-virtual", false, 1}, {"ampere", "80-real", true, 0}};
    ck_assert_uint_eq(run->builds->len, G_N_ELEMENTS(rows));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Point *point = point_of(run, NULL, rows[i].variant);
        ck_assert_str_eq(kernel_of(point, 0)->signature, "relax(float *, const float *, int)");
        ck_assert_str_eq(kernel_of(point, 0)->parameters, "p8 p8 i4");
        ck_assert_str_eq(point->build->arch, rows[i].arch);
        ck_assert_int_eq(point->build->cubin != NULL, rows[i].cubin);
        ck_assert_int_eq(!isnan(point->resources.registers), rows[i].cubin);
        ck_assert_uint_eq(point->build->ptx->len, rows[i].modules);
        ck_assert_int_eq(point->build->relocatable, rows[i].modules == 2);
    }
    // Only without LTO does the call across files remain.
    const double whole = point_of(run, NULL, "whole")->resources.registers;
    ck_assert_double_gt(point_of(run, NULL, "separable")->resources.registers, whole);
    ck_assert_double_eq(point_of(run, NULL, "lto")->resources.registers, whole);
    assert_contains(point_of(run, NULL, "debug")->build->commands, " -G ");
}
END_TEST

START_TEST(the_wrapper_changes_no_kernels_machine_code)
{
    g_autofree char *source = source_path("tests/yardstick/yardstick.cu");
    g_autofree char *text = g_strdup_printf("[bench a]\nsource = \"%s\"\nout y = float[1]\n"
                                            "launch = triad<<<1, 1>>>(y, y, y, 1)\n",
                                            source);
    g_autoptr(Run) run = compile_text(text);
    g_auto(GStrv) lines = g_strsplit(point_of(run, NULL, NULL)->build->commands, "\n", -1);
    g_auto(GStrv) words = g_strsplit(lines[1], " ", 2);
    g_auto(Outcome) plain = run_program((const char *const[]){words[0], "-cubin", "-arch=sm_90", source, NULL});
    assert_exit(plain, 0);
    g_autofree char *path = test_path("yardstick.cubin");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autoptr(Object) theirs = object_read(bytes);
    g_autoptr(Object) ours = object_read(run_blob(run, point_of(run, NULL, NULL)->build->cubin));
    guint kernels = 0;
    for (guint i = 0; i < theirs->symbols->len; i++) {
        const Symbol *kernel = &g_array_index(theirs->symbols, Symbol, i);
        if (!symbol_is_kernel(kernel))
            continue;
        const Section *expected = object_section(theirs, ".text.", kernel->name);
        const Section *got = object_section(ours, ".text.", kernel->name);
        ck_assert_uint_eq(got->size, expected->size);
        ck_assert_mem_eq(got->data, expected->data, got->size);
        ck_assert_double_eq(cubin_resources(ours, object_symbol(ours, kernel->name), "").registers,
                            cubin_resources(theirs, kernel, "").registers);
        kernels++;
    }
    ck_assert_uint_eq(kernels, 4);
}
END_TEST

START_TEST(kernels_and_symbols_of_any_linkage_are_found_in_any_source)
{
    write_file("first.cpp", "static __constant__ float taps[4];\n"
                            "static __global__ void __launch_bounds__(128) hidden(float *y) { *y = taps[1]; }\n"
                            "extern \"C\" __global__ void plain(const float *const, unsigned) {}\n"
                            "void elsewhere();\nint main() { elsewhere(); return 0; }\n");
    write_file("second.c", "#include <cuda_fp16.h>\n"
                           "enum class Mode : unsigned char { A };\nstruct Big { char bytes[5000]; };\n"
                           "namespace { __device__ int level; __global__ void nameless(int *y) { *y = level; } }\n"
                           "namespace ns { template <int N, class T>\n"
                           "__global__ void all(T *y, __half, bool, Mode, size_t, double, Big) { *y = N; } }\n"
                           "int main(int, char **) { return 0; }\n");
    g_autoptr(Run) run = compile_text(THREE_WAYS "[bench a]\nsource = first.cpp, second.c\nout y = float[1]\n"
                                                 "symbol taps = float[4]\nsymbol level = int[1] constant(1)\n"
                                                 "launch = hidden<<<1, 1>>>(y)\nlaunch = nameless<<<1, 1>>>(y)\n"
                                                 "launch = ns::all<3, float><<<1, 1>>>(y, 1, 1, 0, 1, 1, {1})\n"
                                                 "launch = plain<<<1, 1>>>(y, 1)\n");
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        ck_assert_double_eq(kernel_of(point, 0)->max_threads, 128);
        ck_assert(isnan(kernel_of(point, 1)->max_threads));
        assert_contains(kernel_of(point, 1)->symbol, "nameless");
        ck_assert_str_eq(kernel_of(point, 2)->parameters, "p8 f2 b1 u1 u8 f8 s5000");
        ck_assert_str_eq(kernel_of(point, 3)->signature, "plain(const float *, unsigned int)");
        g_autoptr(Object) cubin = object_read(run_blob(run, point->build->cubin));
        ck_assert_ptr_nonnull(object_symbol(cubin, "cubench_pack_2_6"));
        ck_assert_uint_eq(point->build->variables->len, 2);
        for (guint k = 0; k < 2; k++) {
            const Variable *variable = &g_array_index(point->build->variables, Variable, k);
            assert_contains(variable->symbol, variable->name);
            ck_assert_uint_eq(object_symbol(cubin, variable->symbol)->entry.st_size, k ? 4 : 16);
        }
    }
}
END_TEST

// The sum of the numbers that a pattern's group takes in a log.
static double reported(const char *log, const char *pattern)
{
    g_autoptr(GPtrArray) numbers = captures_of(log, pattern);
    double total = 0;
    for (guint i = 0; i < numbers->len; i++)
        total += g_ascii_strtod(g_ptr_array_index(numbers, i), NULL);
    return total;
}

START_TEST(resources_are_those_that_ptxas_and_the_linker_report)
{
    write_file("callee.cu", "__device__ __noinline__ float heavy(const float *x, int n) {\n"
                            "  float a[48], s = 0;\n  for (int i = 0; i < 48; i++) a[i] = x[i * n];\n"
                            "  for (int k = 0; k < n; k++)\n"
                            "    for (int i = 0; i < 48; i++) s += a[i] = a[i] * a[(i + 7) % 48] + s;\n"
                            "  return s;\n}\n");
    write_file("kernel.cu", "__device__ float heavy(const float *, int);\n__global__ void k(float *y, int n) {\n"
                            "  __shared__ float s[100];\n  s[threadIdx.x] = heavy(y, n);\n  __syncthreads();\n"
                            "  *y = s[n];\n}\n");
    g_autoptr(Run) run = compile_text(THREE_WAYS "[variant ampere]\narch = 80\n[variant blackwell]\narch = 100\n"
                                                 "[bench a]\nsource = kernel.cu, callee.cu\nout y = float[1]\n"
                                                 "flags = -maxrregcount=40 -Xnvlink -v\nlaunch = k<<<1, 1>>>(y, 1)\n");
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        assert_built(point);
        const char *log = point->build->log;
        const bool linked = g_str_equal(point->variant, "separable");
        ck_assert_double_eq(point->resources.registers, reported(log, linked ? "used (\\d+) reg" : "Used (\\d+) reg"));
        ck_assert_double_eq(point->resources.stack_bytes,
                            reported(log, linked ? "(\\d+) stack," : "(\\d+) bytes cumul"));
        ck_assert_double_eq(point->resources.spill_bytes, reported(log, "(\\d+) bytes spill"));
        ck_assert_double_gt(point->resources.spill_bytes, 0);
        ck_assert_double_eq(point->resources.shared_bytes, 400);
    }
}
END_TEST

START_TEST(a_define_replaces_the_sources_own_even_in_a_header)
{
    write_file("src/k.cu", "\xEF\xBB\xBF#include \"../inc/outer.h\"\n#include \"beside.h\"\n"
                           "#define ROWS \\\n  2\n#ifndef DEPTH\n#define DEPTH 1\n#endif\n"
                           "static_assert(__LINE__ == 8 && BESIDE && LIMIT == 7, \"\");\n"
                           "__global__ void k(char *y) {\n  __shared__ char s[TILE * ROWS * DEPTH];\n"
                           "  s[threadIdx.x] = 1;\n  __syncthreads();\n  *y = s[*y];\n}\n#undef ROWS\n");
    write_file("src/beside.h", "#pragma once\n#define BESIDE 1\n");
    write_file("inc/outer.h", "#pragma once\n#include <tile.h>\n#include \"../src/beside.h\"\n");
    write_file("inc/tile.h", "#undef TILE\n  #  define TILE 16 /* The\n default. */\n");
    g_autoptr(Run) run =
        compile_text("[bench a]\nsource = src/k.cu\ninclude = inc\ntune TILE = 32\ndefine TILE = TILE\n"
                     "define ROWS = 3\ndefine DEPTH = 5\nconst LIMIT = 7\nout y = char[1]\n"
                     "launch = k<<<1, 1>>>(y)\nexpect y = TILE\n");
    ck_assert_double_eq(kernel_of(point_of(run, NULL, NULL), 0)->resources.shared_bytes, 32 * 3 * 5);
    ck_assert(has_note(run, "'define TILE' replaces the #define at tile.h:2"));
    ck_assert(has_note(run, "'define ROWS' replaces the #define at k.cu:3"));
    ck_assert(!has_note(run, "DEPTH"));
}
END_TEST

START_TEST(a_flag_that_loses_to_the_sources_define_is_noted)
{
    write_file("k.cu", "\n#define N 1\n__global__ void k(int *y) { *y = N; }\n");
    g_autoptr(Run) run =
        compile_text("[bench a]\nsource = k.cu\nflags = -DN=2\nout y = int[1]\nlaunch = k<<<1, 1>>>(y)\n");
    ck_assert(has_note(run, "the flag -DN loses to the #define at k.cu:2"));
}
END_TEST

START_TEST(odd_folders_are_only_folders)
{
#define ODD "caf\xC3\xA9, `touch hit` $(touch hit) 'q'"
    write_file(ODD "/a b,c/one.h", "#define ONE 1\n");
    write_file(ODD "/d,`e`/two.h", "#define TWO 2\n");
    write_file(ODD "/rel/three.h", "#define THREE 3\n");
    write_file(ODD "/k,1.cu", "#include <one.h>\n#include <two.h>\n#include <three.h>\n#define N 1\n"
                              "__global__ void k(int *y) { *y = ONE + TWO + THREE + N; }\n");
    g_autoptr(Run) run = compile_as(ODD "/suite.cfg",
                                    "[variant debug]\ndebug = on\n[bench a]\nsource = \"k,1.cu\"\ninclude = \"a b,c\"\n"
                                    "flags = -I \"d,`e`\" -Irel -L \"a b,c\"\ndefine N = 2\nout y = int[1]\n"
                                    "[bench a.launch]\nlaunch = k<<<1, 1>>>(y)\n[bench a.call]\ncall = k<<<1, 1>>>(y)\n"
                                    "[bench a.flag]\nflags = \"-DX=`touch hit`\"\nlaunch = k<<<1, 1>>>(y)\n");
    assert_built(point_of(run, "a.launch", NULL));
    assert_built(point_of(run, "a.call", NULL));
    assert_contains(point_of(run, "a.flag", NULL)->reason, "to a shell");
    g_autofree char *hit = test_path(ODD "/hit");
    ck_assert(!g_file_test(hit, G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(dynamic_parallelism_links_separably_and_is_explained_whole)
{
    write_file("k.cu", "__device__ int twice(int v) { return 2 * v; }\n__global__ void child(int *y) { *y = 2; }\n"
                       "__global__ void parent(int *y) { child<<<1, 1>>>(y); }\n");
    g_autoptr(Run) run = compile_text("[variant whole]\n[variant separable]\nseparable = on\n[bench a]\nsource = k.cu\n"
                                      "out y = int[1]\nlaunch = parent<<<1, 1>>>(y)\nexpect y = twice(1)\n");
    assert_built(point_of(run, NULL, "separable"));
    assert_contains(point_of(run, NULL, "whole")->reason, "separable = on");
}
END_TEST

START_TEST(settings_that_change_no_code_are_noted)
{
    write_file("k.cu", "__global__ void k(int *y) { *y = USED < 2 ? 7 : USED; }\n"
                       "__global__ void other(int *y) { *y = UNUSED; }\n");
    g_autoptr(Run) run =
        compile_text("[variant plain]\n[variant lines]\nflags = -lineinfo\n[variant also]\n"
                     "[bench a]\nsource = k.cu\nvariants = plain\ntune idle = 1, 2\ntune block = 1, 2\n"
                     "tune used = 0, 1, 2\nwhere = idle == 1 || used == 0\n"
                     "define UNUSED = idle\ndefine USED = used\nout y = int[1]\n"
                     "launch = k<<<1, block>>>(y)\n"
                     "[bench b]\nsource = k.cu\nflags = -DUSED=3 -DUNUSED=0\nout y = int[1]\n"
                     "define MISSPELT = 1\ndefine NDEBUG = 1\n"
                     "launch = k<<<1, 1>>>(y)\n");
    ck_assert(has_note(run, "in bench 'a', 'idle' reaches the compiler and changes no machine code"));
    ck_assert(has_note(run, "some values of 'used' change no machine code: used=1 has that of 0"));
    ck_assert(has_note(run, "in bench 'b', variant 'lines' changes no machine code: it has that of 'plain'"));
    ck_assert(has_note(run, "'define MISSPELT' changes no machine code: nothing that is compiled with k.cu"));
    ck_assert_uint_eq(run->notes->len, 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_variant_gets_the_code_that_it_asks_for);
    tcase_add_test(tests, the_wrapper_changes_no_kernels_machine_code);
    tcase_add_test(tests, kernels_and_symbols_of_any_linkage_are_found_in_any_source);
    tcase_add_test(tests, resources_are_those_that_ptxas_and_the_linker_report);
    tcase_add_test(tests, a_define_replaces_the_sources_own_even_in_a_header);
    tcase_add_test(tests, a_flag_that_loses_to_the_sources_define_is_noted);
    tcase_add_test(tests, odd_folders_are_only_folders);
    tcase_add_test(tests, dynamic_parallelism_links_separably_and_is_explained_whole);
    tcase_add_test(tests, settings_that_change_no_code_are_noted);
}
