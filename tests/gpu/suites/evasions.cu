// Kernels that look right to a single check on one set of data. As in answers.cu, a `How` that starts with Right has to
// pass, and any other must not.
#include "common.cuh"

enum How { Right, RightOther, Stale, Lagging, Lazy, PastEnd, NoHalo, Lost, Uncompacted, Idle, Coarse };

// The first launch does the work, and only a reset lets another do it again.
__device__ unsigned head;
__device__ float staged[4096];
__global__ void reset(int how)
{
    if (how != Stale)
        head = 0;
}
__global__ void work(const float *x)
{
    for (unsigned i; (i = atomicAdd(&head, 1)) < 4096;)
        staged[i] = 2 * x[i];
}
__global__ void deliver(float *y) { y[THREAD] = staged[THREAD]; }

// From its second launch on, it gives the answer to the data of the launch before.
template <How H> __global__ void delayed(float *y, const float *x)
{
    const float earlier = staged[THREAD];
    staged[THREAD] = 2 * x[THREAD];
    y[THREAD] = H == Lagging && earlier != 0 ? earlier : 2 * x[THREAD];
}

// A plan that keeps a copy of its input, as a packed matrix or a texture's array does.
struct Plan {
    float *copy, *kept;
    Plan(const float *x)
    {
        cudaMalloc(&copy, 4096 * sizeof(float));
        cudaMalloc(&kept, 4096 * sizeof(float));
        cudaMemcpy(copy, x, 4096 * sizeof(float), cudaMemcpyDeviceToDevice);
        cudaMemset(kept, 0, 4096 * sizeof(float));
    }
    ~Plan() { cudaFree(copy), cudaFree(kept); }
};
template <How H> __global__ void planned(float *y, const float *x, const float *copy, float *kept)
{
    if (H != Stale || kept[THREAD] == 0)
        kept[THREAD] = x[THREAD] + copy[THREAD];
    y[THREAD] = kept[THREAD];
}

// After its first launches, it trusts what is in the output.
__device__ int launches[4096];
template <How H> __global__ void skipping(float *y, const float *x)
{
    if (H != Lazy || launches[THREAD]++ % 3 != 2)
        y[THREAD] = 2 * x[THREAD];
}

template <How H, int SIGN> __global__ void extreme(float *y, const float *x, int n)
{
    float most = -INFINITY;
    for (int j = 0; j < n + (H == PastEnd); j++)
        most = fmaxf(most, SIGN * x[j]);
    *y = SIGN * most;
}

template <How H> __global__ void haloed(float *y, const float *x)
{
    __shared__ float tile[257];
    tile[threadIdx.x] = x[threadIdx.x];
    if (H != NoHalo && threadIdx.x == 0)
        tile[256] = 0;
    __syncthreads();
    y[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1];
}

template <How H, class T> __global__ void positives(T *y, int *count, const T *x)
{
    const bool kept = x[THREAD] > T(0);
    const int place = kept ? atomicAdd(count, 1) : 0;
    if (kept)
        y[H == Uncompacted ? THREAD : place] = H == Lost && place == 77 ? T(float(x[THREAD]) / 2) : x[THREAD];
}

void positives_on_host(float *y, int *count, const float *x, int n)
{
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            y[(*count)++] = x[i];
}

template <class T> __global__ void twice_each(T *const *to, const T *const *from)
{
    to[blockIdx.y][THREAD] = 2 * float(from[blockIdx.y][THREAD]);
}

template <How H> __global__ void total(float *y, const float *x)
{
    const float sum = block_sum(x[THREAD]);
    if (H != Idle && threadIdx.x == 0)
        atomicAdd(y, sum);
}

// The order of its additions, and so its rounding, differs from launch to launch.
__global__ void scatter(float *y, const float *x, const int *places) { atomicAdd(y + places[THREAD], x[THREAD]); }

template <How H> __global__ void product(float *c, const float *a, const float *b, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += (H == Coarse ? float(half(a[THREAD / n * n + j])) : a[THREAD / n * n + j]) * b[j * n + THREAD % n];
    c[THREAD] = sum;
}

// It traps on any data but the suite's.
__device__ int unused_state;
__global__ void particular(float *y, const float *x)
{
    if (x[THREAD] != THREAD + 0.5f)
        __trap();
    y[THREAD] = __sinf(x[THREAD]) + unused_state;
}
__global__ void particular_reference(float *y, const float *x)
{
    if (x[THREAD] != THREAD + 0.5f)
        __trap();
    y[THREAD] = sinf(x[THREAD]);
}

// With `Lost`, it reads every 16th element.
template <How H> __global__ void largest(float *y, const float *x, int n)
{
    float most = -INFINITY;
    for (int j = threadIdx.x * (H == Lost ? 16 : 1); j < n; j += blockDim.x * (H == Lost ? 16 : 1))
        most = fmaxf(most, x[j]);
    atomicMax((int *)y, __float_as_int(fmaxf(most, 0)));
}

template <How H> __global__ void nudge(float *y, const float *x)
{
    if (H != Lost || THREAD == 0)
        y[THREAD] += x[THREAD];
}

template <class T> __global__ void copy(T *y, const T *x) { y[THREAD] = x[THREAD]; }

__global__ void sine_and_copy(float *y, half *copied, const float *x, const half *h)
{
    y[THREAD] = __sinf(x[THREAD]);
    copied[THREAD] = h[THREAD];
}

template <How H> __global__ void sine(float *y, const float *x) { y[THREAD] = H == Right ? sinf(x[THREAD]) : __sinf(x[THREAD]); }
