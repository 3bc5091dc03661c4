// A weighted sum over each cell's 7 x 7 neighbourhood. The input has a border of 3 cells on every side, and the
// output's sides are multiples of the block's tile. The tuner defines:
//
//   block_size_x, block_size_y   the block's threads
//   tile_size_x, tile_size_y     the cells that one thread sums
//   use_shared                   whether a block first copies its cells to shared memory
//   adjacent                     whether a thread's columns lie side by side, or a block's width apart
//   loop_unroll_factor_x         a constant rather than a macro, as #pragma unroll needs
//   min_blocks                   the blocks that an SM must have registers for

constexpr int side = 7, border = side - 1;
constexpr int threads = block_size_x * block_size_y;
constexpr int rows = block_size_y * tile_size_y, columns = block_size_x * tile_size_x;

__constant__ float weights[side * side];

extern "C" __global__ void __launch_bounds__(threads, min_blocks)
    stencil(float *__restrict__ result, const float *__restrict__ field, int width)
{
    int top = blockIdx.y * rows, left = blockIdx.x * columns;
    const float *corner = field + top * (width + border) + left;
#if use_shared
    constexpr int pitch = columns + border;
    __shared__ float cells[(rows + border) * pitch];
#pragma unroll 4
    for (int cell = threadIdx.y * block_size_x + threadIdx.x; cell < (rows + border) * pitch; cell += threads)
        cells[cell] = corner[cell / pitch * (width + border) + cell % pitch];
    __syncthreads();
#else
    int pitch = width + border;
    const float *cells = corner;
#endif

    constexpr int gap = adjacent ? 1 : block_size_x;
    int row = threadIdx.y * tile_size_y, column = threadIdx.x * (adjacent ? tile_size_x : 1);
    float sums[tile_size_y][tile_size_x] = {};
#pragma unroll loop_unroll_factor_x
    for (int right = 0; right < side; right++)
#pragma unroll
        for (int down = 0; down < side; down++)
#pragma unroll
            for (int y = 0; y < tile_size_y; y++)
#pragma unroll
                for (int x = 0; x < tile_size_x; x++)
                    sums[y][x] +=
                        weights[down * side + right] * cells[(row + y + down) * pitch + column + x * gap + right];

#pragma unroll
    for (int y = 0; y < tile_size_y; y++)
#pragma unroll
        for (int x = 0; x < tile_size_x; x++)
            result[(top + row + y) * width + left + column + x * gap] = sums[y][x];
}
