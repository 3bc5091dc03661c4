#include <base.cuh>
#include <divisor.cuh>

#ifdef C_ALONE
#error "a definition for C reached nvcc"
#endif
static_assert(__cplusplus == 201402L && sizeof GREETING == 4, "the standard and a quoted definition");

__global__ void divide(float *y, int time_ns, int answer, int mishap)
{
    for (int step = 0; step < STEPS; step++)
        *y = (*y + time_ns + answer + mishap) / divisor;
}
