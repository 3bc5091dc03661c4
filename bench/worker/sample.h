// Samples: a launch between two stamps, after what makes every launch start alike.
#pragma once

#include "bench/worker/problem.h"

// Enqueues what comes before a sample's first stamp: restoring, and then the flush or an untimed launch.
bool sample_prepare(Gpu *gpu, const Rival *rival, GError **error);

// Something that enqueues work in the GPU's stream.
typedef struct Work Work;
struct Work {
    bool (*enqueue)(const Work *work, GError **error);
    Gpu *gpu;
};

// Captures the work as a graph that is ready to launch. The caller destroys it.
cudaGraphExec_t work_capture(const Work *work, GError **error);

// Makes a call's first launch, which may load libraries, and finds out whether a graph can hold it, unless
// `*capturable` is false already.
bool sample_try_call(Gpu *gpu, const Rival *rival, bool *capturable, GError **error);

// Enqueues one sample of a rival on poisoned outputs. Its stamps go to `stamps`, on the GPU.
bool sample_for_check(Gpu *gpu, const Rival *rival, Timed path, bool inverted, uint64_t stamps[2], GError **error);

// Serves `time`: answers each of its `graphs` with the time between each sample's stamps, and the SM clock.
json_t *sample_time(Problem *problem, const json_t *request, GError **error);
