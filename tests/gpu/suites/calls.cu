// Host code that launches work, in ways that can be timed and ways that cannot.
#include <signal.h>
#include <stdexcept>

// Lasts about 10 us.
__global__ void twice(float *y, const float *x)
{
    for (const long start = clock64(); clock64() - start < 20000;)
        ;
    y[threadIdx.x] = 2 * x[threadIdx.x];
}

// Never launched, so its shared memory is no part of any call.
__global__ void idle(float *y)
{
    __shared__ volatile float staged[1024];
    staged[threadIdx.x] = *y;
    *y = staged[1];
}

enum { IN_STREAM, IN_DEFAULT_STREAM, SYNCHRONIZES, IN_OWN_STREAM, HALF_IN_OWN_STREAM, THROWS, DIES, TOO_LARGE };

void launch(int way, float *y, const float *x, cudaStream_t stream, cudaStream_t own)
{
    if (way == THROWS)
        throw std::runtime_error("a planted exception");
    if (way == DIES)
        raise(SIGSEGV);
    if (way == TOO_LARGE && cudaMalloc(&y, 1L << 50) != cudaSuccess)
        return;
    if (way == HALF_IN_OWN_STREAM)
        twice<<<1, 1, 0, stream>>>(y, x);
    if (way == IN_OWN_STREAM || way == HALF_IN_OWN_STREAM)
        stream = own;
    twice<<<1, 32, 0, way == IN_DEFAULT_STREAM ? nullptr : stream>>>(y, x);
    if (way == SYNCHRONIZES)
        cudaDeviceSynchronize();
}
