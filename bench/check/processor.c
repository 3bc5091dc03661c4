#include "bench/check/processor.h"

#include "results/stats.h"

G_DEFINE_QUARK(cubench_point, point_error)

enum { SAMPLED = 2048, LEAST_UNMASKED_SHARE = 64, MASK_GAP = 64 };
G_STATIC_ASSERT(SAMPLED * sizeof(double) <= PROCESSOR_SCRATCH_BYTES);

bool fail_point(GError **error, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(POINT_ERROR, (int)status, format, arguments));
    va_end(arguments);
    return false;
}

bool processor_ok(Processor *processor, GError **error)
{
    if (!processor->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&processor->error));
    return false;
}

void processor_fail(Processor *processor, GError *error)
{
    if (processor->error)
        g_clear_error(&error);
    else
        processor->error = error;
}

void processor_read(Processor *processor, unsigned char *to, const unsigned char *from, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += PROCESSOR_SCRATCH_BYTES) {
        const size_t part = MIN(bytes - done, PROCESSOR_SCRATCH_BYTES);
        if (processor->error || !processor->read(processor, to + done, from + done, part, &processor->error))
            memset(to + done, 0, part);
    }
}

void processor_clear(Processor *processor, Totals *totals, size_t count)
{
    processor_set(processor, (Array){(unsigned char *)totals, count * sizeof *totals, SCALAR_U8}, 0);
}

Totals processor_measure(Processor *processor, Pass pass)
{
    Totals totals;
    pass.totals = (Totals *)processor->scratch;
    if (!processor->error) {
        processor_clear(processor, pass.totals, 1);
        processor->run(processor, &pass);
    }
    processor_read(processor, (unsigned char *)&totals, processor->scratch, sizeof totals);
    return totals;
}

Array processor_new_array(Processor *processor, Array model, const char *purpose, ...)
{
    va_list arguments;
    va_start(arguments, purpose);
    g_autofree char *words = g_strdup_vprintf(purpose, arguments);
    va_end(arguments);
    return array_at(model, processor->error ? NULL : processor->allocate(array_bytes(model), words, &processor->error));
}

void processor_set(Processor *processor, Array array, uint64_t bits)
{
    if (array.data)
        processor->run(processor, &(Pass){PASS_SET, .plain = {array, .bits = bits}});
}

void processor_copy(Processor *processor, Array to, unsigned char *from)
{
    if (to.data && from)
        processor->run(processor, &(Pass){PASS_COPY, .plain = {to, .other = from}});
}

uint64_t processor_bits(Processor *processor, Array array, uint64_t index)
{
    uint64_t bits = 0;
    const size_t bytes = scalar_bytes(array.scalar);
    processor_read(processor, (unsigned char *)&bits, array.data + index * bytes, bytes);
    return bits;
}

Magnitudes processor_magnitudes(Processor *processor, Array array, unsigned char *other)
{
    const Array sample = {processor->scratch, MIN(array.count, SAMPLED), SCALAR_DOUBLE};
    double values[SAMPLED] = {0};
    if (!processor->error)
        processor->run(processor, &(Pass){PASS_SAMPLE, .sample = {array, sample, other}});
    processor_read(processor, (unsigned char *)values, sample.data, array_bytes(sample));
    size_t count = 0;
    for (size_t i = 0; i < sample.count; i++)
        if (values[i] > 0 && isfinite(values[i]))
            values[count++] = values[i];
    if (!count)
        return (Magnitudes){0, 0, INFINITY};
    sort_values(values, count);
    size_t plain = 1 + count / LEAST_UNMASKED_SHARE;
    while (plain < count && values[plain] < fmax(LEAST_MASK, MASK_GAP * values[plain - 1]))
        plain++;
    const bool masked = plain < count && scalar_is_float(array.scalar);
    return (Magnitudes){values[plain / 4], values[3 * plain / 4], masked ? values[plain] / 2 : INFINITY};
}
