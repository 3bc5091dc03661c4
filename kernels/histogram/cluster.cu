#include <cooperative_groups.h>

// Clusters came with compute capability 9.0.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900

// The blocks of a cluster hold `share` bins each, and count in one another's shared memory.
__global__ void histogram_cluster(int *counts, const int *values, int n, int share)
{
    extern __shared__ int share_counts[];
    cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    for (int bin = threadIdx.x; bin < share; bin += blockDim.x)
        share_counts[bin] = 0;
    cluster.sync();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(cluster.map_shared_rank(&share_counts[values[i] % share], values[i] / share), 1);
    cluster.sync();
    for (int bin = threadIdx.x; bin < share; bin += blockDim.x)
        atomicAdd(&counts[cluster.block_rank() * share + bin], share_counts[bin]);
}

#endif
