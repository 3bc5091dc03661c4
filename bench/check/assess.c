#include "bench/check/assess.h"

#include "bench/check/sensitivity.h"

// An answer that is within this share of the tolerance of an output that takes no work is that output, but for
// rounding.
static const double NEGLIGIBLE_SHARE = 1.0 / 32;

// An output has to be this many times closer to the truth than one that takes no work.
static const double LEAST_GAIN = 3;

// A relative tolerance of more than this passes answers with no correct digit.
static const double MOST_SUGGESTED = 0.3;

enum { MOST_UNORDERED_UNITS = 16 };

static Scalar scalar_of(const Expected *expected)
{
    return expected->buffer->array.scalar;
}

bool is_refinable(const Expected *expected)
{
    return scalar_is_float(scalar_of(expected)) && !expected->unordered;
}

// `noise` is as for bounds_of(), and NAN leaves the sensitivity out too.
static ComparePass comparison(const Expected *expected, Tolerance tolerance, double noise, unsigned char *got)
{
    return (ComparePass){.truth = expected->array,
                         .got = got,
                         .before = scalar_is_float(scalar_of(expected)) ? expected->before : NULL,
                         .sensitivity = isnan(noise) ? (Array){0} : expected->sensitivity,
                         .poison = expected->buffer->poison,
                         .holds_integers = expected->holds_integers && tolerance.absolute == 0,
                         .bounds = bounds_of(scalar_of(expected), tolerance, expected->sizes, noise)};
}

ComparePass widest_comparison(const Expected *expected, Tolerance tolerance, bool refined, unsigned char *got)
{
    return comparison(expected, tolerance, refined ? INFINITY : NAN, got);
}

static Errors errors_of(const Expected *expected, ComparePass pass)
{
    return processor_measure(expected->buffer->processor, (Pass){PASS_COMPARE, .compare = pass}).errors;
}

// Elements that follow no input, such as masks and padding, must not water the means down.
static uint64_t live_count(const Expected *expected, bool refined, const Errors *errors)
{
    return refined && expected->moving ? MAX(expected->moving, errors->differing) : expected->array.count;
}

static Excess excess_in(const Expected *expected, Tolerance tolerance, bool refined, const Errors *errors)
{
    return excess_of(scalar_of(expected), tolerance, errors, expected->array.count,
                     live_count(expected, refined, errors));
}

static const Trivial *trivial_of(Expected *expected, Tolerance tolerance, bool refined)
{
    Trivial *trivial = &expected->trivial;
    if (trivial->known && trivial->refined == refined && trivial->tolerance.stated == tolerance.stated &&
        trivial->tolerance.relative == tolerance.relative && trivial->tolerance.absolute == tolerance.absolute)
        return trivial;
    *trivial = (Trivial){.refined = refined, .tolerance = tolerance};
    trivial->zeros = errors_of(expected, widest_comparison(expected, tolerance, refined, NULL));
    trivial->untouched = expected->before
                             ? errors_of(expected, widest_comparison(expected, tolerance, refined, expected->before))
                             : trivial->zeros;
    trivial->known = !expected->buffer->processor->error;
    return trivial;
}

// Whether an output of zeros, or an untouched one, passes though it is off by at least `least_error`.
static bool passes_trivial(Expected *expected, Tolerance tolerance, bool refined, double least_error)
{
    const Trivial *trivial = trivial_of(expected, tolerance, refined);
    const Errors *const both[] = {&trivial->zeros, &trivial->untouched};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        if (!excess_in(expected, tolerance, refined, both[i]) && both[i]->most_absolute >= least_error)
            return true;
    return false;
}

static bool is_void(Expected *expected, Tolerance tolerance, bool refined)
{
    return passes_trivial(expected, tolerance, refined, 0x1p-1074);
}

static bool is_hardly_closer(const Errors *errors, const Errors *trivial)
{
    return isfinite(farthest_error(trivial->farthest)) && trivial->most_share > NEGLIGIBLE_SHARE &&
           LEAST_GAIN * errors->absolute > trivial->absolute;
}

Assessment assess_errors(const CheckedOutput *output, Expected *expected, Tolerance tolerance, bool refined,
                         const Errors *errors)
{
    Assessment assessment = {tolerance, refined, *errors, live_count(expected, refined, errors),
                             .excess = excess_in(expected, tolerance, refined, errors)};
    if (assessment.excess == EXCESS_ELEMENTS) {
        assessment.errors.most_units = fmax(errors->most_units, errors->most_jump_units);
        assessment.errors.units += errors->jump_units;
    }
    if (!assessment.excess && errors->absolute > 0 && expected == output->stated && !tolerance.stated) {
        const Trivial *trivial = trivial_of(expected, tolerance, refined);
        assessment.unproven =
            is_hardly_closer(errors, &trivial->zeros) || is_hardly_closer(errors, &trivial->untouched);
    }
    return assessment;
}

// Cancellation spares the large elements, so an output that has more than a few noisy ones is just imprecise. That is
// not held against one that follows no input, since its errors come from arguments that have no sensitivity.
static bool shows_cancellation(const Expected *expected, const Errors *errors)
{
    return errors->noisy && (!expected->moving || errors->large_noisy <= errors->large / 16);
}

static Assessment assess_under(const CheckedOutput *output, Expected *expected, Tolerance tolerance, unsigned char *got,
                               bool reported)
{
    Processor *processor = expected->buffer->processor;
    // Sorting makes neighbours of nearly equal values, so any tolerance could hide one that was lost.
    if (expected->unordered && !tolerance.stated)
        tolerance = (Tolerance){.stated = true};
    Errors errors = errors_of(expected, comparison(expected, tolerance, NAN, got));
    const Assessment plain = assess_errors(output, expected, tolerance, false, &errors);
    // An error against a truth is always given in the same scale, so that any two can be compared.
    const bool enough = !plain.excess && (!reported || expected != output->stated || errors.absolute == 0);
    if (enough || !is_refinable(expected) || processor->error)
        return plain;
    expected_refine(expected);
    if (!plain.excess && g_error_matches(processor->error, POINT_ERROR, STATUS_INFEASIBLE)) {
        g_clear_error(&processor->error);
        return plain;
    }
    errors = errors_of(expected, comparison(expected, tolerance, 0, got));
    if (shows_cancellation(expected, &errors))
        errors = errors_of(expected, comparison(expected, tolerance, errors.noise / (double)errors.noisy, got));
    return assess_errors(output, expected, tolerance, true, &errors);
}

static void find_trivial_pass(Expected *expected, const Assessment *assessment)
{
    const bool surely_not_trivial = expected->digest.nonzero && (!expected->before || expected->sizes.change > 0);
    if ((!assessment->errors.differing && surely_not_trivial) || !is_refinable(expected) ||
        !passes_trivial(expected, assessment->tolerance, assessment->refined, 0))
        return;
    expected_refine(expected);
    expected->too_loose = expected->moving;
}

Assessment assess(const CheckedOutput *output, Expected *expected, unsigned char *got, bool reported)
{
    Assessment assessment = assess_under(output, expected, output->tolerance, got, reported);
    if (assessment.excess || expected != output->stated)
        return assessment;
    // Even an exact output needs this, since its timed launches are held to the same tolerance.
    if (output->tolerance.stated && is_void(expected, output->tolerance, assessment.refined)) {
        assessment = assess_under(output, expected, (Tolerance){0}, got, reported);
        assessment.tightened = true;
    }
    if (!assessment.excess && reported)
        find_trivial_pass(expected, &assessment);
    return assessment;
}

// Twice the value, since other data has other errors, and rounded up to one digit.
static double with_margin(double value)
{
    const double power = pow(10, floor(log10(2 * value)));
    return value > 0 ? ceil(2 * value / power - 1e-9) * power : 0;
}

Tolerance tolerance_for(Expected *expected, const Assessment *assessment)
{
    const Errors *errors = &assessment->errors;
    const Limits limits = limits_of(scalar_of(expected));
    const double usual = limits.most_error * limits.unit;
    if (isinf(farthest_error(errors->farthest)))
        return (Tolerance){0};
    const double least = assessment->tolerance.stated ? 0 : usual / 2;
    const double relative = with_margin(fmax(errors->most_relative, least));
    // Once sorted, one lost element looks like a small error in many.
    if (expected->unordered)
        return usual > 0 && relative <= MOST_UNORDERED_UNITS * limits.unit ? (Tolerance){false, true, relative, 0}
                                                                           : (Tolerance){0};
    // An absolute tolerance is for the elements that fail now, and the others keep their relative one.
    const double kept = assessment->tolerance.stated ? assessment->tolerance.relative : with_margin(usual / 2);
    const double farthest = usual > 0 ? farthest_error(errors->farthest) : errors->most_absolute;
    const Tolerance choices[] = {
        {false, usual > 0 && relative <= MOST_SUGGESTED, relative, 0},
        {false, farthest > 0, kept, with_margin(farthest)},
        {false, usual == 0, kept, farthest},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i].stated && isfinite(choices[i].absolute) && !is_void(expected, choices[i], assessment->refined))
            return choices[i];
    return (Tolerance){0};
}
