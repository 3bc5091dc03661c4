// The scalars that buffers are made of. Device code includes this too.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SCALAR_BOOL,
    SCALAR_U8,
    SCALAR_U16,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_I8,
    SCALAR_I16,
    SCALAR_I32,
    SCALAR_I64,
    SCALAR_HALF,
    SCALAR_BFLOAT16,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT,
} Scalar;

// Starts a function that is compiled for both the host and the GPU.
#ifdef __CUDACC__
#define HOST_DEVICE static __forceinline__ __host__ __device__
#else
#define HOST_DEVICE static inline
#endif

HOST_DEVICE size_t scalar_bytes(Scalar scalar)
{
    switch (scalar) {
    case SCALAR_BOOL:
    case SCALAR_U8:
    case SCALAR_I8:
        return 1;
    case SCALAR_U32:
    case SCALAR_I32:
    case SCALAR_FLOAT:
        return 4;
    case SCALAR_U64:
    case SCALAR_I64:
    case SCALAR_DOUBLE:
        return 8;
    default:
        return 2;
    }
}

HOST_DEVICE bool scalar_is_float(Scalar scalar)
{
    return scalar >= SCALAR_HALF;
}

HOST_DEVICE bool scalar_is_unsigned(Scalar scalar)
{
    return scalar <= SCALAR_U64;
}

// The bits of a float scalar's significand, with the leading one.
HOST_DEVICE int scalar_precision(Scalar scalar)
{
    return scalar == SCALAR_DOUBLE ? 53 : scalar == SCALAR_FLOAT ? 24 : scalar == SCALAR_HALF ? 11 : 8;
}

// The largest exponent of a float scalar, which is also the bias of its exponent field.
HOST_DEVICE int scalar_most_exponent(Scalar scalar)
{
    return scalar == SCALAR_DOUBLE ? 1023 : scalar == SCALAR_HALF ? 15 : 127;
}

HOST_DEVICE double scalar_least_normal(Scalar scalar)
{
    return scalar == SCALAR_DOUBLE ? 0x1p-1022 : scalar == SCALAR_HALF ? 0x1p-14 : 0x1p-126;
}

// The bits of a float scalar's positive infinity.
HOST_DEVICE uint64_t scalar_infinity(Scalar scalar)
{
    return (uint64_t)(2 * scalar_most_exponent(scalar) + 1) << (scalar_precision(scalar) - 1);
}

// The bits of the float scalar that is nearest to `value`, with ties to even. There is one rounding, straight from the
// double: going through float would round twice.
static inline uint64_t scalar_nearest(Scalar scalar, double value)
{
    const int fraction_bits = scalar_precision(scalar) - 1, bias = scalar_most_exponent(scalar);
    const uint64_t sign = (uint64_t)(signbit(value) != 0) << (8 * scalar_bytes(scalar) - 1);
    const int exponent = fabs(value) < scalar_least_normal(scalar) ? 1 - bias : ilogb(value);
    if (isnan(value))
        return scalar_infinity(scalar) | UINT64_C(1) << (fraction_bits - 1);
    if (exponent > bias)
        return sign | scalar_infinity(scalar);
    // The leading one, and a carry out of the rounding, both add to the exponent's field.
    const uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    return sign | (((uint64_t)(exponent + bias - 1) << fraction_bits) + significand);
}
