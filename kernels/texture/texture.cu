#include <stdexcept>

// Halves an image with one filtered fetch, at the corner where four pixels meet.
__global__ void halve_by_texture(float *small, cudaTextureObject_t image, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        small[y * width + x] = tex2D<float>(image, 2 * x + 1, 2 * y + 1);
}

// A copy of an image, to be read with bilinear filtering.
struct Texture {
    cudaArray_t array;
    cudaTextureObject_t object;

    Texture(const float *image, int width, int height, cudaStream_t stream)
    {
        cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        size_t pitch = width * sizeof(float);
        require(cudaMallocArray(&array, &format, width, height));
        require(cudaMemcpy2DToArrayAsync(array, 0, 0, image, pitch, pitch, height, cudaMemcpyDeviceToDevice, stream));
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array;
        cudaTextureDesc reading = {};
        reading.addressMode[0] = reading.addressMode[1] = cudaAddressModeClamp;
        reading.filterMode = cudaFilterModeLinear;
        require(cudaCreateTextureObject(&object, &resource, &reading, nullptr));
    }

    Texture(const Texture &) = delete;

    ~Texture()
    {
        cudaDestroyTextureObject(object);
        cudaFreeArray(array);
    }

    static void require(cudaError_t status)
    {
        if (status != cudaSuccess)
            throw std::runtime_error(cudaGetErrorString(status));
    }
};
