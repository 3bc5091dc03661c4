// Pieces of a page. Whatever text goes in stays text.
#pragma once

#include "results/report/texts.h"

#include <stdbool.h>

// `tag` may have attributes, which are not escaped: "p class=\"note\"". A text of many pages loses its middle.
void html_element(GString *page, const char *tag, const char *text);

// Starts a part that the reader unfolds. It ends with "</details>".
void html_fold(GString *page, const char *summary, bool open);

// Appends gnuplot's SVG without what a page does not need, and with ids that start with `prefix`.
bool html_svg(GString *page, GBytes *svg, const char *prefix, const char *description, GError **error);

// A table that the reader can sort. A column whose cells are all NULL or "-" is left out.
typedef struct HtmlTable HtmlTable;

HtmlTable *html_table_new(void);
void html_table_free(HtmlTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlTable, html_table_free)

// `tone` is the row's CSS class, or NULL. Every row has the same cells, in the same order.
void html_table_row(HtmlTable *table, const char *tone);

// `order` is what the column is sorted by, or NAN to sort by the text. The strings must outlive the table.
void html_table_cell(HtmlTable *table, const char *heading, const char *text, double order);

void html_table_append(const HtmlTable *table, GString *page);
