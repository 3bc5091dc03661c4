// One problem from `built` points to their times: check, sample, check again, and start anew after a fault.
#pragma once

#include "bench/measure/problem.h"

// Adds the baselines that were timed beside `points` to the set `paired`.
bool timing_measure(const Measurement *measurement, Worker *worker, guint device, const GPtrArray *points,
                    GHashTable *paired, GError **error);
