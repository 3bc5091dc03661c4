// A chart as a value: what is drawn, in the units of its axes, and nothing of how gnuplot is told.
// Its strings belong to the Pool that it was made with, or to a run.
#pragma once

#include "results/record.h"
#include "results/report/texts.h"

typedef enum {
    FORM_LINE,  // Joined marks with their y intervals. A mark whose y is NAN breaks the line.
    FORM_DOTS,  // Marks with their x intervals.
    FORM_CLOUD, // Small marks.
    FORM_BOXES, // Each mark fills its two intervals: bars, cells and bands.
    FORM_GUIDE, // A dashed line with no marks: a peak, a roof, a level.
    FORM_GAPS,  // Crosses, for points that have no value.
    FORM_COUNT,
} Form;

typedef struct {
    uint32_t colour; // 0xRRGGBB
    guint shape, dash;
} Ink;

enum { COLOUR_GUIDE = 0x555555, COLOUR_BAND = 0xDDE1E6, COLOUR_BAD = 0xD55E00, COLOUR_GOOD = 0x0072B2 };

// The `index`th of a sequence of inks that stay apart for colour-blind readers.
Ink ink_at(guint index);

typedef struct {
    Estimate x, y;
    const char *label; // Written in a box, if it fits.
} Mark;

typedef struct {
    const char *name; // NULL keeps it out of the legend.
    Form form;
    Ink ink;
    GArray *marks; // Mark
} Series;

typedef struct {
    double at;
    const char *label;
    const char *value; // Written at the end of a row.
} Tick;

typedef struct {
    const char *title;
    bool log;
    double low, high;
    double zero;   // Where a log scale for y draws the value 0; 0 if it has no such place.
    GArray *ticks; // Tick, ascending. Those whose labels would collide are not drawn.
} Axis;

typedef struct {
    const char *title;
    const char *note; // What a reader must know to read it rightly, or NULL.
    bool rows;        // Each tick of `y` is a named row; the first is on top.
    Axis x, y;
    GPtrArray *series; // Series, from back to front.
} Chart;

Chart *chart_new(const char *title);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

// Adds a sentence to the note.
void chart_note(Chart *chart, Pool *texts, const char *sentence);

Series *chart_add_series(Chart *chart, const char *name, Form form, Ink ink);

// Adds a row, and returns its y.
double chart_add_row(Chart *chart, const char *label, const char *value);

// Moves the words and parameters that all rows' labels have into the note.
void chart_drop_shared(Chart *chart, Pool *texts);

// Says in the note which lines a later one covers all along. Call it once the axes are set.
void chart_note_hidden(Chart *chart, Pool *texts);

// Extends a log scale for y by a strip below it, where marks whose y is 0 are drawn. Call it once the axes are set.
void chart_add_zero_strip(Chart *chart, Pool *texts);

// A grey band across the plot, behind all other series.
void chart_add_strip(Chart *chart, double low, double high);

// A straight guide.
void chart_add_guide(Chart *chart, const char *name, Ink ink, Mark from, Mark to);

// A value with no interval.
Estimate exactly(double value);

// An interval that has no bound is drawn as none.
void series_add(Series *series, Mark mark);

// The chart in words, for a reader who cannot see it.
const char *chart_describe(const Chart *chart, Pool *texts);

void axis_add_tick(Axis *axis, double at, const char *label);

// The least and the greatest of some values.
typedef struct {
    double least, most;
} Span;

#define EMPTY_SPAN ((Span){INFINITY, -INFINITY})

// Ignores what is not finite.
void span_add(Span *span, double value);

// Whether a linear axis would flatten the smaller values.
bool span_is_wide(Span span);

// Sets the range, with some room around `span`, and round ticks. A linear axis that spans 0 does not go past it.
void axis_fit(Axis *axis, Pool *texts, Span span);

// `value` itself, or the place that a log scale has for 0.
double axis_position(const Axis *axis, double value);

// Where `value` lies on the axis, from 0 to 1, and the reverse.
double axis_share(const Axis *axis, double value);
double axis_value(const Axis *axis, double share);
