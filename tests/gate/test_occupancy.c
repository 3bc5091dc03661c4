#include "results/occupancy.h"
#include "tests/gate/twins.h"

#include <cuda_occupancy.h>

// What the driver reports of each architecture: cc, an SM's threads, its KiB of shared memory, a block's registers.
static const int gpus[][4] = {
    {50, 2048, 64, 65536},   {52, 2048, 96, 65536},   {53, 2048, 64, 32768},   {60, 2048, 64, 65536},
    {61, 2048, 96, 65536},   {62, 2048, 64, 32768},   {70, 2048, 96, 65536},   {72, 2048, 96, 65536},
    {75, 1024, 64, 65536},   {80, 2048, 164, 65536},  {86, 1536, 100, 65536},  {87, 1536, 164, 65536},
    {88, 1536, 100, 65536},  {89, 1536, 100, 65536},  {90, 2048, 228, 65536},  {100, 2048, 228, 65536},
    {120, 1536, 100, 65536},
#if __CUDA_OCC_MAJOR__ * 10 + __CUDA_OCC_MINOR__ >= 121
    {101, 1536, 228, 65536}, {103, 2048, 228, 65536}, {110, 1536, 228, 65536}, {121, 1536, 100, 65536},
#endif
};

static cudaOccDeviceProp properties_of(const int *gpu)
{
    const size_t reserved = gpu[0] >= 80 ? 1024 : 0, shared = (size_t)gpu[2] << 10;
    return (cudaOccDeviceProp){
        .computeMajor = gpu[0] / 10,
        .computeMinor = gpu[0] % 10,
        .maxThreadsPerBlock = 1024,
        .maxThreadsPerMultiprocessor = gpu[1],
        .regsPerBlock = gpu[3],
        .regsPerMultiprocessor = 65536,
        .warpSize = 32,
        .sharedMemPerBlock = 48 << 10,
        .sharedMemPerMultiprocessor = shared,
        .numSms = 1,
        .sharedMemPerBlockOptin = shared - reserved,
        .reservedSharedMemPerBlock = reserved,
    };
}

START_TEST(occupancy_is_that_of_the_toolkits_calculator)
{
    const cudaOccDeviceProp properties = properties_of(gpus[_i]);
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (guint trial = 0; trial < 3000; trial++) {
        const int threads = g_rand_int_range(rand, 1, trial % 2 ? 130 : 1100);
        const size_t dynamic = trial % 3 ? 0 : (size_t)g_rand_int_range(rand, 0, 240 << 10);
        const cudaOccFuncAttributes kernel = {
            .maxThreadsPerBlock = 1024,
            .numRegs = g_rand_int_range(rand, 8, trial % 5 ? 80 : 256),
            .sharedSizeBytes = trial % 7 < 3 ? 0 : (size_t)g_rand_int_range(rand, 0, 16 << 10),
            .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
            .maxDynamicSharedSizeBytes = dynamic,
        };
        const cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
        cudaOccResult result = {0};
        const cudaOccError status =
            cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state, threads, dynamic);
        // CUDA 12's calculator does not know every later GPU.
        if (status == CUDA_OCC_ERROR_UNKNOWN_DEVICE && gpus[_i][0] > 100)
            return;
        const Resources resources = {.registers = kernel.numRegs, .shared_bytes = (double)kernel.sharedSizeBytes};
        const double expected = result.activeBlocksPerMultiprocessor * ceil(threads / 32.0) * 32 / gpus[_i][1];
        const double found = occupancy_of(gpus[_i][0], &resources, threads, (double)dynamic);
        if (status != CUDA_OCC_SUCCESS || !(fabs(found - expected) < 1e-12))
            ck_abort_msg("sm_%d, trial %u: %g, not %g (status %d)", gpus[_i][0], trial, found, expected, status);
    }
}
END_TEST

START_TEST(what_is_unknown_gives_no_occupancy)
{
    const Resources resources = {32, 0, 0, 0};
    ck_assert_double_nan(occupancy_of(999, &resources, 256, 0));
    ck_assert_double_nan(occupancy_of(90, &resources, NAN, 0));
    ck_assert_double_nan(occupancy_of(90, &(Resources){NAN, NAN, NAN, NAN}, 256, 0));
}
END_TEST

START_TEST(compiled_points_get_the_occupancy_of_their_arch)
{
    g_autoptr(Run) run = run_of(2, "code");
    point_at(run, 0)->arch = "90a-real";
    point_at(run, 0)->resources.registers = 64;
    point_at(run, 1)->build->status = STATUS_BUILD_FAILED;
    run_set_occupancy(run);
    ck_assert_double_eq(point_at(run, 0)->occupancy, 0.5);
    ck_assert_double_nan(point_at(run, 1)->occupancy);
}
END_TEST

START_TEST(a_block_past_the_launch_bounds_has_no_occupancy)
{
    g_autoptr(Run) run = run_of(2, "code");
    for (guint i = 0; i < 2; i++) {
        Point *point = point_at(run, i);
        g_array_append_vals(g_array_set_size(point->build->kernels, 0), &(Kernel){.max_threads = 256}, 1);
        point->threads = 256 << i;
    }
    run_set_occupancy(run);
    ck_assert_double_gt(point_at(run, 0)->occupancy, 0);
    ck_assert_double_eq(point_at(run, 1)->occupancy, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_block_past_the_launch_bounds_has_no_occupancy);
    tcase_add_loop_test(tests, occupancy_is_that_of_the_toolkits_calculator, 0, G_N_ELEMENTS(gpus));
    tcase_add_test(tests, what_is_unknown_gives_no_occupancy);
    tcase_add_test(tests, compiled_points_get_the_occupancy_of_their_arch);
}
