// One GPU's part in a measurement.
#pragma once

#include "bench/measure/measure.h"

// What the GPU has refused so far, so that it is not asked again.
typedef struct {
    bool trace, counters, energy;
    GError *error; // The first refusal of something that the user asked for by name.
} Refusals;

typedef struct Station Station;

struct Station {
    const Measurement *measurement;
    Worker *worker;
    guint device; // Index in the run's devices.
    Refusals refusals;
    // Says that so many of the current problem's points have their samples, and that the run is fit to be saved.
    void (*advance)(Station *station, size_t done);
};
