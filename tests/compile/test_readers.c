// The readers of cubins, PTX and sources, on sound and on damaged input.
#include "bench/compile/about.h"
#include "bench/compile/code_hash.h"
#include "bench/compile/cubin.h"
#include "bench/compile/scan.h"
#include "tests/compile/compiled.h"

static const char tricky[] =
    "// __global__ void in_comment(int) {}\n"
    "#define K(name) \\\n __global__ void name() {}\n"
    "const char *text = R\"x(__global__ void in_string() { )\" )x\", quote = '\"';\n"
    "int big = 1'000;\n"
    "namespace a::b { namespace { extern \"C\" {\n"
    "__launch_bounds__(64) static __global__ void first(const float *__restrict__ x, int n = 1) { }\n"
    "} }\n"
    "template <class T, int N = (1 > 2)> __global__ void __cluster_dims__(2)\n"
    "second(Pair<T, int> p) { if (N) { } }\n"
    "template __global__ void second<float, 1>(Pair<float, int>);\n}\n"
    "extern __constant__ int declared; __device__ int defined[2] = {1, 2};\n"
    "__global__ void promised(int);\n";

static guint acquaintance(const Scan *scan, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(scan->names, name));
}

START_TEST(a_scan_finds_kernels_and_nothing_that_only_looks_like_one)
{
    g_autoptr(Scan) scan = scan_new(tricky);
    static const char *const expected[] = {"a::b::first(const float *__restrict__ x, int n = 1)",
                                           "a::b::second<class T, int N = (1> 2)>(Pair<T, int> p)", "promised(int)"};
    ck_assert_uint_eq(scan->kernels->len, G_N_ELEMENTS(expected));
    for (guint i = 0; i < scan->kernels->len; i++) {
        g_autofree char *signature = scan_signature(scan, &g_array_index(scan->kernels, ScannedKernel, i));
        ck_assert_str_eq(signature, expected[i]);
    }
    ck_assert_uint_eq(acquaintance(scan, "first"), NAME_DEFINED);
    ck_assert_uint_eq(acquaintance(scan, "defined"), NAME_DEFINED);
    ck_assert_uint_eq(acquaintance(scan, "promised"), NAME_DECLARED);
    ck_assert_uint_eq(acquaintance(scan, "declared"), NAME_DECLARED);
    ck_assert_uint_eq(acquaintance(scan, "in_string"), NAME_UNKNOWN);
}
END_TEST

START_TEST(symbols_read_as_people_write_them)
{
    static const char *const rows[][2] = {
        {"_Z5triadPfPKfS1_l", "triad(float *, const float *, const float *, long)"},
        {"__nv_static_23__9798cddc_8_unit0_cu_dv__ZN34_GLOBAL__N__9798cddc_8_unit0_cu_dv1kEPKj",
         "k(const unsigned int *)"},
        {"_Z1tILi3EfEvPT0_", "t<3, float>(float *)"},
        {"i", "i"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *signature = symbol_signature(rows[i][0]);
        ck_assert_str_eq(signature, rows[i][1]);
    }
}
END_TEST

static GBytes *damaged(GBytes *sound, GRand *random)
{
    const gint32 size = (gint32)g_bytes_get_size(sound);
    const gint32 kept = g_rand_int_range(random, 0, 8) ? size : g_rand_int_range(random, 1, size);
    guint8 *data = g_memdup2(g_bytes_get_data(sound, NULL), (gsize)kept);
    for (gint32 changes = g_rand_int_range(random, 0, 12); changes > 0; changes--)
        data[g_rand_int_range(random, 0, kept)] = (guint8)g_rand_int(random);
    return g_bytes_new_take(data, (gsize)kept);
}

static char *damaged_text(GBytes *sound, GRand *random)
{
    g_autoptr(GBytes) bytes = damaged(sound, random);
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

START_TEST(damaged_input_is_read_or_refused)
{
    write_file("k.cu", "__device__ __noinline__ int f(int v) { return v * v; }\n"
                       "__global__ void k(int *y, int n) { *y = f(n); }\n");
    g_autoptr(Run) run = compile_text("[variant separable]\nseparable = on\n[bench a]\nsource = k.cu\nout y = int[1]\n"
                                      "launch = k<<<1, 1>>>(y, 1)\n");
    const Build *build = point_of(run, NULL, NULL)->build;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_autoptr(GBytes) source = g_bytes_new_static(tricky, strlen(tricky));
    guint read = 0, refused = 0;
    for (int round = 0; round < 3000; round++) {
        g_autofree char *text = damaged_text(source, random);
        scan_free(scan_new(text));
        g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(modules, damaged_text(run_blob(run, build->ptx->pdata[0]), random));
        hash_ptx(hash, modules, NULL);

        g_autoptr(GBytes) bytes = damaged(run_blob(run, build->cubin), random);
        g_autoptr(Object) cubin = object_read(bytes);
        refused += !cubin;
        if (cubin)
            hash_object(hash, cubin, NULL);
        for (guint i = 0; cubin && i < cubin->symbols->len; i++) {
            const Symbol *symbol = &g_array_index(cubin->symbols, Symbol, i);
            g_autoptr(GArray) sizes = cubin_parameter_sizes(cubin, symbol);
            read += cubin_resources(cubin, symbol, build->log).registers > 0 && sizes->len == 2;
        }
    }
    ck_assert(read > 100 && refused > 100);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_scan_finds_kernels_and_nothing_that_only_looks_like_one);
    tcase_add_test(tests, symbols_read_as_people_write_them);
    tcase_add_test(tests, damaged_input_is_read_or_refused);
}
