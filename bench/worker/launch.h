// One kernel launch, ready to be enqueued.
#pragma once

#include "bench/worker/argument.h"

typedef struct {
    cudaKernel_t kernel;
    cudaLaunchConfig_t config;
    cudaLaunchAttribute attributes[2];
    uint64_t *slots;    // One for each argument.
    GPtrArray *structs; // The bytes of those that are structs.
    void **arguments;
    struct cudaFuncAttributes resources;
    double occupancy;
} Launch;

// A launch that this GPU cannot make is infeasible, and the error gives the numbers.
Launch *launch_new(Gpu *gpu, const Module *module, const json_t *description, Addresses addresses, unsigned index,
                   GError **error);
void launch_free(Launch *launch);

bool launch_enqueue(const Launch *launch, GError **error);
