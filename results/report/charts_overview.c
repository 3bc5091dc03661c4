// The charts that span the benches.
#include "results/report/charts.h"

#include "results/format.h"
#include "results/gate/print.h"
#include "results/gate/tally.h"
#include "results/order.h"
#include "results/report/sweep.h"

#include <math.h>

enum { MOST_CHANGES = 12, MOST_TRENDS = 8, MOST_COSTS = 12, MOST_COST_CHARTS = 6, MOST_ROOFLINE_SERIES = 16 };

// Ratios are drawn as percentages until one of them is too large for that.
typedef struct {
    Axis *axis;
    Span span;
} RatioScale;

static RatioScale ratio_scale(Axis *axis, double largest, Pool *texts, const char *base)
{
    axis->log = largest > 3;
    axis->title = say(texts, axis->log ? "time over %s, log scale" : "change in time from %s (%%)", base);
    return (RatioScale){axis, EMPTY_SPAN};
}

static double place_ratio(RatioScale *scale, double ratio)
{
    const double place = !(ratio > 0) ? NAN : scale->axis->log ? ratio : 100 * (ratio - 1);
    span_add(&scale->span, place);
    return place;
}

static Ink verdict_ink(const Comparison *comparison)
{
    if (comparison_exit_code(comparison) == EXIT_FAILED)
        return (Ink){COLOUR_BAD, 1, 0};
    return comparison->verdict == VERDICT_FASTER ? (Ink){COLOUR_GOOD, 3, 0} : (Ink){COLOUR_GUIDE, 0, 0};
}

// The worst comparisons that have a ratio, after a few of those that failed or are missing.
static GPtrArray *changes_to_draw(const Run *run)
{
    enum { MOST_GAPS = 3 };
    g_autoptr(GPtrArray) all = comparisons_worst_first(run);
    GPtrArray *shown = g_ptr_array_new();
    for (guint i = 0; i < all->len && shown->len < MOST_CHANGES; i++) {
        Comparison *comparison = g_ptr_array_index(all, i);
        if (comparison->verdict <= VERDICT_MISSING ? i < MOST_GAPS : comparison->ratio.value > 0)
            g_ptr_array_add(shown, comparison);
    }
    return shown;
}

static void add_change_chart(Pool *texts, const Run *run, const char *title, const char *base, GPtrArray *charts)
{
    g_autoptr(GPtrArray) changes = changes_to_draw(run);
    double largest = NAN;
    for (guint i = 0; i < changes->len; i++)
        largest = fmax(largest, ((const Comparison *)g_ptr_array_index(changes, i))->ratio.value);
    if (!isfinite(largest))
        return;
    Chart *chart = chart_new(title);
    if (changes->len < run->comparisons->len)
        chart_note(chart, texts,
                   say(texts, "Shows %u of %u points, the worst first.", changes->len, run->comparisons->len));
    RatioScale scale = ratio_scale(&chart->x, largest, texts, base);
    Series *band = chart_add_series(chart, "within the threshold", FORM_BOXES, (Ink){.colour = COLOUR_BAND});
    const double level = place_ratio(&scale, 1);
    for (guint i = 0; i < changes->len; i++) {
        const Comparison *change = g_ptr_array_index(changes, i);
        const Estimate x = {place_ratio(&scale, change->ratio.value), place_ratio(&scale, change->ratio.low),
                            place_ratio(&scale, change->ratio.high)};
        const char *size =
            isfinite(x.value) ? say(texts, "%s ", keep(texts, format_change(change->ratio.value))) : GAP_SIGN;
        const double y = chart_add_row(chart, change->name, say(texts, "%s%s", size, verdict_text(change, texts)));
        const Estimate within = {level, place_ratio(&scale, 1 / (1 + change->threshold)),
                                 place_ratio(&scale, 1 + change->threshold)};
        series_add(band, (Mark){within, {y, y - 0.5, y + 0.5}, NULL});
        if (isfinite(x.value))
            series_add(chart_add_series(chart, NULL, FORM_DOTS, verdict_ink(change)), (Mark){x, exactly(y), NULL});
    }
    chart_drop_shared(chart, texts);
    axis_fit(&chart->x, texts, scale.span);
    g_ptr_array_add(charts, chart);
}

void chart_gate(const Survey *survey, G_GNUC_UNUSED const Family *family, GPtrArray *charts)
{
    for (guint file = survey->count - MIN(survey->count, MOST_OVERLAID_FILES); file < survey->count; file++)
        add_change_chart(survey->texts, survey->runs[file],
                         say(survey->texts, "%sEach point against the baseline", survey_file_prefix(survey, file)),
                         "the baseline", charts);
}

void chart_drift(const Survey *survey, G_GNUC_UNUSED const Family *family, GPtrArray *charts)
{
    add_change_chart(survey->texts, survey->drift, "Each point's last run against its first", "the first run", charts);
}

// How far the trend ever was from its first reading.
static double excursion(const Trend *trend)
{
    const double first_ns = g_array_index(trend->readings, Reading, 0).point->time_ns.value;
    double farthest = 0;
    for (guint i = 1; i < trend->readings->len; i++)
        farthest =
            fmax(farthest, fabs(log(g_array_index(trend->readings, Reading, i).point->time_ns.value / first_ns)));
    return farthest;
}

static gint compare_trends(gconstpointer a, gconstpointer b)
{
    const Trend *first = *(const Trend *const *)a;
    const Trend *second = *(const Trend *const *)b;
    if (!first->shifts->len != !second->shifts->len)
        return first->shifts->len ? -1 : 1;
    return ORDER_OF(excursion(second), excursion(first));
}

static void add_trend(Series *line, RatioScale *scale, const Trend *trend)
{
    const double first_ns = g_array_index(trend->readings, Reading, 0).point->time_ns.value;
    for (guint i = 0; i < trend->readings->len; i++) {
        const Reading *reading = &g_array_index(trend->readings, Reading, i);
        if (i && reading->run > reading[-1].run + 1)
            series_add(line, (Mark){exactly(reading->run - 1), exactly(NAN), NULL});
        const double y = place_ratio(scale, reading->point->time_ns.value / first_ns);
        series_add(line, (Mark){exactly(reading->run), exactly(y), NULL});
    }
}

void chart_history(const Survey *survey, G_GNUC_UNUSED const Family *family, GPtrArray *charts)
{
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) trends = g_ptr_array_new();
    for (guint i = 0; i < survey->history->trends->len; i++) {
        Trend *trend = g_ptr_array_index(survey->history->trends, i);
        if (trend->readings->len > 2)
            g_ptr_array_add(trends, trend);
    }
    if (!trends->len)
        return;
    g_ptr_array_sort(trends, compare_trends);
    Chart *chart = chart_new("History");
    const guint count = MIN(trends->len, MOST_TRENDS);
    if (count < trends->len)
        chart_note(chart, texts, say(texts, "Shows the %u of %u points that moved most.", count, trends->len));
    double farthest = 0;
    for (guint i = 0; i < count; i++)
        farthest = fmax(farthest, excursion(g_ptr_array_index(trends, i)));
    RatioScale scale = ratio_scale(&chart->y, exp(farthest), texts, "the first");
    // Noise must not fill the picture.
    place_ratio(&scale, 0.95);
    place_ratio(&scale, 1.05);
    for (guint i = 0; i < count; i++) {
        const Trend *trend = g_ptr_array_index(trends, i);
        add_trend(chart_add_series(chart, trend->name, FORM_LINE, sweep_other_ink(survey, i)), &scale, trend);
    }
    axis_fit(&chart->y, texts, scale.span);
    const GPtrArray *runs = survey->history->runs;
    chart->x = (Axis){.title = "runs, oldest first", .low = -0.5, .high = runs->len - 0.5, .ticks = chart->x.ticks};
    for (guint i = 0; i < runs->len; i++)
        axis_add_tick(&chart->x, i, survey_run_name(survey, g_ptr_array_index(runs, i)));
    g_ptr_array_add(charts, chart);
}

// Appends a Bar for each variant of the family but the first, whose name joins `bases`.
static void add_cost_bars(const Survey *survey, const Family *family, GArray *bars, GHashTable *bases)
{
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) variants = entries_split(family->newest, ROLE_BENCH | ROLES_VARIANT);
    const bool named =
        survey->families->len > 1 || !g_str_equal(entry_at(family->newest, 0)->point->bench, family->name);
    const guint before = bars->len;
    bool any = false;
    for (guint i = 0; i < variants->len; i++) {
        const Entry *entry = entries_pick(g_ptr_array_index(variants, i), &quantities[QUANTITY_TIME]);
        const VariantCost *cost = survey_cost(survey, entry);
        const bool timed = cost && cost->pairs;
        const Bar bar = {named ? say(texts, "%s %s", entry->point->bench, entry->variant) : entry->variant,
                         timed ? keep(texts, format_ratio(cost->ratio))
                               : say(texts, GAP_SIGN "%s", status_names[entry->point->status]),
                         timed ? cost->ratio : NAN, ink_at(entry->variant_index)};
        if (timed)
            g_hash_table_add(bases, cost->base_variant);
        if (timed || entry_is_gap(entry))
            g_array_append_val(bars, bar);
        any = any || timed;
    }
    if (!any)
        g_array_set_size(bars, before);
}

void chart_cost(const Survey *survey, G_GNUC_UNUSED const Family *family, GPtrArray *charts)
{
    Pool *texts = survey->texts;
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    g_autoptr(GHashTable) bases = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < survey->families->len; i++)
        add_cost_bars(survey, g_ptr_array_index(survey->families, i), bars, bases);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(bases, NULL);
    const char *base = g_hash_table_size(bases) == 1 ? names[0] : "the first";

    const guint shown = MIN(bars->len, MOST_COSTS * MOST_COST_CHARTS);
    const guint parts = (shown + MOST_COSTS - 1) / MOST_COSTS;
    for (guint part = 0; part < parts; part++) {
        const guint first = part * shown / parts;
        g_autoptr(GArray) some = g_array_new(FALSE, FALSE, sizeof(Bar));
        g_array_append_vals(some, &g_array_index(bars, Bar, first), (part + 1) * shown / parts - first);
        Chart *chart = chart_new(say(texts, "What each variant costs against %s", base));
        chart_note(chart, texts, "The geometric mean over the points that both have.");
        if (survey->count > 1)
            chart_note(chart, texts, "Each bench is from the last file that has it.");
        if (shown < bars->len)
            chart_note(chart, texts, say(texts, "These charts show the first %u of %u.", shown, bars->len));
        chart->x.title = "ratio of times";
        chart_add_bars(chart, texts, some, 1);
        chart_add_guide(chart, base, (Ink){.colour = COLOUR_GUIDE}, (Mark){exactly(1), exactly(chart->y.low), NULL},
                        (Mark){exactly(1), exactly(chart->y.high), NULL});
        g_ptr_array_add(charts, chart);
    }
}

typedef struct {
    double bytes, flops; // A nanosecond.
} Roof;

typedef struct {
    Span x, y;
    GArray *roofs;
} Roofline;

static void add_roof(Roofline *roofline, Roof roof)
{
    for (guint i = 0; i < roofline->roofs->len; i++) {
        const Roof *known = &g_array_index(roofline->roofs, Roof, i);
        if (known->bytes == roof.bytes && known->flops == roof.flops)
            return;
    }
    g_array_append_val(roofline->roofs, roof);
    span_add(&roofline->x, roof.flops / roof.bytes / 4);
    span_add(&roofline->x, roof.flops / roof.bytes * 4);
    span_add(&roofline->y, roof.flops);
}

// What the suite states, or else the sum of two counters.
static double work_of(const Point *point, double stated, const char *counter, const char *other)
{
    const Metric *first = point_metric(point, counter);
    const Metric *second = point_metric(point, other);
    return isnan(stated) && first && second ? first->value + second->value : stated;
}

// The winner of the bench's problem that takes longest: small problems only measure the launch.
static void add_roofline_mark(const Survey *survey, Chart *chart, Roofline *roofline, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) problems = entries_split(entries, ROLE_AXIS);
    const Entry *best = entries_best(survey_headline(problems));
    if (!best)
        return;
    const Point *point = best->point;
    const double bytes = work_of(point, point->bytes, "dram_read_bytes", "dram_write_bytes");
    const double flops = work_of(point, point->flops, "fp32_flops", "fp64_flops");
    const Roof roof = {quantity_peak(&quantities[QUANTITY_BANDWIDTH], best),
                       quantity_peak(&quantities[QUANTITY_FLOPS], best)};
    if (!(bytes > 0 && flops > 0 && point->time_ns.value > 0 && roof.bytes > 0 && roof.flops > 0))
        return;
    const Mark mark = {exactly(flops / bytes), exactly(flops / point->time_ns.value), NULL};
    const char *name = say(survey->texts, "%s%s", survey_file_prefix(survey, best->file), best->point->bench);
    series_add(chart_add_series(chart, name, FORM_DOTS, sweep_other_ink(survey, chart->series->len)), mark);
    span_add(&roofline->x, mark.x.value);
    span_add(&roofline->y, mark.y.value);
    span_add(&roofline->y, fmin(mark.x.value * roof.bytes, roof.flops));
    add_roof(roofline, roof);
}

void chart_roofline(const Survey *survey, G_GNUC_UNUSED const Family *family, GPtrArray *charts)
{
    Pool *texts = survey->texts;
    g_autoptr(Chart) chart = chart_new("Roofline");
    g_autoptr(GArray) roofs = g_array_new(FALSE, FALSE, sizeof(Roof));
    Roofline roofline = {EMPTY_SPAN, EMPTY_SPAN, roofs};
    chart_note(chart, texts,
               "Each bench's winner on its longest problem. Bytes and flops are the suite's, or else the counters'.");
    for (guint i = 0; i < survey->families->len; i++) {
        const Family *each = g_ptr_array_index(survey->families, i);
        g_autoptr(GPtrArray) benches = entries_split(each->entries, ROLE_FILE | ROLE_BENCH);
        for (guint b = 0; b < benches->len; b++)
            add_roofline_mark(survey, chart, &roofline, g_ptr_array_index(benches, b));
    }
    if (!roofs->len)
        return;
    if (chart->series->len > MOST_ROOFLINE_SERIES) {
        chart_note(chart, texts, say(texts, "Shows the first %d of %u.", MOST_ROOFLINE_SERIES, chart->series->len));
        g_ptr_array_set_size(chart->series, MOST_ROOFLINE_SERIES);
    }
    chart->x.title = "intensity (FLOP/B), log scale";
    chart->y.title = "arithmetic (GFLOP/s), log scale";
    chart->x.log = chart->y.log = true;
    axis_fit(&chart->x, texts, roofline.x);
    span_add(&roofline.y, chart->x.low * g_array_index(roofs, Roof, 0).bytes);
    axis_fit(&chart->y, texts, roofline.y);
    for (guint i = 0; i < MIN(roofs->len, MOST_OVERLAID_FILES); i++) {
        const Roof roof = g_array_index(roofs, Roof, i);
        const char *name = say(texts, "peak, %s and %s", keep(texts, format_si(roof.bytes * 1e9, "B/s")),
                               keep(texts, format_si(roof.flops * 1e9, "FLOP/s")));
        Series *guide = chart_add_series(chart, name, FORM_GUIDE, (Ink){COLOUR_GUIDE, 0, i});
        const double corners[] = {chart->x.low, roof.flops / roof.bytes, chart->x.high};
        for (size_t c = 0; c < G_N_ELEMENTS(corners); c++)
            series_add(guide, (Mark){exactly(corners[c]), exactly(fmin(corners[c] * roof.bytes, roof.flops)), NULL});
    }
    g_ptr_array_add(charts, g_steal_pointer(&chart));
}
