#include "results/report/sweep.h"

#include "results/order.h"

#include <math.h>

enum { MOST_VALUES = 128, MOST_BARS = 24, MOST_GAP_LANES = 4 };

bool entry_is_gap(const Entry *entry)
{
    return point_failed(entry->point) || entry->point->status == STATUS_INFEASIBLE;
}

// A wrong point may have an error, which is drawn, but it must not look like that of a point that passed.
static bool shows_as_gap(const Entry *entry, const Quantity *quantity)
{
    return entry_is_gap(entry) && (quantity_is_error(quantity) || !isfinite(quantity_value(quantity, entry).value));
}

Ink sweep_other_ink(const Survey *survey, guint index)
{
    Ink ink = ink_at((survey->variants > 1 ? survey->variants : 0) + index);
    ink.shape = index;
    ink.dash = ink_at(index).dash;
    return ink;
}

static bool is_constant(const GPtrArray *entries, unsigned roles)
{
    g_autoptr(GArray) varying = dimensions_varying(entries, roles);
    return !varying->len;
}

const char *sweep_subject(const Survey *survey, const GPtrArray *entries)
{
    const unsigned roles = (is_constant(entries, ROLE_BENCH) ? ROLE_BENCH : ROLE_FAMILY) | ROLE_AXIS |
                           (survey->variants > 1 ? ROLES_VARIANT : 0) | (survey->count > 1 ? ROLE_FILE : 0);
    g_autoptr(GArray) shared = dimensions_of(entries, roles);
    for (guint i = shared->len; i-- > 0;)
        if (dimension_varies(dimension_at(shared, i), entries))
            g_array_remove_index(shared, i);
    const char *subject = entry_describe(entry_at(entries, 0), shared, survey->texts);
    return *subject ? subject : "all benches";
}

GPtrArray *sweep_thin(Chart *chart, Pool *texts, const GPtrArray *entries, Dimension x, guint most)
{
    g_autoptr(GPtrArray) values = dimension_values(x, entries);
    GPtrArray *kept = g_ptr_array_new();
    if (values->len <= most) {
        g_ptr_array_extend(kept, (GPtrArray *)entries, NULL, NULL);
        return kept;
    }
    const guint stride = (values->len + most - 1) / most;
    const Entry *best = entries_best(entries);
    guint phase = 0;
    for (guint i = 0; i < values->len; i++)
        phase = g_ptr_array_find(g_ptr_array_index(values, i), best, NULL) ? i % stride : phase;
    for (guint i = phase; i < values->len; i += stride)
        g_ptr_array_extend(kept, g_ptr_array_index(values, i), NULL, NULL);
    for (guint i = 0; i < entries->len; i++)
        if (!dimension_param(x, entry_at(entries, i)))
            g_ptr_array_add(kept, g_ptr_array_index(entries, i));
    chart_note(chart, texts, say(texts, "Shows one in %u of the %u values of %s.", stride, values->len, x.name));
    return kept;
}

void sweep_keep_fastest(Chart *chart, Pool *texts, GPtrArray *groups, const Quantity *quantity, guint most)
{
    if (groups->len <= most)
        return;
    chart_note(chart, texts, say(texts, "Shows the %u fastest of %u.", most, groups->len));
    g_autoptr(GPtrArray) picks = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_add(picks, (Entry *)entries_pick(g_ptr_array_index(groups, i), quantity));
    g_ptr_array_sort(picks, entries_compare_times);
    g_ptr_array_set_size(picks, (gint)most);
    for (guint i = groups->len; i-- > 0;)
        if (!g_ptr_array_find(picks, entries_pick(g_ptr_array_index(groups, i), quantity), NULL))
            g_ptr_array_remove_index(groups, i);
}

void sweep_note_reduction(Chart *chart, Pool *texts, const GPtrArray *entries, const GArray *shown)
{
    g_autoptr(GPtrArray) groups = entries_group(entries, shown);
    g_autoptr(GArray) tunes = dimensions_varying(entries, ROLE_TUNE);
    for (guint i = tunes->len; i-- > 0;) {
        bool varies = false;
        for (guint g = 0; g < groups->len && !varies; g++)
            varies = dimension_varies(dimension_at(tunes, i), g_ptr_array_index(groups, g));
        if (!varies)
            g_array_remove_index(tunes, i);
    }
    if (tunes->len)
        chart_note(chart, texts,
                   say(texts, entries_best(entries) ? "Each at its fastest %s." : "The most over all values of %s.",
                       dimensions_names(tunes, texts)));
}

// The ticks are the parameter's own values, on the scale that spaces them more evenly.
static void fit_parameter(Axis *axis, Pool *texts, const GPtrArray *entries, Dimension x)
{
    g_autoptr(GPtrArray) values = dimension_values(x, entries);
    g_autoptr(GArray) zipped = dimensions_zipped(x, entries);
    g_autoptr(GArray) ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
    Span span = EMPTY_SPAN;
    double least_step = INFINITY;
    double least_factor = INFINITY;
    for (guint i = 0; i < values->len; i++) {
        const Entry *entry = entry_at(g_ptr_array_index(values, i), 0);
        const Tick tick = {dimension_param(x, entry)->number, entry_values(entry, zipped, texts), NULL};
        least_step = i ? fmin(least_step, tick.at - span.most) : least_step;
        least_factor = i ? fmin(least_factor, tick.at / span.most) : least_factor;
        span_add(&span, tick.at);
        g_array_append_val(ticks, tick);
    }
    axis->log = values->len > 2 && span.least > 0 &&
                log(least_factor) / log(span.most / span.least) > least_step / (span.most - span.least);
    axis_fit(axis, texts, span);
    // A value of 0 needs room too.
    axis->low = axis->log ? axis->low : span.least - (axis->high - span.most);
    axis->title = dimensions_heading(zipped, texts);
    if (axis->log)
        axis->title = zipped->len > 1 ? say(texts, "%s (%s on a log scale)", axis->title, x.name)
                                      : say(texts, "%s, log scale", x.name);
    g_array_append_vals(g_array_set_size(axis->ticks, 0), ticks->data, ticks->len);
}

typedef struct {
    Chart *chart;
    Dimension x;
    Span values, intervals;
    GPtrArray *gaps; // Series, of which each mark still lacks its y.
} Lines;

static void add_line(Lines *lines, const GPtrArray *entries, const Quantity *y, const char *name, Ink ink)
{
    Chart *chart = lines->chart;
    g_autoptr(GPtrArray) values = dimension_values(lines->x, entries);
    const Estimate level = quantity_value(y, entries_pick(entries, y));
    if (!values->len && isfinite(level.value)) {
        // A rival that lacks the parameter is the same all along it.
        chart_add_guide(chart, name, ink, (Mark){exactly(chart->x.low), level, NULL},
                        (Mark){exactly(chart->x.high), level, NULL});
        span_add(&lines->values, level.value);
        return;
    }
    Series *line = chart_add_series(chart, name, FORM_LINE, ink);
    Series *gaps = NULL;
    for (guint i = 0; i < values->len; i++) {
        const Entry *entry = entries_pick(g_ptr_array_index(values, i), y);
        const Mark mark = {exactly(dimension_param(lines->x, entry)->number), quantity_value(y, entry), NULL};
        series_add(line, mark);
        span_add(&lines->values, mark.y.value);
        span_add(&lines->intervals, mark.y.low);
        span_add(&lines->intervals, mark.y.high);
        if (!shows_as_gap(entry, y))
            continue;
        if (!gaps)
            g_ptr_array_add(lines->gaps, gaps = chart_add_series(chart, NULL, FORM_GAPS, ink));
        series_add(gaps, mark);
    }
}

// Gaps are marked in a strip above the scale, where they cannot be read as values.
static void place_gaps(const Lines *lines)
{
    static const double lane_share = 0.06;
    Chart *chart = lines->chart;
    const guint lanes = MIN(lines->gaps->len, MOST_GAP_LANES);
    if (!lanes)
        return;
    const Axis scale = chart->y;
    chart->y.high = axis_value(&scale, 1 + lane_share * (lanes + 0.5));
    for (guint i = 0; i < lines->gaps->len; i++) {
        const Series *gaps = g_ptr_array_index(lines->gaps, i);
        for (guint m = 0; m < gaps->marks->len; m++)
            g_array_index(gaps->marks, Mark, m).y = exactly(axis_value(&scale, 1 + lane_share * (i % lanes + 0.75)));
    }
    chart_add_strip(chart, scale.high, chart->y.high);
    chart_add_series(chart, GAP_NAME, FORM_GAPS, (Ink){.colour = COLOUR_GUIDE});
}

static void add_peaks(Lines *lines, Pool *texts, const GPtrArray *groups, const Quantity *y)
{
    Chart *chart = lines->chart;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const double reach = lines->values.most;
    for (guint i = 0; i < groups->len; i++) {
        const double peak = quantity_peak(y, entries_pick(g_ptr_array_index(groups, i), y));
        const char *text = isfinite(peak) ? keep(texts, y->format(y, peak * y->scale)) : NULL;
        if (!text || !g_hash_table_add(seen, (char *)text))
            continue;
        if (!chart->y.log && peak > 5 * reach) {
            chart_note(chart, texts, say(texts, "The peak, %s, is off the scale.", text));
            continue;
        }
        chart_add_guide(chart, say(texts, "peak, %s", text), (Ink){COLOUR_GUIDE, 0, g_hash_table_size(seen) - 1},
                        (Mark){exactly(chart->x.low), exactly(peak), NULL},
                        (Mark){exactly(chart->x.high), exactly(peak), NULL});
        span_add(&lines->values, peak);
    }
}

static void fit_values(Lines *lines, Pool *texts, const char *title, bool from_zero)
{
    Axis *axis = &lines->chart->y;
    Span span = lines->values;
    // One noisy point must not set the scale.
    span_add(&span, fmax(lines->intervals.least, span.least - fabs(span.least) / 2));
    span_add(&span, fmin(lines->intervals.most, span.most + fabs(span.most) / 2));
    // Nor may noise fill the picture, or a large ratio look larger still.
    span_add(&span, (from_zero || span.most > 1.5 * span.least) && !axis->log ? 0 : 0.95 * span.most);
    axis_fit(axis, texts, span);
    axis->title = axis->log ? say(texts, "%s, log scale", title) : title;
}

static void finish_lines(const Lines *lines, Pool *texts)
{
    place_gaps(lines);
    chart_note_hidden(lines->chart, texts);
}

void sweep_fit_errors(Chart *chart, Pool *texts, const Quantity *y)
{
    Span span = EMPTY_SPAN;
    bool has_zero = false;
    for (guint i = 0; i < chart->series->len; i++) {
        const GArray *marks = ((const Series *)g_ptr_array_index(chart->series, i))->marks;
        for (guint m = 0; m < marks->len; m++) {
            const double error = g_array_index(marks, Mark, m).y.value;
            has_zero = has_zero || error == 0;
            span_add(&span, error > 0 ? error : NAN);
        }
    }
    Axis *axis = &chart->y;
    axis->log = span_is_wide(span);
    span_add(&span, axis->log ? NAN : 0);
    axis_fit(axis, texts, span);
    // The whole title and "log scale" would be longer than the axis. The chart's title names the quantity.
    axis->title = axis->log ? say(texts, "%s, log scale", y->unit) : quantity_axis_title(y, texts);
    if (has_zero && axis->log)
        chart_add_zero_strip(chart, texts);
    else if (has_zero)
        axis->low = -axis->high / 20; // Marks at 0 need room too.
}

void sweep_note_caveat(Chart *chart, Pool *texts, const GPtrArray *entries, const Quantity *y)
{
    guint count = 0;
    const char *caveat = NULL;
    for (guint i = 0; i < entries->len; i++) {
        const char *its = quantity_caveat(y, entry_at(entries, i));
        caveat = caveat ? caveat : its;
        count += its != NULL;
    }
    if (caveat)
        chart_note(chart, texts,
                   say(texts, "For %s points, %s: %s.", count < entries->len ? "some" : "these",
                       quantity_is_error(y) ? "the error says nothing about accuracy" : "not every byte reaches memory",
                       caveat));
}

// A variant keeps its colour. What else tells its lines apart changes their dashes and marks.
static Ink line_ink(const Survey *survey, const GPtrArray *groups, guint index, const GArray *dimensions,
                    GPtrArray *others, bool by_variant)
{
    const Entry *entry = entry_at(g_ptr_array_index(groups, index), 0);
    if (!by_variant && groups->len > 1)
        return sweep_other_ink(survey, index);
    g_autoptr(GArray) rest = g_array_copy((GArray *)dimensions);
    for (guint i = rest->len; i-- > 0;)
        if (dimension_at(rest, i).role & ROLES_VARIANT)
            g_array_remove_index(rest, i);
    const char *other = entry_describe(entry, rest, survey->texts);
    guint place = others->len;
    if (!g_ptr_array_find_with_equal_func(others, other, g_str_equal, &place))
        add_text(others, other);
    Ink ink = ink_at(entry->variant_index);
    ink.dash += place;
    ink.shape += 5 * place;
    return ink;
}

static bool has_role(const GArray *dimensions, unsigned roles)
{
    for (guint i = 0; i < dimensions->len; i++)
        if (dimension_at(dimensions, i).role & roles)
            return true;
    return false;
}

static Chart *chart_along(const Survey *survey, const GPtrArray *entries, Dimension x, const char *what)
{
    g_autoptr(GArray) zipped = dimensions_zipped(x, entries);
    return chart_new(say(survey->texts, "%s: %s against %s", sweep_subject(survey, entries), what,
                         dimensions_names(zipped, survey->texts)));
}

Chart *sweep_lines(const Survey *survey, const GPtrArray *entries, Dimension x, const Quantity *y, const GArray *split)
{
    Pool *texts = survey->texts;
    Chart *chart = chart_along(survey, entries, x, y->title);
    g_autoptr(GArray) dimensions = dimensions_varying(entries, ROLES_CODE | ROLE_AXIS);
    for (guint i = 0; split && i < split->len; i++)
        dimensions_add(dimensions, dimension_at(split, i));
    dimensions_drop(dimensions, x, entries);
    g_autoptr(GPtrArray) shown = sweep_thin(chart, texts, entries, x, MOST_VALUES);
    g_autoptr(GPtrArray) groups = entries_group(shown, dimensions);
    sweep_keep_fastest(chart, texts, groups, y, MOST_LINES);
    fit_parameter(&chart->x, texts, shown, x);

    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    Lines lines = {chart, x, EMPTY_SPAN, EMPTY_SPAN, gaps};
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *members = g_ptr_array_index(groups, i);
        add_line(&lines, members, y, dimensions->len ? entry_describe(entry_at(members, 0), dimensions, texts) : NULL,
                 line_ink(survey, groups, i, dimensions, others, has_role(dimensions, ROLES_VARIANT)));
    }
    const bool is_time = y->id == QUANTITY_TIME;
    // Along a linear axis, one line that grows in proportion should look straight.
    const bool scales = x.role == ROLE_AXIS;
    chart->y.log =
        span_is_wide(lines.values) && ((scales && chart->x.log) || (is_time && (!scales || groups->len > 1)));
    add_peaks(&lines, texts, groups, y);
    if (quantity_is_error(y))
        sweep_fit_errors(chart, texts, y);
    else
        fit_values(&lines, texts, quantity_axis_title(y, texts), !is_time);
    finish_lines(&lines, texts);
    sweep_note_reduction(chart, texts, shown, g_array_append_val(dimensions, x));
    sweep_note_caveat(chart, texts, shown, y);
    return chart;
}

void sweep_add_series(Chart *chart, const Survey *survey, const GPtrArray *groups, const GArray *dimensions, Form form)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++) {
        const Entry *entry = entry_at(g_ptr_array_index(groups, i), 0);
        chart_add_series(chart, dimensions->len ? entry_describe(entry, dimensions, survey->texts) : NULL, form,
                         line_ink(survey, groups, i, dimensions, others, has_role(dimensions, ROLES_VARIANT)));
    }
}

Chart *sweep_counters(const Survey *survey, const GPtrArray *entries, Dimension x, const GArray *counters,
                      const char *what)
{
    Pool *texts = survey->texts;
    Chart *chart = chart_along(survey, entries, x, what);
    g_autoptr(GPtrArray) shown = sweep_thin(chart, texts, entries, x, MOST_VALUES);
    fit_parameter(&chart->x, texts, shown, x);
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    Lines lines = {chart, x, {0, 100}, EMPTY_SPAN, gaps};
    for (guint i = 0; i < counters->len; i++) {
        const Quantity *counter = &g_array_index(counters, Quantity, i);
        add_line(&lines, shown, counter, counter->name, sweep_other_ink(survey, i));
        // Every counter has the same gaps.
        if (gaps->len > 1)
            g_ptr_array_remove(chart->series, g_ptr_array_steal_index(gaps, 1));
    }
    if (gaps->len)
        ((Series *)g_ptr_array_index(gaps, 0))->ink.colour = COLOUR_GUIDE;
    fit_values(&lines, texts, "percent", true);
    finish_lines(&lines, texts);
    g_autoptr(GArray) along = g_array_new(FALSE, FALSE, sizeof(Dimension));
    sweep_note_reduction(chart, texts, shown, g_array_append_val(along, x));
    return chart;
}

void chart_add_bars(Chart *chart, Pool *texts, const GArray *bars, double origin)
{
    static const double half_height = 0.25;
    Span span = EMPTY_SPAN;
    for (guint i = 0; i < bars->len; i++)
        span_add(&span, g_array_index(bars, Bar, i).value);
    if (origin != 0 || !span_is_wide(span))
        span_add(&span, origin);
    // Ratios that are all near 1 must not look large.
    span_add(&span, origin != 0 ? 1.25 * origin : NAN);
    chart->x.log = span_is_wide(span);
    axis_fit(&chart->x, texts, span);
    chart->x.title = chart->x.log ? say(texts, "%s, log scale", chart->x.title) : chart->x.title;

    for (guint i = 0; i < bars->len; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        const double y = chart_add_row(chart, bar->label, bar->text);
        const Mark box = {{bar->value, fmin(origin, bar->value), fmax(origin, bar->value)},
                          {y, y - half_height, y + half_height},
                          NULL};
        // On a log scale an amount has no zero for a bar to grow from.
        if (isfinite(bar->value) && chart->x.log && origin == 0)
            series_add(chart_add_series(chart, NULL, FORM_DOTS, bar->ink),
                       (Mark){exactly(bar->value), exactly(y), NULL});
        else if (isfinite(bar->value))
            series_add(chart_add_series(chart, NULL, FORM_BOXES, bar->ink), box);
    }
}

static gint compare_bars(gconstpointer a, gconstpointer b)
{
    const double first = fmin(((const Bar *)a)->value, INFINITY);
    const double second = fmin(((const Bar *)b)->value, INFINITY);
    return ORDER_OF(first, second);
}

Chart *sweep_bars(const Survey *survey, const GPtrArray *entries, const GArray *rows, const Quantity *quantity,
                  bool ranked)
{
    Pool *texts = survey->texts;
    Chart *chart = chart_new(say(texts, "%s: %s", sweep_subject(survey, entries), quantity->title));
    chart->x.title = quantity_axis_title(quantity, texts);
    g_autoptr(GPtrArray) groups = entries_group(entries, rows);
    sweep_keep_fastest(chart, texts, groups, quantity, MOST_BARS);
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    const bool by_variant = has_role(rows, ROLES_VARIANT) || !has_role(rows, ROLE_FILE | ROLE_BENCH);
    for (guint i = 0; i < groups->len; i++) {
        const Entry *entry = entries_pick(g_ptr_array_index(groups, i), quantity);
        const double value = quantity_value(quantity, entry).value;
        const bool failed = shows_as_gap(entry, quantity);
        const Bar bar = {rows->len ? entry_describe(entry, rows, texts) : entry->variant,
                         failed ? say(texts, GAP_SIGN "%s", status_names[entry->point->status])
                                : quantity_text(quantity, entry, texts),
                         value, by_variant ? ink_at(entry->variant_index) : sweep_other_ink(survey, i)};
        g_array_append_val(bars, bar);
    }
    if (ranked)
        g_array_sort(bars, compare_bars);
    chart_add_bars(chart, texts, bars, 0);
    sweep_note_reduction(chart, texts, entries, rows);
    sweep_note_caveat(chart, texts, entries, quantity);
    return chart;
}
