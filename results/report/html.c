#include "results/report/html.h"

#include "results/error.h"
#include "results/escape.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ELEMENT = 20000, LONGEST_CELL = 400 }; // In characters.

static void html_text(GString *page, const char *text)
{
    g_autofree char *escaped = escape_markup(text);
    g_string_append(page, escaped);
}

static void append_bounded(GString *page, const char *text, glong most)
{
    const glong length = text ? g_utf8_strlen(text, -1) : 0;
    if (length <= most) {
        html_text(page, text);
        return;
    }
    g_autofree char *head = g_utf8_substring(text, 0, most / 2);
    html_text(page, head);
    g_string_append_printf(page, " <em>[%ld characters left out]</em> ", length - most);
    html_text(page, g_utf8_offset_to_pointer(text, length - most / 2));
}

void html_element(GString *page, const char *tag, const char *text)
{
    g_string_append_printf(page, "<%s>", tag);
    append_bounded(page, text, LONGEST_ELEMENT);
    g_string_append_printf(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void html_fold(GString *page, const char *summary, bool open)
{
    g_string_append(page, open ? "<details open>" : "<details>");
    html_element(page, "summary", summary);
}

typedef struct {
    GString *page;
    const char *prefix, *description;
    guint hidden_depth; // Inside an element that is left out.
    gsize empty_at;     // The page's length just after the last start tag.
    gsize tag_at;       // Where that tag begins.
} SvgCopy;

// gnuplot's titles would show as tooltips that say "gnuplot_plot_1".
static bool is_hidden(const char *name)
{
    return g_strv_contains((const char *const[]){"title", "desc", "filter", "script", NULL}, name);
}

static void copy_attribute(SvgCopy *copy, const char *name, const char *value)
{
    if (g_str_has_prefix(name, "xmlns"))
        return;
    const bool link = g_str_has_suffix(name, "href");
    g_string_append_printf(copy->page, " %s=\"", link ? "href" : name);
    if (link || g_str_equal(name, "id"))
        g_string_append_printf(copy->page, "%s%s", link ? "#" : "", copy->prefix);
    html_text(copy->page, value + (link && *value == '#'));
    g_string_append_c(copy->page, '"');
}

static void copy_start(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, const char **attributes,
                       const char **values, gpointer data, G_GNUC_UNUSED GError **error)
{
    SvgCopy *copy = data;
    if (copy->hidden_depth || is_hidden(name)) {
        copy->hidden_depth++;
        return;
    }
    copy->tag_at = copy->page->len;
    g_string_append_printf(copy->page, "<%s", name);
    for (size_t i = 0; attributes[i]; i++)
        copy_attribute(copy, attributes[i], values[i]);
    if (g_str_equal(name, "svg")) {
        g_string_append(copy->page, " role=\"img\" aria-label=\"");
        html_text(copy->page, copy->description);
        g_string_append_c(copy->page, '"');
    }
    copy->empty_at = g_string_append_c(copy->page, '>')->len;
}

static void copy_end(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, gpointer data,
                     G_GNUC_UNUSED GError **error)
{
    SvgCopy *copy = data;
    if (copy->hidden_depth) {
        copy->hidden_depth--;
        return;
    }
    if (copy->page->len != copy->empty_at)
        g_string_append_printf(copy->page, "</%s>", name);
    else if (g_str_equal(name, "g"))
        g_string_truncate(copy->page, copy->tag_at);
    else
        g_string_insert_c(copy->page, (gssize)copy->page->len - 1, '/');
    copy->empty_at = 0;
}

static void copy_text(GMarkupParseContext *context, const char *text, gsize length, gpointer data,
                      G_GNUC_UNUSED GError **error)
{
    const SvgCopy *copy = data;
    const char *parent = g_markup_parse_context_get_element(context);
    if (g_str_equal(parent, "text") || g_str_equal(parent, "tspan")) {
        g_autofree char *words = g_strndup(text, length);
        html_text(copy->page, words);
    }
}

bool html_svg(GString *page, GBytes *svg, const char *prefix, const char *description, GError **error)
{
    static const GMarkupParser parser = {.start_element = copy_start, .end_element = copy_end, .text = copy_text};
    SvgCopy copy = {.page = page, .prefix = prefix, .description = description};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &copy, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_markup_parse_context_parse(context, g_bytes_get_data(svg, NULL), (gssize)g_bytes_get_size(svg), &cause) &&
        g_markup_parse_context_end_parse(context, &cause))
        return true;
    return fail_with(error, EXIT_MACHINE, "gnuplot's SVG is damaged (%s); check the space in TMPDIR", cause->message);
}

typedef struct {
    const char *heading;
    bool used, numeric;
} Column;

typedef struct {
    const char *text;
    double order;
} Cell;

struct HtmlTable {
    GArray *columns;  // Column
    GArray *cells;    // Cell, row after row.
    GPtrArray *tones; // One for each row.
};

HtmlTable *html_table_new(void)
{
    HtmlTable *table = g_new(HtmlTable, 1);
    table->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    table->tones = g_ptr_array_new();
    return table;
}

void html_table_free(HtmlTable *table)
{
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_ptr_array_unref(table->tones);
    g_free(table);
}

void html_table_row(HtmlTable *table, const char *tone)
{
    add_text(table->tones, tone);
}

void html_table_cell(HtmlTable *table, const char *heading, const char *text, double order)
{
    if (table->tones->len == 1)
        g_array_append_vals(table->columns, &(Column){.heading = heading}, 1);
    Column *column = &g_array_index(table->columns, Column, table->cells->len % table->columns->len);
    column->used = column->used || (text && !g_str_equal(text, "-"));
    column->numeric = column->numeric || isfinite(order);
    g_array_append_vals(table->cells, &(Cell){text, order}, 1);
}

// A cell with a number has `data-n`, which is empty where the text is that number.
static void append_cell(GString *page, const Column *column, const Cell *cell)
{
    char *end = NULL;
    const bool plain = cell->text && g_ascii_strtod(cell->text, &end) == cell->order && !*end;
    if (isfinite(cell->order) && !plain)
        g_string_append_printf(page, "<td data-n=%.9g>", cell->order);
    else
        g_string_append(page, column->numeric ? "<td data-n>" : "<td>");
    append_bounded(page, cell->text, LONGEST_CELL);
}

// The end tags of cells and rows are optional, and would be a fifth of a large page.
void html_table_append(const HtmlTable *table, GString *page)
{
    const guint width = table->columns->len;
    const Column *columns = (const Column *)table->columns->data;
    g_string_append(page, "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
    for (guint i = 0; i < width; i++) {
        if (!columns[i].used)
            continue;
        g_string_append(page, columns[i].numeric ? "<th data-n>" : "<th>");
        html_element(page, "button", columns[i].heading);
    }
    g_string_append(page, "<tbody>");
    for (guint row = 0; row < table->tones->len; row++) {
        const char *tone = g_ptr_array_index(table->tones, row);
        g_string_append_printf(page, "\n<tr%s%s>", tone ? " class=" : "", tone ? tone : "");
        for (guint i = 0; i < width; i++)
            if (columns[i].used)
                append_cell(page, &columns[i], &g_array_index(table->cells, Cell, row * width + i));
    }
    g_string_append(page, "</table></div>\n");
}
