// What no kernel may change: its inputs, and the guards around every buffer.
#pragma once

#include "bench/worker/problem.h"

// Sets `*words` to the first damage among `buffers`, and mends them all; or leaves it NULL.
bool damage_find(Gpu *gpu, const GPtrArray *buffers, char **words, GError **error);

// Serves `audit`, for all of the problem's buffers.
json_t *damage_audit(Problem *problem, GError **error);
