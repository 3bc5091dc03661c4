// The worker's own kernels: the clock, the flush, fills and checks.
#include "bench/worker/device.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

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

// SplitMix64: the `index`th of the random numbers that `key` names.
__device__ uint64_t random_bits(uint64_t key, uint64_t index)
{
    uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// A Feistel network permutes the next power of four; going round again until the value is in range permutes `count`.
__device__ uint64_t permuted(uint64_t key, uint64_t index, uint64_t count)
{
    const int half_bits = (65 - __clzll(int64_t(count))) / 2;
    const uint64_t mask = (uint64_t(1) << half_bits) - 1;
    do {
        uint64_t left = index >> half_bits, right = index & mask;
        for (uint64_t round = 0; round < 6; round++) {
            const uint64_t mixed = left ^ (random_bits(key, right << 3 | round) & mask);
            left = right;
            right = mixed;
        }
        index = left << half_bits | right;
    } while (index >= count);
    return index;
}

template <typename T> constexpr bool is_float = true;
template <> constexpr bool is_float<uint8_t> = false;
template <> constexpr bool is_float<uint16_t> = false;
template <> constexpr bool is_float<uint32_t> = false;
template <> constexpr bool is_float<uint64_t> = false;
template <> constexpr bool is_float<int8_t> = false;
template <> constexpr bool is_float<int16_t> = false;
template <> constexpr bool is_float<int32_t> = false;
template <> constexpr bool is_float<int64_t> = false;

// Calls `work` with a zero of the scalar's type.
template <typename Work> __device__ void with_type(Scalar scalar, Work work)
{
    switch (scalar) {
    case SCALAR_BOOL:
    case SCALAR_U8:
        return work(uint8_t());
    case SCALAR_U16:
        return work(uint16_t());
    case SCALAR_U32:
        return work(uint32_t());
    case SCALAR_U64:
        return work(uint64_t());
    case SCALAR_I8:
        return work(int8_t());
    case SCALAR_I16:
        return work(int16_t());
    case SCALAR_I32:
        return work(int32_t());
    case SCALAR_I64:
        return work(int64_t());
    case SCALAR_HALF:
        return work(__half());
    case SCALAR_BFLOAT16:
        return work(__nv_bfloat16());
    case SCALAR_FLOAT:
        return work(float());
    default:
        return work(double());
    }
}

template <typename T> __device__ double real_of(T value)
{
    if constexpr (is_float<T> && sizeof(T) == 2)
        return float(value);
    else
        return double(value);
}

template <typename T> __device__ uint64_t bits_of(T value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

template <typename T> __device__ bool all_bytes_are(T value, unsigned char byte)
{
    return bits_of(value) == (0x0101010101010101 * uint64_t(byte)) >> (64 - 8 * sizeof value);
}

template <typename T> __device__ T fill_value(const FillArguments &fill, uint64_t index)
{
    const uint64_t bits = random_bits(fill.key, index);
    if (fill.kind == FILL_PERMUTATION) {
        const uint64_t place = permuted(fill.key, index, fill.count);
        if constexpr (is_float<T>)
            return T(double(place));
        else
            return T(place);
    }
    double real = fill.reals[0];
    if (fill.kind == FILL_NORMAL) {
        const float radius = sqrtf(-2 * logf((float(bits >> 32) + 1) * 0x1p-32f));
        real += fill.reals[1] * (radius * cospif(float(uint32_t(bits)) * 0x1p-31f));
    }
    if constexpr (is_float<T>) {
        if (fill.kind == FILL_UNIFORM)
            real += (fill.reals[1] - fill.reals[0]) * (double(bits >> 11) * 0x1p-53);
        return T(real);
    } else {
        const uint64_t low = fill.integers[0], span = uint64_t(fill.integers[1]) - low + 1;
        if (fill.kind == FILL_UNIFORM)
            return T(low + (span ? __umul64hi(bits, span) : bits));
        return fill.kind == FILL_NORMAL ? T(llrint(real)) : T(low);
    }
}

template <typename T> __device__ void add_over_warp(T *total, T value)
{
    for (int offset = 16; offset; offset /= 2)
        value += __shfl_down_sync(~0U, value, offset);
    if (threadIdx.x % 32 == 0 && value != 0)
        atomicAdd(total, value);
}

__device__ void note(Finding &finding, uint64_t index)
{
    finding.count++;
    finding.first_inverted = max(finding.first_inverted, Tally(~index));
}

__device__ void report(Finding *total, const Finding &own)
{
    add_over_warp(&total->count, own.count);
    if (own.first_inverted > *(volatile Tally *)&total->first_inverted)
        atomicMax(&total->first_inverted, own.first_inverted);
}

template <typename T> __device__ bool fails(const CompareArguments &compare, T got, T other)
{
    if (compare.kind == COMPARE_UNWRITTEN)
        return all_bytes_are(got, compare.poison) && all_bytes_are(other, (unsigned char)~compare.poison);
    if (bits_of(got) == bits_of(other))
        return false;
    if (compare.kind == COMPARE_BITS || (!is_float<T> && compare.relative == 0 && compare.floor == 0))
        return true;
    const double value = real_of(got), truth = real_of(other);
    if (isnan(truth))
        return !isnan(value) || all_bytes_are(got, compare.poison);
    return isinf(truth) || !(fabs(value - truth) <= compare.relative * fabs(truth) + compare.floor);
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

extern "C" __global__ void cubench_copy(CopyArguments copy)
{
    const uint64_t words = copy.bytes / sizeof(uint4), rest = words * sizeof(uint4) + thread_index();
#pragma unroll 4
    for (uint64_t i = thread_index(); i < words; i += thread_count())
        reinterpret_cast<uint4 *>(copy.to)[i] = __ldg(reinterpret_cast<const uint4 *>(copy.from) + i);
    if (rest < copy.bytes)
        copy.to[rest] = copy.from[rest];
}

extern "C" __global__ void cubench_fill(FillArguments fill)
{
    with_type(fill.scalar, [&](auto zero) {
        using T = decltype(zero);
        for (uint64_t i = thread_index(); i < fill.count; i += thread_count())
            reinterpret_cast<T *>(fill.data)[i] = fill_value<T>(fill, i);
    });
}

extern "C" __global__ void cubench_compare(CompareArguments compare)
{
    Finding found = {};
    with_type(compare.scalar, [&](auto zero) {
        using T = decltype(zero);
        constexpr uint64_t lanes = sizeof(uint4) / sizeof(T);
        const uint64_t words = compare.count / lanes, rest = words * lanes + thread_index();
        for (uint64_t i = thread_index(); i < words; i += thread_count()) {
            const uint4 a = __ldg(reinterpret_cast<const uint4 *>(compare.data) + i);
            const uint4 b = __ldg(reinterpret_cast<const uint4 *>(compare.other) + i);
            if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
                continue;
            T got[lanes], other[lanes];
            memcpy(got, &a, sizeof a);
            memcpy(other, &b, sizeof b);
#pragma unroll
            for (uint64_t lane = 0; lane < lanes; lane++)
                if (fails(compare, got[lane], other[lane]))
                    note(found, i * lanes + lane);
        }
        if (rest < compare.count && fails(compare, reinterpret_cast<const T *>(compare.data)[rest],
                                          reinterpret_cast<const T *>(compare.other)[rest]))
            note(found, rest);
    });
    report(compare.finding, found);
}

extern "C" __global__ void cubench_guard(GuardArguments guard)
{
    Finding found = {};
    for (uint64_t i = thread_index(); i < 2 * GUARD_BYTES; i += thread_count())
        if ((guard.data - GUARD_BYTES)[i < GUARD_BYTES ? i : i + guard.bytes] != guard.pattern)
            note(found, i);
    report(guard.finding, found);
}

extern "C" __global__ void cubench_digest(DigestArguments digest)
{
    Digest own = {};
    with_type(digest.scalar, [&](auto zero) {
        using T = decltype(zero);
        for (uint64_t i = thread_index(); i < digest.count; i += thread_count()) {
            const T value = reinterpret_cast<const T *>(digest.data)[i];
            const double real = real_of(value);
            const uint64_t signs = random_bits(0, i);
            own.hash += random_bits(signs, bits_of(value));
            own.nonzero += real != 0;
            own.faint += real != 0 && fabs(real) < digest.faint;
            if (all_bytes_are(value, digest.poison))
                note(own.poison, i);
            if (isnan(real))
                note(own.nan, i);
            if (!isfinite(real))
                continue;
            if constexpr (!is_float<T>)
                own.integer_sum += Tally(value);
            own.finite++;
            own.sum += real;
            own.squares += real * real;
            for (int k = 0; k < DEVICE_PROJECTIONS; k++)
                own.projections[k] += signs >> k & 1 ? real : -real;
        }
    });
    Digest *total = digest.digest;
    report(&total->poison, own.poison);
    report(&total->nan, own.nan);
    add_over_warp(&total->nonzero, own.nonzero);
    add_over_warp(&total->faint, own.faint);
    add_over_warp(&total->finite, own.finite);
    add_over_warp(&total->integer_sum, own.integer_sum);
    add_over_warp(&total->hash, own.hash);
    add_over_warp(&total->sum, own.sum);
    add_over_warp(&total->squares, own.squares);
    for (int k = 0; k < DEVICE_PROJECTIONS; k++)
        add_over_warp(&total->projections[k], own.projections[k]);
}
