// The kernels that some work launches, from CUPTI's activity trace. Nothing may be timed while it is on.
#pragma once

#include "cupti/counters.h"

typedef struct {
    char *name;         // Demangled.
    const char *symbol; // CUPTI's, which it keeps.
    double time_ns;     // NAN if CUPTI could not time it.
    double registers, shared_bytes;
} TracedKernel;

// Replays once. Returns a new array of TracedKernel, in the order of their launches, which frees their names.
GArray *trace_kernels(Replay *replay, GError **error);
