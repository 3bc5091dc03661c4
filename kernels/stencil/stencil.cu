// A weighted sum over each cell's square neighbourhood. The input has a border of RADIUS cells on every side.

#define RADIUS 1
#define TILE_X 32
#define TILE_Y 8

constexpr int stencil_side = 2 * RADIUS + 1;

__constant__ float weights[stencil_side * stencil_side];

// A block of TILE_X x TILE_Y threads loads its cells and their border once, into shared memory.
__global__ void stencil(float *result, const float *field, int width, int height)
{
    constexpr int tile_width = TILE_X + 2 * RADIUS, tile_height = TILE_Y + 2 * RADIUS;
    __shared__ float tile[tile_height][tile_width];
    int left = blockIdx.x * TILE_X, top = blockIdx.y * TILE_Y, pitch = width + 2 * RADIUS;
    for (int y = threadIdx.y; y < tile_height && top + y < height + 2 * RADIUS; y += TILE_Y)
        for (int x = threadIdx.x; x < tile_width && left + x < pitch; x += TILE_X)
            tile[y][x] = field[(top + y) * pitch + left + x];
    __syncthreads();

    int column = left + threadIdx.x, row = top + threadIdx.y;
    if (column >= width || row >= height)
        return;
    float total = 0;
    for (int y = 0; y < stencil_side; y++)
        for (int x = 0; x < stencil_side; x++)
            total += weights[y * stencil_side + x] * tile[threadIdx.y + y][threadIdx.x + x];
    result[row * width + column] = total;
}
