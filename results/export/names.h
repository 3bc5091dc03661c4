// The names that some points' parameters and metrics have, as the columns of a table.
#pragma once

#include "results/record.h"

// Each takes an array of Point, and returns an array of each distinct name once, in the order of first appearance. The
// run keeps the strings.
GPtrArray *param_names(const GPtrArray *points, bool with_axes);
GPtrArray *metric_names(const GPtrArray *points);
