// The passes that sum an array up, and those that put an output in a form that can be compared.
#pragma once

#include "bench/check/array.h"

enum { DIGEST_PROJECTIONS = 4 };

// No value below this is taken for a mask, and it stands for any mask or infinity in the projections.
#define LEAST_MASK 1000.0

// What is known of an array from one pass. `sum` and `squares` leave out what is not finite. It starts as all zeros.
typedef struct {
    Finding poison, nan;
    Counter nonzero, finite;
    Counter subnormal, tiny; // The tiny ones are normal, and less than 2^24 times the least that is.
    Counter integer_sum, hash;
    double sum;
    double squares; // Without the masks.
    double projections[DIGEST_PROJECTIONS];
} Digest;

typedef struct {
    Array array;
    unsigned char poison;
    double mask; // Magnitudes above this are masks.
} DigestPass;

// An array's hash is the sum of this over its scalars. Results files hold such hashes.
HOST_DEVICE uint64_t hash_of_scalar(uint64_t index, uint64_t bits)
{
    return random_bits(random_bits(0, index), bits);
}

HOST_DEVICE void digest_scalar(const DigestPass *pass, uint64_t index, Digest *digest)
{
    const Scalar scalar = pass->array.scalar;
    const uint64_t bits = array_bits(pass->array, index), signs = random_bits(0, index);
    const double real = real_of_bits(scalar, bits);
    digest->hash += hash_of_scalar(index, bits);
    digest->nonzero += real != 0;
    if (bits == bits_of_bytes(scalar, pass->poison))
        finding_add(&digest->poison, index);
    if (isnan(real))
        finding_add(&digest->nan, index);
    const bool is_mask = !isfinite(real) || fabs(real) > pass->mask;
    const double projected = isnan(real) ? 2 * LEAST_MASK : is_mask ? copysign(LEAST_MASK, real) : real;
    for (int k = 0; k < DIGEST_PROJECTIONS; k++)
        digest->projections[k] += signs >> k & 1 ? projected : -projected;
    if (!isfinite(real))
        return;
    const double least_normal = scalar_least_normal(scalar);
    digest->subnormal += real != 0 && fabs(real) < least_normal;
    digest->tiny += fabs(real) >= least_normal && fabs(real) < 0x1p24 * least_normal;
    digest->integer_sum += scalar_is_float(scalar) ? 0 : integer_of_bits(scalar, bits);
    digest->finite++;
    digest->sum += real;
    digest->squares += is_mask ? 0 : real * real;
}

// A pass over elements of `lanes` scalars each.
typedef struct {
    Array array;
    uint64_t lanes;
    uint64_t partner; // For a step of the sort: an element is compared with the one at its index XOR this.
} ElementPass;

// The sum of this over an array's elements does not depend on their order.
HOST_DEVICE uint64_t hash_of_element(const ElementPass *pass, uint64_t element)
{
    uint64_t hash = 0;
    for (uint64_t lane = 0; lane < pass->lanes; lane++)
        hash = random_bits(hash, array_bits(pass->array, element * pass->lanes + lane));
    return hash;
}

// An unsigned number that is in the order of the scalar's value.
HOST_DEVICE uint64_t sort_key(Array array, uint64_t index)
{
    const uint64_t bits = array_bits(array, index), sign = UINT64_C(1) << (8 * scalar_bytes(array.scalar) - 1);
    if (scalar_is_unsigned(array.scalar))
        return bits;
    return scalar_is_float(array.scalar) && bits & sign ? bits ^ (sign | (sign - 1)) : bits ^ sign;
}

// The sort keys of an array's largest finite value and, inverted, of its smallest. It starts as all zeros.
typedef struct {
    Counter most, least_inverted;
} Extremes;

HOST_DEVICE void extremes_scalar(Array array, uint64_t index, Extremes *extremes)
{
    if (!isfinite(array_real(array, index)))
        return;
    extremes->most = counter_max(extremes->most, sort_key(array, index));
    extremes->least_inverted = counter_max(extremes->least_inverted, ~sort_key(array, index));
}

// The float that has this sort key.
HOST_DEVICE double real_of_key(Scalar scalar, uint64_t key)
{
    const uint64_t sign = UINT64_C(1) << (8 * scalar_bytes(scalar) - 1);
    return real_of_bits(scalar, key & sign ? key ^ sign : key ^ (sign | (sign - 1)));
}

// One comparator of a bitonic sorting network.
HOST_DEVICE void sort_element(const ElementPass *pass, uint64_t element)
{
    const uint64_t low = element * pass->lanes, high = (element ^ pass->partner) * pass->lanes;
    if (high < low || high >= pass->array.count)
        return;
    uint64_t lane = 0;
    while (lane + 1 < pass->lanes && array_bits(pass->array, low + lane) == array_bits(pass->array, high + lane))
        lane++;
    if (sort_key(pass->array, low + lane) <= sort_key(pass->array, high + lane))
        return;
    for (; lane < pass->lanes; lane++) {
        const uint64_t bits = array_bits(pass->array, low + lane);
        array_set_bits(pass->array, low + lane, array_bits(pass->array, high + lane));
        array_set_bits(pass->array, high + lane, bits);
    }
}

// Resets the elements past a length, which is the first scalar of another array.
typedef struct {
    Array array, length;
    uint64_t lanes;
    unsigned char *before; // What they are reset to, or NULL for zeros.
} TrimPass;

HOST_DEVICE void trim_scalar(const TrimPass *pass, uint64_t index)
{
    if (index / pass->lanes >= array_bits(pass->length, 0))
        array_set_bits(pass->array, index, pass->before ? array_bits(array_at(pass->array, pass->before), index) : 0);
}

// Gathers the magnitudes of evenly spread scalars, or of their distances from another array's, as doubles.
typedef struct {
    Array from, to;
    unsigned char *other; // Or NULL.
} SamplePass;

HOST_DEVICE void sample_scalar(const SamplePass *pass, uint64_t index)
{
    // A random place in each stretch, since a fixed stride could fall on one column of a matrix.
    const uint64_t start = index * pass->from.count / pass->to.count;
    const uint64_t place = start + random_bits(0, index) % (pass->from.count / pass->to.count);
    const double other = pass->other ? array_real(array_at(pass->from, pass->other), place) : 0;
    array_set_real(pass->to, index, fabs(array_real(pass->from, place) - other));
}
