// c = a + 3 b: so little arithmetic that memory sets the speed.

template <typename T> __global__ void triad(T *c, const T *a, const T *b, size_t n)
{
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i < n)
        c[i] = a[i] + T(3.0f) * b[i];
}

// As many elements as one instruction can load.
template <typename T> struct alignas(16) Pack {
    T lane[16 / sizeof(T)];
};

// A thread moves 16 bytes, so narrow types keep as many bytes in flight as wide ones.
template <typename T> __global__ void triad_packed(Pack<T> *c, const Pack<T> *a, const Pack<T> *b, size_t packs)
{
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i >= packs)
        return;
    Pack<T> sum = a[i], scaled = b[i];
    for (size_t k = 0; k < 16 / sizeof(T); k++)
        sum.lane[k] += T(3.0f) * scaled.lane[k];
    c[i] = sum;
}
