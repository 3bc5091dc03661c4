#include "bench/worker/data.h"

#include "bench/worker/truth.h"

// Floats that move by this share give an answer that no tolerance takes for the first.
static const double CLEAR_STEP = 1.0 / 16;

// Each use of a buffer's key has its own number.
enum { FIRST_DATA, OTHER_DATA, ALTERED_DATA, CLEAR_PERTURBATION = 100 };

static const json_t *description_of(const Problem *problem, const Buffer *buffer)
{
    return json_array_get(json_object_get(problem->request, "buffers"), buffer->index);
}

static Buffer *buffer_from(Gpu *gpu, const json_t *description, unsigned index)
{
    Buffer model = {.name = member_text(description, "name"),
                    .role = (Role)member_integer(description, "role"),
                    .lanes = (uint64_t)member_integer(description, "lanes"),
                    .array.scalar = (Scalar)member_integer(description, "scalar"),
                    .fill = {.kind = (FillKind)member_integer(description, "fill"),
                             .key = (uint64_t)member_integer(description, "key")},
                    .index = index};
    model.array.count = model.lanes * (uint64_t)member_integer(description, "count");
    model.guarded = !gpu->replaying && model.role != ROLE_SYMBOL;
    for (size_t i = 0; i < 2; i++) {
        model.fill.reals[i] = json_number_value(json_array_get(json_object_get(description, "reals"), i));
        model.fill.integers[i] = json_integer_value(json_array_get(json_object_get(description, "integers"), i));
    }
    return buffer_new(&gpu->processor, model);
}

// A formula sees the arrays that kernels see, so an address that it takes is one that they can use.
static void evaluate_each(Problem *problem, Buffer *buffer)
{
    const json_t *each = json_object_get(description_of(problem, buffer), "each");
    g_autoptr(Program) formulas = truth_program(problem, each, (Addresses){problem->buffers, NULL}, &buffer->trouble);
    if (formulas)
        program_evaluate(problem->gpu, formulas, FORMULA_EACH_PREFIX, buffer, buffer->first,
                         (int64_t)(buffer->array.count / buffer->lanes), &buffer->trouble);
    g_prefix_error(&buffer->trouble, "filling '%s': ", buffer->name);
}

static void fill(Problem *problem, Buffer *buffer, uint64_t variation)
{
    const char *blob = member_text(description_of(problem, buffer), "blob");
    if (buffer->fill.kind == FILL_EACH)
        evaluate_each(problem, buffer);
    else if (buffer->fill.kind != FILL_FILE)
        buffer_fill(buffer, buffer->first, variation);
    else if (variation == FIRST_DATA)
        cudaMemcpyAsync(buffer->first, g_bytes_get_data(code_blob(problem->code, blob), NULL),
                        array_bytes(buffer->array), cudaMemcpyHostToDevice, problem->gpu->stream);
}

// An `each` may read the buffers before it, so these are filled in order.
static bool fill_all(Problem *problem, uint64_t variation, bool perturbed, GError **error)
{
    EACH_BUFFER (buffer, problem->buffers) {
        if (buffer->trouble)
            continue;
        fill(problem, buffer, variation);
        if (buffer->trouble && (buffer->trouble->domain != POINT_ERROR || variation != FIRST_DATA)) {
            g_propagate_error(error, g_error_copy(buffer->trouble));
            return false;
        }
        if (perturbed && !buffer_is_random(buffer) && scalar_is_float(buffer->array.scalar))
            buffer_perturb(buffer, buffer->first, CLEAR_PERTURBATION, CLEAR_STEP, false);
        buffer_mend(buffer);
    }
    return gpu_wait(problem->gpu, error);
}

bool data_make(Problem *problem, GError **error)
{
    problem->buffers = g_ptr_array_new_with_free_func((GDestroyNotify)buffer_free);
    EACH_ITEM (description, json_object_get(problem->request, "buffers"))
        g_ptr_array_add(problem->buffers, buffer_from(problem->gpu, description, (unsigned)description_index));
    EACH_BUFFER (buffer, problem->buffers) {
        if (buffer->trouble && buffer->trouble->domain != POINT_ERROR) {
            g_propagate_error(error, g_error_copy(buffer->trouble));
            return false;
        }
    }
    return fill_all(problem, FIRST_DATA, false, error);
}

bool data_change(Problem *problem, GError **error)
{
    bool random = false, too_loose = false;
    EACH_BUFFER (buffer, problem->buffers) {
        random |= buffer_is_random(buffer);
        for (guint i = 0; i < buffer->stated->len; i++)
            too_loose |= ((const Expected *)g_ptr_array_index(buffer->stated, i))->too_loose;
    }
    problem->other_data = true;
    problem_set_guards(problem, GUARD_NEGATIVE);
    for (guint i = 0; i < problem->rivals->len; i++) {
        Rival *rival = &g_array_index(problem->rivals, Rival, i);
        candidate_forget(&rival->candidate);
        rival->setup_outdated = (random || too_loose) && rival->program && rival->program->setup_reads_data;
    }
    if (!random && !too_loose)
        return true;
    g_hash_table_remove_all(problem->truths);
    EACH_BUFFER (buffer, problem->buffers) {
        g_ptr_array_set_size(buffer->stated, 0);
        g_ptr_array_set_size(buffer->classes, 0);
    }
    return fill_all(problem, OTHER_DATA, too_loose, error);
}

void data_alter(const Problem *problem, const GPtrArray *buffers, bool integers_too)
{
    EACH_BUFFER (buffer, problem->buffers)
        integers_too &= buffer->fill.kind != FILL_EACH;
    EACH_BUFFER (buffer, buffers) {
        if (integers_too && buffer_is_random(buffer))
            buffer_fill(buffer, buffer->array.data, ALTERED_DATA);
        else
            buffer_perturb(buffer, buffer->array.data, CLEAR_PERTURBATION + ALTERED_DATA, CLEAR_STEP, true);
    }
}
