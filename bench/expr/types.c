#include "bench/expr/types.h"

#include <math.h>
#include <string.h>

// clang-format off
#define PLAIN(name, scalar) {name, name, scalar, 1}
#define VECTOR(name, scalar, lanes) {#name #lanes, #name #lanes, scalar, lanes}
#define VECTORS(name, scalar) \
    VECTOR(name, scalar, 1), VECTOR(name, scalar, 2), VECTOR(name, scalar, 3), VECTOR(name, scalar, 4)
// clang-format on

// Results files hold the names that type_of() picks, which are the first of their kind here.
static const Type types[] = {
    PLAIN("float", SCALAR_FLOAT),
    PLAIN("double", SCALAR_DOUBLE),
    {"half", "__half", SCALAR_HALF, 1},
    {"half2", "__half2", SCALAR_HALF, 2},
    {"bfloat16", "__nv_bfloat16", SCALAR_BFLOAT16, 1},
    {"bfloat162", "__nv_bfloat162", SCALAR_BFLOAT16, 2},
    PLAIN("bool", SCALAR_BOOL),
    PLAIN("int", SCALAR_I32),
    PLAIN("unsigned", SCALAR_U32),
    PLAIN("int8_t", SCALAR_I8),
    PLAIN("uint8_t", SCALAR_U8),
    PLAIN("int16_t", SCALAR_I16),
    PLAIN("uint16_t", SCALAR_U16),
    PLAIN("int32_t", SCALAR_I32),
    PLAIN("uint32_t", SCALAR_U32),
    PLAIN("int64_t", SCALAR_I64),
    PLAIN("uint64_t", SCALAR_U64),
    PLAIN("size_t", SCALAR_U64),
    PLAIN("char", CHAR_MIN < 0 ? SCALAR_I8 : SCALAR_U8),
    PLAIN("signed char", SCALAR_I8),
    PLAIN("unsigned char", SCALAR_U8),
    PLAIN("short", SCALAR_I16),
    PLAIN("unsigned short", SCALAR_U16),
    PLAIN("long", SCALAR_I64),
    PLAIN("unsigned long", SCALAR_U64),
    PLAIN("long long", SCALAR_I64),
    PLAIN("unsigned long long", SCALAR_U64),
    VECTORS(float, SCALAR_FLOAT),
    VECTORS(double, SCALAR_DOUBLE),
    VECTORS(char, SCALAR_I8),
    VECTORS(uchar, SCALAR_U8),
    VECTORS(short, SCALAR_I16),
    VECTORS(ushort, SCALAR_U16),
    VECTORS(int, SCALAR_I32),
    VECTORS(uint, SCALAR_U32),
    VECTORS(long, SCALAR_I64),
    VECTORS(ulong, SCALAR_U64),
    VECTORS(longlong, SCALAR_I64),
    VECTORS(ulonglong, SCALAR_U64),
};

static const struct {
    const char *spelling, *name;
} aliases[] = {
    {"nv_bfloat16", "bfloat16"},
    {"nv_bfloat162", "bfloat162"},
    {"uint", "unsigned"},
    {"unsigned int", "unsigned"},
    {"signed", "int"},
    {"signed int", "int"},
    {"short int", "short"},
    {"signed short", "short"},
    {"unsigned short int", "unsigned short"},
    {"long int", "long"},
    {"signed long", "long"},
    {"unsigned long int", "unsigned long"},
    {"long long int", "long long"},
    {"signed long long", "long long"},
    {"unsigned long long int", "unsigned long long"},
};

enum { MOST_TYPE_WORDS = 4 };

const Type *type_find(const char *spelling)
{
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_equal(spelling, aliases[i].spelling))
            spelling = aliases[i].name;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(spelling, types[i].name) || g_str_equal(spelling, types[i].cpp))
            return &types[i];
    return NULL;
}

const Type *type_read(Span *rest)
{
    g_autoptr(GString) spelling = g_string_new(NULL);
    const Type *longest = NULL;
    for (int words = 0; words < MOST_TYPE_WORDS; words++) {
        const Token token = token_peek(*rest);
        if (token.kind != TOKEN_NAME)
            break;
        g_string_append_len(spelling, token.span.start, token.span.end - token.span.start);
        const Type *type = type_find(spelling->str);
        if (!type)
            break;
        longest = type;
        token_next(rest);
        g_string_append_c(spelling, ' ');
    }
    return longest;
}

const Type *type_of(Scalar scalar, int64_t lanes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].scalar == scalar && types[i].lanes == lanes)
            return &types[i];
    g_assert_not_reached();
}

int64_t type_bytes(const Type *type)
{
    return (int64_t)scalar_bytes(type->scalar) * type->lanes;
}

void type_names(GPtrArray *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        g_ptr_array_add(names, (char *)types[i].name);
}

bool scalar_holds(Scalar scalar, int64_t value)
{
    const size_t bits = scalar == SCALAR_BOOL ? 1 : 8 * scalar_bytes(scalar);
    if (scalar_is_unsigned(scalar))
        return value >= 0 && (bits == 64 || value < INT64_C(1) << bits);
    return bits == 64 || (value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << (bits - 1));
}

bool scalar_round(Scalar scalar, double value, uint64_t *bits)
{
    g_assert(scalar_is_float(scalar));
    const uint64_t magnitude = scalar_nearest(scalar, fabs(value));
    *bits = scalar_nearest(scalar, value);
    return magnitude < scalar_infinity(scalar) && (magnitude != 0 || value == 0);
}
