// When a point has enough samples.
#pragma once

#include "bench/suite/job.h"

typedef struct {
    guint count;
    Estimate time_ns;
    double cost_ns; // What one more sample takes, with its flush.
} Standing;

// How many samples the point should have before it is judged again; its `count` if it is done.
guint samples_wanted(const Stopping *stopping, Standing standing);

// The same for a pair that the gate has not decided, and whose next look needs `rounds`.
guint pair_rounds_wanted(const Stopping *stopping, Standing standing, guint rounds);

// Whether a point is surely slower than a rival that takes `best_ns`, when the least of its `count` samples is that.
bool is_outrun(guint count, double least_ns, double best_ns);
