#include "bench/check/copying.h"

// Arithmetic gives an element this many bits of tags by chance once in a million times.
enum { CONVINCING_BITS = 20 };

// Returns whether there is any input of that type.
static bool tag_inputs(const AnswerSource *source, TagPass pass)
{
    const Scalar scalar = pass.array.scalar;
    bool any = false;
    EACH_BUFFER (buffer, source->buffers) {
        if (!buffer->first || buffer->array.scalar != scalar) {
            buffer_restore(buffer);
            continue;
        }
        any = true;
        pass.array = buffer->array;
        pass.from = buffer->first;
        pass.range = buffer_range(buffer);
        buffer->processor->run(buffer->processor, &(Pass){PASS_TAG, .tag = pass});
    }
    return any;
}

bool only_copies(AnswerSource *source, const Expected *expected, unsigned char *got)
{
    const Buffer *buffer = expected->buffer;
    Processor *processor = buffer->processor;
    const unsigned width = scalar_bytes(buffer->array.scalar) == 2 ? 3 : 10;
    if (source->fragile || processor->error)
        return false;
    const Array suspect =
        got ? processor_new_array(processor, buffer->array, "a copy of '%s'", buffer->name) : (Array){0};
    processor_copy(processor, suspect, got);
    GArray *saved = outputs_save(source);
    const Array values = source->is_formula
                             ? processor_new_array(processor, buffer->array, "a copy of '%s'", buffer->name)
                             : buffer->array;
    bool copies = true;
    for (unsigned round = 0; copies && round * width < CONVINCING_BITS; round++) {
        const TagPass pass = {values, expected->array.data, suspect.data, 1 + round * 0x155 % ((1U << width) - 1),
                              .width = width};
        copies = tag_inputs(source, pass);
        if (copies)
            source_launch(processor, source, source->is_formula ? values.data : NULL, &(Perturbation){0});
        const Tagged found = processor_measure(processor, (Pass){PASS_COUNT_TAGGED, .tag = pass}).tagged;
        copies &= found.changed && found.tagged == found.changed;
    }
    outputs_put_back(source, saved);
    processor->release(suspect.data);
    if (source->is_formula)
        processor->release(values.data);
    return copies;
}
