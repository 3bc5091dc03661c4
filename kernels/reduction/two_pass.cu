#include "block_sum.cuh"

// Leaves one sum for each block. A second launch, of one block, adds those up.
__global__ void sum_blocks(float *sums, const float *x, int n)
{
    float value = block_sum(x, n, blockIdx.x, gridDim.x);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = value;
}
