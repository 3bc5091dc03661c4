// The two general charts: a quantity along a parameter, and a quantity for each of some rows.
#pragma once

#include "results/report/chart.h"
#include "results/report/dimension.h"
#include "results/report/quantity.h"

enum { MOST_LINES = 16 };

// A line for each file, bench, variant and problem, and for each value of `split`, which may be NULL. Where several
// points share a place, the fastest stands for them. `x` is numeric.
Chart *sweep_lines(const Survey *survey, const GPtrArray *entries, Dimension x, const Quantity *y, const GArray *split);

// A line for each of `counters`, an array of Quantity in percent, for entries of one variant and problem.
Chart *sweep_counters(const Survey *survey, const GPtrArray *entries, Dimension x, const GArray *counters,
                      const char *what);

// A bar for each combination of `rows`; the fastest first if `ranked`.
Chart *sweep_bars(const Survey *survey, const GPtrArray *entries, const GArray *rows, const Quantity *quantity,
                  bool ranked);

// What all the entries have in common: "triad release n=1Mi".
const char *sweep_subject(const Survey *survey, const GPtrArray *entries);

// For the `index`th thing that is not a variant, and so must not look like one.
Ink sweep_other_ink(const Survey *survey, guint index);

// Leaves at most `most` of the values of `x`, evenly spread and the fastest among them, and says so in the chart.
// Returns the entries that remain, as a new array.
GPtrArray *sweep_thin(Chart *chart, Pool *texts, const GPtrArray *entries, Dimension x, guint most);

// Leaves the `most` fastest of the groups, in their order, and says so in the chart.
void sweep_keep_fastest(Chart *chart, Pool *texts, GPtrArray *groups, const Quantity *quantity, guint most);

// Adds an empty series for each of the groups, which differ in `dimensions`, with the name and ink of its line.
void sweep_add_series(Chart *chart, const Survey *survey, const GPtrArray *groups, const GArray *dimensions, Form form);

// Fits the y axis to the chart's marks, which are errors: they may be 0, and may span many powers of ten. Call it once
// the x axis is set.
void sweep_fit_errors(Chart *chart, Pool *texts, const Quantity *y);

// Says so if some of the entries have a quantity_caveat().
void sweep_note_caveat(Chart *chart, Pool *texts, const GPtrArray *entries, const Quantity *y);

// Says which tunes vary among entries that agree in all of `shown`, so that one point had to stand for the rest.
void sweep_note_reduction(Chart *chart, Pool *texts, const GPtrArray *entries, const GArray *shown);

typedef struct {
    const char *label, *text;
    double value; // NAN for none: `text` says why.

    Ink ink;
} Bar;

// Adds a row for each Bar, which grows from `origin`: 0 for amounts and 1 for ratios.
void chart_add_bars(Chart *chart, Pool *texts, const GArray *bars, double origin);

// Whether the point was tried and gave no result.
bool entry_is_gap(const Entry *entry);

#define GAP_NAME "failed or infeasible"

// Starts the text of a row that is a gap. A cross in the row itself would be read as a value.
#define GAP_SIGN "× "
