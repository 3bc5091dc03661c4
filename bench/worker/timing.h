// Graphs of samples, each followed by the check of what it wrote.
#pragma once

#include "bench/worker/problem.h"

// Serves `time`: answers each of its `graphs` with the time between each sample's stamps, and the SM clock. The answer
// also has any `damage` to the inputs and guards, which is mended; or else the points that were `wrong` in a sample,
// each with whether it was so `always`.
json_t *timing_take(Problem *problem, const json_t *request, GError **error);
