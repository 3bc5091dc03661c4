// The kernels that some work launches, from CUPTI's activity trace. Nothing may be timed while it is on.
#pragma once

#include "cupti/counters.h"

typedef struct {
    char *name; // Demangled.
    double time_ns;
    double registers, shared_bytes, threads;
} TracedKernel;

// Replays once. Returns a new array of TracedKernel, in the order of their launches, which frees their names.
GArray *trace_kernels(Replay *replay, GError **error);
