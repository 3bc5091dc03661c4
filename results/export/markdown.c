// The terminal's tables as Markdown, with every metric.
#include "results/export/export.h"

#include "results/escape.h"
#include "results/export/fields.h"
#include "results/export/overview.h"
#include "results/export/remarks.h"

// `before` and `after` are Markdown, and `text` is not.
static void print_between(const char *before, const char *text, const char *after, FILE *out)
{
    g_autofree char *escaped = escape_markdown(text);
    if (*escaped)
        fprintf(out, "%s%s%s", before, escaped, after);
}

static void print_table(const char *heading, const TextTable *table, FILE *out)
{
    if (!text_table_width(table))
        return;
    print_between("\n## ", heading, "\n", out);
    fputc('\n', out);
    text_table_print_markdown(table, out);
}

static TextTable *samples_table(const Section *section)
{
    TextTable *table = section_label_table(section);
    text_table_add_column(table, "samples, in us", ALIGN_LEFT);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < section->points->len; i++) {
        const Point *point = g_ptr_array_index(section->points, i);
        g_string_truncate(list, 0);
        for (guint j = 0; j < point->samples->len; j++)
            append_value(g_string_append(list, j ? " " : ""),
                         &NUMBER_FIELD(NULL, g_array_index(point->samples, Sample, j).time_ns / 1000));
        if (list->len) {
            section_add_label_row(section, point, table);
            text_table_add_cell(table, list->str);
        }
    }
    return table;
}

static void print_section(const Section *section, bool samples, Footnotes *footnotes, FILE *out)
{
    g_auto(Remarks) remarks = section_remarks(section, footnotes);
    g_autoptr(GPtrArray) metrics = section_metrics(section);
    g_autoptr(TextTable) table = section_table(section, metrics, remarks.cells);
    print_between("\n## ", section->title, "\n", out);
    print_table(NULL, table, out);
    for (guint i = 0; i < remarks.legends->len; i++)
        print_between(i ? "- " : "\n- ", g_array_index(remarks.legends, Legend, i).text, "\n", out);
    g_autoptr(TextTable) errors = section_errors_table(section);
    print_table(NULL, errors, out);
    g_autoptr(TextTable) steps = section_steps_table(section, 2);
    print_table(NULL, steps, out);
    if (samples) {
        g_autoptr(TextTable) raw = samples_table(section);
        print_table(NULL, raw, out);
    }
}

void export_markdown(const Run *run, bool samples, FILE *out)
{
    g_autofree char *heading = overview_heading(run);
    g_autofree char *count = overview_count(run);
    g_autofree char *provenance = overview_provenance(run);
    print_between("# ", heading, "\n", out);
    print_between("\n", count, "", out);
    print_between("; ", provenance, "", out);
    fputc('\n', out);

    g_autoptr(GPtrArray) sections = run_sections(run);
    g_autoptr(Footnotes) footnotes = footnotes_new();
    for (guint i = 0; i < sections->len && !ferror(out); i++)
        print_section(g_ptr_array_index(sections, i), samples, footnotes, out);
    g_autoptr(TextTable) variants = overview_variant_table(run);
    print_table(VARIANT_TABLE_TITLE, variants, out);
    for (guint i = 0; i < run->notes->len; i++)
        print_between("\nNote: ", g_ptr_array_index(run->notes, i), "\n", out);
}
