#include "bench/check/source.h"

void source_launch(Processor *processor, AnswerSource *source, unsigned char *to, const Perturbation *perturbation)
{
    if (!source->is_formula)
        EACH_BUFFER (buffer, source->buffers)
            buffer_poison(buffer);
    if (!processor->error)
        source->run(source, to, perturbation, &processor->error);
}

void source_run(Processor *processor, AnswerSource *source, unsigned char *to)
{
    EACH_BUFFER (buffer, source->buffers)
        if (buffer_needs_restoring(buffer))
            buffer_restore(buffer);
    source_launch(processor, source, to, NULL);
}

GArray *outputs_save(const AnswerSource *source)
{
    GArray *saved = g_array_new(FALSE, FALSE, sizeof(Array));
    EACH_BUFFER (buffer, source->buffers) {
        Array copy = {0};
        if (buffer->role == ROLE_INOUT || (buffer->role == ROLE_OUT && !source->is_formula))
            copy = processor_new_array(buffer->processor, buffer->array, "a copy of '%s'", buffer->name);
        processor_copy(buffer->processor, copy, buffer->array.data);
        g_array_append_val(saved, copy);
    }
    return saved;
}

void outputs_put_back(const AnswerSource *source, GArray *saved)
{
    EACH_BUFFER (buffer, source->buffers) {
        unsigned char *copy = g_array_index(saved, Array, buffer_index).data;
        buffer_mend(buffer);
        processor_copy(buffer->processor, buffer->array, copy);
        buffer->processor->release(copy);
    }
    g_array_unref(saved);
}

Finding source_unwritten(AnswerSource *source, Buffer *buffer, unsigned char *answer)
{
    Processor *processor = buffer->processor;
    const Array first = processor_new_array(processor, buffer->array, "a copy of '%s'", buffer->name);
    processor_copy(processor, first, answer);
    GArray *saved = outputs_save(source);
    buffer->poison ^= 0xff;
    source_run(processor, source, NULL);
    const PlainPass pass = {buffer->array, first.data, bits_of_bytes(buffer->array.scalar, buffer->poison)};
    buffer->poison ^= 0xff;
    const Finding unwritten = processor_measure(processor, (Pass){PASS_FIND_UNWRITTEN, .plain = pass}).finding;
    outputs_put_back(source, saved);
    processor->release(first.data);
    return unwritten;
}
