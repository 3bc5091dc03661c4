#include "bench/cli/print/table.h"

#include "bench/cli/print/debug_lines.h"
#include "bench/cli/print/table_details.h"
#include "results/export/overview.h"
#include "results/export/remarks.h"

#include <string.h>
#include <sys/ioctl.h>

enum { MOST_KEY_METRICS = 4 };

static guint page_width(FILE *out)
{
    struct winsize size = {0};
    const bool terminal = ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > TABLE_INDENT;
    return terminal ? size.ws_col : TABLE_WIDTH;
}

static void print_legends(const GArray *legends, FILE *out)
{
    for (guint i = 0; i < legends->len; i++) {
        const Legend *legend = &g_array_index(legends, Legend, i);
        // A compiler's message hangs from its number.
        g_auto(GStrv) parts = g_strsplit(legend->text, "\n", 2);
        text_print(out, legend->style, TABLE_INDENT, "%s", parts[0]);
        if (parts[1] && *parts[1])
            text_print(out, legend->style, TABLE_INDENT + strlen("[1] "), "%s", parts[1]);
    }
}

// Returns whether it left out a metric or the error.
static bool print_section(const Section *section, bool verbose, Footnotes *footnotes, FILE *out)
{
    g_auto(Remarks) remarks = section_remarks(section, footnotes);
    g_autoptr(GPtrArray) metrics = section_metrics(section);
    const bool has_more = metrics->len > MOST_KEY_METRICS;
    g_ptr_array_set_size(metrics, verbose ? 0 : (gint)MIN(metrics->len, MOST_KEY_METRICS));
    g_autoptr(TextTable) table = section_table(section, metrics, remarks.cells);
    const guint dropped = text_table_fit(table, page_width(out) - TABLE_INDENT);
    text_print(out, STYLE_BOLD, 0, "\n%s", section->title);
    text_table_print(table, TABLE_INDENT, out);
    print_legends(remarks.legends, out);
    g_autoptr(TextTable) steps = section_steps_table(section, verbose ? 1 : 2);
    print_spaced(steps, TABLE_INDENT, out);
    return !verbose && (has_more || dropped);
}

static void print_variant_costs(const Run *run, FILE *out)
{
    g_autoptr(TextTable) table = overview_variant_table(run);
    if (text_table_width(table)) {
        text_print(out, STYLE_BOLD, 0, "\n" VARIANT_TABLE_TITLE);
        text_table_print(table, TABLE_INDENT, out);
    }
}

void table_print(const Run *run, bool verbose, FILE *out)
{
    g_autofree char *heading = overview_heading(run);
    g_autofree char *provenance = overview_provenance(run);
    text_print(out, STYLE_BOLD, 0, "%s", heading);
    if (*provenance)
        text_print(out, STYLE_DIM, 0, "%s", provenance);

    g_autoptr(GPtrArray) sections = run_sections(run);
    g_autoptr(Footnotes) footnotes = footnotes_new();
    g_autoptr(Details) details = verbose ? details_new(run) : NULL;
    bool left_out = false;
    for (guint i = 0; i < sections->len && !ferror(out); i++) {
        const Section *section = g_ptr_array_index(sections, i);
        left_out |= print_section(section, verbose, footnotes, out);
        if (details)
            details_print_section(details, section, out);
    }
    if (details)
        details_print_builds(details, out);
    print_variant_costs(run, out);
    debug_lines_print(run, verbose, out);

    fputc('\n', out);
    for (guint i = 0; i < run->notes->len; i++)
        text_print(out, STYLE_WARNING, 0, "note: %s", (const char *)g_ptr_array_index(run->notes, i));
    g_autofree char *count = overview_count(run);
    text_print(out, run_failed(run) ? STYLE_BAD : STYLE_BOLD, 0, "%s%s", count,
               left_out ? "; 'cubench show --verbose' has more metrics" : "");
}
