// The chart of a bench's errors against its times.
#include "results/report/charts.h"

#include "results/report/sweep.h"

#include <math.h>

#define TIME (&quantities[QUANTITY_TIME])
#define ERROR (&quantities[QUANTITY_ERROR_MAX])

// Errors within this ratio of each other count as equal.
static const double LEAST_RATIO = 1.1;

static bool is_more_accurate(const Entry *entry, const Entry *other)
{
    return LEAST_RATIO * entry->point->error_max < other->point->error_max;
}

// The entries that have a time and an error against `checked`.
static GPtrArray *entries_checked(const GPtrArray *entries, Checked checked)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        const Point *point = entry_at(entries, i)->point;
        if (point_has_time(point) && point->checked == checked && isfinite(point->error_max) && point->error_max >= 0)
            g_ptr_array_add(kept, g_ptr_array_index(entries, i));
    }
    return kept;
}

// Appends the fastest of the entries, and each slower one that is more accurate than all before it.
static void add_tradeoffs(GPtrArray *shown, GPtrArray *entries)
{
    enum { MOST_MARKS = 16 };
    g_ptr_array_sort(entries, entries_compare_times);
    const guint start = shown->len;
    for (guint i = 0; i < entries->len; i++) {
        if (i && !is_more_accurate(entry_at(entries, i), entry_at(shown, shown->len - 1)))
            continue;
        // Past the limit, the last mark is replaced, so that the most accurate point is always there.
        g_ptr_array_set_size(shown, (gint)MIN(shown->len, start + MOST_MARKS - 1));
        g_ptr_array_add(shown, g_ptr_array_index(entries, i));
    }
}

// The entries of a problem that the chart would show. Errors against a truth and against rivals do not share a scale.
static GPtrArray *entries_to_show(const GPtrArray *problem)
{
    g_autoptr(GPtrArray) by_truth = entries_checked(problem, CHECKED_TRUTH);
    g_autoptr(GPtrArray) by_rivals = entries_checked(problem, CHECKED_RIVALS);
    GPtrArray *shown = g_ptr_array_new();
    if (!by_truth->len && !by_rivals->len)
        return shown;
    g_autoptr(GPtrArray) codes = entries_split(by_truth->len ? by_truth : by_rivals, ROLES_CODE);
    for (guint i = 0; i < codes->len; i++)
        add_tradeoffs(shown, g_ptr_array_index(codes, i));
    return shown;
}

static bool errors_differ(const GPtrArray *entries)
{
    Span span = EMPTY_SPAN;
    for (guint i = 0; i < entries->len; i++)
        span_add(&span, entry_at(entries, i)->point->error_max);
    return LEAST_RATIO * span.least < span.most;
}

static void fit_times(Axis *axis, Pool *texts, Span span)
{
    axis->log = span_is_wide(span);
    // The scale starts at 0 unless the times are close, and spans at least 5% so that noise does not fill it.
    span_add(&span, span.most > 1.5 * span.least && !axis->log ? 0 : 0.95 * span.most);
    axis_fit(axis, texts, span);
    axis->title = say(texts, "%s%s", quantity_axis_title(TIME, texts), axis->log ? ", log scale" : "");
}

// Says which point each mark of the chart is, if tunes leave that open.
static void note_tunes(Chart *chart, Pool *texts, const GPtrArray *problem, bool has_tradeoffs)
{
    g_autoptr(GArray) tunes = dimensions_varying(problem, ROLE_TUNE);
    if (tunes->len)
        chart_note(chart, texts,
                   say(texts, "Each at its fastest %s%s.", dimensions_names(tunes, texts),
                       has_tradeoffs ? ", and at slower ones with a smaller error" : ""));
}

static Chart *error_against_time(const Survey *survey, const GPtrArray *problem)
{
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) shown = entries_to_show(problem);
    Chart *chart = chart_new(say(texts, "%s: %s against time", sweep_subject(survey, shown), ERROR->title));
    g_autoptr(GArray) dimensions = dimensions_varying(shown, ROLES_CODE);
    g_autoptr(GPtrArray) groups = entries_group(shown, dimensions);
    note_tunes(chart, texts, problem, shown->len > groups->len);
    sweep_keep_fastest(chart, texts, groups, TIME, MOST_LINES);
    sweep_add_series(chart, survey, groups, dimensions, FORM_DOTS);
    Span times = EMPTY_SPAN;
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *members = g_ptr_array_index(groups, i);
        for (guint m = 0; m < members->len; m++) {
            const Entry *entry = entry_at(members, m);
            const Mark mark = {quantity_value(TIME, entry), quantity_value(ERROR, entry), NULL};
            series_add(g_ptr_array_index(chart->series, i), mark);
            span_add(&times, mark.x.value);
            span_add(&times, mark.x.low);
            span_add(&times, mark.x.high);
        }
    }
    fit_times(&chart->x, texts, times);
    sweep_fit_errors(chart, texts, ERROR);
    sweep_note_caveat(chart, texts, shown, ERROR);
    return chart;
}

// Of the problems whose errors differ, the one that would be their headline.
void chart_error(const Survey *survey, const Family *family, GPtrArray *charts)
{
    g_autoptr(GPtrArray) problems = entries_split(family->entries, ROLE_AXIS);
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    for (guint i = 0; i < problems->len; i++) {
        g_autoptr(GPtrArray) shown = entries_to_show(g_ptr_array_index(problems, i));
        if (errors_differ(shown))
            g_ptr_array_add(differing, g_ptr_array_index(problems, i));
    }
    if (differing->len)
        g_ptr_array_add(charts, error_against_time(survey, survey_headline(differing)));
}
