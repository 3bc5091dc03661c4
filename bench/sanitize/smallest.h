// Which point is launched under the tool in place of another.
#pragma once

#include "bench/measure/measure.h"

// Whether a point has passed its checks, and so is worth sanitizing.
bool point_has_passed(const Point *point);

// A new table from each of `points`, and each other passed point of the run that has its configuration, to that
// configuration's passed point with the smallest buffers. A configuration is a bench, a variant, the values of the
// tunes, a build and a block size. Where several are the smallest, a point gets the one that shares most of its axes.
GHashTable *smallest_points(Side side, const Device *device, const GPtrArray *points);
