#include "bench/check/expected.h"

Array sum_array(const Buffer *buffer)
{
    return (Array){NULL, 1, scalar_is_float(buffer->array.scalar) ? SCALAR_DOUBLE : SCALAR_I64};
}

Array sum_new(const Buffer *buffer, const Digest *digest)
{
    const Array sum = processor_new_array(buffer->processor, sum_array(buffer), "the sum of '%s'", buffer->name);
    const double real = digest->finite == buffer->array.count ? digest->sum : INFINITY;
    processor_set(buffer->processor, sum,
                  scalar_is_float(sum.scalar) ? bits_of_real(SCALAR_DOUBLE, real) : digest->integer_sum);
    return sum;
}

// Values that underflow gradually leave as many just above the least normal number as below it. One or two may be
// chance in a large array.
static bool holds_integers(Array array, const Digest *digest)
{
    return scalar_bytes(array.scalar) >= 4 && digest->subnormal > 4 * digest->tiny + MIN(array.count / 1024, 2);
}

Expected *expected_new(const CheckedOutput *output, AnswerSource *source, Array array)
{
    Buffer *buffer = output->buffer;
    Processor *processor = buffer->processor;
    const bool aligned = output->expect != EXPECT_SUM && !output->unordered;
    const Magnitudes magnitudes = processor_magnitudes(processor, array, NULL);
    Expected expected = {.buffer = buffer,
                         .source = source,
                         .array = array,
                         .before = aligned ? buffer->first : NULL,
                         .unordered = output->unordered,
                         .mask = magnitudes.mask,
                         .sizes = {magnitudes.lower, magnitudes.upper, INFINITY, 0, 0}};
    expected.digest =
        processor_measure(processor, (Pass){PASS_DIGEST, .digest = {array, buffer->poison, expected.mask}}).digest;
    expected.holds_integers = holds_integers(array, &expected.digest);
    if (output->expect == EXPECT_SUM && buffer->first) {
        const DigestPass first = {array_at(buffer->array, buffer->first), buffer->poison, INFINITY};
        const Digest digest = processor_measure(processor, (Pass){PASS_DIGEST, .digest = first}).digest;
        expected.before = sum_new(buffer, &digest).data;
    }
    if (expected.before)
        expected.sizes.change = processor_magnitudes(processor, array, expected.before).upper;
    return g_memdup2(&expected, sizeof expected);
}

void expected_free(Expected *expected)
{
    expected->buffer->processor->release(expected->array.data);
    expected->buffer->processor->release(expected->sensitivity.data);
    if (expected->before != expected->buffer->first)
        expected->buffer->processor->release(expected->before);
    g_free(expected);
}

void output_trim(const CheckedOutput *output, Array array, Array length)
{
    const Buffer *buffer = output->buffer;
    if (output->length && !buffer->processor->error)
        buffer->processor->run(buffer->processor,
                               &(Pass){PASS_TRIM, .trim = {array, length, buffer->lanes, buffer->first}});
}

void output_sort(const CheckedOutput *output, Array array)
{
    Processor *processor = output->buffer->processor;
    const uint64_t lanes = output->buffer->lanes;
    for (uint64_t run = 1; output->unordered && !processor->error && run < array.count / lanes; run *= 2)
        for (uint64_t gap = run; gap; gap /= 2)
            processor->run(processor, &(Pass){PASS_SORT, .elements = {array, lanes, gap == run ? 2 * run - 1 : gap}});
}
