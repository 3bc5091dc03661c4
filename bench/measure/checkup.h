// What this machine's GPUs can do, found by trying it.
#pragma once

#include "bench/measure/worker.h"

typedef struct {
    Device device;
    bool busy;               // Another run of cubench has it, so nothing was tried.
    int64_t other_processes; // With a context on it.
    GError *unusable;        // Why the worker cannot run kernels on it.
    GError *no_counters;
} Checkup;

// A new array of Checkup, one for each GPU, whose strings `run` owns. With no GPU the error is EXIT_MACHINE.
GArray *checkup_gpus(Run *run, GError **error);
