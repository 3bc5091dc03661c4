#include "bench/check/sensitivity.h"

enum {
    // An answer that is not smooth at the usual step is tried again with one that is this much smaller.
    STEP_REDUCTION = 32,
    // Rounding alone moves a value by up to two units, so a step or a movement has to be more to count.
    ROUNDING_UNITS = 4,
};

// The measuring of the sensitivity of one source's answers.
typedef struct {
    Processor *processor;
    AnswerSource *source;
    GPtrArray *answers; // Expected: those that are being tried at `step`.
    Array values;       // Where a formula leaves its own.
    double step, angle_weight;
    unsigned perturbations;
} Probe;

static void add_answers(GPtrArray *answers, const GPtrArray *candidates, const AnswerSource *source)
{
    for (guint i = 0; i < candidates->len; i++) {
        Expected *expected = g_ptr_array_index(candidates, i);
        if (expected->source == source && !expected->refined && !expected->unordered &&
            scalar_is_float(expected->array.scalar))
            g_ptr_array_add(answers, expected);
    }
}

static bool resolves(const Buffer *buffer, double step)
{
    return step >= ROUNDING_UNITS * limits_of(buffer->array.scalar).unit;
}

// Runs the source on the `number`th perturbation of its inputs, or on its opposite. Moves the answers that prove not
// to be smooth to `rough`.
static void perturb_once(const Probe *probe, unsigned number, bool opposite, GPtrArray *rough)
{
    const double step = opposite ? -probe->step : probe->step;
    const Perturbation perturbation = {random_bits(0, number), step * probe->angle_weight};
    EACH_BUFFER (buffer, probe->source->buffers)
        if (resolves(buffer, probe->step))
            buffer_perturb(buffer, buffer->array.data, number, step, false);
        else
            buffer_restore(buffer);
    source_launch(probe->processor, probe->source, probe->values.data, &perturbation);
    for (guint i = probe->answers->len; i-- > 0;) {
        Expected *expected = g_ptr_array_index(probe->answers, i);
        const SensitivityPass pass = {.truth = expected->array,
                                      .moved = probe->values.data ? probe->values.data : expected->buffer->array.data,
                                      .sensitivity = expected->sensitivity,
                                      .weight = 1 / (probe->step * sqrt(probe->perturbations)),
                                      .rounding = ROUNDING_UNITS * limits_of(expected->buffer->array.scalar).unit,
                                      .opposite = opposite};
        const Movements movements =
            processor_measure(probe->processor, (Pass){PASS_SENSITIVITY, .sensitivity = pass}).movements;
        expected->moving = movements.moving;
        // Of values that are unrelated to each other, two in three move the same way.
        if (3 * movements.same_way > movements.compared)
            g_ptr_array_add(rough, g_ptr_array_remove_index(probe->answers, i));
    }
}

// Tries those of the `pending` answers whose type resolves the step, and leaves there all that are not done.
static void measure_at_step(Probe *probe, GPtrArray *pending, double step)
{
    probe->step = step;
    g_ptr_array_set_size(probe->answers, 0);
    for (guint i = pending->len; i-- > 0;) {
        const Expected *expected = g_ptr_array_index(pending, i);
        if (!resolves(expected->buffer, step))
            continue;
        processor_set(probe->processor, expected->sensitivity, 0);
        g_ptr_array_add(probe->answers, g_ptr_array_remove_index(pending, i));
    }
    for (unsigned number = 0; number < probe->perturbations && probe->answers->len; number++) {
        perturb_once(probe, number, false, pending);
        if (number == 0)
            perturb_once(probe, number, true, pending);
    }
}

// The first two steps move every input. Where types are mixed, the last two suit the widest output, and leave narrow
// inputs as they are.
static void measure_sensitivity(Probe *probe, const GPtrArray *answers, double coarsest_unit)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_copy((GPtrArray *)answers, NULL, NULL);
    double coarse = 4 * ROUNDING_UNITS * coarsest_unit, fine = INFINITY;
    for (guint i = 0; i < answers->len; i++) {
        Expected *answer = g_ptr_array_index(answers, i);
        const Limits limits = limits_of(answer->buffer->array.scalar);
        const Array model = {NULL, answer->array.count, MAX(answer->array.scalar, SCALAR_FLOAT)};
        answer->sensitivity =
            processor_new_array(probe->processor, model, "the tolerance of '%s'", answer->buffer->name);
        coarse = fmax(coarse, limits.step);
        fine = fmin(fine, limits.step);
        coarsest_unit = fmax(coarsest_unit, limits.unit);
        probe->angle_weight = limits.angle_weight;
        probe->perturbations = MAX(probe->perturbations, limits.perturbations);
    }
    const double steps[] = {coarse, fmax(coarse / STEP_REDUCTION, ROUNDING_UNITS * coarsest_unit), fine,
                            fine / STEP_REDUCTION};
    GArray *saved = outputs_save(probe->source);
    probe->step = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] < probe->step)
            measure_at_step(probe, pending, steps[i]);
    outputs_put_back(probe->source, saved);
    // The movement of a sort's or a compaction's elements says nothing about rounding.
    for (guint i = 0; i < pending->len; i++) {
        Expected *expected = g_ptr_array_index(pending, i);
        probe->processor->release(g_steal_pointer(&expected->sensitivity.data));
        expected->moving = 0;
    }
}

void expected_refine(Expected *expected)
{
    AnswerSource *source = expected->source;
    g_autoptr(GPtrArray) answers = g_ptr_array_new();
    if (expected->refined)
        return;
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    Probe probe = {expected->buffer->processor, source, tried, .values = {0}};
    double input = 0, coarsest_unit = 0;
    if (source->is_formula)
        add_answers(answers, expected->buffer->stated, source);
    EACH_BUFFER (buffer, source->buffers) {
        if (!source->is_formula) {
            add_answers(answers, buffer->stated, source);
            add_answers(answers, buffer->classes, source);
        }
        if (!buffer->first || !scalar_is_float(buffer->array.scalar))
            continue;
        input = fmax(input, processor_magnitudes(probe.processor, array_at(buffer->array, buffer->first), NULL).upper);
        coarsest_unit = fmax(coarsest_unit, limits_of(buffer->array.scalar).unit);
    }
    const bool perturbable = (input > 0 || source->is_formula) && answers->len && !source->fragile;
    if (perturbable && source->is_formula)
        probe.values = processor_new_array(probe.processor, expected->array, "a copy of '%s'", expected->buffer->name);
    if (perturbable)
        measure_sensitivity(&probe, answers, coarsest_unit);
    probe.processor->release(probe.values.data);

    g_ptr_array_add(answers, expected);
    for (guint i = 0; i < answers->len; i++) {
        Expected *answer = g_ptr_array_index(answers, i);
        answer->refined = !probe.processor->error;
        answer->sizes.input = input > 0 ? input : INFINITY;
        if (answer->sensitivity.data && 4 * answer->moving > answer->array.count)
            answer->sizes.sensitivity = processor_magnitudes(probe.processor, answer->sensitivity, NULL).upper;
        if (!answer->refined)
            probe.processor->release(g_steal_pointer(&answer->sensitivity.data));
    }
}
