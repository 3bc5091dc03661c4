// Fitting text into a width, in pixels.
#pragma once

#include "results/report/texts.h"

enum { FONT_SIZE = 12 };

// An estimate, for Arial and the fonts that have its widths.
double text_width(const char *text);

// Drops the middle, since long names mostly differ at one of their ends.
const char *shortened(Pool *texts, const char *text, double width);

// A new array of at most `most` lines, broken at spaces where there are any. The last is shortened if it must be.
GPtrArray *wrapped(Pool *texts, const char *text, double width, guint most);

// `text`, one of `all`, without the middle of a long start or end that they all have.
const char *distinguished(Pool *texts, const char *text, const GPtrArray *all);
