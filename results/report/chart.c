#include "results/report/chart.h"

#include "results/format.h"

#include <math.h>
#include <string.h>

Ink ink_at(guint index)
{
    // Okabe and Ito's palette without its yellow, which is lost on white, then five of Paul Tol's muted colours.
    static const uint32_t colours[] = {0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0xCC79A7, 0x56B4E9,
                                       0x222222, 0x882255, 0x999933, 0x332288, 0x44AA99, 0x8C8C8C};
    const guint count = G_N_ELEMENTS(colours);
    return (Ink){.colour = colours[index % count], .shape = index, .dash = index / count};
}

static void series_free(Series *series)
{
    g_array_unref(series->marks);
    g_free(series);
}

Chart *chart_new(const char *title)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){
        .title = title,
        .x.ticks = g_array_new(FALSE, FALSE, sizeof(Tick)),
        .y.ticks = g_array_new(FALSE, FALSE, sizeof(Tick)),
        .series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free),
    };
    return chart;
}

void chart_free(Chart *chart)
{
    g_array_unref(chart->x.ticks);
    g_array_unref(chart->y.ticks);
    g_ptr_array_unref(chart->series);
    g_free(chart);
}

void chart_note(Chart *chart, Pool *texts, const char *sentence)
{
    chart->note = chart->note ? say(texts, "%s %s", chart->note, sentence) : sentence;
}

Series *chart_add_series(Chart *chart, const char *name, Form form, Ink ink)
{
    Series *series = g_new(Series, 1);
    *series = (Series){name, form, ink, g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_ptr_array_add(chart->series, series);
    return series;
}

double chart_add_row(Chart *chart, const char *label, const char *value)
{
    const Tick tick = {-(double)chart->y.ticks->len, label, value};
    g_array_append_val(chart->y.ticks, tick);
    chart->rows = true;
    chart->y.high = 0.5;
    chart->y.low = tick.at - 0.5;
    return tick.at;
}

// Words, but a parameter's value may have spaces.
static GPtrArray *label_parts(const char *label, Pool *texts)
{
    GPtrArray *parts = g_ptr_array_new();
    g_auto(GStrv) words = g_strsplit(label, " ", -1);
    for (char **word = words; *word; word++) {
        if (parts->len && !strchr(*word, '=') && strchr(g_ptr_array_index(parts, parts->len - 1), '='))
            add_text(parts, say(texts, "%s %s", (char *)g_ptr_array_steal_index(parts, parts->len - 1), *word));
        else
            add_text(parts, say(texts, "%s", *word));
    }
    return parts;
}

static const char *joined(GPtrArray *parts, Pool *texts)
{
    add_text(parts, NULL);
    return keep(texts, g_strjoinv(" ", (char **)parts->pdata));
}

// Takes `part` from every row, if each has it and something else.
static bool take_from_all(const GPtrArray *rows, const char *part)
{
    guint place = 0;
    for (guint i = 0; i < rows->len; i++) {
        GPtrArray *parts = g_ptr_array_index(rows, i);
        if (parts->len < 2 || !g_ptr_array_find_with_equal_func(parts, part, g_str_equal, NULL))
            return false;
    }
    for (guint i = 0; i < rows->len; i++)
        if (g_ptr_array_find_with_equal_func(g_ptr_array_index(rows, i), part, g_str_equal, &place))
            g_ptr_array_remove_index(g_ptr_array_index(rows, i), place);
    return true;
}

void chart_drop_shared(Chart *chart, Pool *texts)
{
    GArray *ticks = chart->y.ticks;
    if (ticks->len < 2)
        return;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < ticks->len; i++)
        g_ptr_array_add(rows, label_parts(g_array_index(ticks, Tick, i).label, texts));
    g_autoptr(GPtrArray) first = label_parts(g_array_index(ticks, Tick, 0).label, texts);
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    for (guint i = 0; i < first->len; i++)
        if (take_from_all(rows, g_ptr_array_index(first, i)))
            add_text(shared, g_ptr_array_index(first, i));
    for (guint i = 0; i < ticks->len; i++)
        g_array_index(ticks, Tick, i).label = joined(g_ptr_array_index(rows, i), texts);
    if (shared->len)
        chart_note(chart, texts, say(texts, "In every row: %s.", joined(shared, texts)));
}

static bool covers(const Chart *chart, const Series *front, const Series *back)
{
    static const double line_share = 0.01; // Of the plot's height.
    if (front->form != back->form || front->marks->len != back->marks->len || !front->name || !back->name)
        return false;
    bool any = false;
    for (guint i = 0; i < back->marks->len; i++) {
        const Mark *over = &g_array_index(front->marks, Mark, i), *under = &g_array_index(back->marks, Mark, i);
        if (isnan(under->y.value))
            continue;
        const double apart = fabs(axis_share(&chart->y, over->y.value) - axis_share(&chart->y, under->y.value));
        if (over->x.value != under->x.value || !(apart < line_share))
            return false;
        any = true;
    }
    return any;
}

void chart_note_hidden(Chart *chart, Pool *texts)
{
    enum { MOST_NAMED = 2 };
    g_autoptr(GPtrArray) hidden = g_ptr_array_new();
    for (guint i = 0; i < chart->series->len; i++) {
        const Series *back = g_ptr_array_index(chart->series, i);
        guint front = chart->series->len - 1;
        while (front > i && !covers(chart, g_ptr_array_index(chart->series, front), back))
            front--;
        if (front > i)
            add_text(hidden, say(texts, "%s under %s", back->name,
                                 ((const Series *)g_ptr_array_index(chart->series, front))->name));
    }
    if (hidden->len > MOST_NAMED)
        chart_note(chart, texts, say(texts, "%u lines lie under others.", hidden->len));
    else if (hidden->len)
        chart_note(chart, texts, say(texts, "Lines that coincide: %s.", say_list(texts, hidden, MOST_NAMED)));
}

void chart_add_strip(Chart *chart, double low, double high)
{
    Series *strip = chart_add_series(chart, NULL, FORM_BOXES, (Ink){.colour = COLOUR_BAND});
    series_add(strip, (Mark){{chart->x.low, chart->x.low, chart->x.high}, {low, low, high}, NULL});
    g_ptr_array_insert(chart->series, 0, g_ptr_array_steal_index(chart->series, chart->series->len - 1));
}

void chart_add_zero_strip(Chart *chart, Pool *texts)
{
    static const double middle = -0.1, half_height = 0.06; // As shares of the scale.
    const Axis scale = chart->y;
    chart->y.zero = axis_value(&scale, middle);
    chart->y.low = axis_value(&scale, middle - half_height);
    chart_add_strip(chart, chart->y.low, axis_value(&scale, middle + half_height));
    chart_note(chart, texts, "The grey strip below the log scale holds the values that are exactly 0.");
}

void chart_add_guide(Chart *chart, const char *name, Ink ink, Mark from, Mark to)
{
    Series *guide = chart_add_series(chart, name, FORM_GUIDE, ink);
    series_add(guide, from);
    series_add(guide, to);
}

Estimate exactly(double value)
{
    return (Estimate){value, value, value};
}

static Estimate bounded(Estimate estimate)
{
    return isfinite(estimate.low) && isfinite(estimate.high) ? estimate : exactly(estimate.value);
}

void series_add(Series *series, Mark mark)
{
    mark.x = bounded(mark.x);
    mark.y = bounded(mark.y);
    g_array_append_val(series->marks, mark);
}

static const char *describe_series(const Series *series, Pool *texts)
{
    Span span = EMPTY_SPAN;
    for (guint i = 0; i < series->marks->len; i++)
        span_add(&span, g_array_index(series->marks, Mark, i).y.value);
    if (!series->name || (series->form != FORM_LINE && series->form != FORM_DOTS) || span.least > span.most)
        return NULL;
    return say(texts, "%s: %s to %s", series->name, keep(texts, format_number(span.least)),
               keep(texts, format_number(span.most)));
}

const char *chart_describe(const Chart *chart, Pool *texts)
{
    enum { MOST_PARTS = 16 };
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; chart->rows && i < chart->y.ticks->len; i++) {
        const Tick *row = &g_array_index(chart->y.ticks, Tick, i);
        add_text(parts, say(texts, "%s: %s", row->label, row->value));
    }
    for (guint i = 0; !chart->rows && i < chart->series->len; i++) {
        const char *part = describe_series(g_ptr_array_index(chart->series, i), texts);
        if (part)
            add_text(parts, part);
    }
    const char *axes = chart->rows ? chart->x.title : say(texts, "%s against %s", chart->y.title, chart->x.title);
    return say(texts, "%s. Shows %s%s%s.", chart->title, axes, parts->len ? ". " : "",
               say_list(texts, parts, MOST_PARTS));
}
