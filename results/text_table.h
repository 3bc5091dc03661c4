// Lines and aligned tables for a terminal. Whatever text goes in, no control character of it comes out. Styles show
// only on a terminal, and not under NO_COLOR.
#pragma once

#include <glib.h>
#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD, STYLE_COUNT } Style;

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Align;

// Prints the text and a newline, with each of its lines indented by `indent` spaces.
void text_print(FILE *out, Style style, guint indent, const char *format, ...) G_GNUC_PRINTF(4, 5);

typedef struct TextTable TextTable;

TextTable *text_table_new(void);
void text_table_free(TextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextTable, text_table_free)

// All columns come before the first row. A column with nothing but blank or "-" cells is not printed.
void text_table_add_column(TextTable *table, const char *heading, Align align);

// A column that text_table_fit() may drop.
void text_table_add_spare_column(TextTable *table, const char *heading, Align align);

// Starts a row of blank cells.
void text_table_add_row(TextTable *table, Style style);

// Each fills the row's next cell. NULL leaves it blank. The second frees `text`, as suits what format.h returns.
void text_table_add_cell(TextTable *table, const char *text);
void text_table_take_cell(TextTable *table, char *text);

// In terminal columns, without the indent.
guint text_table_width(const TextTable *table);

// Drops spare columns, the last first, until the table is at most `width` wide. Returns how many it dropped.
guint text_table_fit(TextTable *table, guint width);

void text_table_print(const TextTable *table, guint indent, FILE *out);
void text_table_print_markdown(const TextTable *table, FILE *out);
