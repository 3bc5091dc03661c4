// From a chart to the gnuplot commands that draw it.
#pragma once

#include "results/report/chart.h"

typedef enum { PICTURE_SVG, PICTURE_PNG, PICTURE_PDF, PICTURE_INLINE, PICTURE_COUNT } Picture;

// The extensions of the pictures that stand alone, by Picture. NULL ends them.
extern const char *const picture_extensions[];

// Appends a script, with its data, that draws `chart` into the file `output`. Scripts may follow one another.
void script_append(GString *script, const Chart *chart, Picture picture, const char *output);
