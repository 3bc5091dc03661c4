#include "cupti/schedule.h"

#include "cupti/sets.h"

#include <math.h>
#include <string.h>

enum { MOST_TERMS = 8 };

// How a metric of several kernels follows from each kernel's counters.
typedef enum {
    COMBINE_NEVER,    // It does not: the numerator holds for one kernel only.
    COMBINE_TOTAL,    // The numerators' total.
    COMBINE_RATIO,    // That, over the denominators' total.
    COMBINE_WEIGHTED, // The numerators' mean, weighted by the denominators.
} Combine;

typedef struct {
    size_t count;
    guint columns[MOST_TERMS];
    double weights[MOST_TERMS];
} Sum;

typedef struct {
    const char *name, *unit;
    Combine combine;
    double scale;
    Sum numerator, denominator;
} Output;

// CUPTI's metrics by their ending. Those that match none, such as maxima and ratios, are COMBINE_NEVER.
static const struct {
    const char *ending; // After ".sum" or ".avg".
    Combine combine;
} endings[] = {
    {"", COMBINE_TOTAL},
    {".peak_sustained_active", COMBINE_TOTAL},
    {".peak_sustained_elapsed", COMBINE_TOTAL},
    {".per_second", COMBINE_WEIGHTED},
    {".per_cycle_elapsed", COMBINE_WEIGHTED},
    {".pct_of_peak_sustained_elapsed", COMBINE_WEIGHTED},
};

static void add_term(Schedule *schedule, Sum *sum, const char *counter, double weight)
{
    guint column = 0;
    if (!g_ptr_array_find_with_equal_func(schedule->counters, counter, g_str_equal, &column)) {
        column = schedule->counters->len;
        g_ptr_array_add(schedule->counters, g_string_chunk_insert(schedule->texts, counter));
    }
    g_assert(sum->count < MOST_TERMS);
    sum->columns[sum->count] = column;
    sum->weights[sum->count++] = weight;
}

static void add_output(Schedule *schedule, const Output *output)
{
    for (guint i = 0; i < schedule->outputs->len; i++)
        if (g_str_equal(g_array_index(schedule->outputs, Output, i).name, output->name))
            return;
    g_array_append_vals(schedule->outputs, output, 1);
}

// The chip's name for the term's counter, or NULL.
static const char *counter_of(ChipMetrics *chip, const CounterTerm *term)
{
    MetricFacts facts;
    if (chip_metric_facts(chip, term->counter, &facts))
        return term->counter;
    return term->alternative && chip_metric_facts(chip, term->alternative, &facts) ? term->alternative : NULL;
}

static bool has_terms(ChipMetrics *chip, const CounterTerm *terms)
{
    for (; terms && terms->counter; terms++)
        if (!terms->optional && !counter_of(chip, terms))
            return false;
    return true;
}

static Sum add_terms(Schedule *schedule, const CounterTerm *terms)
{
    Sum sum = {0};
    for (; terms && terms->counter; terms++) {
        const char *counter = counter_of(schedule->chip, terms);
        if (counter)
            add_term(schedule, &sum, counter, terms->weight);
    }
    return sum;
}

// Returns whether the chip has its counters.
static bool add_formula(Schedule *schedule, const MetricFormula *formula)
{
    if (!formula->numerator || !has_terms(schedule->chip, formula->numerator) ||
        !has_terms(schedule->chip, formula->denominator))
        return false;
    Output output = {
        .name = formula->name,
        .unit = formula->unit,
        .combine = formula->denominator ? COMBINE_RATIO : COMBINE_TOTAL,
        .scale = g_str_equal(formula->unit, "%") ? 100 : 1,
    };
    output.numerator = add_terms(schedule, formula->numerator);
    output.denominator = add_terms(schedule, formula->denominator);
    add_output(schedule, &output);
    return true;
}

static Combine combine_of(const char *rollup)
{
    if (g_str_has_prefix(rollup, ".sum") || g_str_has_prefix(rollup, ".avg"))
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
            if (g_str_equal(rollup + strlen(".sum"), endings[i].ending))
                return endings[i].combine;
    return COMBINE_NEVER;
}

// `rollup` is the end of `word`, from the dot on; it may be empty.
static bool refuse_metric(ChipMetrics *metrics, const char *chip, const char *word, const char *rollup, GError **error)
{
    g_autofree char *base = g_strndup(word, (size_t)(rollup - word));
    MetricFacts facts;
    if (chip_base_facts(metrics, base, &facts))
        return fail_with(
            error, EXIT_BAD_INPUT,
            "the metric '%s' needs a valid roll-up, as in '%s%s'; 'cubench metrics %s' gives its spellings", word, base,
            usual_rollup(facts.type), base);

    g_auto(GStrv) bases = chip_base_names(metrics);
    const char *nearest = nearest_word(base, (const char *const *)bases);
    if (nearest)
        return fail_with(error, EXIT_BAD_INPUT, "%s has no metric '%s'; did you mean '%s%s'?", chip, word, nearest,
                         rollup);
    return fail_with(error, EXIT_BAD_INPUT, "%s has no metric '%s'; 'cubench metrics PATTERN' lists those that it has",
                     chip, word);
}

static bool add_cupti_metric(Schedule *schedule, const char *chip, const char *word, GError **error)
{
    const char *rollup = strchrnul(strstr(word, "__"), '.');
    g_autofree char *base = g_strndup(word, (size_t)(rollup - word));
    g_auto(GStrv) spellings = chip_spellings(schedule->chip, base);
    MetricFacts facts;
    if (!g_strv_contains((const char *const *)spellings, word) || !chip_metric_facts(schedule->chip, word, &facts))
        return refuse_metric(schedule->chip, chip, word, rollup, error);

    Output output = {
        .name = g_string_chunk_insert(schedule->texts, word),
        .unit = g_string_chunk_insert(schedule->texts, facts.unit),
        .combine = combine_of(rollup),
        .scale = 1,
    };
    add_term(schedule, &output.numerator, word, 1);
    if (output.combine == COMBINE_WEIGHTED)
        add_term(schedule, &output.denominator, "gpu__time_duration.sum", 1);
    add_output(schedule, &output);
    return true;
}

static bool add_word(Schedule *schedule, const char *chip, const char *word, GError **error)
{
    const MetricSet *set = metric_set_find(word);
    const MetricFormula *formula = metric_formula_find(word);
    if (set) {
        for (formula = set->metrics; formula->name; formula++)
            add_formula(schedule, formula);
        return true;
    }
    if (formula)
        return add_formula(schedule, formula) ||
               fail_with(error, EXIT_BAD_INPUT, "%s lacks the counters for the metric '%s'; leave it out", chip, word);
    return strstr(word, "__") ? add_cupti_metric(schedule, chip, word, error) : metric_word_check(word, error);
}

static bool configure(Schedule *schedule, const char *chip, GError **error)
{
    CUpti_Profiler_Host_ConfigAddMetrics_Params counters =
        CUPTI_PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params, .pHostObject = schedule->chip,
                     .ppMetricNames = (const char **)schedule->counters->pdata, .numMetrics = schedule->counters->len);
    if (counters.numMetrics == 0 || cuptiProfilerHostConfigAddMetrics(&counters) != CUPTI_SUCCESS)
        return fail_with(error, EXIT_BAD_INPUT, "%s cannot count these metrics for a kernel; try them one at a time",
                         chip);

    CUpti_Profiler_Host_GetConfigImageSize_Params size =
        CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params, .pHostObject = schedule->chip);
    if (!CUPTI_CALL(error, cuptiProfilerHostGetConfigImageSize, &size))
        return false;
    GByteArray *config = g_byte_array_set_size(schedule->config, (guint)size.configImageSize);

    CUpti_Profiler_Host_GetConfigImage_Params image =
        CUPTI_PARAMS(CUpti_Profiler_Host_GetConfigImage_Params, .pHostObject = schedule->chip,
                     .configImageSize = config->len, .pConfigImage = config->data);
    CUpti_Profiler_Host_GetNumOfPasses_Params passes = CUPTI_PARAMS(
        CUpti_Profiler_Host_GetNumOfPasses_Params, .configImageSize = config->len, .pConfigImage = config->data);
    if (!CUPTI_CALL(error, cuptiProfilerHostGetConfigImage, &image) ||
        !CUPTI_CALL(error, cuptiProfilerHostGetNumOfPasses, &passes))
        return false;
    schedule->passes = passes.numOfPasses;
    return true;
}

Schedule *schedule_new(const char *chip, const char *const *words, GError **error)
{
    ChipMetrics *metrics = chip_metrics_new(chip, error);
    if (!metrics)
        return NULL;
    g_autoptr(Schedule) schedule = g_new(Schedule, 1);
    *schedule = (Schedule){
        .chip = metrics,
        .counters = g_ptr_array_new(),
        .config = g_byte_array_new(),
        .outputs = g_array_new(FALSE, FALSE, sizeof(Output)),
        .texts = g_string_chunk_new(1024),
    };
    for (; *words; words++)
        if (!add_word(schedule, chip, *words, error))
            return NULL;
    return configure(schedule, chip, error) ? g_steal_pointer(&schedule) : NULL;
}

void schedule_free(Schedule *schedule)
{
    chip_metrics_free(schedule->chip);
    g_ptr_array_unref(schedule->counters);
    g_byte_array_unref(schedule->config);
    g_array_unref(schedule->outputs);
    g_string_chunk_free(schedule->texts);
    g_free(schedule);
}

static double sum_of(const Sum *sum, const double *row)
{
    double total = 0;
    for (size_t i = 0; i < sum->count; i++)
        total += sum->weights[i] * row[sum->columns[i]];
    return total;
}

// Not finite if it cannot be worked out.
static double value_of(const Output *output, const double *values, size_t columns, size_t kernels)
{
    if (kernels == 0 || (kernels > 1 && output->combine == COMBINE_NEVER))
        return NAN;
    const bool weighted = kernels > 1 && output->combine == COMBINE_WEIGHTED;
    double numerator = 0, denominator = 0;
    for (const double *row = values; row < values + kernels * columns; row += columns) {
        const double below = sum_of(&output->denominator, row);
        numerator += sum_of(&output->numerator, row) * (weighted ? below : 1);
        denominator += below;
    }
    return output->scale * numerator / (weighted || output->combine == COMBINE_RATIO ? denominator : 1);
}

GArray *schedule_metrics(const Schedule *schedule, const double *values, size_t kernels)
{
    GArray *metrics = g_array_sized_new(FALSE, FALSE, sizeof(Metric), schedule->outputs->len);
    for (guint i = 0; i < schedule->outputs->len; i++) {
        const Output *output = &g_array_index(schedule->outputs, Output, i);
        const Metric metric = {output->name, output->unit, value_of(output, values, schedule->counters->len, kernels)};
        if (isfinite(metric.value))
            g_array_append_val(metrics, metric);
    }
    return metrics;
}
