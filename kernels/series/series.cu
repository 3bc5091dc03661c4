// 1 + x + x^2 + ... by Horner's rule: one multiply-add a term, and next to no memory traffic.

#ifndef UNROLL
#define UNROLL 32
#endif
constexpr int terms_a_pass = UNROLL;

__global__ void series(float *y, const float *x, int n, int terms)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float ratio = x[i], total = 0;
#pragma unroll terms_a_pass
    for (int k = 0; k < terms; k++)
        total = fmaf(total, ratio, 1);
    y[i] = total;
}
