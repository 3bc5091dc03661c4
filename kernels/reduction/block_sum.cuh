#pragma once

// The sum of a warp's values, in every lane.
__device__ inline float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

// The sum of one block's share of `x`, when `blocks` blocks of whole warps share it. Every thread gets the result.
// The block must synchronize between two calls.
__device__ inline float block_sum(const float *x, int n, int block, int blocks)
{
    __shared__ float of_warp[32];
    int lane = threadIdx.x % 32, warps = blockDim.x / 32, stride = blocks * blockDim.x;
    float value = 0;
#pragma unroll 8
    for (int i = block * blockDim.x + threadIdx.x; i < n; i += stride)
        value += x[i];
    value = warp_sum(value);
    if (lane == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < warps ? of_warp[lane] : 0);
}
