// Kernels that are right with `bug` 0, and have one planted bug with any other.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ long index_of_thread()
{
    return blockIdx.x * (long)blockDim.x + threadIdx.x;
}

enum { NO_BUG, ONE_VALUE, ANOTHER_VALUE, LEAVES_ONE, WRITES_BEFORE, ADDS_TO_OUTPUT };

template <typename T> __global__ void square(T *y, const T *x, long n, int bug)
{
    const long i = index_of_thread();
    if (i >= n || (bug == LEAVES_ONE && i == 77))
        return;
    T value = x[i] * x[i];
    if (i == 77 && (bug == ONE_VALUE || bug == ANOTHER_VALUE))
        value = T(4 + bug);
    if (bug == WRITES_BEFORE && i == 0)
        y[-1] = value;
    y[i] = bug == ADDS_TO_OUTPUT ? T(y[i] + value) : value;
}

void square_on_host(float *y, const float *x, long n)
{
    for (long i = 0; i < n; i++)
        y[i] = x[i] * x[i];
}

// One sum a block. With a bug, 0.5 goes missing.
__global__ void block_sums(float *sums, const float *x, long n, int bug)
{
    __shared__ float partial[1024];
    float sum = bug && index_of_thread() == 5 ? -0.5f : 0;
    for (long i = index_of_thread(); i < n; i += gridDim.x * (long)blockDim.x)
        sum += x[i];
    partial[threadIdx.x] = sum;
    for (unsigned step = blockDim.x / 2; __syncthreads(), step; step /= 2)
        if (threadIdx.x < step)
            partial[threadIdx.x] += partial[threadIdx.x + step];
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}

__global__ void product(float *c, const float *a, const float *b, int n, int k)
{
    const long i = index_of_thread();
    if (i >= (long)n * n)
        return;
    float sum = 0;
    for (int j = 0; j < k; j++)
        sum += a[i / n * k + j] * b[j * n + i % n];
    c[i] = sum;
}

__constant__ float scale[4];

__global__ void scaled(float *y, const float *x, long n)
{
    const long i = index_of_thread();
    if (i < n)
        y[i] = x[i] * scale[i % 4];
}

// Damages its input only once it is being timed.
__device__ int calls;

__global__ void damages_later(float *y, float *x, int bug)
{
    y[threadIdx.x] = 1;
    if (bug && threadIdx.x == 0 && calls++ > 2)
        x[3] = 7;
}
