// c = a * b for row-major matrices whose sides are multiples of the block's tile. The tuner defines:
//
//   block_size_x, block_size_y   the block's threads
//   tile_size_x, tile_size_y     the elements of c that one thread sums
//   depth                        the stretch of k that a block holds in shared memory
//   vector_width                 the floats in one load or store
//   loop_unroll_factor_k         a constant rather than a macro, as #pragma unroll needs
//   min_blocks                   the blocks that an SM must have registers for

constexpr int threads = block_size_x * block_size_y;
constexpr int rows = block_size_y * tile_size_y, columns = block_size_x * tile_size_x;

struct alignas(vector_width * sizeof(float)) Vector {
    float part[vector_width];
};

// `a` is transposed on the way, so that a thread's rows lie side by side. The padding spreads the stores over the
// banks.
struct alignas(16) Tiles {
    float a[depth][rows + 4];
    Vector b[depth][columns / vector_width];
};

__device__ __forceinline__ void load(Tiles &tiles, const float *a, const float *b, int n, int k)
{
    constexpr int a_across = depth / vector_width, b_across = columns / vector_width;
    int thread = threadIdx.y * block_size_x + threadIdx.x;
    __builtin_assume(thread >= 0 && thread < threads);
#pragma unroll 4
    for (int first = 0; first < rows * a_across; first += threads) {
        int y = (first + thread) / a_across, x = (first + thread) % a_across * vector_width;
        if (y < rows) {
            Vector loaded = *reinterpret_cast<const Vector *>(a + y * k + x);
            for (int part = 0; part < vector_width; part++)
                tiles.a[x + part][y] = loaded.part[part];
        }
    }
#pragma unroll 4
    for (int first = 0; first < depth * b_across; first += threads) {
        int y = (first + thread) / b_across, x = (first + thread) % b_across;
        if (y < depth)
            tiles.b[y][x] = reinterpret_cast<const Vector *>(b + y * n)[x];
    }
}

extern "C" __global__ void __launch_bounds__(threads, min_blocks)
    matmul(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int n, int k)
{
    constexpr int vectors = tile_size_x / vector_width;
    __shared__ Tiles tiles;
    int top = blockIdx.y * rows, left = blockIdx.x * columns, row = threadIdx.y * tile_size_y;
    Vector sums[tile_size_y][vectors] = {};

    for (int start = 0; start < k; start += depth) {
        load(tiles, a + top * k + start, b + start * n + left, n, k);
        __syncthreads();
#pragma unroll loop_unroll_factor_k
        for (int j = 0; j < depth; j++) {
#pragma unroll
            for (int x = 0; x < vectors; x++) {
                Vector right = tiles.b[j][x * block_size_x + threadIdx.x];
#pragma unroll
                for (int y = 0; y < tile_size_y; y++)
                    for (int part = 0; part < vector_width; part++)
                        sums[y][x].part[part] += tiles.a[j][row + y] * right.part[part];
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int y = 0; y < tile_size_y; y++)
#pragma unroll
        for (int x = 0; x < vectors; x++)
            reinterpret_cast<Vector *>(c + (top + row + y) * n + left)[x * block_size_x + threadIdx.x] = sums[y][x];
}
