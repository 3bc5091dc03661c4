#include "bench/worker/program.h"

#include <dlfcn.h>

typedef struct {
    unsigned char *address;
    const Buffer *buffer;
} Placement;

static bool place_symbol(Program *program, const json_t *variable, const Buffer *buffer, GError **error)
{
    const Module *module = program->module;
    Placement placement = {.buffer = buffer};
    size_t bytes = 0;
    if (module->library) {
        const char *symbol = member_text(variable, "symbol");
        if (!cuda_ok(cudaLibraryGetGlobal((void **)&placement.address, &bytes, module->library, symbol), error))
            return false;
    } else {
        const CallSymbol find = (CallSymbol)dlsym(module->shared_object, CALL_SYMBOL_NAME);
        if (!find)
            return true;
        const char *words = find(buffer->name, &placement.address, &bytes);
        if (words)
            return fail_point(error, STATUS_BUILD_FAILED, "no symbol '%s': %s", buffer->name, words);
    }
    if (array_bytes(buffer->array) > bytes)
        return fail_point(error, STATUS_BUILD_FAILED, "the suite gives the symbol '%s' %zu bytes, and the source %zu",
                          buffer->name, array_bytes(buffer->array), bytes);
    g_array_append_val(program->variables, placement);
    return true;
}

static bool prepare(Gpu *gpu, Code *code, Program *program, const json_t *description, Addresses addresses,
                    GError **error)
{
    EACH_BUFFER (buffer, program->buffers) {
        if (buffer->trouble) {
            g_propagate_error(error, g_error_copy(buffer->trouble));
            return false;
        }
    }
    program->module = code_load(code, gpu, description, error);
    if (!program->module)
        return false;
    EACH_ITEM (variable, json_object_get(description, "variables"))
        if (!place_symbol(program, variable, buffer_at(addresses.buffers, json_object_get(variable, "buffer")), error))
            return false;
    EACH_ITEM (item, json_object_get(description, "launches")) {
        Launch *launch = launch_new(gpu, program->module, item, addresses, (unsigned)item_index, error);
        if (!launch)
            return false;
        g_ptr_array_add(program->launches, launch);
    }
    if (!program->module->shared_object)
        return true;
    program->call = call_open(program->module, addresses.on_host ? -1 : gpu->index, program->slots, gpu->stream, error);
    return program->call;
}

Program *program_new(Gpu *gpu, Code *code, const json_t *description, Addresses addresses, GError **error)
{
    const json_t *slots = json_object_get(description, "slots");
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){
        .buffers = buffers_of(addresses.buffers, description),
        .variables = g_array_new(FALSE, FALSE, sizeof(Placement)),
        .launches = g_ptr_array_new_with_free_func((GDestroyNotify)launch_free),
        .slots = argument_slots(slots, addresses),
        .slot_count = json_array_size(slots),
        .setup_reads_data = member_flag(description, "setup_reads_data"),
    };
    return prepare(gpu, code, program, description, addresses, error) ? g_steal_pointer(&program) : NULL;
}

void program_free(Program *program)
{
    g_clear_pointer(&program->call, call_close);
    g_ptr_array_unref(program->buffers);
    g_array_unref(program->variables);
    g_ptr_array_unref(program->launches);
    g_free(program->slots);
    g_free(program);
}

bool program_set_up_again(Gpu *gpu, Program *program, uint32_t point, GError **error)
{
    if (!gpu_wait(gpu, error))
        return false;
    gpu_mark(gpu, ACTIVITY_PREPARE, point);
    g_clear_pointer(&program->call, call_close);
    program->call = call_open(program->module, gpu->index, program->slots, gpu->stream, error);
    return program->call && gpu_wait(gpu, error);
}

void program_set_symbols(Gpu *gpu, const Program *program)
{
    // Constant memory is only sure to see what the driver copies to it.
    for (guint i = 0; i < program->variables->len; i++) {
        const Placement *placement = &g_array_index(program->variables, Placement, i);
        cudaMemcpyAsync(placement->address, placement->buffer->array.data, array_bytes(placement->buffer->array),
                        cudaMemcpyDeviceToDevice, gpu->stream);
    }
}

bool program_needs_restoring(const Program *program)
{
    EACH_BUFFER (buffer, program->buffers)
        if (buffer_needs_restoring(buffer))
            return true;
    return program->variables->len;
}

void program_restore(Gpu *gpu, const Program *program)
{
    program_set_symbols(gpu, program);
    EACH_BUFFER (buffer, program->buffers)
        if (buffer_needs_restoring(buffer))
            buffer_restore(buffer);
}

void program_poison(const Program *program)
{
    EACH_BUFFER (buffer, program->buffers)
        buffer_poison(buffer);
}

bool program_enqueue(const Program *program, GError **error)
{
    for (guint i = 0; i < program->launches->len; i++)
        if (!launch_enqueue(g_ptr_array_index(program->launches, i), error))
            return false;
    return !program->call || call_invoke(program->call, error);
}

bool program_run(Gpu *gpu, const Program *program, Activity activity, uint32_t point, GError **error)
{
    program_set_symbols(gpu, program);
    // A library may work in a stream of its own.
    if (!gpu_wait(gpu, error))
        return false;
    gpu_mark(gpu, activity, point);
    return program_enqueue(program, error) && gpu_wait(gpu, error);
}

bool program_evaluate(Gpu *gpu, const Program *formulas, const char *prefix, const Buffer *buffer, unsigned char *out,
                      int64_t count, GError **error)
{
    g_autofree char *name = g_strconcat(prefix, buffer->name, NULL);
    g_autofree void **arguments = g_new(void *, formulas->slot_count + 2);
    arguments[0] = &out;
    arguments[1] = &count;
    for (size_t i = 0; i < formulas->slot_count; i++)
        arguments[i + 2] = &formulas->slots[i];
    const dim3 grid = {2 * (unsigned)gpu->properties.multiProcessorCount, 1, 1};
    const dim3 block = {FORMULA_THREADS, 1, 1};
    cudaKernel_t kernel = NULL;
    struct cudaFuncAttributes attributes;
    gpu_mark(gpu, ACTIVITY_TRUTH, 0);
    program_set_symbols(gpu, formulas);
    return module_kernel(formulas->module, name, &kernel, &attributes, error) &&
           cuda_ok(cudaLaunchKernel(kernel, grid, block, arguments, 0, gpu->stream), error) && gpu_wait(gpu, error);
}
