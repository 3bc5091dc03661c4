#include "bench/worker/problem.h"

#include "bench/worker/damage.h"
#include "bench/worker/truth.h"

enum { MOST_IDLE_SHARED_OBJECTS = 64 };

json_t *point_failure(GError **error)
{
    if ((*error)->domain != POINT_ERROR)
        return NULL;
    json_t *failure = json_pack("{si so}", "status", (*error)->code, "reason", json_text((*error)->message));
    g_clear_error(error);
    return failure;
}

static void close_problem(Problem *problem)
{
    for (guint i = 0; problem->rivals && i < problem->rivals->len; i++)
        g_clear_pointer(&g_array_index(problem->rivals, Rival, i).program, program_free);
    g_clear_pointer(&problem->rivals, g_array_unref);
    g_clear_pointer(&problem->truth, truth_free);
    g_clear_pointer(&problem->buffers, g_ptr_array_unref);
    g_clear_pointer(&problem->request, json_decref);
}

// An `each` may read the buffers before it, so these run in order.
static bool evaluate_fill(Problem *problem, Buffer *buffer, GError **error)
{
    const json_t *each = json_object_get(buffer->description, "each");
    const Buffer *source = NULL;
    EACH_ITEM (index, json_object_get(each, "buffers"))
        if (!buffer->trouble && (source = buffer_at(problem->buffers, index))->trouble)
            buffer->trouble = g_error_copy(source->trouble);
    if (each && !buffer->trouble) {
        const Addresses addresses = {.buffers = problem->buffers, .pristine = true};
        g_autoptr(Program) formulas = truth_program(problem, each, addresses, &buffer->trouble);
        if (formulas)
            program_evaluate(problem->gpu, formulas, FORMULA_EACH_PREFIX, buffer, buffer->pristine,
                             (int64_t)(buffer->scalars / buffer->lanes), &buffer->trouble);
        g_prefix_error(&buffer->trouble, "filling '%s': ", buffer->name);
    }
    if (buffer->trouble && buffer->trouble->domain != POINT_ERROR) {
        g_propagate_error(error, g_steal_pointer(&buffer->trouble));
        return false;
    }
    buffer_mend(problem->gpu, buffer);
    return true;
}

// What the driver says of a program's kernels: the most that any uses, and the least occupancy.
static json_t *resources_of(const Program *program)
{
    int registers = 0;
    size_t stack_bytes = 0;
    size_t shared_bytes = 0;
    double occupancy = 1;
    for (guint i = 0; i < program->launches->len; i++) {
        const Launch *launch = g_ptr_array_index(program->launches, i);
        registers = MAX(registers, launch->resources.numRegs);
        stack_bytes = MAX(stack_bytes, launch->resources.localSizeBytes);
        shared_bytes = MAX(shared_bytes, launch->resources.sharedSizeBytes);
        occupancy = MIN(occupancy, launch->occupancy);
    }
    if (program->call)
        return json_object();
    return json_pack("{si sI sI sf sb}", "registers", registers, "stack_bytes", (json_int_t)stack_bytes, "shared_bytes",
                     (json_int_t)shared_bytes, "occupancy", occupancy, "from_ptx", program->module->from_ptx);
}

static json_t *open_rival(Problem *problem, const json_t *description, GError **error)
{
    Rival rival = {.id = problem->rivals->len, .cache = member_flag(description, "warm") ? CACHE_WARM : CACHE_COLD};
    const json_t *work = json_object_get(description, "work");
    if (!work) {
        g_array_append_val(problem->rivals, rival);
        return json_object();
    }
    gpu_mark(problem->gpu, ACTIVITY_PREPARE, rival.id);
    rival.program = program_new(problem->gpu, problem->code, work, (Addresses){.buffers = problem->buffers}, error);
    rival.kernel_count = rival.program ? rival.program->launches->len : 0;
    g_array_append_val(problem->rivals, rival);
    if (!rival.program)
        return point_failure(error);
    g_autofree char *damage = NULL;
    if (rival.program->call &&
        (!gpu_wait(problem->gpu, error) ||
         (!problem->gpu->replaying && !damage_find(problem->gpu, rival.program->buffers, &damage, error))))
        return NULL;
    if (!damage)
        return resources_of(rival.program);
    fail_point(error, STATUS_WRONG, "in its 'setup', %s", damage);
    return point_failure(error);
}

json_t *problem_open(Problem *problem, json_t *request, GError **error)
{
    close_problem(problem);
    bool cramped = code_keep(problem->code, json_object_get(request, "keep")) > MOST_IDLE_SHARED_OBJECTS;
    cramped |= gpu_persisting_bytes() != problem->gpu->persisting_bytes;
    problem->request = json_incref(request);
    problem->buffers = g_ptr_array_new_with_free_func((GDestroyNotify)buffer_free);
    problem->rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
    EACH_ITEM (description, json_object_get(request, "buffers"))
        g_ptr_array_add(problem->buffers, buffer_new(problem->gpu, problem->code, description, description_index));
    for (guint i = 0; i < problem->buffers->len; i++) {
        Buffer *buffer = g_ptr_array_index(problem->buffers, i);
        cramped |= buffer->trouble != NULL;
        if (!evaluate_fill(problem, buffer, error))
            return NULL;
    }
    if (!gpu_wait(problem->gpu, error))
        return NULL;

    json_auto_t *points = json_array();
    EACH_ITEM (description, json_object_get(request, "points"))
        if (json_array_append_new(points, open_rival(problem, description, error)) != 0)
            return NULL;
    if (!gpu_wait(problem->gpu, error))
        return NULL;
    return json_pack("{sO sb sf}", "points", points, "cramped", cramped, "tick_ns", problem->gpu->tick_ns);
}

Rival *problem_rival(const Problem *problem, const json_t *index)
{
    return &g_array_index(problem->rivals, Rival, json_integer_value(index));
}
