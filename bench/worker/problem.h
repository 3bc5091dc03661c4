// The problem that a worker has open: its buffers and its points.
#pragma once

#include "bench/check/judge.h"
#include "bench/worker/program.h"

// What L2 holds when a launch begins. A first check does not care.
typedef enum { CACHE_COLD, CACHE_WARM, CACHE_ANY } Cache;

typedef struct {
    Candidate candidate;
    Gpu *gpu;
    uint32_t id;
    Program *program; // NULL if it cannot run.
    Cache cache;
    size_t kernel_count; // How many it launches; for a call, 0 until it has been traced.
    bool launched;       // Since its code was loaded or its `setup` ran.
    bool setup_outdated; // Its `setup` has seen other data than the buffers have now.
} Rival;

typedef struct Truth Truth;

typedef struct {
    Gpu *gpu;
    Code *code;
    json_t *request;
    GPtrArray *buffers; // Buffer.
    GArray *rivals;     // Rival.
    GHashTable *truths; // The text of a description -> Truth.
    Truth *last_truth;  // The only one that has its code loaded.
    GHashTable *passed; // Module -> the last Rival of it that has passed a check.
    bool other_data;    // The buffers have been filled anew.
    Array totals;       // Room for what the checks of timed launches find. It stays from one problem to the next.
} Problem;

// Serves `open`: closes what was open, and answers with each point's resources or its failure, and with whether
// the worker is `cramped` by what earlier problems left behind.
json_t *problem_open(Problem *problem, json_t *request, GError **error);

// Changes what the guards of all buffers hold.
void problem_set_guards(const Problem *problem, Guard guard);

// The rival that an index in a message names.
Rival *problem_rival(const Problem *problem, const json_t *index);

// Turns an error that costs one point into that point's answer, and clears it. Any other stays, and gives NULL.
json_t *point_failure(GError **error);
