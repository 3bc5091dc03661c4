#include "bench/worker/buffer.h"

void exemplar_free(Exemplar *exemplar)
{
    gpu_free(exemplar->data);
    g_free(exemplar);
}

static void fill(Gpu *gpu, const Code *code, const Buffer *buffer, FillKind kind)
{
    const json_t *description = buffer->description;
    FillArguments arguments = {.data = buffer->pristine,
                               .count = buffer->scalars,
                               .scalar = buffer->scalar,
                               .kind = kind,
                               .key = (uint64_t)member_integer(description, "key")};
    for (size_t i = 0; i < 2; i++) {
        arguments.reals[i] = json_number_value(json_array_get(json_object_get(description, "reals"), i));
        arguments.integers[i] = json_integer_value(json_array_get(json_object_get(description, "integers"), i));
    }
    if (kind == FILL_FILE)
        cudaMemcpyAsync(buffer->pristine, g_bytes_get_data(code_blob(code, member_text(description, "blob")), NULL),
                        buffer->bytes, cudaMemcpyHostToDevice, gpu->stream);
    else if (kind != FILL_EACH)
        gpu_fill(gpu, arguments);
}

static bool allocate(Buffer *buffer, bool filled, GError **error)
{
    g_autofree char *purpose = g_strdup_printf("the buffer '%s'", buffer->name);
    g_autofree char *copy_purpose = g_strdup_printf("a copy of the first contents of '%s'", buffer->name);
    if (buffer->role != ROLE_SYMBOL) {
        unsigned char *memory = gpu_allocate(buffer->bytes + 2 * buffer->guard_bytes, purpose, error);
        if (!memory)
            return false;
        buffer->data = memory + buffer->guard_bytes;
    }
    if (filled)
        buffer->pristine = gpu_allocate(buffer->bytes, copy_purpose, error);
    if (buffer->role == ROLE_SYMBOL)
        buffer->data = buffer->pristine;
    return !filled || buffer->pristine;
}

Buffer *buffer_new(Gpu *gpu, const Code *code, const json_t *description, size_t index)
{
    Buffer *buffer = g_new(Buffer, 1);
    *buffer = (Buffer){
        .description = description,
        .name = member_text(description, "name"),
        .role = (Role)member_integer(description, "role"),
        .scalar = (Scalar)member_integer(description, "scalar"),
        .lanes = (uint64_t)member_integer(description, "lanes"),
        // Small and finite as any float, so that adding to it changes it. Neighbours differ, so that copying one
        // buffer's guard to another's shows.
        .guard = (unsigned char)(0x21 + index % 16),
        .guard_bytes = gpu->replaying ? 0 : GUARD_BYTES,
        .classes = g_ptr_array_new_with_free_func((GDestroyNotify)exemplar_free),
    };
    buffer->scalars = buffer->lanes * (uint64_t)member_integer(description, "count");
    buffer->bytes = buffer->scalars * scalar_bytes(buffer->scalar);
    const FillKind kind = (FillKind)member_integer(description, "fill");
    if (allocate(buffer, kind != FILL_NONE, &buffer->trouble) && buffer->pristine)
        fill(gpu, code, buffer, kind);
    return buffer;
}

void buffer_free(Buffer *buffer)
{
    if (buffer->data && buffer->role != ROLE_SYMBOL)
        gpu_free(buffer->data - buffer->guard_bytes);
    gpu_free(buffer->pristine);
    g_ptr_array_unref(buffer->classes);
    g_clear_error(&buffer->trouble);
    g_free(buffer);
}

unsigned char buffer_poison(const Buffer *buffer)
{
    return scalar_is_float(buffer->scalar) ? 0xff : 0xa5;
}

bool buffer_needs_restoring(const Buffer *buffer)
{
    return buffer->pristine && (buffer->role == ROLE_INOUT || buffer->role == ROLE_SCRATCH);
}

void buffer_restore(Gpu *gpu, const Buffer *buffer)
{
    if (buffer->pristine && buffer->role != ROLE_SYMBOL)
        gpu_copy(gpu, (CopyArguments){buffer->data, buffer->pristine, buffer->bytes});
}

void buffer_mend(Gpu *gpu, const Buffer *buffer)
{
    if (buffer->trouble || buffer->role == ROLE_SYMBOL)
        return;
    buffer_restore(gpu, buffer);
    if (!buffer->guard_bytes)
        return;
    gpu_set(gpu, buffer->data - buffer->guard_bytes, buffer->guard, buffer->guard_bytes);
    gpu_set(gpu, buffer->data + buffer->bytes, buffer->guard, buffer->guard_bytes);
}

Buffer *buffer_at(const GPtrArray *buffers, const json_t *index)
{
    return g_ptr_array_index(buffers, json_integer_value(index));
}
