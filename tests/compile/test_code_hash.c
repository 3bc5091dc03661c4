// What moves the code hash, and what must not.
#include "tests/compile/compiled.h"

#define SOURCE(first, tile, other)                                                                                     \
    "__device__ int bound = " first ";\nstatic __constant__ float taps[2];\n"                                          \
    "namespace {\nstatic __device__ __noinline__ float tap(int k) { return taps[k]; }\n"                               \
    "__global__ void k(float *y) {\n  __shared__ float s[" tile "];\n"                                                 \
    "  for (int j = 0; j < bound; j++) s[threadIdx.x] += tap(j);\n  __syncthreads();\n  *y = s[1];\n}\n}\n"            \
    "__global__ void other(float *y) { " other " }\n"
#define USUAL SOURCE("10", "256", "*y = 1;")

#define LAUNCHES(source) "[bench a]\nsource = " source "\nout y = float[1]\nlaunch = k<<<1, 1>>>(y)\n"
#define CALLS(source, work)                                                                                            \
    "[bench b]\nsource = " source "\nvariants = whole, mixed\nout y = float[1]\ncall = " work "\n"
#define VARIANTS                                                                                                       \
    "[variant whole]\n[variant debug]\ndebug = on\n[variant mixed]\nseparable = on\nflags = -lineinfo\n"               \
    "[variant lto]\nlto = on\n[variant ptx]\narch = 80-virtual\n[variant blackwell]\narch = 100\n"

static const char *hash_of(const Run *run, guint index)
{
    const Point *point = g_ptr_array_index(run->points, index);
    assert_built(point);
    return point->build->code_hash;
}

START_TEST(moving_renaming_and_commenting_keep_the_hash)
{
    write_file("here/k.cu", USUAL);
    write_file("far/away from here/renamed.cu", "// A comment.\n\n\n  " USUAL);
    g_autoptr(Run) here =
        compile_as("here/suite.cfg", VARIANTS LAUNCHES("k.cu") CALLS("k.cu", "k<<<1, 1, 0, stream>>>(y)"));
    g_autoptr(Run) there =
        compile_as("far/away from here/other.cfg",
                   "\n\n" VARIANTS LAUNCHES("renamed.cu") CALLS("renamed.cu", "k<<<1, 1, 0, stream>>>(y)"));
    ck_assert_uint_eq(here->points->len, 8);
    for (guint i = 0; i < here->points->len; i++) {
        g_autofree char *name = point_name(here->points->pdata[i]);
        ck_assert_msg(g_str_equal(hash_of(here, i), hash_of(there, i)), "the hash of %s moved", name);
        for (guint k = 0; k < i; k++)
            ck_assert_str_ne(hash_of(here, i), hash_of(here, k));
    }
}
END_TEST

START_TEST(an_assert_does_not_tie_the_hash_to_the_folder)
{
    const char *const source = "#include <assert.h>\nnamespace { __global__ void k(float *y) { assert(*y); } }\n";
    write_file("one/k.cu", source);
    write_file("another/k.cu", source);
    g_autoptr(Run) one = compile_as("one/suite.cfg", LAUNCHES("k.cu"));
    g_autoptr(Run) another = compile_as("another/suite.cfg", LAUNCHES("k.cu"));
    ck_assert_str_eq(hash_of(one, 0), hash_of(another, 0));
}
END_TEST

START_TEST(a_call_with_nothing_external_hashes_the_same_twice)
{
    const char *const source = "namespace { __global__ void k(float *y) { *y = 1; } }\n";
    const char *const suite =
        "[variant lto]\nlto = on\n[bench a]\nsource = k.cuh\nout y = float[1]\ncall = k<<<1, 1>>>(y)\n";
    write_file("one/k.cuh", source);
    write_file("another/k.cuh", source);
    g_autoptr(Run) one = compile_as("one/suite.cfg", suite);
    g_autoptr(Run) another = compile_as("another/suite.cfg", suite);
    ck_assert_str_eq(hash_of(one, 0), hash_of(another, 0));
}
END_TEST

START_TEST(data_and_shared_memory_count_and_other_kernels_do_not)
{
    write_file("usual.cu", USUAL);
    write_file("plain.cu",
               "__global__ void added(int *y) { while (*y) y++; *y = 1; }\n" SOURCE("10", "256", "y[2] = 7;"));
    write_file("bound.cu", SOURCE("9000", "256", "*y = 1;"));
    write_file("tile.cu", SOURCE("10", "12000", "*y = 1;"));
#define CHILD(name) "[bench a." name "]\nsource = " name ".cu\n"
    g_autoptr(Run) run = compile_text("[bench a]\nout y = float[1]\nlaunch = k<<<1, 1>>>(y)\n" //
                                      CHILD("usual") CHILD("plain") CHILD("bound") CHILD("tile"));
    ck_assert_str_eq(hash_of(run, 0), hash_of(run, 1));
    ck_assert_str_ne(hash_of(run, 0), hash_of(run, 2));
    ck_assert_str_ne(hash_of(run, 0), hash_of(run, 3));
}
END_TEST

START_TEST(the_order_of_launches_counts)
{
    write_file("k.cu", USUAL);
    g_autoptr(Run) run = compile_text("[bench a]\nsource = k.cu\nout y = float[1]\n"
                                      "[bench a.one]\nlaunch = k<<<1, 1>>>(y)\nlaunch = other<<<1, 1>>>(y)\n"
                                      "launch = k<<<1, 1>>>(y)\n"
                                      "[bench a.two]\nlaunch = k<<<1, 1>>>(y)\nlaunch = k<<<1, 1>>>(y)\n"
                                      "launch = other<<<1, 1>>>(y)\n");
    ck_assert_str_ne(hash_of(run, 0), hash_of(run, 1));
}
END_TEST

START_TEST(a_calls_host_code_and_its_device_code_each_count)
{
    write_file("usual.cu", USUAL);
    write_file("bound.cu", SOURCE("9000", "256", "*y = 1;"));
    g_autoptr(Run) run = compile_text("[bench a]\nout y = float[1]\n"
                                      "[bench a.usual]\nsource = usual.cu\ncall = k<<<1, 1>>>(y)\n"
                                      "[bench a.host]\nsource = usual.cu\ncall = k<<<2, 1>>>(y)\n"
                                      "[bench a.device]\nsource = bound.cu\ncall = k<<<1, 1>>>(y)\n");
    ck_assert_str_ne(hash_of(run, 0), hash_of(run, 1));
    ck_assert_str_ne(hash_of(run, 0), hash_of(run, 2));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, moving_renaming_and_commenting_keep_the_hash);
    tcase_add_test(tests, an_assert_does_not_tie_the_hash_to_the_folder);
    tcase_add_test(tests, a_call_with_nothing_external_hashes_the_same_twice);
    tcase_add_test(tests, data_and_shared_memory_count_and_other_kernels_do_not);
    tcase_add_test(tests, the_order_of_launches_counts);
    tcase_add_test(tests, a_calls_host_code_and_its_device_code_each_count);
}
