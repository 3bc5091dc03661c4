// Inlined, heat_loss() is two instructions. Compiled apart, it is a call in the innermost loop.
#include "heat.cuh"

__global__ void cool(float *end, const float *start, int n, int steps, float ambient, float rate)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float temperature = start[i];
    for (int k = 0; k < steps; k++)
        temperature -= heat_loss(temperature, ambient, rate);
    end[i] = temperature;
}
