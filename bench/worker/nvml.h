// What NVML knows of a GPU: throttling, other processes and energy. It only ever reads.
#pragma once

#include "bench/protocol/channel.h"

typedef struct Nvml Nvml;

// Loads NVML on a thread of its own, which lasts for the rest of the process.
Nvml *nvml_new(const char *pci_bus_id);

// Lets that thread watch the GPU. By the time that there is a context, an earlier worker's has gone.
void nvml_watch(Nvml *nvml);

// Adds the `driver`, and the `throttle` reasons and `other_processes` seen since the last time. Without NVML, nothing.
void nvml_report(Nvml *nvml, json_t *answer);

// The GPU's energy counter, which moves about every 100 ms.
bool nvml_energy_j(Nvml *nvml, double *energy_j, GError **error);
