#include "bench/tune/winners.h"
#include "results/export/names.h"
#include "results/export/overview.h"
#include "results/export/section.h"
#include "results/format.h"

#include <math.h>

enum { INDENT = 2, FEWEST_ROWS = 4 };

// Each gives its column's cell, or NULL if the cell says nothing.
static const char *bench_of(const Point *point)
{
    return g_str_equal(point->bench, point->family) ? NULL : point->bench;
}

static const char *variant_of(const Point *point)
{
    return g_str_equal(point->variant, "default") ? NULL : point->variant;
}

static TextTable *start_table(const Objective *objective, const GPtrArray *names)
{
    TextTable *table = text_table_new();
    text_table_add_column(table, "", ALIGN_LEFT);
    text_table_add_column(table, "bench", ALIGN_LEFT);
    text_table_add_column(table, "variant", ALIGN_LEFT);
    for (guint i = 0; i < names->len; i++)
        text_table_add_column(table, g_ptr_array_index(names, i), ALIGN_RIGHT);
    const char *const figures[] = {objective_name(objective), "time", "±", "vs best", "regs"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        text_table_add_column(table, figures[i], ALIGN_RIGHT);
    return table;
}

// `mark` is NULL for a runner-up.
static void add_row(TextTable *table, const Objective *objective, const GPtrArray *names, const Point *point,
                    const Point *best, const char *mark)
{
    text_table_add_row(table, mark ? STYLE_GOOD : STYLE_PLAIN);
    text_table_add_cell(table, mark);
    text_table_add_cell(table, bench_of(point));
    text_table_add_cell(table, variant_of(point));
    for (guint i = 0; i < names->len; i++) {
        const Param *param = point_param(point, g_ptr_array_index(names, i));
        text_table_take_cell(table, param ? param_display(param) : NULL);
    }
    const Estimate time = point->time_ns;
    const double least = objective_value(objective, best);
    text_table_take_cell(table, objective->metric ? format_metric(point_metric(point, objective->metric)) : NULL);
    text_table_take_cell(table, format_time(time.value));
    text_table_take_cell(table, format_percent(time.value > 0 ? (time.high - time.low) / 2 / time.value : NAN));
    text_table_take_cell(table, format_ratio(least > 0 ? objective_value(objective, point) / least : NAN));
    text_table_take_cell(table, format_number(point->resources.registers));
}

static void print_rows(const Objective *objective, const Ranking *ranking, FILE *out)
{
    const Point *best = ranking_winner(ranking);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    guint ties = 0;
    for (guint i = 0; i < ranking->ranked->len; i++) {
        Point *point = g_ptr_array_index(ranking->ranked, i);
        const bool tied = ranking_is_tied(ranking, objective, point);
        ties += tied;
        if (tied || i < FEWEST_ROWS)
            g_ptr_array_add(rows, point);
    }
    g_autoptr(GPtrArray) names = param_names(rows, false);
    g_autoptr(TextTable) table = start_table(objective, names);
    const char *first = !ranking->confirmed ? "so far" : ties ? "tied" : "winner";
    for (guint i = 0; i < rows->len; i++) {
        const Point *point = g_ptr_array_index(rows, i);
        const char *other = ranking_is_tied(ranking, objective, point) ? "tied" : NULL;
        add_row(table, objective, names, point, best, i ? other : first);
    }
    text_table_print(table, INDENT, out);
    if (best->checked == CHECKED_NONE)
        text_print(out, STYLE_WARNING, INDENT, "its answer was compared with no other; an 'expect' would check it");
    g_autofree char *checks = ranking->sanitized ? sanitizer_tools(ranking->sanitized, " and ") : NULL;
    if (checks)
        text_print(out, STYLE_DIM, INDENT, "%s found nothing in %s", checks,
                   ties ? "the first of these" : "the winner");
    if (best->disturbance)
        text_print(out, STYLE_WARNING, INDENT, "%s", best->disturbance);
}

static void print_ranking(const Objective *objective, const Ranking *ranking, FILE *out)
{
    g_autofree char *tried = g_strdup_printf("%s%u point%s", ranking->complete && ranking->tried > 1 ? "all " : "",
                                             ranking->tried, plural(ranking->tried));
    if (ranking->abandoned) {
        text_print(out, STYLE_BAD, 0, "\n%s: no winner; %s tried, and the best had findings", ranking->problem, tried);
        return;
    }
    if (!ranking_winner(ranking)) {
        text_print(out, STYLE_BAD, 0, "\n%s: no winner; %s tried, and none gave its %s", ranking->problem, tried,
                   objective_name(objective));
        return;
    }
    text_print(out, STYLE_BOLD, 0, "\n%s: %s %s among %s%s", ranking->problem,
               objective->higher_is_better ? "highest" : "lowest", objective_name(objective), tried,
               ranking->confirmed ? "" : "; not measured again");
    print_rows(objective, ranking, out);
}

static void print_failures(const Run *run, Status status, FILE *out)
{
    const Point *first = NULL;
    guint count = 0;
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        if (point->status == status && !count++)
            first = point;
    }
    if (!first)
        return;
    g_autofree char *name = point_name(first);
    g_autofree char *reason = g_strchomp(g_strdup(first->reason));
    const Style style = point_failed(first) ? STYLE_BAD : STYLE_DIM;
    text_print(out, style, 0, "%u %s%s %s", count, status_names[status], count > 1 ? ", such as" : ":", name);
    text_print(out, style, INDENT, "%s", reason);
}

void winners_print_remarks(const Winners *winners, FILE *out)
{
    const Run *run = winners->run;
    for (Status status = STATUS_INFEASIBLE; status < STATUS_COUNT; status++)
        print_failures(run, status, out);
    for (guint i = 0; i < run->notes->len; i++)
        text_print(out, STYLE_WARNING, 0, "note: %s", (const char *)g_ptr_array_index(run->notes, i));
    g_autofree char *count = overview_count(run);
    text_print(out, winners_pass(winners) ? STYLE_BOLD : STYLE_BAD, 0, "%s", count);
}

void winners_print_table(const Winners *winners, FILE *out)
{
    g_autofree char *heading = overview_heading(winners->run);
    text_print(out, STYLE_BOLD, 0, "%s", heading);
    for (guint i = 0; i < winners->rankings->len; i++)
        print_ranking(winners->objective, &g_array_index(winners->rankings, Ranking, i), out);
    fputc('\n', out);
    winners_print_remarks(winners, out);
}
