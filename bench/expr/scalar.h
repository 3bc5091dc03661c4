// The scalars that buffers are made of. Device code includes this too.
#pragma once

#include <stdbool.h>
#include <stddef.h>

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

#ifdef __CUDACC__
#define SCALAR_FUNCTION static inline __host__ __device__
#else
#define SCALAR_FUNCTION static inline
#endif

SCALAR_FUNCTION size_t scalar_bytes(Scalar scalar)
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

SCALAR_FUNCTION bool scalar_is_float(Scalar scalar)
{
    return scalar >= SCALAR_HALF;
}

SCALAR_FUNCTION bool scalar_is_unsigned(Scalar scalar)
{
    return scalar <= SCALAR_U64;
}
