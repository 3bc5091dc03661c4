// The passes that hold an output against the truth, one scalar at a time. tolerance.h says where the bounds come from.
#pragma once

#include "bench/check/array.h"

// An element's scale is the root sum of squares of the truth and its sensitivity.
typedef struct {
    double unit;        // The type's rounding unit.
    double least_scale; // The type's least normal number.
    // An element may be off by `relative` * scale + `floor` + `absolute`.
    double relative, floor, absolute;
    double reported_floor; // The least scale that the reported error is a share of.

    // An `inout` also has to be within `relative` * (`change_weight` * change + `value_weight` * scale) + `absolute`,
    // where change is the truth's distance from the first contents, plus `typical_change`, plus the sensitivity that
    // the first contents do not explain.
    double change_weight, value_weight, typical_change;

    // An element that is too far off counts as a jump if it is within `jump_reach` * sensitivity, and its sensitivity
    // is more than JUMP_SENSITIVITY * hypot(truth, `typical`).
    double jump_reach, typical;

    // An error shows cancellation if the truth is below `noisy_size`, and it is off by more than `noisy_share` of
    // that truth but by less than a quarter.
    double noisy_size, noisy_share;
} Bounds;

typedef struct {
    Array truth;
    unsigned char *got;    // NULL for an array of zeros.
    unsigned char *before; // The first contents of an `inout`, or NULL.
    Array sensitivity;     // Its data may be NULL.
    unsigned char poison;
    bool holds_integers; // Subnormal numbers and NaNs are integers, which have to be exact.
    Bounds bounds;
    // If `hash` is set and holds `known_hash`, these very bits have passed before, and there is nothing to do.
    const Counter *hash;
    uint64_t known_hash;
} ComparePass;

// What a comparison finds. It starts as all zeros. Only `outside` and `farthest` count errors that are not finite.
typedef struct {
    Counter differing; // In their bits.
    Finding outside, jumps;
    Counter farthest; // Of `outside` and `jumps`, the one with the largest error: see farthest_of().
    Counter noisy;
    Counter large,
        large_noisy; // Those from `noisy_size` up that differ, and that are off by `noisy_share` of their scale.

    // The largest of each. They leave the jumps out, but for the last three.
    double most_units; // The reported error.
    double most_share; // Of what is allowed.
    double most_relative, most_absolute, most_jump_units;

    // Sums, which leave the jumps out, but for the first.
    double jump_units;
    double units;              // The reported error.
    double judged_units, bias; // With no floor where none is needed. A positive bias is away from zero.
    double absolute, squares;
    double noise; // Of the `noisy` errors.
} Errors;

enum { FARTHEST_INDEX_BITS = 40, JUMP_SENSITIVITY = 4 };

// Packs the leading bits of an error over an index, so that one atomic maximum keeps both.
HOST_DEVICE Counter farthest_of(double error, uint64_t index)
{
    return bits_of_real(SCALAR_DOUBLE, error) >> FARTHEST_INDEX_BITS << FARTHEST_INDEX_BITS | index;
}

HOST_DEVICE uint64_t farthest_index(Counter farthest)
{
    return farthest & ((UINT64_C(1) << FARTHEST_INDEX_BITS) - 1);
}

HOST_DEVICE double farthest_error(Counter farthest)
{
    return real_of_bits(SCALAR_DOUBLE, farthest - farthest_index(farthest));
}

// The signed error of a scalar whose bits differ from the truth's. It is infinite if no tolerance can accept it.
HOST_DEVICE double distance_between(Scalar scalar, uint64_t got, uint64_t truth, unsigned char poison)
{
    if (!scalar_is_float(scalar)) {
        const uint64_t a = integer_of_bits(scalar, got), b = integer_of_bits(scalar, truth);
        const bool above = scalar_is_unsigned(scalar) ? a > b : (int64_t)a > (int64_t)b;
        return above ? (double)(a - b) : -(double)(b - a);
    }
    const double value = real_of_bits(scalar, got), wanted = real_of_bits(scalar, truth);
    if (isnan(wanted) && isnan(value) && got != bits_of_bytes(scalar, poison))
        return 0;
    return isfinite(value - wanted) ? value - wanted : INFINITY;
}

// Adds an element that is off by `distance`, which is not 0.
HOST_DEVICE void errors_add(Errors *errors, const ComparePass *pass, uint64_t index, double distance)
{
    const Bounds *bounds = &pass->bounds;
    const double error = fabs(distance), truth = array_real(pass->truth, index);
    if (isinf(error)) {
        finding_add(&errors->outside, index);
        errors->farthest = counter_max(errors->farthest, farthest_of(error, index));
        return;
    }
    const double sensitivity = pass->sensitivity.data ? array_real(pass->sensitivity, index) : 0;
    const double scale = fmax(hypot(truth, sensitivity), bounds->least_scale);
    // fmin and fmax pass over a NaN.
    const double before = pass->before ? array_real(array_at(pass->truth, pass->before), index) : NAN;
    const double change = fabs(truth - before) + fmax(sensitivity - 2 * fabs(before), 0.0);
    const double change_scale =
        bounds->change_weight * (change + bounds->typical_change) + bounds->value_weight * scale;
    const double allowed =
        fmin(bounds->relative * scale + bounds->floor, bounds->relative * change_scale) + bounds->absolute;
    const bool is_float = scalar_is_float(pass->truth.scalar);
    const double units = is_float ? error / fmax(scale, bounds->reported_floor) / bounds->unit : error;
    errors->most_relative = fmax(errors->most_relative, fmax((error - bounds->floor) / scale, error / change_scale));
    errors->most_absolute = fmax(errors->most_absolute, error);
    if (error > allowed) {
        const bool jump =
            error <= bounds->jump_reach * sensitivity && sensitivity > JUMP_SENSITIVITY * hypot(truth, bounds->typical);
        errors->farthest = counter_max(errors->farthest, farthest_of(error, index));
        if (jump) {
            finding_add(&errors->jumps, index);
            errors->most_jump_units = fmax(errors->most_jump_units, units);
            errors->jump_units += units;
            return;
        }
        finding_add(&errors->outside, index);
    }
    const double judged = error <= bounds->relative * scale ? error / scale / bounds->unit : units;
    errors->most_units = fmax(errors->most_units, units);
    errors->most_share = fmax(errors->most_share, error / allowed);
    errors->units += units;
    errors->judged_units += judged;
    errors->bias += (distance > 0) == (truth >= 0) ? judged : -judged;
    errors->absolute += error;
    errors->squares += error * error;
    if (fabs(truth) >= bounds->noisy_size) {
        errors->large++;
        errors->large_noisy += error > bounds->noisy_share * scale;
    } else if (error > bounds->noisy_share * fabs(truth) && 4 * error < fabs(truth)) {
        errors->noisy++;
        errors->noise += error;
    }
}

// Whether a float's bits are those of a small integer.
HOST_DEVICE bool could_be_integer(Scalar scalar, uint64_t bits)
{
    const uint64_t most = UINT64_C(1) << (scalar_precision(scalar) - 1);
    return bits < most || (bits ^ bits_of_bytes(scalar, 0xff)) < most - 1;
}

HOST_DEVICE void compare_scalar(const ComparePass *pass, uint64_t index, Errors *errors)
{
    const uint64_t got = pass->got ? array_bits(array_at(pass->truth, pass->got), index) : 0;
    const uint64_t truth = array_bits(pass->truth, index);
    if (got == truth)
        return;
    errors->differing++;
    const Scalar scalar = pass->truth.scalar;
    const bool is_integer =
        pass->holds_integers && could_be_integer(scalar, truth) && (truth || could_be_integer(scalar, got));
    const double distance = is_integer ? INFINITY : distance_between(scalar, got, truth, pass->poison);
    if (distance != 0)
        errors_add(errors, pass, index, distance);
}

// Adds how far the truth has moved, on inputs that were perturbed, to its sensitivity.
typedef struct {
    Array truth;
    unsigned char *moved;
    Array sensitivity; // After one pass on zeros it holds signed movements; after more, their root sum of squares.
    double weight;     // What each movement is multiplied by.
    double rounding;   // The share of a value that rounding alone may move it by.
    bool opposite;     // The inputs moved against those of the first pass. Only the larger movement counts.
} SensitivityPass;

typedef struct {
    Counter moving;   // Elements with any sensitivity.
    Counter compared; // Elements that moved by more than rounding in both of two opposite passes.
    Counter same_way; // Those of them that moved the same way, which a smooth function does not.
} Movements;

HOST_DEVICE void sensitivity_scalar(const SensitivityPass *pass, uint64_t index, Movements *movements)
{
    const double truth = array_real(pass->truth, index), earlier = array_real(pass->sensitivity, index);
    const double moved = pass->weight * (array_real(array_at(pass->truth, pass->moved), index) - truth);
    const bool usable = isfinite(real_of_bits(pass->sensitivity.scalar, //
                                              bits_of_real(pass->sensitivity.scalar, hypot(earlier, moved))));
    if (usable && !pass->opposite)
        array_set_real(pass->sensitivity, index, earlier == 0 ? moved : hypot(earlier, moved));
    // A jump is on one side only, and so has to be taken from whichever pass shows it.
    if (usable && pass->opposite && fabs(moved) > fabs(earlier))
        array_set_real(pass->sensitivity, index, moved);
    movements->moving += earlier != 0 || (usable && moved != 0);
    if (usable && pass->opposite && fmin(fabs(earlier), fabs(moved)) > pass->weight * pass->rounding * fabs(truth)) {
        movements->compared++;
        movements->same_way += (earlier > 0) == (moved > 0);
    }
}
