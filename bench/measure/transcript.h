// Points as a file of requests, for `cubench-worker --replay`.
#pragma once

#include "bench/measure/measure.h"

typedef struct {
    Side side;
    const Device *device;
    int index;     // The GPU's, as CUDA counts them.
    bool poisoned; // Whether buffers with no fill are poisoned. If not, they stay unwritten.
} ReplaySetup;

// The file's contents, for compiled points that have not been measured. Each gets buffers of its own. A point that
// cannot run is EXIT_FAILED, with its reason.
GString *transcript_new(const ReplaySetup *setup, Point *const *points, guint count, GError **error);
