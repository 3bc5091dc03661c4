// Arrays of scalars, as both the host and the GPU read and write them.
#pragma once

#include "bench/expr/scalar.h"

#include <string.h>

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

// `data` is in the memory of the processor that runs the passes, at a multiple of 16 bytes.
typedef struct {
    unsigned char *data;
    uint64_t count; // Scalars: a float4 is four.
    Scalar scalar;
} Array;

// The type of CUDA's 64-bit atomics.
typedef unsigned long long Counter;

// The scalars that fail a test. It starts as all zeros.
typedef struct {
    Counter count;
    Counter first_inverted; // ~index, so that the first is the largest.
} Finding;

HOST_DEVICE Counter counter_max(Counter a, Counter b)
{
    return a > b ? a : b;
}

HOST_DEVICE void finding_add(Finding *finding, uint64_t index)
{
    finding->count++;
    finding->first_inverted = counter_max(finding->first_inverted, ~index);
}

HOST_DEVICE size_t array_bytes(Array array)
{
    return array.count * scalar_bytes(array.scalar);
}

// An array of the same type and size at another address.
HOST_DEVICE Array array_at(Array array, unsigned char *data)
{
    array.data = data;
    return array;
}

HOST_DEVICE uint64_t array_bits(Array array, uint64_t index)
{
    switch (scalar_bytes(array.scalar)) {
    case 1:
        return array.data[index];
    case 2:
        return ((const uint16_t *)array.data)[index];
    case 4:
        return ((const uint32_t *)array.data)[index];
    default:
        return ((const uint64_t *)array.data)[index];
    }
}

// Stores the low bytes of `bits`.
HOST_DEVICE void array_set_bits(Array array, uint64_t index, uint64_t bits)
{
    switch (scalar_bytes(array.scalar)) {
    case 1:
        array.data[index] = (uint8_t)bits;
        break;
    case 2:
        ((uint16_t *)array.data)[index] = (uint16_t)bits;
        break;
    case 4:
        ((uint32_t *)array.data)[index] = (uint32_t)bits;
        break;
    default:
        ((uint64_t *)array.data)[index] = bits;
    }
}

// The scalar that has `byte` in each of its bytes.
HOST_DEVICE uint64_t bits_of_bytes(Scalar scalar, unsigned char byte)
{
    return (UINT64_MAX / 0xff * byte) >> (64 - 8 * scalar_bytes(scalar));
}

// An integer scalar in 64 bits, with its sign extended.
HOST_DEVICE uint64_t integer_of_bits(Scalar scalar, uint64_t bits)
{
    const uint64_t sign = scalar_is_unsigned(scalar) ? 0 : UINT64_C(1) << (8 * scalar_bytes(scalar) - 1);
    return (bits ^ sign) - sign;
}

HOST_DEVICE float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

HOST_DEVICE double real_of_half(uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __half2float(__ushort_as_half((unsigned short)bits));
#else
    const int exponent = (int)(bits >> 10) & 31, fraction = (int)(bits & 1023);
    const double finite = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    const double magnitude = exponent < 31 ? finite : fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
#endif
}

HOST_DEVICE double real_of_bits(Scalar scalar, uint64_t bits)
{
    double value;
    switch (scalar) {
    case SCALAR_HALF:
        return real_of_half(bits);
    case SCALAR_BFLOAT16:
        return float_of_bits((uint32_t)bits << 16);
    case SCALAR_FLOAT:
        return float_of_bits((uint32_t)bits);
    case SCALAR_DOUBLE:
        memcpy(&value, &bits, sizeof value);
        return value;
    default:
        return scalar_is_unsigned(scalar) ? (double)bits : (double)(int64_t)integer_of_bits(scalar, bits);
    }
}

// Rounds to a float scalar.
HOST_DEVICE uint64_t bits_of_real(Scalar scalar, double value)
{
#ifdef __CUDA_ARCH__
    switch (scalar) {
    case SCALAR_HALF:
        return __half_as_ushort(__double2half(value));
    case SCALAR_BFLOAT16:
        return __bfloat16_as_ushort(__double2bfloat16(value));
    case SCALAR_FLOAT:
        return __float_as_uint((float)value);
    default:
        return (uint64_t)__double_as_longlong(value);
    }
#else
    return scalar_nearest(scalar, value);
#endif
}

HOST_DEVICE double array_real(Array array, uint64_t index)
{
    return real_of_bits(array.scalar, array_bits(array, index));
}

HOST_DEVICE void array_set_real(Array array, uint64_t index, double value)
{
    array_set_bits(array, index, bits_of_real(array.scalar, value));
}

// SplitMix64: the `index`th of the random numbers that `key` names.
HOST_DEVICE uint64_t random_bits(uint64_t key, uint64_t index)
{
    uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}
