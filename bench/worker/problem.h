// The problem that a worker has open: its buffers and its points.
#pragma once

#include "bench/worker/program.h"

// What L2 holds when a launch begins. A first check does not care.
typedef enum { CACHE_COLD, CACHE_WARM, CACHE_ANY } Cache;

typedef struct {
    uint32_t id;
    Program *program; // NULL if it cannot run.
    Cache cache;
    size_t kernel_count; // How many it launches; for a call, 0 until it has been traced.
} Rival;

typedef struct Truth Truth;

typedef struct {
    Gpu *gpu;
    Code *code;
    json_t *request;
    GPtrArray *buffers; // Buffer.
    GArray *rivals;     // Rival.
    Truth *truth;       // The last that a check needed.
} Problem;

// Serves `open`: closes what was open, and answers with each point's resources or its failure, and with whether
// the worker is `cramped` by what earlier problems left behind.
json_t *problem_open(Problem *problem, json_t *request, GError **error);

// The rival that an index in a message names.
Rival *problem_rival(const Problem *problem, const json_t *index);

// Turns an error that costs one point into that point's answer, and clears it. Any other stays, and gives NULL.
json_t *point_failure(GError **error);
