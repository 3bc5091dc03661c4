// Transposes a row-major matrix. A block is 32 threads wide, and moves a square of 32 x 32.

constexpr int tile_side = 32;

// A warp reads along a row and writes down a column, which touches 32 sectors.
__global__ void transpose_naive(float *to, const float *from, int rows, int columns)
{
    int top = blockIdx.y * tile_side, column = blockIdx.x * tile_side + threadIdx.x;
    for (int y = threadIdx.y; y < tile_side; y += blockDim.y)
        if (top + y < rows && column < columns)
            to[column * rows + top + y] = from[(top + y) * columns + column];
}

// Turns the square in shared memory, so that reads and writes both follow rows. With no padding, a column of the tile
// lies in one bank and is read in 32 turns.
template <int Padding> __global__ void transpose_tiled(float *to, const float *from, int rows, int columns)
{
    __shared__ float tile[tile_side][tile_side + Padding];
    int top = blockIdx.y * tile_side, left = blockIdx.x * tile_side, x = threadIdx.x;
    for (int y = threadIdx.y; y < tile_side; y += blockDim.y)
        if (top + y < rows && left + x < columns)
            tile[y][x] = from[(top + y) * columns + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < tile_side; y += blockDim.y)
        if (left + y < columns && top + x < rows)
            to[(left + y) * rows + top + x] = tile[x][y];
}
