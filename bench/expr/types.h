// The element types that a suite knows.
#pragma once

#include "bench/expr/scalar.h"
#include "bench/expr/token.h"

#include <stdint.h>

typedef struct {
    const char *name; // As results show it.
    const char *cpp;
    Scalar scalar;
    int64_t lanes;
} Type;

// The type of this spelling, with single spaces between its words, or NULL.
const Type *type_find(const char *spelling);

// Takes a type of one or more words off `rest`, or returns NULL.
const Type *type_read(Span *rest);

// The one type that stands for all with these scalars: `int` for int32_t.
const Type *type_of(Scalar scalar, int64_t lanes);

int64_t type_bytes(const Type *type);

// Adds every type's name.
void type_names(GPtrArray *names);

// Whether an integer scalar can hold `value`.
bool scalar_holds(Scalar scalar, int64_t value);

// Rounds to the nearest value of a float scalar, ties to even. False if that is infinite, or zero when `value` is not.
bool scalar_round(Scalar scalar, double value, uint64_t *bits);
