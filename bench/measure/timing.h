// One problem from `built` points to their times: check, sample, check again, and start anew after a fault.
#pragma once

#include "bench/measure/problem.h"

bool timing_measure(Station *station, const GPtrArray *points, GError **error);
