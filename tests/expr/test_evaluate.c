#include "bench/expr/expr.h"
#include "tests/support/support.h"

#include <math.h>

// The value as C++, "pending", or the words of the fault or the syntax error.
static char *evaluate(const char *text)
{
    const Value values[] = {
        value_integer(1000), value_word("half"), {.kind = VALUE_INTEGER, .state = VALUE_PENDING}, value_word("Add")};
    const char *const names[] = {"n", "T", "device.sm_count", "op"};
    g_autoptr(Pool) pool = pool_new();
    GHashTable *indices = pool_table(pool);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_hash_table_insert(indices, (char *)names[i], GUINT_TO_POINTER(i + 1));
    const Document *document = document_new(pool, "test", text, strlen(text));
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(document);
    const Expr *expr = expr_parse(&(Reader){pool, diagnostics}, span_of(document->text));
    const char *at = NULL;
    if (!expr)
        return g_strdup(diagnostics_first(diagnostics, &at));
    const Value value = expr_evaluate(expr, indices, values);
    if (value.state != VALUE_KNOWN)
        return g_strdup(value.state == VALUE_FAULT ? value.fault.message : "pending");
    GString *out = g_string_new(NULL);
    value_append_cpp(out, value);
    return g_string_free(out, FALSE);
}

typedef struct {
    const char *text, *result;
} Example;

static const Example results[] = {
    {"1 + 2 * 3 - 4", "3"},
    {"-7 / 2", "-3"},
    {"-7 % 3", "-1"},
    {"7 / 2.0", "3.5"},
    {"1 << 2 + 1", "8"},
    {"6 & 3 | 8", "10"},
    {"n ^ n", "0"},
    {"~0", "-1"},
    {"1 < 2 == 1", "true"},
    {"!n || n >= 1000 && n != 5", "true"},
    {"n > 5 ? 1 : 2.5", "1.0"},
    {"0 ? 1 : 0 ? 2 : 3", "3"},
    {"64Ki + 1Mi + 4Gi", "4296081408"},
    {"1.5Ki", "1536"},
    {"0x1F + 10u + 1'000LL", "1041"},
    {"0.5f * 3", "1.5f"},
    {"0.5f * 3.0", "1.5"},
    {"1e6", "1000000.0"},
    {"0.1 + 0.2", "0.30000000000000004"},
    {"ceil_div(n, 256)", "4"},
    {"ceil_div(-7, 2)", "-3"},
    {"ceil_div(9223372036854775807, 2)", "4611686018427387904"},
    {"ceil_div(1e3, 256)", "4"},
    {"min(n, 3) + max(1, 2.5)", "5.5"},
    {"sqrt(16) + log2(1024)", "14.0"},
    {"sizeof(T) + sizeof(float3) + sizeof(unsigned long long)", "22"},
    {"(float)n / 16", "62.5f"},
    {"double(1) / 4", "0.25"},
    {"(int)-2.7", "-2"},
    {"(T)2", "2.0f"},
    {"(n) - 1", "999"},
    {"T == half && T != float && op == op", "true"},
    {"n > 1 ? bfloat16 : float", "__nv_bfloat16"},
    {"0 && 1 / 0", "false"},
    {"1 ? 2 : 1 / 0", "2"},
    {"4 * device.sm_count", "pending"},
    {"0 && device.sm_count", "false"},
    {"device.sm_count > 1 && 1 / 0", "pending"},
};

START_TEST(expressions_mean_what_they_do_in_c)
{
    g_autofree char *result = evaluate(results[_i].text);
    ck_assert_str_eq(result, results[_i].result);
}
END_TEST

static const Example refusals[] = {
    {"1M", "write 1Mi for a power of 1024, or 1e6"},
    {"64k", "write 64Ki"},
    {"4MiB", "write 4Mi"},
    {"1_000", "is not a number"},
    {"2^20", "write (1 << 20)"},
    {"n^2", "not a power"},
    {"010", "octal in C; write 10"},
    {"9223372036854775808", "does not fit in 64 bits"},
    {"9000000000Gi", "does not fit in 64 bits"},
    {"1e999", "does not fit"},
    {"4Gi * 4Gi", "does not fit in 64 bits"},
    {"1 << 63", "does not fit in 64 bits"},
    {"(-9223372036854775807 - 1) / -1", "does not fit in 64 bits"},
    {"1 << 64", "0 to 63"},
    {"n / 0", "division by zero"},
    {"n % 0", "division by zero"},
    {"1.0 / 0", "division by zero"},
    {"sqrt(-1)", "not a finite number"},
    {"2.5 % 2", "takes integers"},
    {"T + 1", "takes numbers"},
    {"int(4Gi)", "does not fit the type"},
    {"ceildiv(n, 2)", "did you mean 'ceil_div'?"},
    {"min(1)", "takes 2 arguments"},
    {"n = 1", "expected '=='"},
    {"n // 2", "a comment starts with '#'"},
    {"n \xC3\x97 2", "U+00D7"},
    {"(1", "expected ')'"},
    {"1 +", "expected a value"},
};

START_TEST(mistakes_are_refused_with_their_cause)
{
    g_autofree char *result = evaluate(refusals[_i].text);
    assert_contains(result, refusals[_i].result);
}
END_TEST

static char *evaluate_repeated(const char *before, const char *after, int count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2 * count + 1; i++)
        g_string_append(text, i < count ? before : i == count ? "1" : after);
    return evaluate(text->str);
}

START_TEST(nesting_is_limited_and_length_is_not)
{
    g_autofree char *deepest = evaluate_repeated("(", ")", 64);
    g_autofree char *too_deep = evaluate_repeated("(", ")", 65);
    g_autofree char *signs = evaluate_repeated("- ", "", 100000);
    g_autofree char *sum = evaluate_repeated("1 + ", "", 50000);
    ck_assert_str_eq(deepest, "1");
    assert_contains(too_deep, "limit of 64");
    assert_contains(signs, "limit of 64");
    ck_assert_str_eq(sum, "50001");
}
END_TEST

START_TEST(a_double_reads_back_from_its_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        const double real = ldexp(g_rand_double(random), g_rand_int_range(random, -70, 70));
        g_autofree char *text = value_text(value_double(real));
        g_autofree char *again = evaluate(text);
        ck_assert(g_ascii_strtod(text, NULL) == real);
        ck_assert_str_eq(again, text);
    }
}
END_TEST

static const struct {
    Scalar scalar;
    double value;
    uint64_t bits; // 0 if it does not fit.
} roundings[] = {
    {SCALAR_HALF, 1, 0x3C00},
    {SCALAR_HALF, -2, 0xC000},
    {SCALAR_HALF, 0.1, 0x2E66},
    {SCALAR_HALF, 65519, 0x7BFF},
    {SCALAR_HALF, 65520, 0},
    {SCALAR_HALF, 0x1p-24, 0x0001},
    {SCALAR_HALF, 0x1p-25, 0},
    {SCALAR_HALF, 1 + 0x1p-11, 0x3C00},           // A tie goes to even,
    {SCALAR_HALF, 1 + 0x1p-11 + 0x1p-40, 0x3C01}, // and what only a float would take for a tie does not.
    {SCALAR_BFLOAT16, 1, 0x3F80},
    {SCALAR_BFLOAT16, 3.14159, 0x4049},
    {SCALAR_DOUBLE, -1.5, 0xBFF8000000000000},
    {SCALAR_FLOAT, 1e39, 0},
};

START_TEST(floats_are_rounded_once_to_nearest_even)
{
    uint64_t bits = 0;
    const bool fits = scalar_round(roundings[_i].scalar, roundings[_i].value, &bits);
    ck_assert_uint_eq(fits ? bits : 0, roundings[_i].bits);
}
END_TEST

START_TEST(rounding_to_float_agrees_with_the_processor)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 5000; i++) {
        const double real = ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -152, 128));
        const float single = (float)real;
        uint32_t expected = 0;
        memcpy(&expected, &single, sizeof expected);
        uint64_t bits = 0;
        const bool fits = scalar_round(SCALAR_FLOAT, real, &bits);
        ck_assert(fits == (single != 0) && bits == expected);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, expressions_mean_what_they_do_in_c, 0, G_N_ELEMENTS(results));
    tcase_add_loop_test(tests, mistakes_are_refused_with_their_cause, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, nesting_is_limited_and_length_is_not);
    tcase_add_test(tests, a_double_reads_back_from_its_text);
    tcase_add_loop_test(tests, floats_are_rounded_once_to_nearest_even, 0, G_N_ELEMENTS(roundings));
    tcase_add_test(tests, rounding_to_float_agrees_with_the_processor);
}
