#include "tests/check/trial.h"

#include "bench/check/timed.h"

static bool run(AnswerSource *source, unsigned char *to, G_GNUC_UNUSED const Perturbation *perturbation,
                G_GNUC_UNUSED GError **error)
{
    const Entrant *entrant = (const Entrant *)source;
    const Array y = entrant->trial->y->array;
    entrant->trial->setting.compute(entrant->trial, to ? array_at(y, to) : y, entrant->how);
    return true;
}

static void entrant_free(Entrant *entrant)
{
    g_array_unref(entrant->candidate.outputs);
    g_free(entrant);
}

Entrant *trial_enter(Trial *trial, int how)
{
    const AnswerSource source = {run, trial->buffers, .is_formula = how == TRUTH};
    const Entrant entrant = {{source, g_array_new(FALSE, FALSE, sizeof(Judged))}, trial, how};
    g_ptr_array_add(trial->entrants, g_memdup2(&entrant, sizeof entrant));
    return g_ptr_array_index(trial->entrants, trial->entrants->len - 1);
}

static Buffer *add_buffer(Trial *trial, const char *name, Role role, uint64_t count, FillPass fill, uint64_t seed)
{
    const guint index = trial->buffers->len;
    fill.key = random_bits(seed, index);
    const Buffer model = {name, role, 1, {NULL, count, trial->setting.scalar}, fill, index, .guarded = true};
    Buffer *buffer = buffer_new(trial->processor, model);
    buffer_fill(buffer, buffer->first, 0);
    for (uint64_t i = 0; fill.kind == FILL_EACH && i < count; i++)
        array_set_real(array_at(buffer->array, buffer->first), i, trial->setting.each(i, count));
    buffer_mend(buffer);
    g_ptr_array_add(trial->buffers, buffer);
    return buffer;
}

Trial *trial_new(Setting setting, uint64_t seed)
{
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){setting, host_processor_new(), g_ptr_array_new_with_free_func((GDestroyNotify)buffer_free),
                     .outputs = g_array_new(FALSE, FALSE, sizeof(CheckedOutput)),
                     .entrants = g_ptr_array_new_with_free_func((GDestroyNotify)entrant_free)};
    const FillPass start = {.kind = setting.inout ? FILL_UNIFORM : FILL_NONE, .reals = {1, 2}};
    trial->x = add_buffer(trial, "x", ROLE_IN, setting.inputs, setting.fill, seed);
    trial->w = add_buffer(trial, "w", ROLE_IN, setting.inputs, setting.fill, seed);
    trial->y = add_buffer(trial, "y", setting.inout ? ROLE_INOUT : ROLE_OUT,
                          setting.outputs ? setting.outputs : setting.inputs, start, seed);
    CheckedOutput output = {trial->y, setting.unstated ? EXPECT_NONE : EXPECT_ELEMENTS, setting.tolerance,
                            .unordered = setting.unordered};
    AnswerSource *truth = &trial_enter(trial, TRUTH)->candidate.source;
    if (!setting.unstated) {
        const Array answer = processor_new_array(trial->processor, trial->y->array, "the truth");
        source_run(trial->processor, truth, answer.data);
        output_sort(&output, answer);
        output.stated = expected_new(&output, truth, answer);
        g_ptr_array_add(trial->y->stated, output.stated);
    }
    g_array_append_val(trial->outputs, output);
    return trial;
}

void trial_free(Trial *trial)
{
    g_ptr_array_unref(trial->entrants);
    g_ptr_array_unref(trial->buffers);
    g_array_unref(trial->outputs);
    host_processor_free(trial->processor);
    g_free(trial);
}

char *trial_check(Trial *trial, Entrant *entrant)
{
    source_run(trial->processor, &entrant->candidate.source, NULL);
    char *words = judge_launch(&entrant->candidate, trial->outputs, (JudgeOptions){NULL, "a rival gives", false});
    assert_no_error(trial->processor->error);
    return words;
}

char *trial_time(Trial *trial, Entrant *entrant, int how, bool *again)
{
    g_autofree Totals *totals = g_new0(Totals, timed_totals(&entrant->candidate));
    source_run(trial->processor, &trial_enter(trial, how)->candidate.source, NULL);
    timed_queue(&entrant->candidate, totals);
    buffer_poison(trial->y);
    *again = false;
    return timed_review(&entrant->candidate, totals, again);
}

const Judged *judged_of(const Entrant *entrant)
{
    return &g_array_index(entrant->candidate.outputs, Judged, 0);
}
