// cubench tune on a real kernel.
#include "tests/gpu/gpu.h"

// Each wasted step costs time, and the points that skip the work are the fastest of all.
static const char source[] = "__global__ void chain(float *y, const float *x, int steps)\n"
                             "{\n"
                             "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "    float sum = 1;\n"
                             "    for (int k = 0; k < steps; k++)\n"
                             "        sum = fmaf(sum, x[i], 0.5f);\n"
                             "    y[i] = sum;\n"
                             "}\n";

static const char suite[] = "[bench chain]\nsource = chain.cu\ntune steps = 1, 200 .. 2000 step 200\n"
                            "tune block = 128, 256, 2048\nin x = float[1Mi] uniform(-0.5, 0.5)\nout y = float[1Mi]\n"
                            "launch = chain<<<1Mi / block, block>>>(y, x, steps)\n";

START_TEST(the_fastest_point_with_the_majoritys_answer_wins)
{
    g_free(test_write("chain.cu", source));
    g_free(test_write("suite.cfg", suite));
    g_auto(Outcome) outcome = CUBENCH("tune", "-o", "run.h5", "--no-report", "--jobs", "4", "--format", "c");
    assert_exit(outcome, 1);
    assert_contains(outcome.out, "#define TUNED_chain_steps 200\n");
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_eq(run->points->len, 22);
    ck_assert_int_eq(point_named(run, "chain default steps=1 block=128")->status, STATUS_WRONG);
    ck_assert_int_eq(point_named(run, "chain default steps=200 block=256")->status, STATUS_OK);
    ck_assert_int_eq(point_named(run, "chain default steps=2000 block=256")->status, STATUS_PRUNED);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu();
    tcase_add_test(tests, the_fastest_point_with_the_majoritys_answer_wins);
}
