#include "bench/worker/truth.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Truth, truth_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exemplar, exemplar_free)

// A point whose truth cannot be launched has not been shown infeasible, and must not drop out of a run unnoticed.
static void blame_suite(GError *error)
{
    if (g_error_matches(error, POINT_ERROR, STATUS_INFEASIBLE))
        error->code = STATUS_BUILD_FAILED;
}

static Exemplar *exemplar_new(const Buffer *buffer, size_t bytes, GError **error)
{
    g_autofree char *purpose = g_strdup_printf("the answer that '%s' is checked against", buffer->name);
    const Exemplar exemplar = {.data = gpu_allocate(bytes, purpose, error)};
    return exemplar.data ? g_memdup2(&exemplar, sizeof exemplar) : NULL;
}

static bool take_digest(Gpu *gpu, Exemplar *exemplar, const Buffer *buffer, Scalar scalar, uint64_t count, double faint,
                        GError **error)
{
    gpu_set(gpu, gpu->notepad, 0, sizeof(Digest));
    gpu_digest(gpu,
               (DigestArguments){exemplar->data, count, scalar, buffer_poison(buffer), faint, (Digest *)gpu->notepad});
    if (!gpu_read_notepad(gpu, sizeof(Digest), error))
        return false;
    exemplar->digest = *(const Digest *)gpu->notepad_copy;
    return true;
}

Exemplar *exemplar_of(Gpu *gpu, const Buffer *buffer, GError **error)
{
    g_autoptr(Exemplar) exemplar = exemplar_new(buffer, buffer->bytes, error);
    if (!exemplar)
        return NULL;
    gpu_copy(gpu, (CopyArguments){exemplar->data, buffer->data, buffer->bytes});
    return take_digest(gpu, exemplar, buffer, buffer->scalar, buffer->scalars, 0, error) ? g_steal_pointer(&exemplar)
                                                                                         : NULL;
}

double output_floor(const Output *output, const Exemplar *exemplar)
{
    const Digest *digest = &exemplar->digest;
    const double rms = digest->finite ? sqrt(digest->squares / (double)digest->finite) : 0;
    // Squares of huge doubles overflow, and an infinite floor would pass anything.
    return output->relative * (isfinite(rms) ? rms : 0) + output->absolute;
}

bool exemplar_is_faint(Gpu *gpu, const Output *output, const Exemplar *exemplar, bool *faint, GError **error)
{
    const Buffer *buffer = output->buffer;
    Exemplar again = *exemplar;
    if (!take_digest(gpu, &again, buffer, buffer->scalar, buffer->scalars,
                     output_floor(output, exemplar) - output->absolute, error))
        return false;
    *faint = 4 * again.digest.faint > again.digest.nonzero;
    return true;
}

static bool evaluate_expect(Gpu *gpu, const Program *formulas, Output *output, GError **error)
{
    const Buffer *buffer = output->buffer;
    const bool sum = output->expect == EXPECT_SUM;
    const Scalar wide = scalar_is_float(buffer->scalar) ? SCALAR_DOUBLE : SCALAR_I64;
    output->stated = exemplar_new(buffer, sum ? scalar_bytes(wide) : buffer->bytes, error);
    return output->stated &&
           program_evaluate(gpu, formulas, FORMULA_EXPECT_PREFIX, buffer, output->stated->data,
                            sum ? 1 : (int64_t)(buffer->scalars / buffer->lanes), error) &&
           take_digest(gpu, output->stated, buffer, sum ? wide : buffer->scalar, sum ? 1 : buffer->scalars, 0, error);
}

Program *truth_program(Problem *problem, const json_t *description, Addresses addresses, GError **error)
{
    Program *program = program_new(problem->gpu, problem->code, description, addresses, error);
    if (!program)
        blame_suite(*error);
    return program;
}

static bool evaluate_expects(Problem *problem, Truth *truth, const json_t *description, GError **error)
{
    const Addresses addresses = {.buffers = problem->buffers, .pristine = true};
    g_autoptr(Program) formulas = truth_program(problem, description, addresses, error);
    for (guint i = 0; formulas && i < truth->outputs->len; i++) {
        Output *output = &g_array_index(truth->outputs, Output, i);
        if (output->expect != EXPECT_NONE && !evaluate_expect(problem->gpu, formulas, output, error))
            return false;
    }
    return formulas;
}

static bool run_on_gpu(Problem *problem, const json_t *description, GError **error)
{
    const Addresses addresses = {.buffers = problem->buffers};
    g_autoptr(Program) reference = truth_program(problem, description, addresses, error);
    if (!reference)
        return false;
    program_poison(problem->gpu, reference, false);
    program_restore(problem->gpu, reference);
    // A library may work in a stream of its own.
    if (cuda_ok(cudaStreamSynchronize(problem->gpu->stream), error) && program_enqueue(reference, error))
        return gpu_wait(problem->gpu, error);
    blame_suite(*error);
    return false;
}

// Runs on copies of the buffers, and brings those of the outputs back.
static bool run_on_host(Problem *problem, const json_t *description, GError **error)
{
    const json_t *indices = json_object_get(description, "buffers");
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(copies, (gint)problem->buffers->len);
    EACH_ITEM (index, indices) {
        const Buffer *buffer = buffer_at(problem->buffers, index);
        unsigned char *copy = g_try_malloc(buffer->bytes + 1);
        if (!copy)
            return fail_point(error, STATUS_INFEASIBLE, "the host has no room for %zu bytes of '%s'", buffer->bytes,
                              buffer->name);
        g_ptr_array_index(copies, json_integer_value(index)) = copy;
        if (buffer->pristine)
            cudaMemcpy(copy, buffer->pristine, buffer->bytes, cudaMemcpyDeviceToHost);
        else
            memset(copy, buffer_poison(buffer), buffer->bytes);
    }
    const Addresses addresses = {.buffers = problem->buffers, .on_host = (unsigned char *const *)copies->pdata};
    g_autoptr(Program) reference = truth_program(problem, description, addresses, error);
    if (!reference || !program_enqueue(reference, error))
        return false;
    EACH_ITEM (index, indices) {
        const Buffer *buffer = buffer_at(problem->buffers, index);
        if (buffer->role == ROLE_OUT || buffer->role == ROLE_INOUT)
            cudaMemcpy(buffer->data, g_ptr_array_index(copies, json_integer_value(index)), buffer->bytes,
                       cudaMemcpyHostToDevice);
    }
    return gpu_wait(problem->gpu, error);
}

static bool keep_answers(Gpu *gpu, Truth *truth, GError **error)
{
    for (guint i = 0; i < truth->outputs->len; i++) {
        Output *output = &g_array_index(truth->outputs, Output, i);
        if (output->stated || output->any)
            continue;
        output->stated = exemplar_of(gpu, output->buffer, error);
        if (!output->stated)
            return false;
        // A reference says nothing about an output that it never writes.
        if (output->buffer->role == ROLE_OUT && output->stated->digest.poison.count == output->buffer->scalars)
            g_clear_pointer(&output->stated, exemplar_free);
    }
    return true;
}

static bool run_reference(Problem *problem, Truth *truth, const json_t *description, GError **error)
{
    gpu_mark(problem->gpu, ACTIVITY_TRUTH, 0);
    const bool done = (member_flag(description, "on_host") ? run_on_host : run_on_gpu)(problem, description, error) &&
                      keep_answers(problem->gpu, truth, error);
    // No rival is to be blamed for what the reference did to the inputs.
    EACH_ITEM (index, json_object_get(description, "buffers"))
        buffer_mend(problem->gpu, buffer_at(problem->buffers, index));
    return done;
}

// NaN matches NaN, so a truth of nothing else would pass any kernel that reads its output's poison.
static bool is_telling(const Truth *truth, GError **error)
{
    for (guint i = 0; i < truth->outputs->len; i++) {
        const Output *output = &g_array_index(truth->outputs, Output, i);
        const Buffer *buffer = output->buffer;
        if (output->stated && !output->any && buffer->scalars && output->stated->digest.nan.count == buffer->scalars)
            return fail_point(error, STATUS_WRONG, "its %s makes all of '%s' NaN%s",
                              output->expect ? "'expect'" : "'reference'", buffer->name,
                              output->expect ? "" : "; a buffer that is read or added to has to be 'inout'");
    }
    return true;
}

static void output_release(Output *output)
{
    g_clear_pointer(&output->stated, exemplar_free);
}

Truth *truth_for(Problem *problem, json_t *description, GError **error)
{
    if (problem->truth && json_equal(problem->truth->description, description))
        return problem->truth;
    g_clear_pointer(&problem->truth, truth_free);
    g_autoptr(Truth) truth = g_new(Truth, 1);
    *truth = (Truth){json_incref(description), g_array_new(FALSE, FALSE, sizeof(Output))};
    g_array_set_clear_func(truth->outputs, (GDestroyNotify)output_release);
    EACH_ITEM (item, json_object_get(description, "outputs")) {
        const Output output = {buffer_at(problem->buffers, json_object_get(item, "buffer")),
                               (Expect)member_integer(item, "expect"),
                               member_flag(item, "any"),
                               member_real(item, "relative"),
                               member_real(item, "absolute"),
                               NULL};
        g_array_append_val(truth->outputs, output);
    }
    const json_t *formulas = json_object_get(description, "formulas");
    const json_t *reference = json_object_get(description, "reference");
    if (formulas && !evaluate_expects(problem, truth, formulas, error))
        g_prefix_error(error, "in its 'expect': ");
    else if (reference && !run_reference(problem, truth, reference, error))
        g_prefix_error(error, "in its 'reference': ");
    else if (is_telling(truth, error))
        problem->truth = g_steal_pointer(&truth);
    return problem->truth;
}

void truth_free(Truth *truth)
{
    json_decref(truth->description);
    g_array_unref(truth->outputs);
    g_free(truth);
}
