#include "bench/expr/value.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

Value value_integer(int64_t integer)
{
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

Value value_bool(bool truth)
{
    return (Value){.kind = VALUE_BOOL, .integer = truth};
}

Value value_double(double real)
{
    return (Value){.kind = VALUE_DOUBLE, .real = real};
}

Value value_word(const char *text)
{
    static const char *const switches[] = {"off", "on", "false", "true", "no", "yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        if (g_ascii_strcasecmp(text, switches[i]) == 0)
            return value_bool(i % 2 == 1);
    const Type *type = type_find(text);
    return type ? (Value){.kind = VALUE_TYPE, .type = type} : (Value){.kind = VALUE_WORD, .word = text};
}

bool value_is_number(Value value)
{
    return value.kind <= VALUE_DOUBLE;
}

double value_real(Value value)
{
    return value.kind == VALUE_DOUBLE ? value.real : (double)value.integer;
}

bool value_whole(Value value, int64_t *integer)
{
    if (value.kind != VALUE_DOUBLE) {
        *integer = value.integer;
        return true;
    }
    if (value.real != trunc(value.real) || value.real < -0x1p63 || value.real >= 0x1p63)
        return false;
    *integer = (int64_t)value.real;
    return true;
}

static void append_integer(GString *out, int64_t integer)
{
    char digits[24];
    g_string_append_len(out, digits, g_snprintf(digits, sizeof digits, "%" PRId64, integer));
}

// Short digits that read back as the same double, and never as an integer.
static void append_double(GString *out, double real)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    if (real != 0 && fabs(real) < 1e15 && real == trunc(real)) {
        append_integer(out, (int64_t)real);
        g_string_append(out, ".0");
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], real), NULL) == real)
            break;
    g_string_append(g_string_append(out, digits), strpbrk(digits, ".e") ? "" : ".0");
}

void value_append_text(GString *out, Value value)
{
    switch (value.kind) {
    case VALUE_BOOL:
        g_string_append(out, value.integer ? "on" : "off");
        break;
    case VALUE_DOUBLE:
        append_double(out, value.real);
        break;
    case VALUE_TYPE:
        g_string_append(out, value.type->name);
        break;
    case VALUE_WORD:
        g_string_append(out, value.word);
        break;
    default:
        append_integer(out, value.integer);
    }
}

void value_append_cpp(GString *out, Value value)
{
    if (value.kind == VALUE_BOOL)
        g_string_append(out, value.integer ? "true" : "false");
    else if (value.kind == VALUE_TYPE)
        g_string_append(out, value.type->cpp);
    else if (value.kind == VALUE_POINTER)
        g_string_append(out, "nullptr");
    else
        value_append_text(out, value);
    if (value.kind == VALUE_DOUBLE && value.single)
        g_string_append_c(out, 'f');
}

char *value_text(Value value)
{
    GString *text = g_string_new(NULL);
    value_append_text(text, value);
    return g_string_free(text, FALSE);
}

static const struct {
    const char *suffix;
    const char *thousands; // The same letter's power of ten.
    int shift;
} multiples[] = {{"Ki", "e3", 10}, {"Mi", "e6", 20}, {"Gi", "e9", 30}};

static bool refuse_suffix(const Reader *reader, Span token, const char *digits, const char *suffix)
{
    const int length = (int)(suffix - digits);
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++)
        if (g_ascii_toupper(*suffix) == *multiples[i].suffix)
            return complain(reader->diagnostics, token.start,
                            "'%.*s' is not a number; write %.*s%s for a power of 1024, or %.*s%s for one of 1000",
                            SPAN_FORMAT(token), length, digits, multiples[i].suffix, length, digits,
                            multiples[i].thousands);
    return complain(reader->diagnostics, token.start, "'%.*s' is not a number; write one as 4096, 4Ki, 0x1000 or 0.5",
                    SPAN_FORMAT(token));
}

static bool scale(Value *value, int shift)
{
    if (value->kind == VALUE_INTEGER)
        return !__builtin_mul_overflow(value->integer, INT64_C(1) << shift, &value->integer);
    int64_t whole = 0;
    value->real = ldexp(value->real, shift);
    if (value_whole(*value, &whole))
        *value = value_integer(whole);
    return value->kind == VALUE_INTEGER || isfinite(value->real);
}

bool value_read_number(const Reader *reader, Span token, Value *value)
{
    g_autoptr(GString) text = g_string_new_len(token.start, token.end - token.start);
    g_string_replace(text, "'", "", 0);
    const char *digits = text->str;
    const bool hex = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    char *suffix = NULL;
    char *real_end = NULL;
    errno = 0;
    *value = value_integer(g_ascii_strtoll(digits, &suffix, hex ? 16 : 10));
    bool fits = errno == 0;
    const double real = g_ascii_strtod(digits, &real_end);
    if (real_end > suffix) {
        *value = value_double(real);
        fits = isfinite(real);
        suffix = real_end;
    } else if (digits[0] == '0' && g_ascii_isdigit(digits[1])) {
        return complain(reader->diagnostics, token.start,
                        "'%.*s' would be octal in C; write %" PRId64 ", and no commas within a number",
                        SPAN_FORMAT(token), value->integer);
    }

    value->single = value->kind == VALUE_DOUBLE && g_ascii_strcasecmp(suffix, "f") == 0;
    bool known = !*suffix || value->single || (value->kind == VALUE_INTEGER && !suffix[strspn(suffix, "uUlL")]);
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        if (g_str_equal(suffix, multiples[i].suffix)) {
            known = true;
            fits = fits && scale(value, multiples[i].shift);
        }
    }
    if (!known)
        return refuse_suffix(reader, token, digits, suffix);
    return fits || complain(reader->diagnostics, token.start, "'%.*s' does not fit in 64 bits", SPAN_FORMAT(token));
}
