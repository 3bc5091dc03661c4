// What `each` and `expect` run on.
namespace cubench
{
// A buffer of 16-bit floats, read as floats: CUDA's own types are ambiguous beside other numbers.
template <class Type> struct View {
    Type *data;

    template <class Index> __device__ float operator[](Index index) const
    {
        return (float)data[index];
    }
    __device__ float operator*() const
    {
        return (float)*data;
    }
    template <class Index> __device__ View operator+(Index offset) const
    {
        return {data + offset};
    }
    __device__ operator Type *() const
    {
        return data;
    }
    template <class Other> __device__ explicit operator Other *() const
    {
        return (Other *)data;
    }
};

template <class Type> struct Seen {
    using type = Type;
};
template <class Type> struct Seen<Type *> {
    using type = Choose<IsReal<Type>::value && sizeof(Type) == 2, View<Type>, Type *>;
};

enum : long long {
    warp_threads = 32,
    block_threads = warp_threads * warp_threads,
    // Up to this many elements, a block works on each. It is a constant so that no grid changes the order of additions.
    few_elements = 16384,
};

// Whether the block's threads are all at the same place in the same element. It is the block's own state, and not a
// variable in scope, so that it is right in any lambda, wherever that was written.
__device__ inline bool &together()
{
    __shared__ bool value;
    return value;
}

__device__ inline void set_together(bool value)
{
    __syncthreads();
    if (threadIdx.x == 0)
        together() = value;
    __syncthreads();
}

// Every thread gets the same total. The block has to meet again before the next call.
template <class Total> __device__ Total block_total(Total share)
{
    __shared__ Total shares[block_threads], columns[warp_threads];
    shares[threadIdx.x] = share;
    __syncthreads();
    if (threadIdx.x < warp_threads) {
        Total column = 0;
        for (int k = threadIdx.x; k < block_threads; k += warp_threads)
            column += shares[k];
        columns[threadIdx.x] = column;
    }
    __syncthreads();
    Total total = 0;
    for (int k = 0; k < warp_threads; k++)
        total += columns[k];
    return total;
}

template <class Type>
using Wide = Choose<IsReal<Type>::value, double,
                    Choose<Kind<Type>::letter == 'u' && sizeof(Type) == 8, unsigned long long, long long>>;

// A short sum is not split, which leaves the block together for any sum inside it.
template <class Term> __device__ auto add_up(long long count, Term term) -> Wide<decltype(term(0))>
{
    using Total = Wide<decltype(term(0))>;
    Total total = 0;
    if (count < warp_threads || !together()) {
        for (long long j = 0; j < count; j++)
            total += as<Total>(term(j));
        return total;
    }
    set_together(false);
    for (long long j = threadIdx.x; j < count; j += block_threads)
        total += as<Total>(term(j));
    total = block_total(total);
    set_together(true);
    return total;
}

template <bool HasSum, class Type, class Element> __device__ void evaluate(Type *out, long long count, Element element)
{
    const bool shared = HasSum && count <= few_elements;
    const long long each = shared ? 1 : block_threads;
    set_together(shared);
    for (long long i = blockIdx.x * each + (shared ? 0 : threadIdx.x); i < count; i += gridDim.x * each) {
        const Type value = element(i);
        if (!shared || threadIdx.x == 0)
            out[i] = value;
    }
}
} // namespace cubench
