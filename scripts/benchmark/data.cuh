// The random data that the peers run on.
#pragma once

__global__ void fill(float *x, long n, unsigned seed)
{
    const long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
    unsigned bits = (unsigned)i * 2654435761u + seed;
    bits = (bits ^ bits >> 15) * 2246822519u;
    if (i < n)
        x[i] = (bits ^ bits >> 13) * 0x1p-31f - 1;
}

// Three buffers of n floats from -1 to 1. They are kept while n stays, so that no peer pays for data at each point.
inline float *const *data_of_size(long n)
{
    static float *buffers[3];
    static long size;
    if (n == size)
        return buffers;
    for (unsigned k = 0; k < 3; k++) {
        cudaFree(buffers[k]);
        cudaMalloc(&buffers[k], n * sizeof(float));
        fill<<<(n + 255) / 256, 256>>>(buffers[k], n, k);
    }
    cudaDeviceSynchronize();
    size = n;
    return buffers;
}
