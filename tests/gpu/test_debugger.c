// `cubench debug` under the real cuda-gdb.
#include "tests/gpu/gpu.h"

#define FAULTS "tests/yardstick/faults.cfg"
#define CALLS "tests/gpu/suites/calls.cfg"

START_TEST(it_stops_in_the_kernel_with_its_source_and_arguments)
{
    g_auto(Outcome) outcome =
        debug_suite(FAULTS, "--bench twice --set mode=0 --set block=256 -- -batch -ex 'print n' -ex list -ex continue");
    assert_contains(outcome.out, "twice<<<(391,1,1),(256,1,1)>>>");
    assert_contains(outcome.out, "$1 = 100003");
    assert_contains(outcome.out, "int i = blockIdx.x * blockDim.x + threadIdx.x;");
    assert_exit(outcome, 0);
}
END_TEST

START_TEST(a_fault_stops_it_again_and_shows_in_the_exit_code)
{
    g_auto(Outcome) outcome = debug_suite(FAULTS, "--bench twice --set mode=1 --set block=256 -- -batch -ex continue");
    assert_contains(outcome.out, "CUDA_EXCEPTION");
    ck_assert_int_ne(outcome.exit_code, 0);
}
END_TEST

START_TEST(it_stops_in_a_calls_kernel_and_in_none_of_the_workers)
{
    g_auto(Outcome) outcome = debug_suite(CALLS, "--bench mixed.call -- -batch -ex backtrace -ex continue");
    assert_contains(outcome.out, "twice<<<(1,1,1),(32,1,1)>>>");
    assert_contains(outcome.out, "calls.cu:");
    assert_exit(outcome, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    require_gpu_and(TOOL_GDB);
    tcase_add_test(tests, it_stops_in_the_kernel_with_its_source_and_arguments);
    tcase_add_test(tests, a_fault_stops_it_again_and_shows_in_the_exit_code);
    tcase_add_test(tests, it_stops_in_a_calls_kernel_and_in_none_of_the_workers);
}
