// Every operand is evaluated, and &&, || and ?: drop the faults of those that C would skip.
#include "bench/expr/steps.h"

#include <math.h>
#include <string.h>

static const char overflow[] = "the result does not fit in 64 bits";
static const char by_zero[] = "division by zero";
static const char needs_number[] = "this takes numbers, not a type, a word or a buffer";
static const char needs_integer[] = "this takes integers; convert with int64_t(...)";

static Value fault(ValueKind kind, const ExprStep *step, const char *message)
{
    return (Value){.kind = kind, .state = VALUE_FAULT, .fault = {message, step->at}};
}

// What comes of operands of which at least one is not known.
static Value unknown(ValueKind kind, Value a, Value b)
{
    Value worse = b.state > a.state ? b : a;
    worse.kind = kind;
    return worse;
}

static Value finite_or_fault(const ExprStep *step, double real, bool single)
{
    if (!isfinite(real))
        return fault(VALUE_DOUBLE, step, "the result is not a finite number");
    return (Value){.kind = VALUE_DOUBLE, .single = single, .real = real};
}

static Value size_of(const ExprStep *step, Value a)
{
    if (a.state != VALUE_KNOWN)
        return unknown(VALUE_INTEGER, a, a);
    if (a.kind != VALUE_TYPE)
        return fault(VALUE_INTEGER, step, "sizeof takes one of the suite's types; give the size of others in digits");
    return value_integer(type_bytes(a.type));
}

static Value unary(const ExprStep *step, Value a)
{
    const bool root = step->op == OP_SQRT || step->op == OP_LOG2;
    const ValueKind number = root || a.kind == VALUE_DOUBLE ? VALUE_DOUBLE : VALUE_INTEGER;
    const ValueKind kind = step->op == OP_NOT ? VALUE_BOOL : number;
    if (a.state != VALUE_KNOWN)
        return unknown(kind, a, a);
    if (!value_is_number(a))
        return fault(kind, step, needs_number);
    switch (step->op) {
    case OP_NOT:
        return value_bool(value_real(a) == 0);
    case OP_SQRT:
        return finite_or_fault(step, sqrt(value_real(a)), a.single);
    case OP_LOG2:
        return finite_or_fault(step, log2(value_real(a)), a.single);
    case OP_COMPLEMENT:
        return kind == VALUE_DOUBLE ? fault(kind, step, needs_integer) : value_integer(~a.integer);
    case OP_NEGATE:
        if (kind == VALUE_DOUBLE)
            return finite_or_fault(step, -a.real, a.single);
        return a.integer == INT64_MIN ? fault(kind, step, overflow) : value_integer(-a.integer);
    default:
        a.kind = kind;
        return a;
    }
}

static Value divide(const ExprStep *step, int64_t a, int64_t b)
{
    if (b == 0)
        return fault(VALUE_INTEGER, step, by_zero);
    if (a == INT64_MIN && b == -1)
        return fault(VALUE_INTEGER, step, overflow);
    if (step->op == OP_REMAINDER)
        return value_integer(a % b);
    return value_integer(a / b + (step->op == OP_CEIL_DIV && a % b != 0 && (a < 0) == (b < 0)));
}

static Value shift(const ExprStep *step, int64_t a, int64_t b)
{
    if (b < 0 || b > 63)
        return fault(VALUE_INTEGER, step, "a shift must be by 0 to 63 bits");
    if (step->op == OP_SHIFT_RIGHT)
        return value_integer(a >> b);
    int64_t result = 0;
    return __builtin_mul_overflow(a, UINT64_C(1) << b, &result) ? fault(VALUE_INTEGER, step, overflow)
                                                                : value_integer(result);
}

static Value on_integers(const ExprStep *step, int64_t a, int64_t b)
{
    int64_t result = 0;
    bool overflowed = false;
    switch (step->op) {
    case OP_ADD:
        overflowed = __builtin_add_overflow(a, b, &result);
        break;
    case OP_SUBTRACT:
        overflowed = __builtin_sub_overflow(a, b, &result);
        break;
    case OP_MULTIPLY:
        overflowed = __builtin_mul_overflow(a, b, &result);
        break;
    case OP_MIN:
        return value_integer(MIN(a, b));
    case OP_MAX:
        return value_integer(MAX(a, b));
    case OP_BIT_AND:
        return value_integer(a & b);
    case OP_BIT_XOR:
        return value_integer(a ^ b);
    case OP_BIT_OR:
        return value_integer(a | b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(step, a, b);
    default:
        return divide(step, a, b);
    }
    return overflowed ? fault(VALUE_INTEGER, step, overflow) : value_integer(result);
}

static Value whole_or_fault(const ExprStep *step, double real)
{
    int64_t integer = 0;
    return value_whole(value_double(real), &integer) ? value_integer(integer) : fault(VALUE_INTEGER, step, overflow);
}

// As in C, the result is a float unless an operand is a double.
static bool stays_single(Value a, Value b)
{
    return (a.single || a.kind != VALUE_DOUBLE) && (b.single || b.kind != VALUE_DOUBLE);
}

static Value on_doubles(const ExprStep *step, double a, double b, bool single)
{
    switch (step->op) {
    case OP_ADD:
        return finite_or_fault(step, a + b, single);
    case OP_SUBTRACT:
        return finite_or_fault(step, a - b, single);
    case OP_MULTIPLY:
        return finite_or_fault(step, a * b, single);
    case OP_MIN:
        return finite_or_fault(step, fmin(a, b), single);
    case OP_MAX:
        return finite_or_fault(step, fmax(a, b), single);
    case OP_DIVIDE:
        return b == 0 ? fault(VALUE_DOUBLE, step, by_zero) : finite_or_fault(step, a / b, single);
    case OP_CEIL_DIV:
        return b == 0 ? fault(VALUE_INTEGER, step, by_zero) : whole_or_fault(step, ceil(a / b));
    default:
        return fault(VALUE_INTEGER, step, needs_integer);
    }
}

static Value offset_pointer(const ExprStep *step, Value pointer, Value offset)
{
    int64_t elements = 0;
    if (pointer.state != VALUE_KNOWN || offset.state != VALUE_KNOWN)
        return unknown(VALUE_POINTER, pointer, offset);
    if (pointer.buffer == NO_BUFFER || !value_is_number(offset) || !value_whole(offset, &elements))
        return fault(VALUE_POINTER, step, "an offset is a whole number of elements, added to a buffer");
    Value moved = on_integers(step, pointer.integer, elements);
    moved.kind = VALUE_POINTER;
    moved.buffer = pointer.buffer;
    return moved;
}

static Value arithmetic(const ExprStep *step, Value a, Value b)
{
    if (a.kind == VALUE_POINTER && (step->op == OP_ADD || step->op == OP_SUBTRACT))
        return offset_pointer(step, a, b);
    const bool real = a.kind == VALUE_DOUBLE || b.kind == VALUE_DOUBLE;
    const ValueKind kind = real && step->op != OP_CEIL_DIV ? VALUE_DOUBLE : VALUE_INTEGER;
    if (a.state != VALUE_KNOWN || b.state != VALUE_KNOWN)
        return unknown(kind, a, b);
    if (!value_is_number(a) || !value_is_number(b))
        return fault(kind, step, needs_number);
    return real ? on_doubles(step, value_real(a), value_real(b), stays_single(a, b))
                : on_integers(step, a.integer, b.integer);
}

static bool is_word(Value value)
{
    return value.kind == VALUE_TYPE || value.kind == VALUE_WORD;
}

static bool same_word(Value a, Value b)
{
    if (a.kind != b.kind)
        return false;
    if (a.kind == VALUE_TYPE)
        return a.type->scalar == b.type->scalar && a.type->lanes == b.type->lanes;
    return g_str_equal(a.word, b.word);
}

static Value compare(const ExprStep *step, Value a, Value b)
{
    if (a.state != VALUE_KNOWN || b.state != VALUE_KNOWN)
        return unknown(VALUE_BOOL, a, b);
    if (step->op >= OP_EQUAL && is_word(a) && is_word(b))
        return value_bool(same_word(a, b) == (step->op == OP_EQUAL));
    if (!value_is_number(a) || !value_is_number(b))
        return fault(VALUE_BOOL, step, needs_number);
    const bool real = a.kind == VALUE_DOUBLE || b.kind == VALUE_DOUBLE;
    const bool less = real ? value_real(a) < value_real(b) : a.integer < b.integer;
    const bool greater = real ? value_real(a) > value_real(b) : a.integer > b.integer;
    const bool results[] = {less, !greater, greater, !less, less == greater, less != greater};
    return value_bool(results[step->op - OP_LESS]);
}

static Value truth(const ExprStep *step, Value a)
{
    if (a.state != VALUE_KNOWN)
        return unknown(VALUE_BOOL, a, a);
    return value_is_number(a) ? value_bool(value_real(a) != 0) : fault(VALUE_BOOL, step, needs_number);
}

static Value logic(const ExprStep *step, Value a, Value b)
{
    const Value left = truth(step, a);
    return left.state != VALUE_KNOWN || left.integer == (step->op == OP_OR) ? left : truth(step, b);
}

static Value choose(const ExprStep *step, Value condition, Value a, Value b)
{
    const bool numbers = value_is_number(a) && value_is_number(b);
    const bool real = a.kind == VALUE_DOUBLE || b.kind == VALUE_DOUBLE;
    const ValueKind common = real ? VALUE_DOUBLE : MIN(a.kind, b.kind);
    const Value test = truth(step, condition);
    if (test.state != VALUE_KNOWN)
        return unknown(numbers ? common : a.kind, test, test);
    Value chosen = test.integer ? a : b;
    if (numbers && real && chosen.state == VALUE_KNOWN)
        return finite_or_fault(step, value_real(chosen), stays_single(a, b));
    chosen.kind = numbers ? common : chosen.kind;
    return chosen;
}

static Value cast(const ExprStep *step, Value type, Value a)
{
    if (type.state == VALUE_FAULT)
        return unknown(VALUE_INTEGER, type, type);
    if (type.state != VALUE_KNOWN || type.kind != VALUE_TYPE || type.type->lanes > 1)
        return fault(VALUE_INTEGER, step, "only a function or a scalar type can come before a value");
    const Scalar scalar = type.type->scalar;
    if (scalar == SCALAR_BOOL)
        return truth(step, a);
    const ValueKind kind = scalar_is_float(scalar) ? VALUE_DOUBLE : VALUE_INTEGER;
    if (a.state != VALUE_KNOWN)
        return unknown(kind, a, a);
    if (!value_is_number(a))
        return fault(kind, step, needs_number);
    if (kind == VALUE_DOUBLE)
        return finite_or_fault(step, scalar == SCALAR_FLOAT ? (double)(float)value_real(a) : value_real(a),
                               scalar != SCALAR_DOUBLE);
    const Value whole = a.kind == VALUE_DOUBLE ? whole_or_fault(step, trunc(a.real)) : value_integer(a.integer);
    if (whole.state == VALUE_KNOWN && !scalar_holds(scalar, whole.integer))
        return fault(kind, step, "the value does not fit the type that it is cast to");
    return whole;
}

static Value apply(const ExprStep *step, const Value *operands)
{
    if (step->op == OP_SIZEOF)
        return size_of(step, operands[0]);
    if (step->op < OP_ADD)
        return unary(step, operands[0]);
    if (step->op < OP_LESS)
        return arithmetic(step, operands[0], operands[1]);
    if (step->op < OP_AND)
        return compare(step, operands[0], operands[1]);
    if (step->op < OP_CAST)
        return logic(step, operands[0], operands[1]);
    if (step->op == OP_CAST)
        return cast(step, operands[0], operands[1]);
    return choose(step, operands[0], operands[1], operands[2]);
}

static Value look_up(const ExprStep *step, GHashTable *indices, const Value *values)
{
    const guint index = indices ? GPOINTER_TO_UINT(g_hash_table_lookup(indices, step->name)) : 0;
    return index ? values[index - 1] : fault(VALUE_INTEGER, step, "only constants can stand here, not names");
}

Value expr_evaluate(const Expr *expr, GHashTable *indices, const Value *values)
{
    Value *stack = g_newa(Value, expr->height);
    memset(stack, 0, expr->height * sizeof *stack);
    guint waiting = 0;
    for (guint i = 0; i < expr->steps->len; i++) {
        const ExprStep *step = &g_array_index(expr->steps, ExprStep, i);
        waiting -= op_operands(step->op);
        if (step->op == OP_CONSTANT)
            stack[waiting] = step->constant;
        else if (step->op == OP_NAME)
            stack[waiting] = look_up(step, indices, values);
        else
            stack[waiting] = apply(step, &stack[waiting]);
        waiting++;
    }
    return stack[0];
}
