// Where the parts of a chart go. Laying them out here, not in gnuplot, gives the same picture in every version and
// format, and lets labels be thinned, wrapped or shortened before they collide.
#pragma once

#include "results/report/chart.h"
#include "results/report/fit.h"

// Lengths are in pixels of a picture that is narrow enough to stay legible on a phone. Wider screens enlarge it.
enum { PICTURE_WIDTH = 440, KEY_WIDTH = 24 };

typedef struct {
    double x, y; // From the top left corner.
} Place;

typedef enum { ANCHOR_LEFT, ANCHOR_CENTRE, ANCHOR_RIGHT } Anchor;

typedef struct {
    const char *text;
    Place place; // Of the middle of its height.
    Anchor anchor;
    uint32_t colour;
    bool bold, upright;
} Label;

// A series' sample in the legend.
typedef struct {
    const Series *series;
    Place place; // Of the middle of its left side.
} Key;

// A band across the picture, which ties a row's label, marks and value together.
typedef struct {
    double top, bottom;
    uint32_t colour;
    bool front; // Hides the grid and the guides from a label above its marks.
} Stripe;

typedef struct {
    double height;
    double left, right, top, bottom; // Of the plot, from the top left corner.
    GArray *x_ticks, *y_ticks;       // Tick: those that fit.
    GArray *labels;                  // Label: all text but the ticks'.
    GArray *keys;                    // Key
    GArray *stripes;                 // Stripe
    double mark_share;               // Of a row's height: the rest is its label's.
    const Axis *y;                   // The chart's.
    Pool *texts;
} Layout;

// `captioned` puts the title and the note in the picture.
Layout *layout_new(const Chart *chart, bool captioned);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

// Where a mark of the series is drawn: in a row, below the label; at 0 on a log scale, in its strip.
Estimate layout_y(const Layout *layout, const Series *series, Estimate y);
