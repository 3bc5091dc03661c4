// How far an output may be from the truth. docs/suite.md gives the rule and its reasons.
#pragma once

#include "bench/check/compare.h"
#include "bench/protocol/kinds.h"

// The default tolerance of a type. Errors are in its rounding units.
typedef struct {
    double unit;
    double most_error, most_mean, most_bias;

    unsigned perturbations; // How many the sensitivity is measured with.
    // The share by which they move the inputs. It is more than `most_error`, so that an element that moves by chance,
    // as in a race, is not allowed as much as it moves.
    double step;
    double angle_weight; // How much less a formula's angles move: a kernel works those out in a few wide operations.

    double noisy_error; // A small element that is off by more than this shows cancellation.
    double least_floor; // As a share of the lower quartile of the magnitudes.
    double most_floor;  // As a share of the upper quartile.

    double change_weight, value_weight; // As in Bounds.
} Limits;

// Integers have a unit of 1, and are allowed nothing.
Limits limits_of(Scalar scalar);

// What the bounds depend on besides the tolerance.
typedef struct {
    double lower, upper; // Quartiles of the truth's magnitudes.
    double input;        // The largest upper quartile among the float inputs; infinite if there is none.
    double change;       // The upper quartile of an `inout`'s changes.
    double sensitivity;  // The upper quartile of the sensitivities, if a good part of the elements have any.
} Sizes;

// The bounds for an output of `scalar` whose small elements are off by `noise` on average. That may be infinite, for
// the widest bounds that any output gets, or NAN for bounds with no floor.
Bounds bounds_of(Scalar scalar, Tolerance tolerance, Sizes sizes, double noise);

typedef enum { EXCESS_NONE, EXCESS_ELEMENTS, EXCESS_BIAS, EXCESS_MEAN } Excess;

// Why errors do not pass, if they do not. The output has `count` elements, and its means are taken over `live` of them.
Excess excess_of(Scalar scalar, Tolerance tolerance, const Errors *errors, uint64_t count, uint64_t live);

// The limit of a mean over `live` elements, which widens to the limit of one element as they get fewer.
double mean_limit(Limits limits, double limit, uint64_t live);

// Whether `after` passes some answer that `before` does not.
bool tolerance_is_looser(Scalar scalar, Tolerance before, Tolerance after);
