// A run as tables for people, which the terminal and Markdown both print.
#pragma once

#include "results/record.h"
#include "results/text_table.h"

// The points of one table: a problem's rivals, or neighbouring problems of a bench that have one point each.
typedef struct {
    const Run *run;
    char *title;
    GPtrArray *points;
    bool rivals, names_variants;
    GPtrArray *params; // The names of those that the title leaves open.
} Section;

// An array of pointers to Section, which it owns.
GPtrArray *run_sections(const Run *run);

// A table with the columns that tell the section's points apart, and a row with a point's cells in them.
TextTable *section_label_table(const Section *section);
void section_add_label_row(const Section *section, const Point *point, TextTable *table);

// The names of the section's metrics, the most telling first.
GPtrArray *section_metrics(const Section *section);

// A row for each point: its mark, labels and figures, of which the error is spare, a spare column for each of the names
// in `metrics`, and its string in `remarks`.
TextTable *section_table(const Section *section, const GPtrArray *metrics, const GPtrArray *remarks);

// Both errors and what they were measured against, for the points that have them.
TextTable *section_errors_table(const Section *section);

// Each step's share, for the points that have at least `least_steps`.
TextTable *section_steps_table(const Section *section, guint least_steps);

// "8 MiB", "81%", "1.20 M"; "-" for NULL. The caller frees it.
char *format_metric(const Metric *metric);

// "0.3%", "81%"; "-" for NAN. The caller frees it.
char *format_percent(double fraction);
