// Samples: a launch between two stamps, after what makes every launch start alike.
#pragma once

#include "bench/worker/problem.h"

// Enqueues what comes before a sample's first stamp: an untimed launch if the cache is warm, the poisoning if the
// outputs will be checked, the restoring, and the flush if the cache is cold.
bool sample_prepare(Gpu *gpu, const Rival *rival, bool poisoned, GError **error);

// Enqueues a sample, whose stamps go to `stamps` on the GPU. One of no rival has nothing between them. The first stamp
// waits `hold_ns` before it reads the clock.
bool sample_enqueue(Gpu *gpu, const Rival *rival, uint64_t stamps[2], double hold_ns, GError **error);

// Something that enqueues work in the GPU's stream.
typedef struct Work Work;
struct Work {
    bool (*enqueue)(const Work *work, GError **error);
    Gpu *gpu;
};

// Captures the work as a graph that is ready to launch. The caller destroys it.
cudaGraphExec_t work_capture(const Work *work, GError **error);

// Makes a call's first launch on the buffers as they are, which may load libraries, and finds out whether a graph can
// hold it, unless `*capturable` is false already.
bool sample_try_call(Gpu *gpu, const Rival *rival, bool *capturable, GError **error);

// Takes one sample of a rival, whatever L2 holds, and waits for it. If `held`, the stream waits until the host has made
// a call.
bool sample_for_check(Gpu *gpu, const Rival *rival, bool held, int64_t *span_ns, GError **error);
