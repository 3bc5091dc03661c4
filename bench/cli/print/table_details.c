#include "bench/cli/print/table_details.h"

#include "results/format.h"
#include "results/summary.h"

#include <string.h>

// What the labels leave of a line for metrics, and the least that a metric's column takes.
enum { METRICS_WIDTH = TABLE_WIDTH - 30, METRIC_WIDTH = 10 };

typedef struct {
    const Build *build;
    const Point *point; // The first that uses it.
    const char *role;
} BuildUse;

struct Details {
    GArray *uses;        // BuildUse.
    GHashTable *numbers; // Build -> its place in `uses`, plus one.
};

void print_spaced(const TextTable *table, guint indent, FILE *out)
{
    if (text_table_width(table)) {
        fputc('\n', out);
        text_table_print(table, indent, out);
    }
}

static void number_build(const Details *details, BuildUse use)
{
    if (use.build && !g_hash_table_contains(details->numbers, use.build)) {
        g_array_append_val(details->uses, use);
        g_hash_table_insert(details->numbers, (Build *)use.build, GUINT_TO_POINTER(details->uses->len));
    }
}

Details *details_new(const Run *run)
{
    Details *details = g_new(Details, 1);
    *details = (Details){g_array_new(FALSE, FALSE, sizeof(BuildUse)), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        number_build(details, (BuildUse){point->build, point, NULL});
        number_build(details, (BuildUse){point->formulas, point, "the 'each' and 'expect'"});
        number_build(details, (BuildUse){point->reference, point, "the reference"});
    }
    return details;
}

void details_free(Details *details)
{
    g_array_unref(details->uses);
    g_hash_table_unref(details->numbers);
    g_free(details);
}

// Prints the metrics from `first` on that fit a line, and returns the index of the next.
static guint print_some_metrics(const Section *section, const GPtrArray *names, guint first, FILE *out)
{
    g_autoptr(TextTable) table = section_label_table(section);
    guint end = first;
    for (size_t width = 0; end < names->len; end++) {
        const size_t length = strlen(g_ptr_array_index(names, end));
        width += MAX(length, METRIC_WIDTH) + TABLE_INDENT;
        if (width > METRICS_WIDTH && end > first)
            break;
        text_table_add_column(table, g_ptr_array_index(names, end), ALIGN_RIGHT);
    }
    for (guint i = 0; i < section->points->len; i++) {
        const Point *point = g_ptr_array_index(section->points, i);
        if (!point->metrics->len)
            continue;
        section_add_label_row(section, point, table);
        for (guint j = first; j < end; j++)
            text_table_take_cell(table, format_metric(point_metric(point, g_ptr_array_index(names, j))));
    }
    print_spaced(table, TABLE_INDENT, out);
    return end;
}

static void add_launch_row(const Details *details, const Section *section, const Point *point, TextTable *table)
{
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(details->numbers, point->build));
    section_add_label_row(section, point, table);
    text_table_take_cell(table, number ? format_number(number) : NULL);
    text_table_take_cell(table, point->samples->len ? format_number(point->samples->len) : NULL);
    g_autoptr(GString) launch = g_string_new(point->launch);
    g_string_replace(launch, "\n", "; ", 0);
    text_table_add_cell(table, launch->str);
}

void details_print_section(const Details *details, const Section *section, FILE *out)
{
    g_autoptr(TextTable) errors = section_errors_table(section);
    print_spaced(errors, TABLE_INDENT, out);

    g_autoptr(GPtrArray) metrics = section_metrics(section);
    for (guint next = 0; next < metrics->len;)
        next = print_some_metrics(section, metrics, next, out);

    g_autoptr(TextTable) table = section_label_table(section);
    text_table_add_column(table, "build", ALIGN_RIGHT);
    text_table_add_column(table, "samples", ALIGN_RIGHT);
    text_table_add_column(table, "launch", ALIGN_LEFT);
    for (guint i = 0; i < section->points->len; i++)
        add_launch_row(details, section, g_ptr_array_index(section->points, i), table);
    print_spaced(table, TABLE_INDENT, out);
}

static void print_kernels(const GArray *kernels, FILE *out)
{
    static const char *const headings[] = {"regs", "spills", "stack", "shared", "max threads"};
    g_autoptr(TextTable) table = text_table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        text_table_add_column(table, headings[i], ALIGN_RIGHT);
    text_table_add_column(table, "kernel", ALIGN_LEFT);
    for (guint i = 0; i < kernels->len; i++) {
        const Kernel *kernel = &g_array_index(kernels, Kernel, i);
        text_table_add_row(table, STYLE_PLAIN);
        text_table_take_cell(table, format_number(kernel->resources.registers));
        text_table_take_cell(table, format_bytes(kernel->resources.spill_bytes));
        text_table_take_cell(table, format_bytes(kernel->resources.stack_bytes));
        text_table_take_cell(table, format_bytes(kernel->resources.shared_bytes));
        text_table_take_cell(table, format_number(kernel->max_threads));
        text_table_add_cell(table, kernel->signature ? kernel->signature : kernel->symbol);
    }
    print_spaced(table, TABLE_INDENT, out);
}

static void print_flags(const GArray *flags, FILE *out)
{
    g_autoptr(TextTable) table = text_table_new();
    text_table_add_column(table, "flag", ALIGN_LEFT);
    text_table_add_column(table, "from", ALIGN_LEFT);
    for (guint i = 0; i < flags->len; i++) {
        text_table_add_row(table, STYLE_PLAIN);
        text_table_add_cell(table, g_array_index(flags, Flag, i).text);
        text_table_add_cell(table, g_array_index(flags, Flag, i).origin);
    }
    print_spaced(table, TABLE_INDENT, out);
}

static void print_passage(const char *heading, const char *text, FILE *out)
{
    if (text && *text) {
        text_print(out, STYLE_DIM, TABLE_INDENT, "\n%s", heading);
        text_print(out, STYLE_PLAIN, TABLE_INDENT, "%s", text);
    }
}

static void print_build(const BuildUse *use, guint number, FILE *out)
{
    const Build *build = use->build;
    g_autofree char *variant = point_variant_name(use->point);
    if (use->role)
        text_print(out, STYLE_BOLD, 0, "\nBuild %u: %s of %s", number, use->role, use->point->bench);
    else
        text_print(out, STYLE_BOLD, 0, "\nBuild %u: %s %s", number, use->point->bench, variant);
    g_autoptr(GString) facts = g_string_new(status_names[build->status]);
    if (build->arch)
        g_string_append_printf(facts, ", arch %s", build->arch);
    if (build->compiler)
        g_string_append_printf(facts, ", %s", build->compiler);
    if (build->code_hash)
        g_string_append_printf(facts, ", code %.12s", build->code_hash);
    text_print(out, build->status == STATUS_BUILT ? STYLE_DIM : STYLE_BAD, TABLE_INDENT, "%s", facts->str);
    print_kernels(build->kernels, out);
    print_flags(build->flags, out);
    print_passage("command lines", build->commands, out);
    print_passage("compiler output", build->log, out);
}

void details_print_builds(const Details *details, FILE *out)
{
    for (guint i = 0; i < details->uses->len; i++)
        print_build(&g_array_index(details->uses, BuildUse, i), i + 1, out);
}
