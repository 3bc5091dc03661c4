#include "heat.cuh"

__device__ float heat_loss(float temperature, float ambient, float rate)
{
    return rate * (temperature - ambient);
}
