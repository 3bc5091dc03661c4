// C (m x n) = A (m x k) B (k x n), all row-major.

constexpr int slab_depth = 16;

// Copies the part of a matrix that starts at (top, left) to shared memory, with zeros past the matrix's edges.
template <int Threads, int Height, int Width>
__device__ void load_slab(float (&slab)[Height][Width], const float *matrix, int rows, int columns, int top, int left)
{
    for (int cell = threadIdx.y * blockDim.x + threadIdx.x; cell < Height * Width; cell += Threads) {
        int y = cell / Width, x = cell % Width;
        slab[y][x] = top + y < rows && left + x < columns ? matrix[(top + y) * columns + left + x] : 0;
    }
}

// A block makes a square of Tile x Tile, and each thread holds Work x Work of its sums in registers. The block is
// Tile / Work threads on a side.
template <int Tile, int Work> __global__ void matmul(float *c, const float *a, const float *b, int m, int n, int k)
{
    constexpr int side = Tile / Work;
    __shared__ float a_slab[Tile][slab_depth], b_slab[slab_depth][Tile];
    int top = blockIdx.y * Tile, left = blockIdx.x * Tile;
    float sums[Work][Work] = {};
    for (int start = 0; start < k; start += slab_depth) {
        load_slab<side * side>(a_slab, a, m, k, top, start);
        load_slab<side * side>(b_slab, b, k, n, start, left);
        __syncthreads();
        for (int depth = 0; depth < slab_depth; depth++)
            for (int y = 0; y < Work; y++)
                for (int x = 0; x < Work; x++)
                    sums[y][x] += a_slab[y * side + threadIdx.y][depth] * b_slab[depth][x * side + threadIdx.x];
        __syncthreads();
    }
    for (int y = 0; y < Work; y++)
        for (int x = 0; x < Work; x++) {
            int row = top + y * side + threadIdx.y, column = left + x * side + threadIdx.x;
            if (row < m && column < n)
                c[row * n + column] = sums[y][x];
        }
}
