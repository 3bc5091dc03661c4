// Kernels that give the right answer in a plain run, though some have a fault that compute-sanitizer finds.

// Reverses each block's part. With more than one warp in a block, __syncwarp() is not enough. The pause hides that.
__global__ void reverse(float *y, const float *x)
{
    __shared__ float part[256];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    part[threadIdx.x] = x[i];
    __syncwarp();
    for (const long long start = clock64(); clock64() - start < 20000;)
        ;
    y[i] = part[blockDim.x - 1 - threadIdx.x];
}

// Reads x[n - 1 + past], and makes no use of it.
__global__ void peek(float *y, const volatile float *x, int n, int past)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0)
        (void)(x[n - 1 + past] + 0);
    if (i < n)
        y[i] = x[i];
}

// Reads its scratch buffer, which it has written only if `clears`.
__global__ void stale(float *y, const float *x, volatile float *spare, int clears)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (clears)
        spare[i] = 0;
    y[i] = fmaxf(x[i], fminf(spare[i] - 1e30f, x[i]));
}

// A tiled product of square matrices. Unless it is `safe`, no barrier keeps a tile from being replaced while other
// warps still read it. Those warps have the whole time of a load from global memory, which is enough.
__global__ void product(float *c, const float *a, const float *b, int n, int safe)
{
    constexpr int tile = 8;
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    const int row = blockIdx.y * tile + threadIdx.y, column = blockIdx.x * tile + threadIdx.x;
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        a_tile[threadIdx.y][threadIdx.x] = __ldcg(&a[row * n + start + threadIdx.x]);
        b_tile[threadIdx.y][threadIdx.x] = __ldcg(&b[(start + threadIdx.y) * n + column]);
        __syncthreads();
        for (int k = 0; k < tile; k++)
            sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
        if (safe) {
            __syncthreads();
            __nanosleep(500); // Makes sure that the safe one is the slower.
        }
    }
    c[row * n + column] = sum;
}
