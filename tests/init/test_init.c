// cubench init.
#include "tests/support/support.h"

static const char kernels[] =
    "typedef double real;\n"
    "__global__ void saxpy(int n, float a, const float *x, float *__restrict__ y) {\n"
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) y[i] += a * x[i];\n}\n"
    "__global__ void add(int *a, int *b, int *c, size_t limit) {\n"
    "  size_t k = blockIdx.x * blockDim.x + threadIdx.x;\n  if (k >= limit) return;\n  c[k] = a[k] + b[k];\n}\n"
    "namespace lib { template <class T, int BLOCK, bool FAST = true>\n"
    "__global__ void scale(T *out, const T in[], T step, unsigned int numElements) {\n"
    "  unsigned i = blockIdx.x * BLOCK + threadIdx.x;\n  if (i < numElements) out[i] = in[i] * step;\n} }\n"
    "struct Options { int k; };\n"
    "static __global__ void flip(real *to, const real *from, int width, int height, Options) {\n"
    "  extern __shared__ float tile[];\n"
    "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
    "  if (x < width && y < height) to[x * height + y] = from[y * width + x];\n}\n"
    "__global__ void small(float *y) { int i = threadIdx.x; y[i] = 1; }\n"
    "enum class Mode { A, B };\n__global__ void nothing(void) {}\n__global__ void pick(Mode mode) {}\n"
    "__global__ void twin(int *) {}\n__global__ void twin(float *) {}\n";

START_TEST(the_suite_follows_the_signatures_and_builds_unedited)
{
    g_free(test_write("my code, v2/k.cu", kernels));
    g_free(test_write("suites/other", ""));
    g_auto(Outcome) init = CUBENCH("init", "my code, v2/k.cu", "-o", "suites/k.cfg");
    assert_exit(init, 0);
    assert_contains(init.out, "saxpy(int n, float a, const float *x, float *__restrict__ y)\n");
    assert_contains(init.out, "lib::scale<class T, int BLOCK, bool FAST = true>(");

    g_autofree char *suite = test_read("suites/k.cfg");
    static const char *const lines[] = {
        "source = \"../my code, v2/k.cu\"\n",
        "in  x = float[n] uniform(-1, 1)\ninout y = float[n] uniform(-1, 1)\n",
        "launch = saxpy<<<ceil_div(n, block), block>>>(n, a, x, y)\n",
        "# expect y = ",
        "axis limit = 1Mi, 16Mi\n",
        "in  b = int[limit] uniform(0, 100)\nout c = int[limit]\n",
        "out out = T[numElements]\n",
        "lib::scale<T, BLOCK, FAST><<<ceil_div(numElements, BLOCK), BLOCK>>>(out, in, step_, numElements)\n",
        "inout to = double[width * height]",
        "dim3(block_x, block_y), block_x * block_y * sizeof(double)>>>(to, from, width, height, {0})\n",
        "launch = small<<<1, n>>>(y)\n",
        "launch = pick<<<1, n>>>(mode)\n",
        "# [bench twin]\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_contains(suite, lines[i]);
    g_auto(Outcome) build = CUBENCH("build", "suites/k.cfg", "--arch", "90", "--set", "BLOCK=128");
    assert_exit(build, 0);
}
END_TEST

START_TEST(no_file_is_replaced_without_force_and_never_the_source)
{
    g_free(test_write("k.cu", kernels));
    g_free(test_write("suite.cfg", "mine"));
    g_auto(Outcome) refused = CUBENCH("init", "k.cu");
    assert_exit(refused, 2);
    assert_contains(refused.err, "--force");
    g_autofree char *kept = test_read("suite.cfg");
    ck_assert_str_eq(kept, "mine");

    g_auto(Outcome) onto_source = CUBENCH("init", "k.cu", "-o", "./k.cu", "--force");
    assert_exit(onto_source, 2);
    g_auto(Outcome) forced = CUBENCH("init", "k.cu", "--force");
    assert_exit(forced, 0);
    g_autofree char *written = test_read("suite.cfg");
    assert_contains(written, "[bench saxpy]\nsource = k.cu\n");
}
END_TEST

START_TEST(a_source_without_kernels_writes_nothing)
{
    g_free(test_write("host.cu", "// __global__ void gone() {}\n__global__ void declared();\nint main() {}\n"));
    g_auto(Outcome) empty = CUBENCH("init", "host.cu");
    assert_exit(empty, 2);
    assert_contains(empty.err, "defines no __global__ function");
    g_auto(Outcome) missing = CUBENCH("init", "missing.cu");
    assert_exit(missing, 2);
    assert_contains(missing.err, "cannot read the source 'missing.cu'");
    g_autofree char *suite = test_path("suite.cfg");
    ck_assert(!g_file_test(suite, G_FILE_TEST_EXISTS));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_suite_follows_the_signatures_and_builds_unedited);
    tcase_add_test(tests, no_file_is_replaced_without_force_and_never_the_source);
    tcase_add_test(tests, a_source_without_kernels_writes_nothing);
}
