// From values to the bits of a kernel's parameters.
#include "bench/suite/evaluation.h"
#include "results/format.h"

#include <string.h>

typedef enum { TAKES_SCALAR, TAKES_POINTER, TAKES_STRUCT, TAKES_UNKNOWN } Takes;

// `code` is one item of Kernel.parameters.
static Takes parameter_takes(const char *code, Scalar *scalar)
{
    static const char *const codes[SCALAR_COUNT] = {
        [SCALAR_BOOL] = "b1",  [SCALAR_U8] = "u1",   [SCALAR_U16] = "u2",   [SCALAR_U32] = "u4",
        [SCALAR_U64] = "u8",   [SCALAR_I8] = "i1",   [SCALAR_I16] = "i2",   [SCALAR_I32] = "i4",
        [SCALAR_I64] = "i8",   [SCALAR_HALF] = "f2", [SCALAR_FLOAT] = "f4", [SCALAR_BFLOAT16] = "g2",
        [SCALAR_DOUBLE] = "f8"};
    for (*scalar = 0; *scalar < SCALAR_COUNT; (*scalar)++)
        if (g_str_equal(code, codes[*scalar]))
            return TAKES_SCALAR;
    return *code == 'p' ? TAKES_POINTER : *code == 's' ? TAKES_STRUCT : TAKES_UNKNOWN;
}

Argument bind_untyped(Value value, const GArray *buffers)
{
    if (value.state != VALUE_KNOWN || (value.kind == VALUE_POINTER && value.buffer == NO_BUFFER))
        return (Argument){.kind = ARGUMENT_BITS};
    if (value.kind == VALUE_POINTER) {
        const JobBuffer *buffer = &g_array_index(buffers, JobBuffer, value.buffer);
        const uint64_t element_bytes = scalar_bytes(buffer->scalar) * (uint64_t)buffer->lanes;
        return (Argument){ARGUMENT_BUFFER, (uint64_t)value.integer * element_bytes, (guint)value.buffer, NULL};
    }
    Argument argument = {.kind = ARGUMENT_INTEGER, .bits = (uint64_t)value.integer};
    if (value.kind == VALUE_DOUBLE) {
        argument.kind = ARGUMENT_DOUBLE;
        memcpy(&argument.bits, &value.real, sizeof argument.bits);
    }
    return argument;
}

// Each of these returns NULL, or why the argument does not suit its parameter.

static const char *bind_scalar(Value value, Scalar scalar, Argument *argument)
{
    int64_t whole = 0;
    if (value.kind == VALUE_POINTER)
        return "is a pointer, and the kernel takes a number there";
    if (value.state != VALUE_KNOWN)
        return NULL;
    if (scalar_is_float(scalar))
        return scalar_round(scalar, value_real(value), &argument->bits) ? NULL : "does not fit its parameter";
    if (!value_whole(value, &whole))
        return "is no whole number of 64 bits, and the kernel takes an integer there";
    if (!scalar_holds(scalar, whole))
        return whole < 0 && scalar_is_unsigned(scalar) ? "is negative, and its parameter is unsigned"
                                                       : "does not fit its parameter";
    argument->bits = (uint64_t)whole & UINT64_MAX >> (64 - 8 * scalar_bytes(scalar));
    return NULL;
}

static const char *bind_one(Env *env, const ArgumentSyntax *syntax, const char *code, const GArray *buffers,
                            Argument *argument)
{
    Scalar scalar = SCALAR_COUNT;
    const Takes takes = parameter_takes(code, &scalar);
    if (takes == TAKES_UNKNOWN)
        return "has a type that a launch cannot pass; use a 'call'";
    if (syntax->shape && takes != TAKES_STRUCT)
        return "is in braces, and the kernel takes no struct there";
    if (takes == TAKES_STRUCT) {
        if (!syntax->shape)
            return "must be a struct: write its fields in braces";
        *argument = (Argument){.kind = ARGUMENT_STRUCT, .fields = g_array_new(FALSE, TRUE, sizeof(Argument))};
        for (guint i = 0; i < syntax->values->len; i++) {
            const Argument field = bind_untyped(env_evaluate(env, term_at(syntax->values, i)), buffers);
            g_array_append_val(argument->fields, field);
        }
        return NULL;
    }
    const Value value = env_evaluate(env, term_at(syntax->values, 0));
    if (takes == TAKES_SCALAR)
        return bind_scalar(value, scalar, argument);
    if (value.kind != VALUE_POINTER)
        return "is a number, and the kernel takes a pointer there: pass a buffer or nullptr";
    *argument = bind_untyped(value, buffers);
    return NULL;
}

void bind_arguments(Env *env, const Line *line, const Kernel *kernel, const GArray *buffers, GArray *arguments)
{
    const GArray *written = line->launch->arguments;
    const char *signature = kernel->signature ? kernel->signature : line->launch->kernel;
    g_auto(GStrv) codes = g_strsplit(kernel->parameters ? kernel->parameters : "", " ", -1);
    const guint count = g_strv_length(codes);
    if (count != written->len) {
        env_fail(env, line->value.start, "the launch has %u argument%s, and the kernel takes %u%s: %s", written->len,
                 plural(written->len), count, written->len < count ? ", counting any that has a default" : "",
                 signature);
        return;
    }
    g_array_set_size(arguments, count);
    for (guint i = 0; i < count; i++) {
        const ArgumentSyntax *syntax = &g_array_index(written, ArgumentSyntax, i);
        const char *problem = bind_one(env, syntax, codes[i], buffers, &g_array_index(arguments, Argument, i));
        if (!problem)
            continue;
        g_autoptr(GString) text = g_string_new(syntax->shape ? "{...}" : "");
        if (!syntax->shape)
            render_value(text, env, term_at(syntax->values, 0), env_evaluate(env, term_at(syntax->values, 0)));
        env_fail(env, syntax->at, "argument %u, '%s', %s: %s", i + 1, text->str, problem, signature);
    }
}
