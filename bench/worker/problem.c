#include "bench/worker/problem.h"

#include "bench/check/damage.h"
#include "bench/worker/data.h"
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

static void rival_release(Rival *rival)
{
    g_clear_pointer(&rival->program, program_free);
    g_array_unref(rival->candidate.outputs);
}

static void close_problem(Problem *problem)
{
    g_clear_pointer(&problem->rivals, g_array_unref);
    g_clear_pointer(&problem->truths, g_hash_table_unref);
    g_clear_pointer(&problem->passed, g_hash_table_unref);
    g_clear_pointer(&problem->buffers, g_ptr_array_unref);
    g_clear_pointer(&problem->request, json_decref);
    problem->other_data = false;
}

// A `setup` that copies the data has to see it perturbed too, so that runs apart from the one that is timed.
static bool run_rival(AnswerSource *source, G_GNUC_UNUSED unsigned char *to, const Perturbation *perturbation,
                      GError **error)
{
    const Rival *rival = (const Rival *)source;
    Gpu *gpu = rival->gpu;
    Program program = *rival->program;
    const bool apart = perturbation && program.setup_reads_data;
    if (apart)
        program.call = NULL;
    gpu->perturbed = perturbation;
    const bool done = (!apart || program_set_up_again(gpu, &program, rival->id, error)) &&
                      program_run(gpu, &program, ACTIVITY_KERNEL, rival->id, error);
    gpu->perturbed = false;
    if (apart)
        g_clear_pointer(&program.call, call_close);
    return done;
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
    const AnswerSource source = {run_rival, .fragile = member_flag(description, "fragile")};
    Rival rival = {{source, g_array_new(FALSE, FALSE, sizeof(Judged))},
                   problem->gpu,
                   .id = problem->rivals->len,
                   .cache = member_flag(description, "warm") ? CACHE_WARM : CACHE_COLD};
    const json_t *work = json_object_get(description, "work");
    if (!work) {
        g_array_append_val(problem->rivals, rival);
        return json_object();
    }
    gpu_mark(problem->gpu, ACTIVITY_PREPARE, rival.id);
    rival.program = program_new(problem->gpu, problem->code, work, (Addresses){.buffers = problem->buffers}, error);
    if (rival.program) {
        rival.kernel_count = rival.program->launches->len;
        rival.candidate.source.buffers = rival.program->buffers;
    }
    g_array_append_val(problem->rivals, rival);
    if (!rival.program)
        return point_failure(error);
    if (rival.program->call && !gpu_wait(problem->gpu, error))
        return NULL;
    g_autofree char *damage =
        rival.program->call ? damage_find(&problem->gpu->processor, rival.program->buffers) : NULL;
    if (!processor_ok(&problem->gpu->processor, error))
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
    problem->rivals = g_array_new(FALSE, FALSE, sizeof(Rival));
    g_array_set_clear_func(problem->rivals, (GDestroyNotify)rival_release);
    problem->truths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)truth_free);
    problem->passed = g_hash_table_new(NULL, NULL);
    if (!data_make(problem, error))
        return NULL;
    EACH_BUFFER (buffer, problem->buffers)
        cramped |= g_error_matches(buffer->trouble, POINT_ERROR, STATUS_INFEASIBLE);

    json_auto_t *points = json_array();
    EACH_ITEM (description, json_object_get(request, "points"))
        if (json_array_append_new(points, open_rival(problem, description, error)) != 0)
            return NULL;
    if (!gpu_wait(problem->gpu, error))
        return NULL;
    return json_pack("{sO sb sf}", "points", points, "cramped", cramped, "tick_ns", problem->gpu->tick_ns);
}

void problem_set_guards(const Problem *problem, Guard guard)
{
    EACH_BUFFER (buffer, problem->buffers)
        if (buffer->guard != guard)
            buffer_set_guard(buffer, guard);
}

Rival *problem_rival(const Problem *problem, const json_t *index)
{
    return &g_array_index(problem->rivals, Rival, json_integer_value(index));
}
