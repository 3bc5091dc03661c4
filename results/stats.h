// Estimates from samples.
#pragma once

#include "results/record.h"

// The typical value of times from a clock that ticks every `tick_ns`, with its 95% interval. The interval of one value
// is NAN, and so is everything for none.
Estimate estimate_time(const double *times_ns, size_t count, double tick_ns);

// Whether a tick is so long that each sample must be delayed by a random part of it.
bool tick_is_coarse(double tick_ns);
