// Launches the yardstick's 160 points in their order, each as often as the argument says, for ncu to look at.
#include "../../tests/yardstick/yardstick.cu"
#include "data.cuh"

#include <stdlib.h>

int main(int argc, char **argv)
{
    const int repeats = argc > 1 ? atoi(argv[1]) : 1;
    const long sizes[] = {64 << 10, 1 << 20, 4 << 20, 64 << 20, 1 << 20};
    for (int problem = 0; problem < 5; problem++) {
        const long n = sizes[problem];
        float *const *data = data_of_size(n);
        for (int block = 32; block <= 1024; block += 32) {
            for (int repeat = 0; repeat < repeats; repeat++) {
                if (problem < 4)
                    triad<<<(n + block - 1) / block, block>>>(data[2], data[0], data[1], n);
                else
                    poly<<<(n + block - 1) / block, block>>>(data[2], data[0], n);
            }
        }
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
