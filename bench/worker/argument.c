#include "bench/worker/argument.h"

#include "bench/protocol/wrapper.h"

enum { MOST_PARAMETER_BYTES = 32764, MOST_FIELDS = 1024 };

// On the notepad.
typedef struct {
    _Alignas(256) unsigned char out[MOST_PARAMETER_BYTES];
    int misfit;
    PackField fields[MOST_FIELDS];
} Packing;
G_STATIC_ASSERT(sizeof(Packing) <= GPU_NOTEPAD_BYTES);

Buffer *buffer_at(const GPtrArray *buffers, const json_t *index)
{
    return g_ptr_array_index(buffers, json_integer_value(index));
}

GPtrArray *buffers_of(const GPtrArray *buffers, const json_t *description)
{
    GPtrArray *listed = g_ptr_array_new();
    EACH_ITEM (index, json_object_get(description, "buffers"))
        g_ptr_array_add(listed, buffer_at(buffers, index));
    return listed;
}

static uint64_t argument_bits(const json_t *argument, Addresses addresses)
{
    const uint64_t bits = (uint64_t)member_integer(argument, "bits");
    if (member_integer(argument, "kind") != ARGUMENT_BUFFER)
        return bits;
    const json_t *index = json_object_get(argument, "buffer");
    const unsigned char *start = buffer_at(addresses.buffers, index)->array.data;
    return (uintptr_t)(addresses.on_host ? addresses.on_host[json_integer_value(index)] : start) + bits;
}

uint64_t *argument_slots(const json_t *arguments, Addresses addresses)
{
    uint64_t *slots = g_new0(uint64_t, json_array_size(arguments) + 1);
    EACH_ITEM (argument, arguments)
        slots[argument_index] = argument_bits(argument, addresses);
    return slots;
}

static PackKind pack_kind(const json_t *field)
{
    const int64_t kind = member_integer(field, "kind");
    return kind == ARGUMENT_INTEGER ? PACK_INTEGER : kind == ARGUMENT_DOUBLE ? PACK_DOUBLE : PACK_POINTER;
}

unsigned char *argument_pack(Gpu *gpu, const Module *module, const json_t *argument, Addresses addresses,
                             unsigned launch, unsigned parameter, GError **error)
{
    const json_t *fields = json_object_get(argument, "fields");
    if (json_array_size(fields) > MOST_FIELDS) {
        fail_point(error, STATUS_BUILD_FAILED, "argument %u has more than %d values; pass a buffer", parameter + 1,
                   MOST_FIELDS);
        return NULL;
    }
    Packing *packing = (Packing *)gpu->notepad_copy;
    Packing *on_gpu = (Packing *)gpu->notepad;
    *packing = (Packing){0};
    EACH_ITEM (field, fields)
        packing->fields[field_index] = (PackField){pack_kind(field), argument_bits(field, addresses)};

    g_autofree char *name = g_strdup_printf(PACK_NAME_FORMAT, launch, parameter);
    cudaKernel_t kernel = NULL;
    const PackField *in = on_gpu->fields;
    unsigned char *out = on_gpu->out;
    int *misfit = &on_gpu->misfit;
    void *arguments[] = {&in, &out, &misfit};
    const dim3 one = {1, 1, 1};
    if (!cuda_ok(cudaLibraryGetKernel(&kernel, module->library, name), error) ||
        !cuda_ok(cudaMemcpy(on_gpu, packing, sizeof *packing, cudaMemcpyHostToDevice), error) ||
        !cuda_ok(cudaLaunchKernel(kernel, one, one, arguments, 0, gpu->stream), error) ||
        !cuda_ok(cudaMemcpy(packing, on_gpu, offsetof(Packing, fields), cudaMemcpyDeviceToHost), error))
        return NULL;
    if (packing->misfit) {
        fail_point(error, STATUS_BUILD_FAILED, "value %d between the braces of argument %u does not fit its member",
                   packing->misfit, parameter + 1);
        return NULL;
    }
    return g_memdup2(packing->out, sizeof packing->out);
}
