#include "results/report/tables.h"

#include "results/format.h"
#include "results/gate/print.h"
#include "results/gate/tally.h"
#include "results/report/findings.h"
#include "results/report/html.h"
#include "results/report/sweep.h"

#include <math.h>
#include <string.h>

// These keep a page under 10 MB.
enum {
    PAGE_CELLS = 210000,
    CELL_BYTES = 20,
    PAGE_WINNERS = 1000,
    MOST_COMPARISONS = 2000,
    MOST_METRICS = 64,
    MOST_REASONS = 100,
    LISTING_BYTES = 500000,
};

#define TIME (&quantities[QUANTITY_TIME])

static void append_left_out(GString *page, Pool *texts, guint shown, guint total, const char *what)
{
    if (shown < total)
        html_element(page, "p class=\"note\"",
                     say(texts, "Shows %u of %u %s. The results file has them all.", shown, total, what));
}

static void add_dimension_cells(HtmlTable *table, Pool *texts, const Entry *entry, const GArray *dimensions)
{
    for (guint i = 0; i < dimensions->len; i++) {
        const Dimension dimension = dimension_at(dimensions, i);
        const Param *param = dimension_param(dimension, entry);
        html_table_cell(table, dimension.name, dimension_text(dimension, entry, texts), param ? param->number : NAN);
    }
}

static void add_quantity_cell(HtmlTable *table, Pool *texts, const Entry *entry, const Quantity *quantity)
{
    const double value = quantity_value(quantity, entry).value;
    html_table_cell(table, quantity->title, quantity_text(quantity, entry, texts), value);
    if (quantity->id != QUANTITY_BANDWIDTH && quantity->id != QUANTITY_FLOPS)
        return;
    const double percent = 100 * value / quantity_peak(quantity, entry);
    html_table_cell(table, "of peak", isfinite(percent) ? say(texts, "%.1f%%", percent) : NULL, percent);
    html_table_cell(table, "cache", quantity_caveat(quantity, entry), NAN);
}

static guint count_ties(const GPtrArray *rivals, const Entry *best)
{
    guint ties = 0;
    for (guint i = 0; i < rivals->len; i++)
        ties += entry_at(rivals, i) != best && summary_tied(entry_at(rivals, i)->point, best->point);
    return ties;
}

void append_winners(GString *page, const Survey *survey, const Family *family, double share)
{
    enum { FEW_PROBLEMS = 8 };
    Pool *texts = survey->texts;
    const guint total = family->problems->len;
    if (total < 2 || total == family->newest->len || !entries_best(family->newest))
        return;
    const guint shown = MIN(total, MAX((guint)(share * PAGE_WINNERS), FEW_PROBLEMS));
    g_autoptr(GArray) axes = dimensions_varying(family->newest, ROLE_AXIS);
    g_autoptr(GArray) rest = dimensions_varying(family->newest, ROLES_CODE | ROLE_TUNE);
    g_autoptr(HtmlTable) table = html_table_new();
    for (guint i = 0; i < shown; i++) {
        const GPtrArray *rivals = g_ptr_array_index(family->problems, i);
        const Entry *best = entries_best(rivals);
        const Entry *entry = best ? best : entry_at(rivals, 0);
        const double ties = best && rivals->len > 1 ? (double)count_ties(rivals, best) : NAN;
        html_table_row(table, NULL);
        add_dimension_cells(table, texts, entry, axes);
        html_table_cell(table, "fastest", !best ? "none" : rest->len ? entry_describe(best, rest, texts) : NULL, NAN);
        for (QuantityId id = QUANTITY_TIME; id <= QUANTITY_ITEMS; id++)
            add_quantity_cell(table, texts, entry, &quantities[id]);
        const double error = best && best->point->checked == CHECKED_TRUTH ? best->point->error_max : NAN;
        html_table_cell(table, quantities[QUANTITY_ERROR_MAX].title, keep(texts, format_error(error)), error);
        html_table_cell(table, "ties", keep(texts, format_number(ties)), ties);
    }
    html_fold(page, say(texts, "The fastest point of each of %u problems", total), total <= FEW_PROBLEMS);
    append_left_out(page, texts, shown, total, "problems");
    html_table_append(table, page);
    g_string_append(page, "</details>\n");
}

typedef struct {
    const Entry *entry, *best;
    guint place; // Among the rows.
    guint rank;  // Among its rivals, where a failure comes second.
} Row;

static gint compare_ranks(gconstpointer a, gconstpointer b)
{
    return (int)((const Row *)a)->rank - (int)((const Row *)b)->rank;
}

static gint compare_places(gconstpointer a, gconstpointer b)
{
    return (int)((const Row *)a)->place - (int)((const Row *)b)->place;
}

// Problem after problem, the fastest first. Past `most`, each problem loses its slowest points.
static GArray *choose_rows(const GPtrArray *entries, guint most)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autoptr(GPtrArray) problems = entries_split(entries, ROLE_FILE | ROLE_AXIS);
    for (guint i = 0; i < problems->len; i++) {
        GPtrArray *rivals = g_ptr_array_index(problems, i);
        const Entry *best = rivals->len > 1 ? entries_best(rivals) : NULL;
        g_ptr_array_sort(rivals, entries_compare_times);
        for (guint r = 0; r < rivals->len; r++) {
            const Row row = {entry_at(rivals, r), best, rows->len, point_failed(entry_at(rivals, r)->point) ? 1 : r};
            g_array_append_val(rows, row);
        }
    }
    g_array_sort(rows, compare_ranks);
    g_array_sort(g_array_set_size(rows, MIN(rows->len, most)), compare_places);
    return rows;
}

static void add_time_cells(HtmlTable *table, Pool *texts, const Row *row)
{
    const Point *point = row->entry->point;
    const Estimate time = quantity_value(TIME, row->entry);
    const double spread = 50 * (time.high - time.low) / fabs(time.value);
    const double ratio = row->best ? time.value / quantity_value(TIME, row->best).value : NAN;
    const bool tied = row->best && summary_tied(point, row->best->point);
    add_quantity_cell(table, texts, row->entry, TIME);
    html_table_cell(table, "interval", isfinite(spread) ? say(texts, "±%.2f%%", spread) : NULL, spread);
    html_table_cell(table, "against best",
                    row->entry == row->best ? "best"
                    : tied                  ? "tied"
                    : ratio > 0             ? keep(texts, format_change(ratio))
                                            : NULL,
                    ratio);
}

static Tone row_tone(const Row *row)
{
    if (entry_is_gap(row->entry))
        return point_failed(row->entry->point) ? TONE_BAD : TONE_WARNING;
    return row->best && summary_tied(row->entry->point, row->best->point) ? TONE_GOOD : TONE_PLAIN;
}

void append_points(GString *page, const Family *family, double share)
{
    enum { OTHER_COLUMNS = 6, FEW_POINTS = 8 };
    static const char *const checks[CHECKED_COUNT] = {"no", "by rivals", "by a truth"};
    g_autoptr(Pool) texts = pool_new();
    const GPtrArray *entries = family->entries;
    g_autoptr(GArray) dimensions = dimensions_of(entries, ROLES_VARIANT | ROLES_PARAM);
    g_autoptr(GArray) origins = dimensions_varying(entries, ROLE_FILE | ROLE_BENCH);
    g_array_prepend_vals(dimensions, origins->data, origins->len);
    g_autoptr(GArray) figures = quantities_of(entries);
    const guint known = figures->len;
    g_array_set_size(figures, MIN(known, MOST_METRICS));
    const size_t name_bytes = strlen(entry_describe(entry_at(entries, 0), dimensions, texts));
    const guint width = dimensions->len + figures->len + OTHER_COLUMNS + (guint)(name_bytes / CELL_BYTES);
    g_autoptr(GArray) rows = choose_rows(entries, MAX((guint)(share * PAGE_CELLS) / width, FEW_POINTS));

    g_autoptr(HtmlTable) table = html_table_new();
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        const Point *point = row->entry->point;
        html_table_row(table, tone_classes[row_tone(row)]);
        add_dimension_cells(table, texts, row->entry, dimensions);
        html_table_cell(table, "status", point->status == STATUS_OK ? NULL : status_names[point->status], NAN);
        add_time_cells(table, texts, row);
        for (guint f = 0; f < figures->len; f++)
            if (g_array_index(figures, Quantity, f).id != QUANTITY_TIME)
                add_quantity_cell(table, texts, row->entry, &g_array_index(figures, Quantity, f));
        html_table_cell(table, "checked", point_has_time(point) ? checks[point->checked] : NULL, NAN);
        html_table_cell(table, "disturbed", point->disturbance, NAN);
    }
    html_fold(page, say(texts, "Table of %s", say_count(texts, entries->len, "point")), entries->len <= FEW_POINTS);
    append_left_out(page, texts, rows->len, entries->len, "points: the fastest of each problem");
    append_left_out(page, texts, figures->len, known, "figures");
    html_table_append(table, page);
    g_string_append(page, "</details>\n");
}

void append_comparisons(GString *page, const Survey *survey, const Run *run, const char *title)
{
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) comparisons = comparisons_worst_first(run);
    const guint shown = MIN(comparisons->len, MOST_COMPARISONS / survey->count);
    if (!shown)
        return;
    g_autoptr(HtmlTable) table = html_table_new();
    for (guint i = 0; i < shown; i++) {
        const Comparison *change = g_ptr_array_index(comparisons, i);
        const double time_ns = change->point && point_has_time(change->point) ? change->point->time_ns.value : NAN;
        const Estimate ratio = change->ratio;
        html_table_row(table, tone_classes[tone_of_comparison(change)]);
        html_table_cell(table, "point", change->name, NAN);
        html_table_cell(table, "verdict", verdict_text(change, texts), NAN);
        html_table_cell(table, "before", keep(texts, format_time(change->base_time_ns)), change->base_time_ns);
        html_table_cell(table, "now", keep(texts, format_time(time_ns)), time_ns);
        html_table_cell(table, "change", keep(texts, format_change(ratio.value)), ratio.value);
        html_table_cell(table, "at least", keep(texts, format_change(ratio.low)), ratio.low);
        html_table_cell(table, "at most", keep(texts, format_change(ratio.high)), ratio.high);
        html_table_cell(table, "threshold",
                        isfinite(change->threshold) ? say(texts, "%g%%", 100 * change->threshold) : NULL,
                        change->threshold);
        html_table_cell(table, "why", change->why, NAN);
    }
    html_fold(page, title, false);
    append_left_out(page, texts, shown, comparisons->len, "comparisons, the worst first");
    html_table_append(table, page);
    g_string_append(page, "</details>\n");
}

static gint compare_statuses(gconstpointer a, gconstpointer b)
{
    return (int)entry_at(*(GPtrArray *const *)b, 0)->point->status -
           (int)entry_at(*(GPtrArray *const *)a, 0)->point->status;
}

void append_failures(GString *page, const Survey *survey)
{
    enum { MOST_NAMES = 12 };
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    for (guint i = 0; i < survey->entries->len; i++)
        if (entry_is_gap(entry_at(survey->entries, i)))
            g_ptr_array_add(gaps, g_ptr_array_index(survey->entries, i));
    if (!gaps->len)
        return;
    g_autoptr(GPtrArray) reasons = entries_split(gaps, ROLE_FILE | ROLE_STATUS | ROLE_REASON);
    g_ptr_array_sort(reasons, compare_statuses);

    g_string_append(page, "<section id=\"failures\"><h2>Failed and infeasible points</h2>\n");
    const gsize start = page->len;
    guint shown = 0;
    for (; shown < MIN(reasons->len, MOST_REASONS) && page->len < start + LISTING_BYTES; shown++) {
        const GPtrArray *entries = g_ptr_array_index(reasons, shown);
        const Entry *first = entry_at(entries, 0);
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (guint i = 0; i < entries->len; i++)
            add_text(names, i < MOST_NAMES ? keep(texts, point_name(entry_at(entries, i)->point)) : NULL);
        g_string_append_printf(page, "<div class=\"failure %s\"><p>", point_failed(first->point) ? "bad" : "warning");
        html_element(page, "strong", status_names[first->point->status]);
        html_element(page, "span",
                     say(texts, "%s%s", survey_file_prefix(survey, first->file), say_list(texts, names, MOST_NAMES)));
        g_string_append(page, "</p>");
        if (first->point->reason)
            html_element(page, "pre", first->point->reason);
        g_string_append(page, "</div>\n");
    }
    append_left_out(page, texts, shown, reasons->len, "reasons");
    g_string_append(page, "</section>\n");
}

static void append_fact(GString *page, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    html_element(page, "dt", name);
    html_element(page, "dd", text);
}

static void append_device(GString *page, Pool *texts, const Device *device)
{
    append_fact(page, "GPU",
                say(texts, "%s: sm_%" G_GINT64_FORMAT ", %" G_GINT64_FORMAT " SMs at %s, %s of L2, %s of memory",
                    device->name ? device->name : "unknown", device->cc, device->sm_count,
                    keep(texts, format_si(device->sm_clock_hz, "Hz")),
                    keep(texts, format_bytes((double)device->l2_bytes)),
                    keep(texts, format_bytes((double)device->memory_bytes))));
    append_fact(page, "Peaks",
                say(texts, "%s; %s in float and %s in double", keep(texts, format_si(device->peak_bytes, "B/s")),
                    keep(texts, format_si(device->peak_fp32_flops, "FLOP/s")),
                    keep(texts, format_si(device->peak_fp64_flops, "FLOP/s"))));
    append_fact(page, "UUID", device->uuid);
    append_fact(page, "Driver", device->driver);
    append_fact(page, "Driver's CUDA", device->cuda);
    append_fact(page, "CUPTI", device->cupti);
}

// Each build once, named after the first point that it serves.
static void append_builds(GString *page, const Survey *survey, const Run *run)
{
    Pool *texts = survey->texts;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const gsize start = page->len;
    guint shown = 0;
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (!point->build || !point->build->commands || !g_hash_table_add(seen, point->build) ||
            page->len > start + LISTING_BYTES / survey->count)
            continue;
        if (!shown++)
            html_fold(page, "Compiler command lines", false);
        html_element(page, "h4", keep(texts, point_name(point)));
        html_element(page, "pre", point->build->commands);
    }
    append_left_out(page, texts, shown, g_hash_table_size(seen), "builds");
    g_string_append(page, shown ? "</details>\n" : "");
}

void append_provenance(GString *page, const Survey *survey, guint file)
{
    Pool *texts = survey->texts;
    const Run *run = survey->runs[file];
    g_autoptr(GPtrArray) compilers = g_ptr_array_new();
    for (guint i = 0; i < run->builds->len; i++) {
        const char *compiler = ((const Build *)g_ptr_array_index(run->builds, i))->compiler;
        if (compiler && !g_ptr_array_find_with_equal_func(compilers, compiler, g_str_equal, NULL))
            add_text(compilers, compiler);
    }
    html_fold(page, survey->labels[file], survey->count <= MOST_OVERLAID_FILES);
    g_string_append(page, "<dl class=\"facts\">");
    append_fact(page, "Command", run->command);
    append_fact(page, "Started", run->started);
    append_fact(page, "Commit",
                run->git_commit && run->git_dirty ? say(texts, "%s, with changes", run->git_commit) : run->git_commit);
    append_fact(page, "Baseline", run->baseline);
    for (guint i = 0; i < run->devices->len; i++)
        append_device(page, texts, &g_array_index(run->devices, Device, i));
    for (guint i = 0; i < compilers->len; i++)
        append_fact(page, "Compiler", g_ptr_array_index(compilers, i));
    append_fact(page, "Seed", say(texts, "%" G_GUINT64_FORMAT, run->seed));
    append_fact(page, "cubench", run->version);
    g_string_append(page, "</dl>\n");
    if (file + MOST_OVERLAID_FILES >= survey->count) {
        append_builds(page, survey, run);
        html_fold(page, say(texts, "The suite, %s", run->suite_path ? run->suite_path : "as it was run"), false);
        html_element(page, "pre", run->suite_text);
        g_string_append(page, "</details>\n");
    }
    g_string_append(page, "</details>\n");
}
