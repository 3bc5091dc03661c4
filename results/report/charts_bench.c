// The charts of one bench.
#include "results/report/charts.h"

#include "results/format.h"
#include "results/order.h"
#include "results/report/sweep.h"

#include <math.h>

#define TIME (&quantities[QUANTITY_TIME])

enum { MOST_PROBLEMS = 4, MOST_PARAMETERS = 3 };

// The entries of every overlaid file for one of the family's problems.
static GPtrArray *overlaid(const Family *family, const GPtrArray *problem)
{
    return entries_like(family->entries, entry_at(problem, 0), ROLE_AXIS);
}

// What can lie along a chart, the richest first.
static GArray *sweepable(const GPtrArray *entries, unsigned roles)
{
    GArray *dimensions = dimensions_free(entries, roles);
    for (guint i = dimensions->len; i-- > 0;)
        if (!dimension_is_numeric(dimension_at(dimensions, i), entries))
            g_array_remove_index(dimensions, i);
    return g_array_set_size(dimensions, MIN(dimensions->len, MOST_PARAMETERS));
}

void chart_rivals(const Survey *survey, const Family *family, GPtrArray *charts)
{
    g_autoptr(GPtrArray) entries = overlaid(family, family->headline);
    g_autoptr(GArray) rows = dimensions_varying(entries, ROLES_CODE);
    g_autoptr(GArray) tunes = dimensions_varying(entries, ROLE_TUNE);
    g_autoptr(GArray) along = sweepable(entries, ROLE_TUNE);
    for (guint i = 0; i < tunes->len; i++)
        if (!dimension_is_numeric(dimension_at(tunes, i), entries))
            dimensions_add(rows, dimension_at(tunes, i));
    if (entries_best(entries) && (rows->len || (!along->len && family->problems->len == 1)))
        g_ptr_array_add(charts, sweep_bars(survey, entries, rows, TIME, true));
}

// Where a slow variant forces a log scale, the race among the others is lost in it, and gets a chart of its own.
static void add_close_up(const Survey *survey, const GPtrArray *entries, Dimension x, GPtrArray *charts)
{
    static const double contender_ratio = 2;
    const double limit_ns = contender_ratio * entries_best(entries)->point->time_ns.value;
    g_autoptr(GPtrArray) rivals = entries_split(entries, ROLES_CODE);
    g_autoptr(GPtrArray) contenders = g_ptr_array_new();
    for (guint i = 0; i < rivals->len; i++) {
        const Entry *best = entries_best(g_ptr_array_index(rivals, i));
        if (best && best->point->time_ns.value <= limit_ns)
            g_ptr_array_extend(contenders, g_ptr_array_index(rivals, i), NULL, NULL);
    }
    g_autoptr(GPtrArray) values = dimension_values(x, contenders);
    g_autoptr(GArray) code = dimensions_varying(entries, ROLE_FILE | ROLE_BENCH);
    if (contenders->len == entries->len || values->len < 2 || code->len)
        return;
    Chart *chart = sweep_lines(survey, contenders, x, TIME, NULL);
    chart_note(chart, survey->texts, "A closer look at the variants within twice the best time.");
    g_ptr_array_add(charts, chart);
}

static void add_time_sweeps(const Survey *survey, const Family *family, const GPtrArray *problem, GPtrArray *charts)
{
    g_autoptr(GPtrArray) entries = overlaid(family, problem);
    g_autoptr(GArray) along = sweepable(entries, ROLE_TUNE);
    if (!along->len) {
        g_array_unref(along);
        along = sweepable(entries, ROLE_SETTING);
    }
    const Entry *best = entries_best(entries);
    const guint count = problem == family->headline ? along->len : MIN(along->len, 1);
    for (guint i = 0; best && i < count; i++) {
        Chart *chart = sweep_lines(survey, entries, dimension_at(along, i), TIME, NULL);
        g_ptr_array_add(charts, chart);
        if (i == 0 && chart->y.log && problem == family->headline && !quantity_throughput(best))
            add_close_up(survey, entries, dimension_at(along, i), charts);
    }
}

// The headline problem, and a few more. They run backwards if it is late in the suite, so that sizes stay in order.
void chart_tune(const Survey *survey, const Family *family, GPtrArray *charts)
{
    add_time_sweeps(survey, family, family->headline, charts);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < family->problems->len; i++) {
        GPtrArray *problem = g_ptr_array_index(family->problems, i);
        if (problem != family->headline && entries_best(problem))
            g_ptr_array_add(others, problem);
    }
    const guint count = MIN(others->len, MOST_PROBLEMS - 1);
    guint place = 0;
    g_ptr_array_find(family->problems, family->headline, &place);
    const bool backwards = 2 * place >= family->problems->len;
    for (guint i = 0; i < count; i++) {
        const guint step = backwards ? count - 1 - i : i;
        add_time_sweeps(survey, family, g_ptr_array_index(others, step * others->len / count), charts);
    }
}

void chart_throughput(const Survey *survey, const Family *family, GPtrArray *charts)
{
    g_autoptr(GPtrArray) entries = overlaid(family, family->headline);
    g_autoptr(GArray) along = sweepable(entries, ROLE_TUNE);
    const Entry *best = entries_best(entries);
    const Quantity *rate = best ? quantity_throughput(best) : NULL;
    if (rate && along->len)
        g_ptr_array_add(charts, sweep_lines(survey, entries, dimension_at(along, 0), rate, NULL));
}

// The other axes make lines of their own while those are few, and are otherwise held at the headline problem's values.
static GPtrArray *entries_along(const Family *family, Dimension x)
{
    enum { FEW_LINES = 8 };
    g_autoptr(GArray) lines = dimensions_varying(family->entries, ROLES_CODE | ROLE_AXIS);
    g_autoptr(GArray) held = dimensions_varying(family->entries, ROLE_AXIS);
    dimensions_drop(lines, x, family->entries);
    dimensions_drop(held, x, family->entries);
    g_autoptr(GPtrArray) groups = entries_group(family->entries, lines);
    if (groups->len <= FEW_LINES)
        g_array_set_size(held, 0);
    return entries_matching(family->entries, entry_at(family->headline, 0), held);
}

void chart_scaling(const Survey *survey, const Family *family, GPtrArray *charts)
{
    const Entry *best = entries_best(family->headline);
    const Quantity *rate = best ? quantity_throughput(best) : NULL;
    g_autoptr(GArray) axes = dimensions_free(family->entries, ROLE_AXIS);
    for (guint i = 0; best && i < MIN(axes->len, MOST_PARAMETERS); i++) {
        const Dimension x = dimension_at(axes, i);
        g_autoptr(GPtrArray) entries = entries_along(family, x);
        if (dimension_is_numeric(x, entries)) {
            if (rate)
                g_ptr_array_add(charts, sweep_lines(survey, entries, x, rate, NULL));
            g_ptr_array_add(charts, sweep_lines(survey, entries, x, TIME, NULL));
            continue;
        }
        g_autoptr(GArray) held = dimensions_varying(entries, ROLE_AXIS);
        dimensions_drop(held, x, entries);
        g_autoptr(GPtrArray) slice = entries_matching(entries, best, held);
        g_autoptr(GArray) rows = dimensions_varying(slice, ROLES_CODE | ROLE_AXIS);
        g_ptr_array_add(charts, sweep_bars(survey, slice, rows, TIME, false));
    }
}

// Numbers the values of a dimension along an axis. The table maps each value's exact text to its place plus one.
static GHashTable *index_values(Axis *axis, Pool *texts, const GPtrArray *entries, Dimension dimension)
{
    g_autoptr(GPtrArray) values = dimension_values(dimension, entries);
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) zipped = dimensions_zipped(dimension, entries);
    *axis =
        (Axis){.title = dimensions_heading(zipped, texts), .low = 0.5, .high = values->len + 0.5, .ticks = axis->ticks};
    for (guint i = 0; i < values->len; i++) {
        const Entry *entry = entry_at(g_ptr_array_index(values, i), 0);
        axis_add_tick(axis, i + 1, entry_values(entry, zipped, texts));
        g_hash_table_insert(places, (char *)dimension_param(dimension, entry)->text, GUINT_TO_POINTER(i + 1));
    }
    return places;
}

static Estimate cell_side(GHashTable *places, const Param *param)
{
    const double middle = GPOINTER_TO_UINT(g_hash_table_lookup(places, param->text));
    return (Estimate){middle, middle - 0.47, middle + 0.47};
}

static Chart *heat_map(const Survey *survey, const GPtrArray *entries, GArray *tunes)
{
    // Viridis, brightest for the best.
    static const struct {
        double below;
        const char *name;
        uint32_t colour;
    } bins[] = {{1.02, "within 2%", 0xFDE725}, {1.1, "10%", 0x7AD151}, {1.25, "25%", 0x22A884},
                {1.5, "50%", 0x2A788E},        {2, "2x", 0x414487},    {INFINITY, "slower", 0x440154}};
    enum { MOST_CELLS_ACROSS = 32 };
    Pool *texts = survey->texts;
    const Dimension x = dimension_at(tunes, 0);
    const Dimension y = dimension_at(tunes, 1);
    const Entry *best = entries_best(entries);
    Chart *chart = chart_new(say(texts, "%s: time (us) by %s and %s", sweep_subject(survey, entries), x.name, y.name));
    chart_note(chart, texts,
               say(texts, "Colours give the distance from the best: %s, %s.", entry_describe(best, tunes, texts),
                   quantity_text(TIME, best, texts)));
    g_autoptr(GPtrArray) columns = sweep_thin(chart, texts, entries, x, MOST_CELLS_ACROSS);
    g_autoptr(GPtrArray) shown = sweep_thin(chart, texts, columns, y, MOST_CELLS_ACROSS);
    g_autoptr(GHashTable) x_places = index_values(&chart->x, texts, shown, x);
    g_autoptr(GHashTable) y_places = index_values(&chart->y, texts, shown, y);
    for (size_t i = 0; i < G_N_ELEMENTS(bins); i++)
        chart_add_series(chart, bins[i].name, FORM_BOXES, (Ink){.colour = bins[i].colour});
    Series *gaps = chart_add_series(chart, NULL, FORM_GAPS, (Ink){.colour = COLOUR_GUIDE});

    g_autoptr(GPtrArray) cells = entries_group(shown, g_array_set_size(tunes, 2));
    for (guint i = 0; i < cells->len; i++) {
        const Entry *entry = entries_pick(g_ptr_array_index(cells, i), TIME);
        if (!dimension_param(x, entry) || !dimension_param(y, entry))
            continue;
        const double time_us = quantity_value(TIME, entry).value;
        const Mark mark = {cell_side(x_places, dimension_param(x, entry)),
                           cell_side(y_places, dimension_param(y, entry)),
                           say(texts, time_us < 1000 ? "%.3g" : "%.0f", time_us)};
        guint bin = 0;
        while (bin + 1 < G_N_ELEMENTS(bins) && time_us > bins[bin].below * quantity_value(TIME, best).value)
            bin++;
        if (isfinite(time_us)) {
            series_add(g_ptr_array_index(chart->series, bin), mark);
        } else if (entry_is_gap(entry)) {
            series_add(gaps, (Mark){mark.x, mark.y, NULL});
            gaps->name = GAP_NAME;
        }
    }
    sweep_note_reduction(chart, texts, shown, tunes);
    return chart;
}

// For each child with two tunes, in its fastest variant.
void chart_heat(const Survey *survey, const Family *family, GPtrArray *charts)
{
    g_autoptr(GPtrArray) benches = entries_split(family->headline, ROLE_BENCH);
    for (guint i = 0; i < benches->len; i++) {
        const Entry *best = entries_best(g_ptr_array_index(benches, i));
        if (!best)
            continue;
        g_autoptr(GPtrArray) entries = entries_like(g_ptr_array_index(benches, i), best, ROLES_VARIANT);
        g_autoptr(GArray) tunes = dimensions_free(entries, ROLE_TUNE);
        if (tunes->len >= 2)
            g_ptr_array_add(charts, heat_map(survey, entries, tunes));
    }
}

// The percentages of the winner's code; its stall reasons apart from the rest.
void chart_counters(const Survey *survey, const Family *family, GPtrArray *charts)
{
    enum { MOST_COUNTERS = 7 };
    const Entry *best = entries_best(family->headline);
    if (!best)
        return;
    g_autoptr(GPtrArray) entries = entries_like(family->headline, best, ROLES_CODE);
    g_autoptr(GArray) along = sweepable(entries, ROLE_TUNE);
    g_autoptr(GArray) known = quantities_of(entries);
    for (int stalls = 0; along->len && stalls <= 1; stalls++) {
        g_autoptr(GArray) counters = g_array_new(FALSE, FALSE, sizeof(Quantity));
        for (guint i = 0; i < known->len; i++) {
            const Quantity *counter = &g_array_index(known, Quantity, i);
            if (counter->id == QUANTITY_METRIC && g_str_equal(counter->unit, "%") && counters->len < MOST_COUNTERS &&
                g_str_has_prefix(counter->name, "stall_") == stalls)
                g_array_append_vals(counters, counter, 1);
        }
        if (counters->len)
            g_ptr_array_add(charts, sweep_counters(survey, entries, dimension_at(along, 0), counters,
                                                   stalls ? "stall reasons" : "counters"));
    }
}

static gint compare_samples(gconstpointer a, gconstpointer b)
{
    const double first = ((const Sample *)a)->time_ns;
    const double second = ((const Sample *)b)->time_ns;
    return ORDER_OF(first, second);
}

// The clock's tick makes many samples equal, so they are spread over the row's height. Of many, evenly spaced ranks are
// drawn, with the least and the greatest.
static void add_sample_row(Chart *chart, const Entry *entry, double y, Span *span)
{
    enum { MOST_SAMPLES = 40, LEVELS = 7 };
    g_autoptr(GArray) samples = g_array_copy(entry->point->samples);
    g_array_sort(samples, compare_samples);
    const guint count = MIN(samples->len, MOST_SAMPLES);
    Series *dots = chart_add_series(chart, NULL, FORM_CLOUD, ink_at(entry->variant_index));
    for (guint i = 0; i < count; i++) {
        const gsize rank = (gsize)i * (samples->len - 1) / MAX(count - 1, 1);
        const double time_us = g_array_index(samples, Sample, rank).time_ns / TIME->scale;
        const int level = (int)((3 * i + 3) % LEVELS) - LEVELS / 2;
        series_add(dots, (Mark){exactly(time_us), exactly(y + 0.07 * level), NULL});
        span_add(span, time_us);
    }
}

void chart_samples(const Survey *survey, const Family *family, GPtrArray *charts)
{
    enum { MOST_ROWS = 8 };
    static const double contender_ratio = 1.1;
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) entries = overlaid(family, family->headline);
    const Entry *best = entries_best(entries);
    if (!best || !best->point->samples->len)
        return;
    Chart *chart = chart_new(say(texts, "%s: samples of the fastest points", sweep_subject(survey, entries)));
    g_autoptr(GArray) rows = dimensions_varying(entries, ROLES_POINT);
    g_ptr_array_sort(entries, entries_compare_times);
    Span span = EMPTY_SPAN;
    Series *intervals =
        chart_add_series(chart, "95% interval of the estimate", FORM_BOXES, (Ink){.colour = COLOUR_BAND});
    for (guint i = 0; i < MIN(entries->len, MOST_ROWS); i++) {
        const Entry *entry = entry_at(entries, i);
        const Estimate time_us = quantity_value(TIME, entry);
        if (entry != best && !(time_us.value <= contender_ratio * quantity_value(TIME, best).value))
            continue;
        const double y = chart_add_row(chart, rows->len ? entry_describe(entry, rows, texts) : entry->variant,
                                       quantity_text(TIME, entry, texts));
        add_sample_row(chart, entry, y, &span);
        span_add(&span, time_us.low);
        span_add(&span, time_us.high);
        series_add(intervals, (Mark){time_us, {y, y - 0.3, y + 0.3}, NULL});
    }
    chart_drop_shared(chart, texts);
    chart->x.title = quantity_axis_title(TIME, texts);
    axis_fit(&chart->x, texts, span);
    g_ptr_array_add(charts, chart);
}

// What the compiler alone tells, for a bench that has no times.
void chart_resources(const Survey *survey, const Family *family, GPtrArray *charts)
{
    static const QuantityId shown[] = {QUANTITY_REGISTERS, QUANTITY_SPILLS, QUANTITY_STACK, QUANTITY_SHARED};
    g_autoptr(GPtrArray) entries = overlaid(family, family->headline);
    g_autoptr(GArray) rows = dimensions_varying(entries, ROLES_CODE);
    for (size_t i = 0; !entries_best(family->newest) && i < G_N_ELEMENTS(shown); i++) {
        const Quantity *quantity = &quantities[shown[i]];
        if (quantity_value(quantity, entries_pick(entries, quantity)).value > 0)
            g_ptr_array_add(charts, sweep_bars(survey, entries, rows, quantity, false));
    }
}
