// What is read of timed points besides their times: steps, counters and energy.
#pragma once

#include "bench/measure/problem.h"

// Reads the metrics of a problem's `ok` points that have none, and of the baselines that were timed beside them. What
// goes wrong becomes a note and costs no timing.
void metrics_measure(Station *station, const GPtrArray *points);
