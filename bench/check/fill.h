// The passes that write data: fills, perturbed copies, and the guards around a buffer.
#pragma once

#include "bench/check/array.h"
#include "bench/protocol/kinds.h"

// Each scalar's value follows from `key` and its index alone. Stored digests rely on these values staying the same.
typedef struct {
    Array to;
    FillKind kind;
    uint64_t key;
    double reals[2];
    int64_t integers[2];
} FillPass;

// A Feistel network permutes the next power of four; going round again until the value is in range permutes `count`.
HOST_DEVICE uint64_t permuted(uint64_t key, uint64_t index, uint64_t count)
{
    int half_bits = 1;
    while (count >> 2 * half_bits)
        half_bits++;
    const uint64_t mask = (UINT64_C(1) << half_bits) - 1;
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

// From 0 up to 1.
HOST_DEVICE double uniform_of_bits(uint64_t bits)
{
    return (double)(bits >> 11) * 0x1p-53;
}

// The Box-Muller transform. The host's values differ from the GPU's by rounding.
HOST_DEVICE float normal_of_bits(uint64_t bits)
{
    const float radius = sqrtf(-2 * logf(((float)(bits >> 32) + 1) * 0x1p-32F));
    const float half_turns = (float)(uint32_t)bits * 0x1p-31F;
#ifdef __CUDA_ARCH__
    return radius * cospif(half_turns);
#else
    return radius * (float)cos(M_PI * half_turns);
#endif
}

HOST_DEVICE uint64_t fill_bits(const FillPass *fill, uint64_t index)
{
    const Scalar scalar = fill->to.scalar;
    const uint64_t bits = random_bits(fill->key, index);
    if (fill->kind == FILL_PERMUTATION) {
        const uint64_t place = permuted(fill->key, index, fill->to.count);
        return scalar_is_float(scalar) ? bits_of_real(scalar, (double)place) : place;
    }
    if (!scalar_is_float(scalar)) {
        const uint64_t low = (uint64_t)fill->integers[0], span = (uint64_t)fill->integers[1] - low + 1;
        return fill->kind != FILL_UNIFORM ? low : low + (span ? (uint64_t)((__uint128_t)bits * span >> 64) : bits);
    }
    double real = fill->reals[0];
    if (fill->kind == FILL_NORMAL)
        real = fma(fill->reals[1], (double)normal_of_bits(bits), real);
    if (fill->kind == FILL_UNIFORM)
        real = fma(fill->reals[1] - fill->reals[0], uniform_of_bits(bits), real);
    return bits_of_real(scalar, real);
}

typedef struct {
    double low, high;
} ValueRange;

// Copies floats, and moves each by a random share of itself. `step` is the root mean square of those shares, and its
// negative moves each the other way.
typedef struct {
    Array to;
    unsigned char *from;
    uint64_t key;
    double step;
    double least_normal; // Anything smaller stays, since it may be an integer in an array of structs.
    ValueRange range;    // No value leaves this range.
    bool keeps_whole;    // Whole numbers stay, since they may be indices, flags or masks.
} PerturbPass;

HOST_DEVICE uint64_t perturbed_bits(const PerturbPass *pass, uint64_t index)
{
    const uint64_t bits = array_bits(array_at(pass->to, pass->from), index);
    const double value = real_of_bits(pass->to.scalar, bits);
    if (!isfinite(value) || fabs(value) < pass->least_normal || (pass->keeps_whole && value == rint(value)))
        return bits;
    // Each sixteenth of the array also moves a little as a whole. That reveals large partial sums, whose rounding
    // errors stay in a total that cancels.
    const double common = random_bits(~pass->key, index * 16 / pass->to.count) & 1 ? 0.0625 : -0.0625;
    const double share = pass->step * (sqrt(12.0) * (uniform_of_bits(random_bits(pass->key, index)) - 0.5) + common);
    const uint64_t moved =
        bits_of_real(pass->to.scalar, fmin(fmax(value + value * share, pass->range.low), pass->range.high));
    return isfinite(real_of_bits(pass->to.scalar, moved)) ? moved : bits;
}

// Copies floats, and gives the last `width` bits of each a `tag`. Copying keeps that, and arithmetic loses it.
// PASS_COUNT_TAGGED only counts the scalars of `array` where it, or `suspect`, differs from `from`.
typedef struct {
    Array array;
    unsigned char *from, *suspect;
    uint64_t tag;
    unsigned width;
    ValueRange range; // No value leaves this range.
} TagPass;

typedef struct {
    Counter changed, tagged; // The second are among the first.
} Tagged;

HOST_DEVICE uint64_t tagged_bits(const TagPass *pass, uint64_t index)
{
    const Scalar scalar = pass->array.scalar;
    const uint64_t bits = array_bits(array_at(pass->array, pass->from), index), period = UINT64_C(1) << pass->width;
    const double value = real_of_bits(scalar, bits);
    if (!isfinite(value) || fabs(value) < scalar_least_normal(scalar))
        return bits;
    const uint64_t nearest = (bits & ~(period - 1)) | pass->tag;
    const uint64_t choices[] = {nearest, nearest - period, nearest + period};
    for (int i = 0; i < 3; i++)
        if (real_of_bits(scalar, choices[i]) >= pass->range.low && real_of_bits(scalar, choices[i]) <= pass->range.high)
            return choices[i];
    return bits;
}

HOST_DEVICE void count_tagged(const TagPass *pass, uint64_t index, Tagged *tagged)
{
    const uint64_t bits = array_bits(pass->array, index);
    const uint64_t usual = array_bits(array_at(pass->array, pass->from), index);
    if (bits == usual && (!pass->suspect || array_bits(array_at(pass->array, pass->suspect), index) == usual))
        return;
    tagged->changed++;
    tagged->tagged += (bits & ((UINT64_C(1) << pass->width) - 1)) == pass->tag;
}

enum { GUARD_BYTES = 16384 };

// Sets the scalars of the guards before and after `inside` to `bits`, or finds those that differ. They are counted
// from the start of the first guard to the end of the second.
typedef struct {
    Array inside;
    uint64_t bits;
    uint64_t flipped; // These bits are inverted in every second scalar, going away from `inside`.
} GuardPass;

HOST_DEVICE uint64_t guard_scalars(Scalar scalar)
{
    return GUARD_BYTES / scalar_bytes(scalar);
}

HOST_DEVICE Array guard_array(const GuardPass *guard)
{
    return array_at(guard->inside, guard->inside.data - GUARD_BYTES);
}

HOST_DEVICE uint64_t guard_index(const GuardPass *guard, uint64_t index)
{
    return index < guard_scalars(guard->inside.scalar) ? index : index + guard->inside.count;
}

HOST_DEVICE uint64_t guard_bits(const GuardPass *guard, uint64_t index)
{
    const uint64_t side = guard_scalars(guard->inside.scalar),
                   distance = index < side ? side - 1 - index : index - side;
    return distance % 2 ? guard->bits ^ guard->flipped : guard->bits;
}
