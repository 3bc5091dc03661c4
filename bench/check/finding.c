#include "bench/check/finding.h"

#include "results/format.h"

#include <inttypes.h>

#define OUTSIDE_HINT "; reading just outside a buffer, or unwritten shared memory, gives NaN or a huge number"

static char *element_name(const Buffer *buffer, uint64_t scalar)
{
    if (buffer->lanes == 1)
        return g_strdup_printf("%s[%" PRIu64 "]", buffer->name, scalar);
    return g_strdup_printf("%s[%" PRIu64 "].%c", buffer->name, scalar / buffer->lanes, "xyzw"[scalar % buffer->lanes]);
}

static char *compared_name(const CheckedOutput *output, uint64_t scalar)
{
    if (output->expect == EXPECT_SUM)
        return g_strdup_printf("sum(%s)", output->buffer->name);
    g_autofree char *name = element_name(output->buffer, scalar);
    return g_strconcat(output->unordered ? "once sorted, " : "", name, NULL);
}

static bool is_poison(const Buffer *buffer, Scalar scalar, uint64_t bits)
{
    return !buffer->first && bits == bits_of_bytes(scalar, buffer->poison);
}

static char *value_text(const Buffer *buffer, Scalar scalar, uint64_t bits)
{
    if (is_poison(buffer, scalar, bits))
        return g_strdup("unwritten");
    if (scalar_is_unsigned(scalar))
        return g_strdup_printf("%" PRIu64, bits);
    if (!scalar_is_float(scalar))
        return g_strdup_printf("%" PRId64, (int64_t)integer_of_bits(scalar, bits));
    const double real = real_of_bits(scalar, bits);
    return isnan(real) ? g_strdup("NaN")
                       : g_strdup_printf("%.*g", 2 * (int)scalar_bytes(buffer->array.scalar) + 1, real);
}

// Appends " is 1.5, and SOURCE 2", and returns the bits of the first value.
static uint64_t append_values(GString *words, const Buffer *buffer, Array other, unsigned char *got, uint64_t index,
                              const char *source)
{
    const uint64_t bits = processor_bits(buffer->processor, array_at(other, got), index);
    g_autofree char *value = value_text(buffer, other.scalar, bits);
    g_autofree char *wanted = value_text(buffer, other.scalar, processor_bits(buffer->processor, other, index));
    g_string_append_printf(words, " is %s, and %s %s", value, source, wanted);
    return bits;
}

static void append_count(GString *words, Counter count, uint64_t total)
{
    if (total > 1)
        g_string_append_printf(words, " (%llu of %" PRIu64 " values differ)", count, total);
}

// Returns whether the value may have come from a guard.
static bool append_element(GString *words, const CheckedOutput *output, const Expected *expected, const Errors *errors,
                           unsigned char *got, const char *source)
{
    const Buffer *buffer = output->buffer;
    const Finding finding = errors->outside.count ? errors->outside : errors->jumps;
    const uint64_t index = got ? ~finding.first_inverted : farthest_index(errors->farthest);
    const double error = farthest_error(errors->farthest);
    g_autofree char *name = compared_name(output, index);
    bool like_guard = isfinite(error) && is_like_guard(buffer->array.scalar, error);
    g_string_append(words, name);
    if (got) {
        const uint64_t bits = append_values(words, buffer, expected->array, got, index, source);
        like_guard |=
            isnan(real_of_bits(expected->array.scalar, bits)) && !is_poison(buffer, expected->array.scalar, bits);
    } else if (isinf(error)) {
        g_string_append(words, " is unwritten or not finite");
    } else {
        g_string_append_printf(words, " is off by %.3g", error);
    }
    append_count(words, errors->outside.count + errors->jumps.count, expected->array.count);
    return like_guard;
}

static void append_mean(GString *words, const Buffer *buffer, const Assessment *assessment)
{
    const Limits limits = limits_of(buffer->array.scalar);
    const Errors *errors = &assessment->errors;
    const bool biased = assessment->excess == EXCESS_BIAS;
    const char *direction = errors->bias > 0 ? "too large" : "too small";
    g_string_append_printf(words, "the values of '%s' are %s by %.3g rounding units on average, and %.3g are allowed",
                           buffer->name, biased ? direction : "off",
                           (biased ? fabs(errors->bias) : errors->judged_units) / (double)assessment->live,
                           mean_limit(limits, biased ? limits.most_bias : limits.most_mean, assessment->live));
}

static void append_remedy(GString *words, Expected *expected, const Assessment *assessment)
{
    const Buffer *buffer = expected->buffer;
    const Tolerance enough = tolerance_for(expected, assessment);
    if (!enough.stated && expected->unordered)
        return;
    if (scalar_is_float(buffer->array.scalar))
        g_string_append_printf(words, "; it is off by up to %.3g rounding units, and ", assessment->errors.most_units);
    else
        g_string_append_printf(words, "; it is off by up to %.0f, and ", assessment->errors.most_absolute);
    if (!enough.stated)
        g_string_append(words, "any tolerance that accepts it would pass a kernel that does no work");
    else if (enough.absolute == 0)
        g_string_append_printf(words, "'tolerance %s = %g' would accept it", buffer->name, enough.relative);
    else
        g_string_append_printf(words, "'tolerance %s = %g, %.15g' would accept it", buffer->name, enough.relative,
                               enough.absolute);
}

char *finding_failure(const CheckedOutput *output, Expected *expected, const Assessment *assessment, unsigned char *got,
                      const char *source)
{
    GString *words = g_string_new(NULL);
    bool like_guard = false;
    if (assessment->excess == EXCESS_ELEMENTS)
        like_guard = append_element(words, output, expected, &assessment->errors, got, source);
    else
        append_mean(words, output->buffer, assessment);
    if (assessment->tightened)
        g_string_append(words, "; its 'tolerance' would pass a kernel that does no work, so the default holds");
    if (expected->holds_integers && isinf(farthest_error(assessment->errors.farthest)))
        g_string_append(words, "; its subnormal values are taken for integers, unless its 'tolerance' has an ABS");
    if (assessment->copies)
        g_string_append(words, "; it only copies its inputs, as the truth does, so it has to be exact");
    if (output->expect && output->unordered && output->length && !output->buffer->first)
        g_string_append(words, "; if its 'expect' leaves elements out, it has to be an 'inout'");
    if (like_guard)
        g_string_append(words, OUTSIDE_HINT);
    if (isfinite(farthest_error(assessment->errors.farthest)))
        append_remedy(words, expected, assessment);
    return g_string_free(words, FALSE);
}

char *finding_unproven(const CheckedOutput *output)
{
    return g_strdup_printf("'%s' is hardly closer to the truth than %s; if the kernel is right, give it data whose "
                           "answer is larger than its rounding errors",
                           output->buffer->name,
                           output->buffer->first ? "it was before the launch, or than zeros are" : "zeros are");
}

char *finding_changed(const Buffer *buffer, Finding finding)
{
    g_autofree char *name = element_name(buffer, ~finding.first_inverted);
    GString *words = g_string_new(name);
    append_values(words, buffer, array_at(buffer->array, buffer->first), buffer->array.data, ~finding.first_inverted,
                  "was");
    append_count(words, finding.count, buffer->array.count);
    return g_string_free(words, FALSE);
}

char *finding_unwritten(const Buffer *buffer, Finding finding)
{
    g_autofree char *name = element_name(buffer, ~finding.first_inverted);
    return g_strdup_printf("%s was never written (%llu of %" PRIu64 " values)", name, finding.count,
                           buffer->array.count);
}

char *finding_nan(const Buffer *buffer, Finding finding)
{
    g_autofree char *name = element_name(buffer, ~finding.first_inverted);
    const bool reads_poison = buffer->role == ROLE_OUT && finding.count == buffer->array.count;
    return g_strdup_printf("%s is NaN (%llu of %" PRIu64 " values)%s" OUTSIDE_HINT, name, finding.count,
                           buffer->array.count,
                           reads_poison ? "; a buffer that the kernel reads or adds to has to be 'inout'" : "");
}

char *finding_outside(const Buffer *buffer, Finding finding)
{
    const int64_t lanes = (int64_t)buffer->lanes;
    const int64_t place = (int64_t)~finding.first_inverted - (int64_t)guard_scalars(buffer->array.scalar);
    const int64_t scalar = place < 0 ? place - lanes + 1 : place + (int64_t)buffer->array.count;
    return g_strdup_printf("it wrote outside %s, at %s[%" PRId64 "] (%llu value%s)", buffer->name, buffer->name,
                           scalar / lanes, finding.count, plural(finding.count));
}
