// nested.cu's job with a block for each row, however long the row is.
__global__ void scale_flat(float *y, const float *x, const int *starts, const float *factors)
{
    int row = blockIdx.x;
    for (int i = starts[row] + threadIdx.x; i < starts[row + 1]; i += blockDim.x)
        y[i] = factors[row] * x[i];
}
