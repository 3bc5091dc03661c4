// Adds to counts[v] the number of values that equal v.

void histogram_on_host(int *counts, const int *values, int n)
{
    for (int i = 0; i < n; i++)
        counts[values[i]]++;
}

// The fewer the bins, the more the threads queue for them.
__global__ void histogram_global(int *counts, const int *values, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&counts[values[i]], 1);
}

// Each block counts in shared memory of its own, an int for each bin, and adds that to the result at the end.
__global__ void histogram_shared(int *counts, const int *values, int n, int bins)
{
    extern __shared__ int block_counts[];
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        block_counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&block_counts[values[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        atomicAdd(&counts[bin], block_counts[bin]);
}
