// Theoretical occupancy, worked out without a GPU.
#pragma once

#include "results/record.h"

// The share of an SM's warps, 0 to 1, that blocks of `threads` can fill on compute capability `cc` (90). It is 0 if
// not even one block fits, and NAN if the architecture or a figure is unknown.
double occupancy_of(int cc, const Resources *resources, double threads, double dynamic_shared_bytes);

// The compute capability in an arch of CMake's spelling: 90 for "90a-real". 0 for NULL.
int arch_cc(const char *arch);

// Gives each compiled point that has no occupancy yet the one that its arch allows.
void run_set_occupancy(Run *run);
