// Jobs as the worker's requests have them.
#pragma once

#include "bench/measure/problem.h"

// The text of an `open`, for the rivals in play; those with equal keys share a buffer. Sets each rival's `buffers`, and
// adds to `blobs`, hash -> GBytes, all that their checks will need. It fails only if the station's worker is stopped.
GString *describe_opening(Problem *problem, GHashTable *blobs, GError **error);

// The `outputs` and `formulas` of a rival's truth, and the `reference` that may be added to it, or NULL.
json_t *describe_truth(const Rival *rival);
json_t *describe_reference(const Rival *rival);

// The indices of a rival's `in` buffers and symbols.
json_t *describe_inputs(const Rival *rival);

// Whether a buffer holds a point's answer.
bool is_output(const JobBuffer *buffer);
