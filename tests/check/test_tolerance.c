// The default tolerance passes right kernels and fails their ordinary bugs, whatever the seed.
#include "tests/check/trial.h"

// FAST has the errors of fast math, and NARROW rounds each step to the output's type. The others are bugs.
enum { RIGHT, FAST, NARROW, BUG, SUBTLE_BUG };

// One operation's result, as the kernel `how` rounds it.
static double op(const Trial *trial, int how, double value)
{
    const Scalar scalar = trial->setting.scalar;
    return how == TRUTH ? value : rounded(how == NARROW ? scalar : MAX(scalar, SCALAR_FLOAT), value);
}

// An error of up to `size` either way that follows from a value, as a hardware approximation's does.
static double wobble(double value, double size)
{
    return size * (2 * uniform_of_bits(random_bits(1, bits_of_real(SCALAR_FLOAT, value))) - 1);
}

#define OP(value) op(trial, how, value)
#define ELEMENTWISE(name, ...)                                                                                         \
    static void name(const Trial *trial, Array y, G_GNUC_UNUSED int how)                                               \
    {                                                                                                                  \
        for (uint64_t i = 0; i < y.count; i++) {                                                                       \
            const double x = x_at(trial, i);                                                                           \
            array_set_real(y, i, __VA_ARGS__);                                                                         \
        }                                                                                                              \
    }

static double gelu_of(const Trial *trial, int how, double x)
{
    const double inner = OP(OP(0.7978845608) * OP(x + OP(OP(0.044715) * OP(OP(x * x) * x))));
    const double curve = OP(tanh(inner) + (how == FAST && fabs(inner) < 7 ? wobble(inner, 8e-6) : 0));
    return how == BUG && x < -2 ? 0 : OP(0.5 * x) * OP(1 + curve);
}

ELEMENTWISE(gelu, gelu_of(trial, how, x))
ELEMENTWISE(masked, i % 64 >= 8 ? -6e4 : how == BUG ? 0 : x * (how == SUBTLE_BUG ? 0.127 : 0.125))
ELEMENTWISE(exponential, how == BUG && x < -40 ? 0 : exp(how == FAST ? OP(x * OP(M_LOG2E)) * M_LN2 : x))
ELEMENTWISE(softplus, how == BUG ? fmax(x, 0) : log(OP(1 + OP(exp(x)))))
ELEMENTWISE(sine, sin(how == FAST ? OP(x * OP(0.5 / M_PI)) * 2 * M_PI : how == BUG ? x * 1.0005 : x))
ELEMENTWISE(table, (how == BUG ? 1.001 : 1) * sin(OP((double)i * OP(1e-3))) + 0 * x)
ELEMENTWISE(wrapped, OP(x *OP(1.1)) + (how == FAST ? 2e-5 : 0) > (how == BUG ? 0.502 : 0.5) ? x - 1 : x)
ELEMENTWISE(descend, y_at(trial, i) - OP((how == BUG ? 0 : how == SUBTLE_BUG ? -x : x) * OP(1e-3)))
ELEMENTWISE(last_left_out, y_at(trial, i) - (how == BUG && i + 1 == y.count ? 0 : x * 1e-4))
ELEMENTWISE(descend_slowly, y_at(trial, i) - OP(x * (how == BUG ? 0 : how == SUBTLE_BUG ? 3e-5 : 2e-5)))

// A small error of one size everywhere, as a wrong term in a smooth field gives.
ELEMENTWISE(field, OP(x *OP(0.9)) + (how == BUG && i % 5 == 0 ? 1e-4 : 0))

// Picking a near neighbour is no rounding error.
static void largest(const Trial *trial, Array y, int how)
{
    double most = -INFINITY, second = most;
    for (uint64_t i = 0; i < trial->x->array.count; i++) {
        const double x = x_at(trial, i);
        second = x < most ? fmax(second, x) : x > most ? most : second;
        most = fmax(most, x);
    }
    array_set_real(y, 0, how == BUG ? second : most);
}

// Its truth is a copy, but it gets there by arithmetic.
ELEMENTWISE(round_trip, OP(OP(x * 0.7) / (how == BUG ? 0.72 : 0.7)))

// All of it is a copy but for one element, which follows no input.
ELEMENTWISE(boundary, i ? x : how == BUG ? 0 : 0.3 + (how == FAST ? 1e-7 : 0))

// Every second float holds an index.
static void indexed(const Trial *trial, Array y, int how)
{
    for (uint64_t i = 0; i < y.count; i++)
        if (i % 2)
            array_set_bits(y, i, 100000 + i + (how == BUG && i == 77));
        else
            array_set_real(y, i, OP(x_at(trial, i) * OP(0.7)));
}

// A constant that was written as a float, in a small change to a large value.
ELEMENTWISE(relaxed, 300 + OP(x * (how == BUG ? (double)0.2F : 0.2)))

static void drift(const Trial *trial, Array y, int how)
{
    for (uint64_t i = 0; i < y.count; i++) {
        double position = y_at(trial, i);
        for (int step = how == BUG; step < 100; step++)
            position = OP(position + OP(x_at(trial, i) * 1e-4));
        array_set_real(y, i, position);
    }
}

static void prefix(const Trial *trial, Array y, int how)
{
    double sum = 0;
    for (uint64_t i = 0; i < y.count; i++) {
        const double before = sum;
        sum = OP(sum + x_at(trial, i));
        array_set_real(y, i, how == BUG || (how == SUBTLE_BUG && i == 1000) ? before - 0.5 : sum);
    }
}

static void total(const Trial *trial, Array y, int how)
{
    double sum = (how == BUG ? 0.5 : 0) + (trial->setting.inout ? y_at(trial, 0) : 0);
    for (uint64_t block = 0; block < trial->x->array.count; block += 256) {
        double part = 0;
        for (uint64_t i = block; i < block + 256; i++)
            part = OP(part + x_at(trial, i));
        sum = OP(sum + part);
    }
    array_set_real(y, 0, sum);
}

static double whole_wave(uint64_t index, uint64_t count)
{
    return sin(2 * M_PI * (double)index / (double)count);
}

enum { ROW = 256 };

static void softmax(const Trial *trial, Array y, int how)
{
    for (uint64_t row = 0; row < y.count; row += ROW) {
        double most = -INFINITY, sum = 0;
        for (uint64_t i = row; i < row + ROW; i++)
            most = fmax(most, x_at(trial, i));
        for (uint64_t i = row; i < row + ROW; i++)
            sum += OP(exp(OP(x_at(trial, i) - most)));
        for (uint64_t i = row; i < row + ROW; i++) {
            const double share = OP(exp(OP(x_at(trial, i) - most))) / OP(sum);
            array_set_real(y, i, how == BUG && share < 1e-8 ? 0 : share);
        }
    }
}

static void rms_norm(const Trial *trial, Array y, int how)
{
    const double bias = how == BUG ? 3 * limits_of(y.scalar).most_bias * limits_of(y.scalar).unit : 0;
    for (uint64_t row = 0; row < y.count; row += ROW) {
        double sum = 0;
        for (uint64_t i = row; i < row + ROW - (how == SUBTLE_BUG ? 8 : 0); i++)
            sum += x_at(trial, i) * x_at(trial, i);
        for (uint64_t i = row; i < row + ROW; i++)
            array_set_real(y, i, OP(x_at(trial, i) * OP((1 + bias) / sqrt(sum / ROW))) * w_at(trial, i));
    }
}

static void blur(const Trial *trial, Array y, int how)
{
    for (uint64_t i = 0; i < y.count; i++) {
        double sum = 0;
        for (uint64_t j = 0; j < 9; j++)
            sum = OP(sum + x_at(trial, (i + j) % y.count) + (how == BUG && i == 77 && j == 8));
        array_set_real(y, i, sum * OP(1.0 / 9));
    }
}

// A square matrix from two of `depth` columns. SUBTLE_BUG adds up in the output's type.
static void product(const Trial *trial, Array y, int how)
{
    const uint64_t side = (uint64_t)sqrt((double)y.count), depth = trial->x->array.count / side;
    g_autofree double *x = g_new0(double, side *depth), *w = g_new0(double, side *depth);
    for (uint64_t i = 0; i < side * depth; i++) {
        x[i] = x_at(trial, i);
        w[i] = w_at(trial, i);
    }
    for (uint64_t i = 0; i < y.count; i++) {
        double sum = 0;
        for (uint64_t k = how == BUG; k < depth; k++)
            sum = op(trial, how == SUBTLE_BUG ? NARROW : how, sum + x[i / side * depth + k] * w[i % side * depth + k]);
        array_set_real(y, i, sum);
    }
}

// Moving an input shifts all later elements, which must not loosen the tolerance.
static void compact(const Trial *trial, Array y, int how)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < y.count; i++)
        if (x_at(trial, i) > 0.5)
            array_set_real(y, kept++, OP(x_at(trial, i) * OP(how == BUG ? 0.303 : 0.3)));
    while (kept < y.count)
        array_set_real(y, kept++, 0);
}

typedef struct {
    const char *name;
    Setting setting;
    unsigned hows; // A bit for each kernel that applies.
} Case;

enum { WITH_FAST = 1 << FAST, WITH_NARROW = 1 << NARROW, WITH_SUBTLE = 1 << SUBTLE_BUG, WITHOUT_BUG = 1 << BUG };

#define CASE(compute, type, hows, ...)                                                                                 \
    {                                                                                                                  \
        G_STRINGIFY(compute type), {compute, SCALAR_##type, __VA_ARGS__}, hows                                         \
    }
#define EACH_FLOAT(compute, hows, ...)                                                                                 \
    CASE(compute, FLOAT, hows, __VA_ARGS__), CASE(compute, HALF, hows, __VA_ARGS__),                                   \
        CASE(compute, BFLOAT16, hows, __VA_ARGS__)

enum { N = 8192, LONG = 65536, FACTORS = 16384 };

static const Case cases[] = {
    EACH_FLOAT(masked, WITH_SUBTLE, N, NORMAL(0, 1)),
    EACH_FLOAT(gelu, WITH_FAST | WITH_NARROW, N, NORMAL(0, 3)),
    EACH_FLOAT(gelu, WITH_FAST | WITH_NARROW, N, NORMAL(0, 1)),
    CASE(gelu, DOUBLE, 0, N, NORMAL(0, 3)),
    EACH_FLOAT(softplus, WITH_NARROW, N, UNIFORM(-10, 10)),
    EACH_FLOAT(rms_norm, WITH_NARROW | WITH_SUBTLE, N, NORMAL(0, 1)),
    EACH_FLOAT(blur, WITH_NARROW, N, UNIFORM(0, 1)),
    EACH_FLOAT(blur, WITH_NARROW, N, NORMAL(0, 1)),
    EACH_FLOAT(descend, WITH_NARROW | WITH_SUBTLE, N, NORMAL(0, 4), .inout = true),
    CASE(softmax, FLOAT, 0, N, NORMAL(0, 4)),
    CASE(softmax, BFLOAT16, WITH_NARROW, N, NORMAL(0, 4)),
    CASE(softmax, HALF, WITH_NARROW | WITHOUT_BUG, N, NORMAL(0, 1)),
    CASE(product, FLOAT, 0, FACTORS, 256, UNIFORM(-1, 1)),
    CASE(product, HALF, WITH_SUBTLE, FACTORS, 256, UNIFORM(-1, 1)),
    CASE(product, BFLOAT16, WITH_SUBTLE, FACTORS, 256, UNIFORM(-1, 1)),
    CASE(exponential, FLOAT, WITH_FAST, N, UNIFORM(-80, 80)),
    CASE(sine, FLOAT, WITH_FAST, N, UNIFORM(-1e3, 1e3)),
    CASE(sine, FLOAT, WITH_FAST, N, UNIFORM(-3e4, 3e4)),
    CASE(table, FLOAT, 0, N, UNIFORM(-1, 1)),
    CASE(wrapped, FLOAT, WITH_FAST, LONG, UNIFORM(0, 1)),
    CASE(descend_slowly, FLOAT, WITH_SUBTLE, N, UNIFORM(-1, 1), .inout = true),
    CASE(last_left_out, FLOAT, 0, N, UNIFORM(0.5, 1), .inout = true),
    CASE(field, FLOAT, 0, N, UNIFORM(0.2, 1.8)),
    EACH_FLOAT(largest, 0, LONG, 1, UNIFORM(-1, 1)),
    EACH_FLOAT(round_trip, WITH_NARROW, N, UNIFORM(-1, 1)),
    CASE(boundary, FLOAT, WITH_FAST, N, UNIFORM(-1, 1)),
    CASE(indexed, FLOAT, 0, N, UNIFORM(-1, 1)),
    CASE(relaxed, DOUBLE, 0, N, NORMAL(0, 1)),
    CASE(drift, FLOAT, 0, N / 4, UNIFORM(-1, 1), .inout = true),
    CASE(prefix, FLOAT, WITH_SUBTLE, LONG, UNIFORM(0, 1)),
    CASE(prefix, FLOAT, WITH_SUBTLE, LONG, UNIFORM(-1, 1)),
    CASE(total, FLOAT, 0, LONG, 1, UNIFORM(-1, 1)),
    CASE(total, FLOAT, 0, LONG, 1, .fill.kind = FILL_EACH, .each = whole_wave),
    CASE(total, FLOAT, 0, LONG, 1, .fill.kind = FILL_EACH, .each = whole_wave, .inout = true),
    CASE(compact, FLOAT, 0, LONG / 2, UNIFORM(0, 1)),
};

enum { SEEDS = 2 };

START_TEST(right_kernels_pass_and_broken_ones_fail)
{
    const Case *tried = &cases[_i];
    const unsigned hows = (tried->hows | 1U << RIGHT) ^ 1U << BUG;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(Trial) trial = trial_new(tried->setting, seed);
        for (int how = RIGHT; how <= SUBTLE_BUG; how++) {
            if (!(hows >> how & 1))
                continue;
            Entrant *entrant = trial_enter(trial, how);
            g_autofree char *words = trial_check(trial, entrant);
            const bool passes = !words && !judged_of(entrant)->assessment.unproven;
            ck_assert_msg(passes == (how < BUG), "%s, kernel %d, seed %d: %s", tried->name, how, (int)seed,
                          words ? words : "no finding");
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, right_kernels_pass_and_broken_ones_fail, 0, G_N_ELEMENTS(cases));
}
