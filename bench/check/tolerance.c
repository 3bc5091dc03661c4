#include "bench/check/tolerance.h"

#include <glib.h>

enum {
    // The floor is this many times the noise, since the largest errors of a cancellation are far above their mean.
    NOISE_FACTOR = 16,
    // A rounding error can tip a comparison, such as one with a cut-off radius. These few elements may do so.
    FEW_JUMPS = 8,
    ELEMENTS_A_JUMP = 65536,
    FEWEST_ELEMENTS_WITH_JUMPS = 1024,
    // A jump that one in eight perturbations shows is under three times their root mean square.
    JUMP_REACH = 3,
    // An angle may be off by this many rounding units of a float, or in an output of doubles of a double.
    ANGLE_UNITS = 16,
};

Limits limits_of(Scalar scalar)
{
    if (!scalar_is_float(scalar))
        return (Limits){.unit = 1};
    const double unit = ldexp(1, -scalar_precision(scalar));
    if (scalar_bytes(scalar) == 2)
        return (Limits){.unit = unit,
                        .most_error = 8,
                        .most_mean = 1.5,
                        .most_bias = 1,
                        .perturbations = 8,
                        .step = 16 * unit,
                        .angle_weight = ANGLE_UNITS * 0x1p-24 / (8 * unit),
                        .noisy_error = 3,
                        .least_floor = 0x1p-12,
                        .most_floor = 4 * unit,
                        .change_weight = 4,
                        .value_weight = 0.5};
    const double share = scalar == SCALAR_FLOAT ? 1e-4 : 1e-12;
    return (Limits){.unit = unit,
                    .most_error = share / unit,
                    .most_mean = 0.3 * share / unit,
                    .most_bias = 0.3 * share / unit,
                    .perturbations = 4,
                    .step = 5 * share,
                    .angle_weight = ANGLE_UNITS * unit / share,
                    .noisy_error = 256,
                    .least_floor = 32 * unit,
                    .most_floor = share,
                    .change_weight = 16,
                    .value_weight = scalar == SCALAR_FLOAT ? 0x1p-6 : 0x1p-5};
}

Bounds bounds_of(Scalar scalar, Tolerance tolerance, Sizes sizes, double noise)
{
    const Limits limits = limits_of(scalar);
    const double usual = limits.most_error * limits.unit;
    const double relative = tolerance.stated ? tolerance.relative : usual;
    if (!scalar_is_float(scalar))
        return (Bounds){.unit = 1, .least_scale = 0x1p-1022, .relative = relative, .absolute = tolerance.absolute};
    // What cancels is seldom larger than the inputs, and the large end of a long prefix sum must not hide its start.
    const double upper = fmin(sizes.upper, sizes.input), lower = fmin(sizes.lower, sizes.input);
    const double floor =
        isnan(noise) ? 0 : CLAMP(NOISE_FACTOR * noise, limits.least_floor * lower, limits.most_floor * upper);
    const double least_normal = scalar_least_normal(scalar);
    // Fast math flushes a float's subnormal numbers to zero, and bfloat16 has the same range.
    const bool flushed = relative > 0 && (scalar == SCALAR_FLOAT || scalar == SCALAR_BFLOAT16);
    return (Bounds){.unit = limits.unit,
                    .least_scale = least_normal,
                    .relative = relative,
                    .floor = floor * fmin(relative / usual, 1),
                    .absolute = tolerance.absolute + (flushed ? least_normal : 0),
                    .reported_floor = (floor + (flushed ? least_normal : 0)) / usual,
                    .change_weight = limits.change_weight,
                    .value_weight = limits.value_weight,
                    .typical_change = sizes.change,
                    .jump_reach = tolerance.stated ? 0 : JUMP_REACH * limits.step,
                    .typical = fmax(sizes.upper, sizes.sensitivity),
                    .noisy_size = upper,
                    .noisy_share = limits.noisy_error * limits.unit};
}

double mean_limit(Limits limits, double limit, uint64_t live)
{
    return limit + (limits.most_error - limit) / sqrt((double)live);
}

Excess excess_of(Scalar scalar, Tolerance tolerance, const Errors *errors, uint64_t count, uint64_t live)
{
    const Limits limits = limits_of(scalar);
    const uint64_t jumps = count < FEWEST_ELEMENTS_WITH_JUMPS ? 0 : FEW_JUMPS + count / ELEMENTS_A_JUMP;
    if (errors->outside.count || errors->jumps.count > jumps)
        return EXCESS_ELEMENTS;
    if (tolerance.stated || !errors->differing)
        return EXCESS_NONE;
    if (fabs(errors->bias) > (double)live * mean_limit(limits, limits.most_bias, live))
        return EXCESS_BIAS;
    return errors->judged_units > (double)live * mean_limit(limits, limits.most_mean, live) ? EXCESS_MEAN : EXCESS_NONE;
}

bool tolerance_is_looser(Scalar scalar, Tolerance before, Tolerance after)
{
    const Limits limits = limits_of(scalar);
    if (before.any || after.any || (!before.stated && !after.stated))
        return after.any && !before.any;
    // A stated tolerance sets no limit on the mean.
    return after.absolute > before.absolute || (after.stated ? after.relative : limits.most_error * limits.unit) >
                                                   (before.stated ? before.relative : limits.most_bias * limits.unit);
}
