#include "block_sum.cuh"

#include <cooperative_groups.h>

// A barrier across the grid stands in for the second launch, so all the blocks must be resident at once.
__global__ void sum_grid(float *total, float *partial, const float *x, int n)
{
    float value = block_sum(x, n, blockIdx.x, gridDim.x);
    if (threadIdx.x == 0)
        partial[blockIdx.x] = value;
    cooperative_groups::this_grid().sync();
    if (blockIdx.x != 0)
        return;
    value = block_sum(partial, gridDim.x, 0, 1);
    if (threadIdx.x == 0)
        *total = value;
}
