// Copies of points, to be run again without changing the originals.
#pragma once

#include "results/record.h"

// A copy that has not been measured. It belongs to `copies`, but its strings and builds stay the original's.
Point *copy_point(Run *copies, const Point *point);
