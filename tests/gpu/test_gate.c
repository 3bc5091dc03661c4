// The paired gate on real kernels.
#include "tests/gpu/gpu.h"

static const char source[] = "__device__ int steps = STEPS;\n"
                             "__global__ void chain(float *y, const float *x)\n"
                             "{\n"
                             "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "    float sum = 1;\n"
                             "    for (int k = 0; k < steps; k++)\n"
                             "        sum = fmaf(sum, x[i], 0.5f);\n"
                             "    y[i] = sum;\n"
                             "}\n"
                             "void launch(float *y, const float *x, cudaStream_t stream)\n"
                             "{\n"
                             "    for (int k = 0; k < REPEATS; k++)\n"
                             "        chain<<<4096, 256, 0, stream>>>(y, x);\n"
                             "}\n";

#define LAUNCH "launch = chain<<<4096, 256>>>(y, x)\n"
#define CALL "call = launch(y, x, stream)\n"
#define EXPECT "expect y = 0.5 / (1 - x[i])\n"

typedef struct {
    const char *base_lines, *lines;
    int steps, repeats; // 1000 and 1 in the baseline.
    Verdict verdict;
    int exit_code;
} Change;

static const Change changes[] = {
    {LAUNCH, LAUNCH, 1000, 1, VERDICT_SAME, 0},
    {LAUNCH, LAUNCH, 1100, 1, VERDICT_SLOWER, 1}, // Only a __device__ variable's first value differs.
    {LAUNCH, LAUNCH, 500, 1, VERDICT_FASTER, 0},
    {CALL, CALL, 1000, 2, VERDICT_SLOWER, 1}, // Only host code differs.
    // Faster by giving another answer: with no truth, against the truth, and with the truth changed to suit.
    {LAUNCH, LAUNCH, 1, 1, VERDICT_CHANGED, 4},
    {LAUNCH EXPECT, LAUNCH EXPECT, 1, 1, VERDICT_FAILED, 1},
    {LAUNCH EXPECT, LAUNCH "expect y = x[i] + 0.5\n", 1, 1, VERDICT_CHANGED, 4},
};

static void write_suite(const char *lines, int steps, int repeats)
{
    g_autofree char *code = g_strdup_printf("#define STEPS %d\n#define REPEATS %d\n%s", steps, repeats, source);
    g_autofree char *suite = g_strconcat("[bench chain]\nsource = chain.cu\nmetrics = none\n"
                                         "in x = float[1Mi] uniform(-0.5, 0.5)\nout y = float[1Mi]\n",
                                         lines, NULL);
    g_free(test_write("chain.cu", code));
    g_free(test_write("suite.cfg", suite));
}

START_TEST(a_change_gets_its_verdict)
{
    const Change *change = &changes[_i];
    write_suite(change->base_lines, 1000, 1);
    g_auto(Outcome) built = CUBENCH("build", "-o", "base.h5");
    assert_exit(built, 0);
    write_suite(change->lines, change->steps, change->repeats);
    g_auto(Outcome) gated = CUBENCH("run", "--against", "base.h5", "-o", "new.h5", "--no-report");
    assert_exit(gated, change->exit_code);
    g_autoptr(Run) run = load_results("new.h5");
    ck_assert_str_eq(verdict_names[point_named(run, "chain default")->comparison->verdict],
                     verdict_names[change->verdict]);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu();
    tcase_add_loop_test(tests, a_change_gets_its_verdict, 0, G_N_ELEMENTS(changes));
}
