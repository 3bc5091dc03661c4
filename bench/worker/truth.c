#include "bench/worker/truth.h"

#include "bench/check/finding.h"
#include "bench/check/message.h"

// The formula of one output, or the reference.
typedef struct {
    AnswerSource source;
    Truth *truth;
    const CheckedOutput *output; // NULL for the reference.
} TruthSource;

struct Truth {
    Problem *problem;
    json_t *description;
    GArray *outputs;      // CheckedOutput.
    TruthSource *sources; // One for each output, and then the reference.
    GPtrArray *formula_buffers, *reference_buffers;
    Program *formulas, *reference; // NULL until they are needed.
};

// A point whose truth cannot be launched has not been shown infeasible, and must not drop out of a run unnoticed.
static void blame_suite(GError *error)
{
    if (g_error_matches(error, POINT_ERROR, STATUS_INFEASIBLE))
        error->code = STATUS_BUILD_FAILED;
}

Program *truth_program(Problem *problem, const json_t *description, Addresses addresses, GError **error)
{
    gpu_mark(problem->gpu, ACTIVITY_TRUTH, 0);
    Program *program = program_new(problem->gpu, problem->code, description, addresses, error);
    if (!program)
        blame_suite(*error);
    return program;
}

static void unload(Truth *truth)
{
    g_clear_pointer(&truth->formulas, program_free);
    g_clear_pointer(&truth->reference, program_free);
}

// Makes sure of one of a truth's programs. A problem may have a truth for each of its points, so only one keeps any.
static bool load(Truth *truth, Program **program, const char *member, GError **error)
{
    Problem *problem = truth->problem;
    if (problem->last_truth && problem->last_truth != truth)
        unload(problem->last_truth);
    problem->last_truth = truth;
    if (*program && (*program)->setup_reads_data)
        g_clear_pointer(program, program_free);
    if (!*program && gpu_wait(problem->gpu, error))
        *program = truth_program(problem, json_object_get(truth->description, member),
                                 (Addresses){problem->buffers, NULL}, error);
    return *program;
}

static void move_angles(Gpu *gpu, const Program *formulas, AngleMove move)
{
    unsigned char *variable = NULL;
    if (cudaLibraryGetGlobal((void **)&variable, NULL, formulas->module->library, ANGLE_MOVE_NAME) == cudaSuccess)
        cudaMemcpyAsync(variable, &move, sizeof move, cudaMemcpyHostToDevice, gpu->stream);
    else
        cudaGetLastError();
}

static bool run_formula(Truth *truth, const CheckedOutput *output, unsigned char *to, const Perturbation *perturbation,
                        GError **error)
{
    Gpu *gpu = truth->problem->gpu;
    const Buffer *buffer = output->buffer;
    const int64_t count = output->expect == EXPECT_SUM ? 1 : (int64_t)(buffer->array.count / buffer->lanes);
    if (!load(truth, &truth->formulas, "formulas", error))
        return false;
    if (perturbation)
        move_angles(gpu, truth->formulas, (AngleMove){perturbation->key, perturbation->angle_step});
    const bool done = program_evaluate(gpu, truth->formulas, FORMULA_EXPECT_PREFIX, buffer, to, count, error);
    if (perturbation)
        move_angles(gpu, truth->formulas, (AngleMove){0});
    return done;
}

// Runs on copies of the buffers, and brings those of the outputs back.
static bool run_on_host(const Truth *truth, const json_t *description, GError **error)
{
    Problem *problem = truth->problem;
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(copies, (gint)problem->buffers->len);
    EACH_BUFFER (buffer, truth->reference_buffers) {
        const size_t bytes = array_bytes(buffer->array);
        unsigned char *copy = g_try_malloc(bytes + 1);
        if (!copy)
            return fail_point(error, STATUS_INFEASIBLE, "the host has no room for %zu bytes of '%s'", bytes,
                              buffer->name);
        g_ptr_array_index(copies, buffer->index) = copy;
        if (!buffer->trouble)
            cudaMemcpy(copy, buffer->array.data, bytes, cudaMemcpyDeviceToHost);
    }
    const Addresses addresses = {problem->buffers, (unsigned char *const *)copies->pdata};
    g_autoptr(Program) reference = truth_program(problem, description, addresses, error);
    if (!reference || !program_enqueue(reference, error))
        return false;
    EACH_BUFFER (buffer, truth->reference_buffers)
        if (buffer_is_output(buffer))
            cudaMemcpy(buffer->array.data, g_ptr_array_index(copies, buffer->index), array_bytes(buffer->array),
                       cudaMemcpyHostToDevice);
    return gpu_wait(problem->gpu, error);
}

static bool run_reference(Truth *truth, GError **error)
{
    const json_t *description = json_object_get(truth->description, "reference");
    if (member_flag(description, "on_host"))
        return run_on_host(truth, description, error);
    if (load(truth, &truth->reference, "reference", error) &&
        program_run(truth->problem->gpu, truth->reference, ACTIVITY_TRUTH, 0, error))
        return true;
    blame_suite(*error);
    return false;
}

static bool run_source(AnswerSource *source, unsigned char *to, const Perturbation *perturbation, GError **error)
{
    const TruthSource *own = (const TruthSource *)source;
    Gpu *gpu = own->truth->problem->gpu;
    gpu->perturbed = perturbation;
    const bool done =
        own->output ? run_formula(own->truth, own->output, to, perturbation, error) : run_reference(own->truth, error);
    gpu->perturbed = false;
    g_prefix_error(error, "in its '%s': ", own->output ? "expect" : "reference");
    return done;
}

static Array new_answer(const CheckedOutput *output)
{
    const Buffer *buffer = output->buffer;
    return processor_new_array(buffer->processor, output->expect == EXPECT_SUM ? sum_array(buffer) : buffer->array,
                               "the answer that '%s' is checked against", buffer->name);
}

static Counter poison_count(const Buffer *buffer, Array array)
{
    const Pass pass = {PASS_DIGEST, .digest = {array, buffer->poison, INFINITY}};
    return buffer->first ? 0 : processor_measure(buffer->processor, pass).digest.poison.count;
}

// A reference says nothing about an output that it never writes, unless it says that its length is 0.
static bool is_stated(const CheckedOutput *output)
{
    const Buffer *buffer = output->buffer, *holder = output->length;
    return poison_count(buffer, buffer->array) < buffer->array.count ||
           (holder && processor_bits(holder->processor, holder->array, 0) == 0);
}

// Poison would match poison, and pass a kernel that leaves the same elements out.
static void require_written(AnswerSource *reference, Buffer *buffer, Array answer)
{
    const Finding unwritten =
        poison_count(buffer, answer) ? source_unwritten(reference, buffer, answer.data) : (Finding){0};
    g_autofree char *words = unwritten.count ? finding_unwritten(buffer, unwritten) : NULL;
    if (words && !buffer->processor->error)
        fail_point(&buffer->processor->error, STATUS_WRONG,
                   "in its 'reference', %s; if that is right, make '%s' an 'inout' or give it a 'length'", words,
                   buffer->name);
}

// Sets `answers`, one for each output, to what the formulas and the reference give.
static void evaluate(Truth *truth, Array *answers)
{
    Processor *processor = &truth->problem->gpu->processor;
    const CheckedOutput *outputs = (const CheckedOutput *)truth->outputs->data;
    for (guint i = 0; i < truth->outputs->len; i++) {
        if (outputs[i].expect == EXPECT_NONE)
            continue;
        answers[i] = new_answer(&outputs[i]);
        source_run(processor, &truth->sources[i].source, answers[i].data);
    }
    if (!json_object_get(truth->description, "reference"))
        return;
    source_run(processor, &truth->sources[truth->outputs->len].source, NULL);
    for (guint i = 0; i < truth->outputs->len; i++) {
        if (answers[i].data || outputs[i].tolerance.any || !is_stated(&outputs[i]))
            continue;
        answers[i] = new_answer(&outputs[i]);
        processor_copy(processor, answers[i], outputs[i].buffer->array.data);
    }
    // No rival is to be blamed for what the reference did to the inputs.
    EACH_BUFFER (buffer, truth->reference_buffers)
        buffer_mend(buffer);
}

static void trim(const Truth *truth, const CheckedOutput *output, const Array *answers, Array answer)
{
    const Buffer *buffer = output->buffer;
    guint holder = 0;
    while (g_array_index(truth->outputs, CheckedOutput, holder).buffer != output->length)
        holder++;
    // Such a formula gives the first contents for the elements that are left out, wherever they are.
    if (output->expect && output->unordered && buffer->first)
        return;
    if (answers[holder].data)
        output_trim(output, answer, answers[holder]);
    else if (!buffer->processor->error)
        fail_point(&buffer->processor->error, STATUS_BUILD_FAILED,
                   "'%s' has a stated truth, so its length needs one too; add 'expect %s = ...'", buffer->name,
                   output->length->name);
}

// Takes the answer. Rivals whose formulas differ only in their tunes share one.
static Expected *keep_answer(const CheckedOutput *output, AnswerSource *source, Array answer)
{
    GPtrArray *stated = output->buffer->stated;
    Expected *expected = expected_new(output, source, answer);
    // NaN matches NaN, so a truth of nothing else would pass any kernel that reads its output's poison.
    if (expected->digest.nan.count == answer.count && !output->buffer->processor->error)
        fail_point(&output->buffer->processor->error, STATUS_WRONG, "its %s makes all of '%s' NaN%s",
                   output->expect ? "'expect'" : "'reference'", output->buffer->name,
                   output->expect ? "" : "; a buffer that is read or added to has to be 'inout'");
    for (guint i = 0; i < stated->len; i++) {
        Expected *equal = g_ptr_array_index(stated, i);
        if (equal->digest.hash == expected->digest.hash && equal->array.scalar == answer.scalar &&
            equal->array.count == answer.count) {
            expected_free(expected);
            return equal;
        }
    }
    g_ptr_array_add(stated, expected);
    return expected;
}

static void find_answers(Truth *truth)
{
    Processor *processor = &truth->problem->gpu->processor;
    CheckedOutput *outputs = (CheckedOutput *)truth->outputs->data;
    const guint count = truth->outputs->len;
    g_autofree Array *answers = g_new0(Array, count);
    evaluate(truth, answers);
    for (guint i = 0; i < count; i++)
        if (answers[i].data && outputs[i].length)
            trim(truth, &outputs[i], answers, answers[i]);
    for (guint i = 0; i < count; i++) {
        if (answers[i].data && !outputs[i].expect)
            require_written(&truth->sources[count].source, outputs[i].buffer, answers[i]);
        if (!answers[i].data || processor->error) {
            processor->release(answers[i].data);
            continue;
        }
        output_sort(&outputs[i], answers[i]);
        outputs[i].stated = keep_answer(&outputs[i], &truth->sources[outputs[i].expect ? i : count].source, answers[i]);
    }
}

static CheckedOutput output_from(const Problem *problem, const json_t *item)
{
    const json_t *length = json_object_get(item, "length");
    const Expect expect = (Expect)member_integer(item, "expect");
    return (CheckedOutput){.buffer = buffer_at(problem->buffers, json_object_get(item, "buffer")),
                           .expect = expect,
                           .tolerance = tolerance_from(item),
                           .unordered = member_flag(item, "unordered") && expect != EXPECT_SUM,
                           .length = length ? buffer_at(problem->buffers, length) : NULL};
}

static Truth *truth_new(Problem *problem, json_t *description)
{
    const json_t *items = json_object_get(description, "outputs");
    const size_t count = json_array_size(items);
    const bool fragile = member_flag(problem->request, "fragile");
    Truth *truth = g_new(Truth, 1);
    *truth = (Truth){problem,
                     json_incref(description),
                     g_array_new(FALSE, FALSE, sizeof(CheckedOutput)),
                     g_new(TruthSource, count + 1),
                     buffers_of(problem->buffers, json_object_get(description, "formulas")),
                     .reference_buffers = buffers_of(problem->buffers, json_object_get(description, "reference"))};
    EACH_ITEM (item, items) {
        const CheckedOutput output = output_from(problem, item);
        g_array_append_val(truth->outputs, output);
    }
    for (size_t i = 0; i < count; i++)
        truth->sources[i] = (TruthSource){{run_source, truth->formula_buffers, true, fragile},
                                          truth,
                                          &g_array_index(truth->outputs, CheckedOutput, i)};
    truth->sources[count] = (TruthSource){{run_source, truth->reference_buffers, false, fragile}, truth, NULL};
    return truth;
}

const GArray *truth_outputs(Problem *problem, json_t *description, GError **error)
{
    g_autofree char *key = g_string_free(message_text(description), FALSE);
    Truth *truth = g_hash_table_lookup(problem->truths, key);
    if (truth)
        return truth->outputs;
    truth = truth_new(problem, description);
    find_answers(truth);
    const bool found = processor_ok(&problem->gpu->processor, error);
    // Some of its answers may have been kept even so, and they need their source. No description has such a key.
    g_hash_table_insert(problem->truths, found ? g_steal_pointer(&key) : g_strdup_printf("%p", (void *)truth), truth);
    return found ? truth->outputs : NULL;
}

void truth_free(Truth *truth)
{
    if (truth->problem->last_truth == truth)
        truth->problem->last_truth = NULL;
    unload(truth);
    json_decref(truth->description);
    g_array_unref(truth->outputs);
    g_ptr_array_unref(truth->formula_buffers);
    g_ptr_array_unref(truth->reference_buffers);
    g_free(truth->sources);
    g_free(truth);
}
