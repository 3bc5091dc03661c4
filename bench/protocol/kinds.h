// The kinds of things that both the plan and the worker know.
#pragma once

#include <stdbool.h>

typedef enum { ROLE_IN, ROLE_OUT, ROLE_INOUT, ROLE_SCRATCH, ROLE_SYMBOL } Role;

typedef enum { FILL_NONE, FILL_UNIFORM, FILL_NORMAL, FILL_CONSTANT, FILL_PERMUTATION, FILL_FILE, FILL_EACH } FillKind;

typedef enum { EXPECT_NONE, EXPECT_ELEMENTS, EXPECT_SUM } Expect;

// What a suite's `tolerance` line says. All zeros is the default.
typedef struct {
    bool any;
    bool stated;
    double relative, absolute;
} Tolerance;

// The checks of compute-sanitizer. A set of them has the bit 1 << SANITIZER_X for each.
typedef enum { SANITIZER_MEMORY, SANITIZER_RACE, SANITIZER_INIT, SANITIZER_COUNT } Sanitizer;

typedef enum { ARGUMENT_BITS, ARGUMENT_INTEGER, ARGUMENT_DOUBLE, ARGUMENT_BUFFER, ARGUMENT_STRUCT } ArgumentKind;
