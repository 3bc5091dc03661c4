// A problem's points under CUPTI. They start as their samples do, but from plain launches.
#pragma once

#include "bench/worker/problem.h"
#include "cupti/counters.h"

// Serves `trace`: answers each of its `points` with its `kernels`.
json_t *profile_trace(Problem *problem, const json_t *request, GError **error);

// Serves `count`: answers each of its `points` with its `metrics`. A call has to be traced first. With no points it
// counts a kernel of the worker's own, which shows whether the machine allows that.
json_t *profile_count(Problem *problem, Counters *counters, const json_t *request, GError **error);
