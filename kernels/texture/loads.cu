// Halves an image: each pixel of the result, which is `width` x `height`, is the mean of four.
__global__ void halve_by_loads(float *small, const float *image, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const float *upper = image + 4 * y * width + 2 * x, *lower = upper + 2 * width;
    small[y * width + x] = (upper[0] + upper[1] + lower[0] + lower[1]) / 4;
}
