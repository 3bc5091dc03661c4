#include "bench/worker/finding.h"

#include <inttypes.h>
#include <math.h>

static char *element_name(const Buffer *buffer, uint64_t scalar)
{
    if (buffer->lanes == 1)
        return g_strdup_printf("%s[%" PRIu64 "]", buffer->name, scalar);
    return g_strdup_printf("%s[%" PRIu64 "].%c", buffer->name, scalar / buffer->lanes, "xyzw"[scalar % buffer->lanes]);
}

// A binary floating-point number of 16 bits.
static double real_of_bits(uint64_t bits, int fraction_bits)
{
    const int most_exponent = (1 << (15 - fraction_bits)) - 1;
    const int exponent = (int)(bits >> fraction_bits) & most_exponent;
    const double fraction = ldexp((double)(bits & ((1U << fraction_bits) - 1)), -fraction_bits);
    double magnitude = ldexp((exponent != 0) + fraction, MAX(exponent, 1) - most_exponent / 2);
    if (exponent == most_exponent)
        magnitude = fraction != 0 ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static char *value_text(const Buffer *buffer, const unsigned char *array, uint64_t index)
{
    const size_t bytes = scalar_bytes(buffer->scalar);
    const unsigned unused_bits = 64 - 8 * (unsigned)bytes;
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {0};
    cudaMemcpy(&value, array + index * bytes, bytes, cudaMemcpyDeviceToHost);
    if (!buffer->pristine && value.bits == (UINT64_MAX / 0xff * buffer_poison(buffer)) >> unused_bits)
        return g_strdup("unwritten");
    if (scalar_is_unsigned(buffer->scalar))
        return g_strdup_printf("%" PRIu64, value.bits);
    if (!scalar_is_float(buffer->scalar))
        return g_strdup_printf("%" PRId64, (int64_t)(value.bits << unused_bits) >> unused_bits);
    const double real = bytes == 2   ? real_of_bits(value.bits, buffer->scalar == SCALAR_HALF ? 10 : 7)
                        : bytes == 4 ? value.single
                                     : value.real;
    return isnan(real) ? g_strdup("NaN") : g_strdup_printf("%.*g", 2 * (int)bytes + 1, real);
}

char *finding_difference(const Buffer *buffer, Finding finding, const unsigned char *other, const char *source)
{
    const uint64_t first = ~finding.first_inverted;
    g_autofree char *name = element_name(buffer, first);
    g_autofree char *got = value_text(buffer, buffer->data, first);
    g_autofree char *wanted = value_text(buffer, other, first);
    return g_strdup_printf("%s is %s, and %s %s (%llu of %" PRIu64 " values differ)", name, got, source, wanted,
                           finding.count, buffer->scalars);
}

char *finding_unwritten(const Buffer *buffer, Finding finding)
{
    g_autofree char *name = element_name(buffer, ~finding.first_inverted);
    return g_strdup_printf("%s was never written (%llu of %" PRIu64 " values)", name, finding.count, buffer->scalars);
}

char *finding_nan(const Buffer *buffer, Finding finding)
{
    g_autofree char *name = element_name(buffer, ~finding.first_inverted);
    const bool reads_poison = buffer->role == ROLE_OUT && finding.count == buffer->scalars;
    return g_strdup_printf("%s is NaN (%llu of %" PRIu64 " values)%s", name, finding.count, buffer->scalars,
                           reads_poison ? "; a buffer that the kernel reads or adds to has to be 'inout'" : "");
}

char *finding_outside(const Buffer *buffer, Finding finding)
{
    const int64_t element_bytes = (int64_t)(buffer->lanes * scalar_bytes(buffer->scalar));
    const int64_t place = (int64_t)~finding.first_inverted - GUARD_BYTES;
    const int64_t offset = place < 0 ? place - element_bytes + 1 : place + (int64_t)buffer->bytes;
    return g_strdup_printf("it wrote outside %s, at %s[%" PRId64 "] (%llu bytes)", buffer->name, buffer->name,
                           offset / element_bytes, finding.count);
}
