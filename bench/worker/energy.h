// The energy of one launch, from a loop of them: the GPU's counter is too slow for less.
#pragma once

#include "bench/worker/nvml.h"
#include "bench/worker/problem.h"

// Serves `energy`: answers with the `metrics` of `point`, whose launch takes about `time_ns`.
json_t *energy_measure(Problem *problem, Nvml *nvml, const json_t *request, GError **error);
