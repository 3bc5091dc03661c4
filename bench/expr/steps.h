// An expression as steps in postfix order, so that evaluating it takes no recursion.
#pragma once

#include "bench/expr/expr.h"

typedef enum {
    // No operand.
    OP_CONSTANT,
    OP_NAME,
    // One.
    OP_PLUS,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_SQRT,
    OP_LOG2,
    OP_SIZEOF,
    // Two numbers.
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_CEIL_DIV,
    OP_MIN,
    OP_MAX,
    // Two integers.
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_XOR,
    OP_BIT_OR,
    // Two, for a bool.
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    // A type and a number.
    OP_CAST,
    // Three.
    OP_CHOOSE,
} Op;

typedef struct {
    Op op;
    const char *at;
    const char *name;
    Value constant;
} ExprStep;

struct Expr {
    GArray *steps;
    guint height; // The most values that wait at once.
};

static inline guint op_operands(Op op)
{
    return (guint)(op > OP_NAME) + (op > OP_SIZEOF) + (op > OP_CAST);
}
