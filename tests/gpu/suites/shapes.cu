// One kernel for each way to pass data or to launch.
#include <cooperative_groups.h>
#include <stdint.h>
#include <stdio.h>

static __device__ long index_of()
{
    return blockIdx.x * (long)blockDim.x + threadIdx.x;
}

__global__ void copy_bytes(uint8_t *y, const uint8_t *x, int skip)
{
    if (index_of() != skip)
        y[index_of()] = x[index_of()];
}

__global__ void invert(int *inverse, const int *order)
{
    inverse[order[index_of()]] = (int)index_of();
}

// Each element moves the mean and the mean square, so the outputs show the fill's distribution.
__global__ void moments(double *sums, const float *x, long n)
{
    const double value = x[index_of()];
    atomicAdd(&sums[0], value / n);
    atomicAdd(&sums[1], value * value / n);
}

struct Line {
    char flag;
    float2 slope_and_offset;
    const float *x;
    short count;
};

__global__ void line(float *y, Line line)
{
    if (line.flag && index_of() < line.count)
        y[index_of()] = line.slope_and_offset.x * line.x[index_of()] + line.slope_and_offset.y;
}

static __constant__ float bias[2];
__device__ int launches[1];

__global__ void biased(float *y)
{
    y[0] = bias[0] + bias[1] + launches[0]++;
}

__global__ void swizzle(float4 *y, const float4 *x)
{
    const float4 v = x[index_of()];
    y[index_of()] = make_float4(v.w, v.z, v.y, v.x);
}

__global__ void through_shared(float *y, const float *x, int n)
{
    extern __shared__ float staged[];
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        staged[i] = x[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        y[i] = staged[n - 1 - i];
}

__global__ void reverse_in_grid(float *y, float *staged, const float *x, long n)
{
    staged[index_of()] = x[index_of()];
    cooperative_groups::this_grid().sync();
    y[index_of()] = staged[n - 1 - index_of()];
}

__global__ void cluster_rank(int *y)
{
#if __CUDA_ARCH__ >= 900
    y[blockIdx.x] = (int)cooperative_groups::this_cluster().block_rank();
#endif
}

__global__ void coordinates(int *y)
{
    const int z = blockIdx.z * blockDim.z + threadIdx.z, row = blockIdx.y * blockDim.y + threadIdx.y;
    y[(z * 8 + row) * 8 + index_of()] = (z * 8 + row) * 8 + (int)index_of();
}

template <int Size> __global__ void sized(int *y)
{
    static_assert(Size != 3, "three is not allowed");
    __shared__ volatile int values[Size];
    values[threadIdx.x % Size] = 1;
    y[0] = values[0];
}

// Needs more registers than 1024 threads can have.
__global__ void hungry(float *y, const float *x)
{
    float values[96];
#pragma unroll
    for (int k = 0; k < 96; k++)
        values[k] = ((const volatile float *)x)[k];
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 96; k++)
        sum += values[95 - k] * ((const volatile float *)x)[k];
    y[0] = sum;
}

// Takes longer the larger its data are, and makes them larger.
__global__ void grows(float *x)
{
    const float value = x[index_of()];
    for (const long start = clock64(); clock64() - start < min(value, 1e6f);)
        ;
    x[index_of()] = 2 * value;
}

__global__ void chase(int *y, const int *next, int steps)
{
    int at = 0;
    for (int step = 0; step < steps; step++)
        at = __ldcg(next + at);
    y[0] = at;
}

__global__ void speaks(int *y)
{
    printf("a kernel speaks\n");
    y[0] = 1;
}
