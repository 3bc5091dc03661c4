// A history on a terminal.
#include "results/format.h"
#include "results/gate/print.h"
#include "results/order.h"
#include "results/text_table.h"

#include <math.h>

enum { MOST_MOVED_ROWS = 50, MOST_STEADY_ROWS = 10, MOST_BARS = 24, COMMIT_DIGITS = 10 };

static const Reading *reading_at(const Trend *trend, guint index)
{
    return &g_array_index(trend->readings, Reading, index);
}

static double time_at(const Trend *trend, guint index)
{
    return reading_at(trend, index)->point->time_ns.value;
}

// The times as bars, oldest first. They span at least 5%, so that noise looks flat.
static char *format_bars(const Trend *trend)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const guint count = trend->readings->len, shown = MIN(count, MOST_BARS);
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < count; i++) {
        least = fmin(least, time_at(trend, i));
        most = fmax(most, time_at(trend, i));
    }
    const double span = fmax(most - least, fmax(0.05 * least, 200));
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        const double height = (time_at(trend, shown > 1 ? i * (count - 1) / (shown - 1) : 0) - least) / span;
        g_string_append(text, bars[lround(fmin(height, 1) * (double)(G_N_ELEMENTS(bars) - 1))]);
    }
    return g_string_free(text, FALSE);
}

static char *format_shift(const History *history, const Trend *trend, const Shift *shift)
{
    const guint index = reading_at(trend, shift->reading)->run;
    const Run *run = g_ptr_array_index(history->runs, index);
    g_autofree char *change = format_change(shift->ratio);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s at run %u", change, index + 1);
    if (run->started)
        g_string_append_printf(text, ", %s", run->started);
    if (run->git_commit)
        g_string_append_printf(text, ", commit %.*s%s", COMMIT_DIGITS, run->git_commit,
                               run->git_dirty ? " (dirty)" : "");
    if (shift->why)
        g_string_append_printf(text, ": %s", shift->why);
    return g_string_free(text, FALSE);
}

static const char *const headings[] = {"trend", "point", "runs", "first", "last", "change", "times", "steps"};

static void add_rows(TextTable *table, const History *history, const Trend *trend)
{
    static const Style styles[VERDICT_COUNT] = {[VERDICT_SLOWER] = STYLE_BAD,
                                                [VERDICT_CHANGED] = STYLE_WARNING,
                                                [VERDICT_UNDECIDED] = STYLE_WARNING,
                                                [VERDICT_FASTER] = STYLE_GOOD};
    text_table_add_row(table, styles[trend->verdict]);
    text_table_add_cell(table, verdict_names[trend->verdict]);
    text_table_add_cell(table, trend->name);
    text_table_take_cell(table, format_number(trend->readings->len));
    text_table_take_cell(table, format_time(time_at(trend, 0)));
    text_table_take_cell(table, format_time(time_at(trend, trend->readings->len - 1)));
    text_table_take_cell(table, format_change(trend->ratio));
    text_table_take_cell(table, format_bars(trend));
    if (!trend->shifts->len && (trend->verdict == VERDICT_SLOWER || trend->verdict == VERDICT_FASTER))
        text_table_add_cell(table, "gradual: no one run stands out");
    for (guint i = 0; i < trend->shifts->len; i++) {
        if (i) {
            text_table_add_row(table, styles[trend->verdict]);
            for (size_t column = 1; column < G_N_ELEMENTS(headings); column++)
                text_table_add_cell(table, NULL);
        }
        text_table_take_cell(table, format_shift(history, trend, &g_array_index(trend->shifts, Shift, i)));
    }
}

static bool moved(const Trend *trend)
{
    return trend->shifts->len || trend->verdict < VERDICT_SAME;
}

static gint by_gpu_and_worst_first(gconstpointer left, gconstpointer right)
{
    const Trend *a = *(Trend *const *)left, *b = *(Trend *const *)right;
    const int order = g_strcmp0(a->gpu, b->gpu);
    if (order || a->verdict != b->verdict)
        return order ? order : (int)a->verdict - (int)b->verdict;
    return ORDER_OF(b->ratio, a->ratio);
}

// Prints those of `sorted` from `first` on that share its GPU model, and returns where they end.
static guint print_gpu(const History *history, const GPtrArray *sorted, guint first, bool verbose, FILE *out)
{
    const char *gpu = ((const Trend *)g_ptr_array_index(sorted, first))->gpu;
    g_autoptr(TextTable) table = text_table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        text_table_add_column(table, headings[i], i >= 2 && i <= 5 ? ALIGN_RIGHT : ALIGN_LEFT);
    guint end = first, counts[2] = {0}, slower = 0, stepped = 0, hidden = 0;
    for (; end < sorted->len && g_str_equal(((const Trend *)g_ptr_array_index(sorted, end))->gpu, gpu); end++) {
        const Trend *trend = g_ptr_array_index(sorted, end);
        slower += trend->verdict == VERDICT_SLOWER;
        stepped += trend->shifts->len > 0;
        if (counts[moved(trend)]++ < (moved(trend) ? MOST_MOVED_ROWS : MOST_STEADY_ROWS) || verbose)
            add_rows(table, history, trend);
        else
            hidden++;
    }
    text_print(out, STYLE_BOLD, 0, "%s%s", first ? "\n" : "", gpu);
    text_table_print(table, 2, out);
    if (hidden)
        text_print(out, STYLE_DIM, 2, "and %u more, which --verbose lists", hidden);
    text_print(out, STYLE_PLAIN, 0, "Points: %u; slower than at first: %u; with a step: %u", end - first, slower,
               stepped);
    return end;
}

void history_print_table(const History *history, bool verbose, FILE *out)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, history->trends, NULL, NULL);
    g_ptr_array_sort(sorted, by_gpu_and_worst_first);
    for (guint first = 0; first < sorted->len;)
        first = print_gpu(history, sorted, first, verbose, out);
}
