#include "bench/check/buffer.h"

#include "bench/check/expected.h"

static size_t guard_bytes(const Buffer *buffer)
{
    return buffer->guarded ? GUARD_BYTES : 0;
}

Buffer *buffer_new(Processor *processor, Buffer model)
{
    Buffer *buffer = g_memdup2(&model, sizeof model);
    buffer->processor = processor;
    buffer->poison = scalar_is_float(model.array.scalar) ? 0xff : 0xa5;
    buffer->stated = g_ptr_array_new_with_free_func((GDestroyNotify)expected_free);
    buffer->classes = g_ptr_array_new_with_free_func((GDestroyNotify)expected_free);
    const Array whole = {NULL, array_bytes(model.array) + 2 * guard_bytes(buffer), SCALAR_U8};
    unsigned char *memory = processor_new_array(processor, whole, "the buffer '%s'", model.name).data;
    buffer->array.data = memory ? memory + guard_bytes(buffer) : NULL;
    if (model.fill.kind != FILL_NONE)
        buffer->first =
            processor_new_array(processor, model.array, "a copy of the first contents of '%s'", model.name).data;
    processor_ok(processor, &buffer->trouble);
    return buffer;
}

void buffer_free(Buffer *buffer)
{
    if (buffer->array.data)
        buffer->processor->release(buffer->array.data - guard_bytes(buffer));
    buffer->processor->release(buffer->first);
    g_ptr_array_unref(buffer->stated);
    g_ptr_array_unref(buffer->classes);
    g_clear_error(&buffer->trouble);
    g_free(buffer);
}

bool buffer_is_random(const Buffer *buffer)
{
    const FillKind kind = buffer->fill.kind;
    return kind == FILL_UNIFORM || kind == FILL_NORMAL || kind == FILL_PERMUTATION;
}

bool buffer_is_output(const Buffer *buffer)
{
    return buffer->role == ROLE_OUT || buffer->role == ROLE_INOUT;
}

bool buffer_needs_restoring(const Buffer *buffer)
{
    return buffer->first && (buffer->role == ROLE_INOUT || buffer->role == ROLE_SCRATCH);
}

void buffer_fill(const Buffer *buffer, unsigned char *to, uint64_t variation)
{
    Pass pass = {PASS_FILL, .fill = buffer->fill};
    pass.fill.to = array_at(buffer->array, to);
    if (variation)
        pass.fill.key = random_bits(~pass.fill.key, variation);
    if (!buffer->trouble && (buffer_is_random(buffer) || buffer->fill.kind == FILL_CONSTANT))
        buffer->processor->run(buffer->processor, &pass);
}

void buffer_restore(const Buffer *buffer)
{
    if (!buffer->trouble)
        processor_copy(buffer->processor, buffer->array, buffer->first);
}

void buffer_poison_start(const Buffer *buffer, uint64_t count)
{
    const Array start = {buffer->array.data, MIN(count, buffer->array.count), buffer->array.scalar};
    if (!buffer->trouble && !buffer->first)
        processor_set(buffer->processor, start, bits_of_bytes(start.scalar, buffer->poison));
}

void buffer_poison(const Buffer *buffer)
{
    buffer_poison_start(buffer, buffer->array.count);
}

static double huge_value(Scalar scalar)
{
    return scalar == SCALAR_HALF ? 5e4 : 1e30;
}

bool is_like_guard(Scalar scalar, double value)
{
    return scalar_is_float(scalar) && fabs(value) > (scalar == SCALAR_HALF ? 2e3 : 1e20);
}

// Neighbouring buffers differ, so that copying one's guard to another's shows. The NaN is a signalling one, which any
// arithmetic changes.
static GuardPass guard_pass(const Buffer *buffer)
{
    const Scalar scalar = buffer->array.scalar;
    const unsigned char own = (unsigned char)(1 + buffer->index % 16);
    GuardPass pass = {buffer->array, bits_of_bytes(scalar, 0x20 + own), bits_of_bytes(scalar, 0xff)};
    if (scalar_is_float(scalar)) {
        pass.bits =
            own + (buffer->guard == GUARD_NAN ? scalar_infinity(scalar) : bits_of_real(scalar, huge_value(scalar)));
        pass.flipped = bits_of_real(scalar, -0.0);
    }
    if (buffer->guard == GUARD_NAN)
        pass.flipped = 0;
    if (buffer->guard == GUARD_NEGATIVE)
        pass.bits ^= pass.flipped;
    return pass;
}

void buffer_set_guard(Buffer *buffer, Guard guard)
{
    buffer->guard = guard;
    if (!buffer->trouble && buffer->guarded)
        buffer->processor->run(buffer->processor, &(Pass){PASS_SET_GUARDS, .guard = guard_pass(buffer)});
}

void buffer_mend(Buffer *buffer)
{
    buffer_set_guard(buffer, buffer->guard);
    buffer_restore(buffer);
}

ValueRange buffer_range(const Buffer *buffer)
{
    const Array first = array_at(buffer->array, buffer->first);
    ValueRange range = {buffer->fill.reals[0], buffer->fill.reals[1]};
    if (buffer->fill.kind != FILL_UNIFORM && buffer->fill.kind != FILL_NORMAL) {
        const Pass pass = {PASS_EXTREMES, .plain.array = first};
        const Extremes found = processor_measure(buffer->processor, pass).extremes;
        range = (ValueRange){real_of_key(first.scalar, ~found.least_inverted), real_of_key(first.scalar, found.most)};
    }
    return buffer->fill.kind != FILL_NORMAL && range.low < range.high ? range : (ValueRange){-INFINITY, INFINITY};
}

void buffer_perturb(const Buffer *buffer, unsigned char *to, uint64_t key, double step, bool exact_too)
{
    const Scalar scalar = buffer->array.scalar;
    const FillKind kind = buffer->fill.kind;
    if (buffer->trouble || !buffer->first)
        return;
    if (!scalar_is_float(scalar)) {
        processor_copy(buffer->processor, array_at(buffer->array, to), buffer->first);
        return;
    }
    const PerturbPass perturb = {.to = array_at(buffer->array, to),
                                 .from = buffer->first,
                                 .key = random_bits(buffer->fill.key, ~key),
                                 .step = step,
                                 .least_normal = scalar_least_normal(scalar),
                                 .range = buffer_range(buffer),
                                 .keeps_whole = !exact_too && kind != FILL_UNIFORM && kind != FILL_NORMAL};
    buffer->processor->run(buffer->processor, &(Pass){PASS_PERTURB, .perturb = perturb});
}

Pass buffer_guard_search(const Buffer *buffer)
{
    return (Pass){PASS_FIND_IN_GUARDS, .guard = guard_pass(buffer)};
}
