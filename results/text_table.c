#include "results/text_table.h"

#include "results/escape.h"

#include <stdbool.h>
#include <string.h>

enum { COLUMN_GAP = 2 };

typedef struct {
    Align align;
    guint width;
    bool used, spare;
} Column;

// The headings are the first row.
struct TextTable {
    GArray *columns;  // Column.
    GArray *styles;   // Style, of each row.
    GPtrArray *cells; // Strings or NULL, row by row.
    guint next_column;
    GStringChunk *texts;
};

static bool shows_styles(FILE *out)
{
    const char *no_color = g_getenv("NO_COLOR");
    return !(no_color && *no_color) && fileno(out) >= 0 && g_log_writer_supports_color(fileno(out));
}

static void print_line(FILE *out, Style style, guint indent, const char *line)
{
    static const char *const codes[STYLE_COUNT] = {NULL, "1", "2", "1;32", "33", "31"};
    const int margin = *line ? (int)indent : 0;
    if (style == STYLE_PLAIN)
        fprintf(out, "%*s%s\n", margin, "", line);
    else
        fprintf(out, "%*s\033[%sm%s\033[0m\n", margin, "", codes[style], line);
}

void text_print(FILE *out, Style style, guint indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *harmless = g_strchomp(escape_terminal(text));
    const Style shown = style != STYLE_PLAIN && shows_styles(out) ? style : STYLE_PLAIN;
    for (char *rest = harmless; rest;)
        print_line(out, shown, indent, strsep(&rest, "\n"));
}

TextTable *text_table_new(void)
{
    TextTable *table = g_new(TextTable, 1);
    *table = (TextTable){
        .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
        .styles = g_array_new(FALSE, FALSE, sizeof(Style)),
        .cells = g_ptr_array_new(),
        .texts = g_string_chunk_new(1 << 12),
    };
    text_table_add_row(table, STYLE_DIM);
    return table;
}

void text_table_free(TextTable *table)
{
    g_array_unref(table->columns);
    g_array_unref(table->styles);
    g_ptr_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table);
}

static guint display_width(const char *text)
{
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = (guchar)*text < 0x80 ? 0 : g_utf8_get_char(text);
        width += !c ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

void text_table_add_column(TextTable *table, const char *heading, Align align)
{
    g_assert(table->styles->len == 1);
    const Column column = {.align = align};
    g_array_append_val(table->columns, column);
    g_ptr_array_add(table->cells, NULL);
    text_table_add_cell(table, heading);
}

void text_table_add_spare_column(TextTable *table, const char *heading, Align align)
{
    text_table_add_column(table, heading, align);
    g_array_index(table->columns, Column, table->columns->len - 1).spare = true;
}

void text_table_add_row(TextTable *table, Style style)
{
    g_array_append_val(table->styles, style);
    g_ptr_array_set_size(table->cells, (gint)(table->cells->len + table->columns->len));
    table->next_column = 0;
}

void text_table_add_cell(TextTable *table, const char *text)
{
    g_assert(table->next_column < table->columns->len);
    const guint index = table->next_column++;
    if (!text || !*text)
        return;
    g_autofree char *harmless = g_strdelimit(escape_terminal(text), "\t\n", ' ');
    table->cells->pdata[table->cells->len - table->columns->len + index] =
        g_string_chunk_insert(table->texts, harmless);
    Column *column = &g_array_index(table->columns, Column, index);
    const guint width = display_width(harmless);
    column->width = MAX(column->width, width);
    column->used = column->used || (table->styles->len > 1 && !g_str_equal(text, "-"));
}

void text_table_take_cell(TextTable *table, char *text)
{
    text_table_add_cell(table, text);
    g_free(text);
}

guint text_table_width(const TextTable *table)
{
    guint width = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = &g_array_index(table->columns, Column, i);
        if (column->used)
            width += column->width + (width ? COLUMN_GAP : 0);
    }
    return width;
}

guint text_table_fit(TextTable *table, guint width)
{
    guint dropped = 0;
    for (guint i = table->columns->len; i > 0 && text_table_width(table) > width; i--) {
        Column *column = &g_array_index(table->columns, Column, i - 1);
        if (column->spare && column->used) {
            column->used = false;
            dropped++;
        }
    }
    return dropped;
}

static const char *cell_at(const TextTable *table, guint row, guint column)
{
    const char *text = g_ptr_array_index(table->cells, row * table->columns->len + column);
    return text ? text : "";
}

static void append_spaces(GString *line, guint count)
{
    for (guint i = 0; i < count; i++)
        g_string_append_c(line, ' ');
}

void text_table_print(const TextTable *table, guint indent, FILE *out)
{
    const bool styled = shows_styles(out);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint row = 0; row < table->styles->len; row++) {
        g_string_truncate(line, 0);
        for (guint i = 0; i < table->columns->len; i++) {
            const Column *column = &g_array_index(table->columns, Column, i);
            if (!column->used)
                continue;
            const char *text = cell_at(table, row, i);
            const guint slack = column->width - display_width(text);
            const guint before = column->align == ALIGN_RIGHT ? slack : 0;
            append_spaces(line, before);
            g_string_append(line, text);
            append_spaces(line, slack - before + COLUMN_GAP);
        }
        if (*g_strchomp(line->str))
            print_line(out, styled ? g_array_index(table->styles, Style, row) : STYLE_PLAIN, indent, line->str);
    }
}

void text_table_print_markdown(const TextTable *table, FILE *out)
{
    for (guint row = 0; row < table->styles->len && text_table_width(table); row++) {
        g_autoptr(GString) rule = g_string_new("|");
        fputc('|', out);
        for (guint i = 0; i < table->columns->len; i++) {
            const Column *column = &g_array_index(table->columns, Column, i);
            if (!column->used)
                continue;
            g_autofree char *text = escape_markdown(cell_at(table, row, i));
            fprintf(out, " %s |", text);
            g_string_append(rule, column->align == ALIGN_RIGHT ? "--:|" : "---|");
        }
        fputc('\n', out);
        if (row == 0)
            fprintf(out, "%s\n", rule->str);
    }
}
