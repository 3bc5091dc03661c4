// The worker's own kernels: the clock, the flush, and one for each kind of pass.
#include "bench/worker/device.h"

namespace
{

__device__ uint64_t thread_index()
{
    return blockIdx.x * uint64_t(blockDim.x) + threadIdx.x;
}

__device__ uint64_t thread_count()
{
    return gridDim.x * uint64_t(blockDim.x);
}

__device__ uint64_t global_time_ns()
{
    uint64_t time_ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns));
    return time_ns;
}

__device__ uint64_t next_tick_ns(uint64_t after_ns)
{
    uint64_t time_ns;
    while ((time_ns = global_time_ns()) == after_ns)
        ;
    return time_ns;
}

// Every thread of the block has to call this. The first gets the result.
template <typename T, typename Combine> __device__ T combine_over_block(T value, Combine combine)
{
    __shared__ T warps[OWN_THREADS / 32];
    for (int offset = 16; offset; offset /= 2)
        value = combine(value, __shfl_down_sync(~0U, value, offset));
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = value;
    __syncthreads();
    for (int warp = 1; threadIdx.x == 0 && warp < OWN_THREADS / 32; warp++)
        value = combine(value, warps[warp]);
    return value;
}

template <typename T> __device__ void add_to(T *total, T own)
{
    own = combine_over_block(own, [](T a, T b) { return a + b; });
    if (threadIdx.x == 0 && own != 0)
        atomicAdd(total, own);
}

__device__ void raise_to(Counter *total, Counter own)
{
    own = combine_over_block(own, [](Counter a, Counter b) { return max(a, b); });
    if (threadIdx.x == 0 && own != 0)
        atomicMax(total, own);
}

// The bits of doubles that are not negative are in the order of their values.
__device__ void raise_to(double *total, double own)
{
    raise_to(reinterpret_cast<Counter *>(total), Counter(__double_as_longlong(fabs(own))));
}

__device__ void merge(Finding *total, const Finding &own)
{
    if (!__syncthreads_or(own.count != 0))
        return;
    add_to(&total->count, own.count);
    raise_to(&total->first_inverted, own.first_inverted);
}

__device__ void merge(Errors *total, const Errors &own)
{
    if (!__syncthreads_or(own.differing != 0))
        return;
    add_to(&total->differing, own.differing);
    merge(&total->outside, own.outside);
    merge(&total->jumps, own.jumps);
    raise_to(&total->farthest, own.farthest);
    add_to(&total->noisy, own.noisy);
    add_to(&total->large, own.large);
    add_to(&total->large_noisy, own.large_noisy);
    raise_to(&total->most_units, own.most_units);
    raise_to(&total->most_share, own.most_share);
    raise_to(&total->most_relative, own.most_relative);
    raise_to(&total->most_absolute, own.most_absolute);
    raise_to(&total->most_jump_units, own.most_jump_units);
    add_to(&total->jump_units, own.jump_units);
    add_to(&total->units, own.units);
    add_to(&total->judged_units, own.judged_units);
    add_to(&total->bias, own.bias);
    add_to(&total->absolute, own.absolute);
    add_to(&total->squares, own.squares);
    add_to(&total->noise, own.noise);
}

__device__ void merge(Digest *total, const Digest &own)
{
    merge(&total->poison, own.poison);
    merge(&total->nan, own.nan);
    add_to(&total->nonzero, own.nonzero);
    add_to(&total->subnormal, own.subnormal);
    add_to(&total->tiny, own.tiny);
    add_to(&total->finite, own.finite);
    add_to(&total->integer_sum, own.integer_sum);
    add_to(&total->hash, own.hash);
    add_to(&total->sum, own.sum);
    add_to(&total->squares, own.squares);
    for (int k = 0; k < DIGEST_PROJECTIONS; k++)
        add_to(&total->projections[k], own.projections[k]);
}

__device__ void merge(Movements *total, const Movements &own)
{
    add_to(&total->moving, own.moving);
    add_to(&total->compared, own.compared);
    add_to(&total->same_way, own.same_way);
}

__device__ void merge(Extremes *total, const Extremes &own)
{
    raise_to(&total->most, own.most);
    raise_to(&total->least_inverted, own.least_inverted);
}

__device__ void merge(Tagged *total, const Tagged &own)
{
    add_to(&total->changed, own.changed);
    add_to(&total->tagged, own.tagged);
}

// The passes below run around every launch, so they take 16 bytes at a time. Each returns how many scalars it has done,
// and leaves the rest to pass_item().

__device__ uint64_t word_count(Array array)
{
    return array_bytes(array) / sizeof(uint4);
}

__device__ uint64_t scalars_a_word(Array array)
{
    return sizeof(uint4) / scalar_bytes(array.scalar);
}

__device__ uint4 load_word(const unsigned char *data, uint64_t index)
{
    return __ldg(reinterpret_cast<const uint4 *>(data) + index);
}

__device__ uint64_t set_words(const PlainPass &pass)
{
    uint64_t bits = pass.bits;
    for (size_t width = 8 * scalar_bytes(pass.array.scalar); width < 64; width *= 2)
        bits |= bits << width;
    for (uint64_t i = thread_index(); i < word_count(pass.array); i += thread_count())
        reinterpret_cast<ulonglong2 *>(pass.array.data)[i] = {bits, bits};
    return word_count(pass.array) * scalars_a_word(pass.array);
}

__device__ uint64_t copy_words(const PlainPass &pass)
{
    const uint64_t words = word_count(pass.array);
#pragma unroll 4
    for (uint64_t i = thread_index(); i < words; i += thread_count())
        reinterpret_cast<uint4 *>(pass.array.data)[i] = load_word(pass.other, i);
    return words * scalars_a_word(pass.array);
}

template <typename Bits> __device__ uint64_t hash_words(Array array, Counter *hash)
{
    constexpr uint64_t lanes = sizeof(uint4) / sizeof(Bits);
#pragma unroll 2
    for (uint64_t i = thread_index(); i < array.count / lanes; i += thread_count()) {
        const uint4 word = load_word(array.data, i);
        Bits scalars[lanes];
        memcpy(scalars, &word, sizeof word);
#pragma unroll
        for (uint64_t lane = 0; lane < lanes; lane++)
            *hash += hash_of_scalar(i * lanes + lane, scalars[lane]);
    }
    return array.count / lanes * lanes;
}

__device__ uint64_t hash_words(Array array, Counter *hash)
{
    const size_t bytes = scalar_bytes(array.scalar);
    return bytes == 1   ? hash_words<uint8_t>(array, hash)
           : bytes == 2 ? hash_words<uint16_t>(array, hash)
           : bytes == 4 ? hash_words<uint32_t>(array, hash)
                        : hash_words<uint64_t>(array, hash);
}

// For passes that have nothing to do where `array` and `other` are equal.
template <PassKind Kind>
__device__ uint64_t visit_unequal(const Pass &pass, Array array, const unsigned char *other, Totals *own)
{
    const uint64_t words = word_count(array), lanes = scalars_a_word(array);
    for (uint64_t i = thread_index(); i < words; i += thread_count()) {
        const uint4 a = load_word(array.data, i), b = other ? load_word(other, i) : uint4{};
        if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
            continue;
#pragma unroll 1
        for (uint64_t lane = 0; lane < lanes; lane++)
            pass_item(Kind, &pass, i * lanes + lane, own);
    }
    return words * lanes;
}

template <PassKind Kind> __device__ __forceinline__ void run_pass(const Pass &pass)
{
    if (pass_is_needless(Kind, &pass))
        return;
    Totals own = {};
    uint64_t done = 0;
    if constexpr (Kind == PASS_SET)
        done = set_words(pass.plain);
    else if constexpr (Kind == PASS_COPY)
        done = copy_words(pass.plain);
    else if constexpr (Kind == PASS_HASH)
        done = hash_words(pass.plain.array, &own.hash);
    else if constexpr (Kind == PASS_FIND_CHANGED)
        done = visit_unequal<Kind>(pass, pass.plain.array, pass.plain.other, &own);
    else if constexpr (Kind == PASS_COMPARE)
        done = visit_unequal<Kind>(pass, pass.compare.truth, pass.compare.got, &own);
#pragma unroll 1
    for (uint64_t i = done + thread_index(); i < pass_items(Kind, &pass); i += thread_count())
        pass_item(Kind, &pass, i, &own);

    if constexpr (Kind == PASS_FIND_IN_GUARDS || Kind == PASS_FIND_CHANGED || Kind == PASS_FIND_UNWRITTEN)
        merge(&pass.totals->finding, own.finding);
    else if constexpr (Kind == PASS_COMPARE)
        merge(&pass.totals->errors, own.errors);
    else if constexpr (Kind == PASS_SENSITIVITY)
        merge(&pass.totals->movements, own.movements);
    else if constexpr (Kind == PASS_EXTREMES)
        merge(&pass.totals->extremes, own.extremes);
    else if constexpr (Kind == PASS_COUNT_TAGGED)
        merge(&pass.totals->tagged, own.tagged);
    else if constexpr (Kind == PASS_DIGEST)
        merge(&pass.totals->digest, own.digest);
    else if constexpr (Kind == PASS_HASH || Kind == PASS_HASH_UNORDERED)
        add_to(&pass.totals->hash, own.hash);
}

} // namespace

extern "C" __global__ void cubench_flush(FlushArguments flush)
{
    if (thread_index() == 0)
        *flush.mark = flush.value;
    uint4 *words = reinterpret_cast<uint4 *>(flush.data);
    unsigned seen = 0;
#pragma unroll 4
    for (uint64_t i = thread_index(); i < flush.bytes / sizeof(uint4); i += thread_count()) {
        const uint4 word = __ldcg(words + i);
        seen |= word.x | word.y | word.z | word.w;
    }
    // The buffer is all zeros, which the compiler cannot know.
    if (seen)
        words->x = seen;
}

extern "C" __global__ void cubench_stamp(StampArguments stamp)
{
    if (stamp.delay_cycles)
        for (const int64_t start = clock64(); clock64() - start < stamp.delay_cycles;)
            ;
    *stamp.time_ns = global_time_ns();
}

extern "C" __global__ void cubench_clock(ClockArguments clock)
{
    const uint64_t start_ns = next_tick_ns(global_time_ns());
    const int64_t start_cycles = clock64();
    uint64_t now_ns = start_ns, tick_ns = UINT64_MAX;
    do {
        const uint64_t before_ns = now_ns;
        now_ns = next_tick_ns(before_ns);
        tick_ns = min(tick_ns, now_ns - before_ns);
    } while (now_ns - start_ns < clock.time_ns);
    *clock.reading = {uint64_t(clock64() - start_cycles), now_ns - start_ns, tick_ns};
}

extern "C" __global__ void cubench_poison_shared(SharedArguments shared)
{
    extern __shared__ uint32_t words[];
    for (uint64_t i = threadIdx.x; i < shared.bytes / sizeof *words; i += blockDim.x)
        static_cast<volatile uint32_t *>(words)[i] = UINT32_MAX;
}

#define PASS_KERNEL(kind, name)                                                                                        \
    extern "C" __global__ void __launch_bounds__(OWN_THREADS) cubench_##name(const Pass pass)                          \
    {                                                                                                                  \
        run_pass<kind>(pass);                                                                                          \
    }
EACH_PASS(PASS_KERNEL)
