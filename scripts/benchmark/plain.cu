// Launches the yardstick's 160 points in their order, each as often as the argument says, for ncu to look at.
#include "../../tests/yardstick/yardstick.cu"

#include <stdlib.h>

__global__ void fill(float *x, long n, unsigned seed)
{
    const long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
    unsigned bits = (unsigned)i * 2654435761u + seed;
    bits = (bits ^ bits >> 15) * 2246822519u;
    if (i < n)
        x[i] = (bits ^ bits >> 13) * 0x1p-31f - 1;
}

int main(int argc, char **argv)
{
    const int repeats = argc > 1 ? atoi(argv[1]) : 1;
    const long sizes[] = {64 << 10, 1 << 20, 4 << 20, 64 << 20, 1 << 20};
    for (int problem = 0; problem < 5; problem++) {
        const long n = sizes[problem];
        float *data[3];
        for (unsigned k = 0; k < 3; k++) {
            cudaMalloc(&data[k], n * sizeof(float));
            fill<<<n / 256, 256>>>(data[k], n, k);
        }
        for (int block = 32; block <= 1024; block += 32) {
            for (int repeat = 0; repeat < repeats; repeat++) {
                if (problem < 4)
                    triad<<<(n + block - 1) / block, block>>>(data[2], data[0], data[1], n);
                else
                    poly<<<(n + block - 1) / block, block>>>(data[2], data[0], n);
            }
        }
        for (float *buffer : data)
            cudaFree(buffer);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
