// The verdict for people: on a terminal, and in a pull request.
#include "results/escape.h"
#include "results/format.h"
#include "results/gate/print.h"
#include "results/gate/tally.h"
#include "results/text_table.h"

#include <math.h>

// With these, even the longest verdict fits a comment on GitHub, which holds 65,536 characters.
enum { MOST_BLOCKING_ROWS = 25, MOST_PASSING_ROWS = 6, LONGEST_WHY = 240 };

char *format_change(double ratio)
{
    if (isnan(ratio) || ratio >= 2)
        return format_ratio(ratio);
    return g_strdup_printf("%+.*f%%", fabs(ratio - 1) < 0.09995 ? 2 : 1, 100 * (ratio - 1));
}

static char *format_interval(Estimate ratio)
{
    if (isnan(ratio.low))
        return NULL;
    g_autofree char *low = format_change(ratio.low);
    g_autofree char *high = format_change(ratio.high);
    return g_strdup_printf("%s to %s", low, high);
}

static char *format_why(const char *why, bool verbose)
{
    if (!why || verbose || g_utf8_strlen(why, -1) <= LONGEST_WHY)
        return g_strdup(why);
    return g_strdup_printf("%.*s...", (int)(g_utf8_offset_to_pointer(why, LONGEST_WHY) - why), why);
}

static Style style_of(ExitCode code, Style passed)
{
    return code == EXIT_FAILED ? STYLE_BAD : code == EXIT_UNDECIDED ? STYLE_WARNING : passed;
}

static void add_row(TextTable *table, const Comparison *comparison, bool verbose)
{
    const bool faster = comparison->verdict == VERDICT_FASTER;
    text_table_add_row(table, style_of(comparison_exit_code(comparison), faster ? STYLE_GOOD : STYLE_PLAIN));
    text_table_take_cell(
        table, g_strconcat(verdict_names[comparison->verdict], comparison->accepted ? " (accepted)" : "", NULL));
    text_table_add_cell(table, comparison->name);
    text_table_take_cell(table, format_time(comparison->base_time_ns));
    text_table_take_cell(table, format_time(comparison->point ? comparison->point->time_ns.value : NAN));
    text_table_take_cell(table, format_change(comparison->ratio.value));
    text_table_take_cell(table, format_interval(comparison->ratio));
    text_table_take_cell(table, format_why(comparison->why, verbose));
}

// Sets `hidden` to the number of comparisons that have no row.
static TextTable *make_table(const Run *run, bool verbose, guint *hidden)
{
    static const struct {
        const char *heading;
        Align align;
    } columns[] = {{"verdict", ALIGN_LEFT}, {"point", ALIGN_LEFT},    {"baseline", ALIGN_RIGHT}, {"now", ALIGN_RIGHT},
                   {"change", ALIGN_RIGHT}, {"interval", ALIGN_LEFT}, {"why", ALIGN_LEFT}};
    TextTable *table = text_table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        text_table_add_column(table, columns[i].heading, columns[i].align);
    g_autoptr(GPtrArray) sorted = comparisons_worst_first(run);
    guint rows[VERDICT_COUNT][2] = {0};
    *hidden = 0;
    for (guint i = 0; i < sorted->len; i++) {
        const Comparison *comparison = g_ptr_array_index(sorted, i);
        const bool blocks = comparison_exit_code(comparison) != EXIT_PASSED;
        const guint most = blocks ? MOST_BLOCKING_ROWS : MOST_PASSING_ROWS;
        if (verbose || (!comparison_is_identical(comparison) && rows[comparison->verdict][blocks]++ < most))
            add_row(table, comparison, verbose);
        else
            ++*hidden;
    }
    return table;
}

// "2 slower, 157 same, 1 accepted; geometric mean +0.31% over 160 timed pairs"
static char *format_tally(const Tally *tally)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i <= VERDICT_COUNT; i++) {
        const guint count = i < VERDICT_COUNT ? tally->counts[i] : tally->accepted;
        if (count)
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", count,
                                   i < VERDICT_COUNT ? verdict_names[i] : "accepted");
    }
    g_autofree char *mean = format_change(tally->ratio);
    if (tally->timed)
        g_string_append_printf(text, "; geometric mean %s over %u timed pair%s", mean, tally->timed,
                               plural(tally->timed));
    else if (!tally->compared)
        g_string_append_printf(text, "%snothing was compared", text->len ? "; " : "");
    return g_string_free(text, FALSE);
}

// What to do about points that may have changed on purpose, or NULL.
static const char *advice(const Tally *tally)
{
    return tally->counts[VERDICT_MISSING] || tally->counts[VERDICT_CHANGED]
               ? "If points went or changed on purpose, pass --accept with their bench or name."
               : NULL;
}

void verdict_print_table(const Run *run, bool verbose, FILE *out)
{
    guint hidden = 0;
    g_autoptr(TextTable) table = make_table(run, verbose, &hidden);
    const Tally tally = tally_of(run);
    g_autofree char *counts = format_tally(&tally);
    text_print(out, STYLE_BOLD, 0, "Against %s", run->baseline ? run->baseline : "the baseline");
    text_table_print(table, 2, out);
    if (hidden && hidden < run->comparisons->len)
        text_print(out, STYLE_DIM, 2, "and %u more, which --verbose lists", hidden);
    if (advice(&tally))
        text_print(out, STYLE_DIM, 2, "%s", advice(&tally));
    text_print(out, style_of(tally.code, STYLE_GOOD), 0, "Gate %s: %s", tally_outcome(&tally), counts);
}

void verdict_print_markdown(const Run *run, bool verbose, FILE *out)
{
    guint hidden = 0;
    g_autoptr(TextTable) table = make_table(run, verbose, &hidden);
    const Tally tally = tally_of(run);
    g_autofree char *counts = format_tally(&tally);
    g_autofree char *name = escape_markdown(run->name);
    g_autofree char *baseline = escape_markdown(run->baseline ? run->baseline : "the baseline");
    fprintf(out, "### cubench %s: gate %s\n\nAgainst %s: %s.\n", name, tally_outcome(&tally), baseline, counts);
    if (hidden < run->comparisons->len) {
        fputc('\n', out);
        text_table_print_markdown(table, out);
        if (hidden)
            fprintf(out, "\nNot listed: %u more.\n", hidden);
    }
    if (advice(&tally))
        fprintf(out, "\n%s\n", advice(&tally));
    for (guint i = 0; i < run->notes->len; i++) {
        g_autofree char *note = escape_markdown(g_ptr_array_index(run->notes, i));
        fprintf(out, "%s- Note: %s\n", i ? "" : "\n", note);
    }
}
