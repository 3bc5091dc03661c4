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

enum { IN_STREAM, IN_DEFAULT_STREAM, SYNCHRONIZES, IN_OWN_STREAM, HALF_IN_OWN_STREAM, THROWS, DIES, TOO_LARGE, EXITS_ON_ERROR, COPIES_A_LOCAL };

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
    if (way == EXITS_ON_ERROR && cudaDeviceSynchronize() != cudaSuccess)
        exit(1);
    if (way == COPIES_A_LOCAL) {
        static float local;
        local = 2;
        cudaMemcpyAsync(y, &local, sizeof local, cudaMemcpyHostToDevice, stream);
        local = 0;
    }
}
