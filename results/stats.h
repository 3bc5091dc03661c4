// Estimates from samples.
#pragma once

#include "results/record.h"

// The typical value of times from a clock that ticks every `tick_ns`, with its 95% interval. The interval of one value
// is NAN, and so is everything for none.
Estimate estimate_time(const double *times_ns, size_t count, double tick_ns);

// Whether a tick is so long that each sample must be delayed by a random part of it.
bool tick_is_coarse(double tick_ns);

// A typical value, with what an interval of any confidence needs.
typedef struct {
    double value;
    double error;   // Standard error; NAN for fewer than two values.
    double freedom; // Degrees of freedom of the error.
} Mean;

// The 20% trimmed mean with Yuen's error, widened by what rounding to `tick` causes. Where a coarse tick
// outweighs the values' spread, it is the plain mean of those near the median. `tick` is 0 for values that have none.
Mean mean_of(const double *values, size_t count, double tick);

// The interval that leaves a chance of `tail` on each side.
Estimate mean_interval(Mean mean, double tail);

// The sum of two independent means. One that is known exactly has infinite freedom.
Mean mean_sum(Mean a, Mean b);

// Puts values, none of which is NAN, in rising order.
void sort_values(double *values, size_t count);

// Sorts the values, of which there is at least one.
double median_of(double *values, size_t count);

// What Student's t exceeds with a chance of `tail`, which is below a half. `freedom` may be fractional or infinite.
double student_quantile(double tail, double freedom);
