// What is read of timed points besides their times: steps, counters and energy.
#pragma once

#include "bench/measure/problem.h"

// What a GPU has refused so far, so that it is not asked again.
typedef struct {
    bool trace, counters, energy;
    GError *error; // The first refusal of something that the user asked for by name.
} Refusals;

// Reads the metrics of a problem's `ok` points, and of their baselines that are in the set `paired`. What goes wrong
// becomes a note and costs no timing.
void metrics_measure(const Measurement *measurement, Worker *worker, guint device, const GPtrArray *points,
                     GHashTable *paired, Refusals *refusals);
