// Scales each row of a ragged array by its own factor. Row r is the elements from starts[r] up to starts[r + 1].

constexpr int row_threads = 256;

__global__ void scale_row(float *y, const float *x, int length, float factor)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        y[i] = factor * x[i];
}

// A thread for each row launches a grid that fits the row. The kernel is not over until those grids are.
__global__ void scale_nested(float *y, const float *x, const int *starts, const float *factors, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int start = starts[row], length = starts[row + 1] - start, blocks = (length + row_threads - 1) / row_threads;
    if (length > 0)
        scale_row<<<blocks, row_threads, 0, cudaStreamFireAndForget>>>(y + start, x + start, length, factors[row]);
}
